// A scatter-add or gather-add as the kernels see it, and its arithmetic.
#pragma once

#include "core/dtype.hpp"
#include "gpu/runtime.hpp"

namespace psk::indexed {

struct IndexList {
  const void* data;
  Index stride;
  bool wide;  // int64, not int32

  PSK_FN Index operator[](Index i) const {
    return wide ? static_cast<const Index*>(data)[i * stride] : static_cast<const int*>(data)[i * stride];
  }
};

// The list positions that share an index: group g is members[starts[g]] to members[starts[g + 1] - 1],
// in increasing order. On a GPU the last of them, the longest, go to a warp each and then to a block each.
struct Groups {
  Index count, for_warps, for_blocks;
  const Index* starts;
  const Index* members;

  PSK_FN Index for_threads() const { return count - for_warps - for_blocks; }
};

struct Bands {
  char* data;
  Index band_stride, stride;

  template <class T>
  PSK_FN T* at(Index band, Index position) const {
    return reinterpret_cast<T*>(data) + band * band_stride + position * stride;
  }
};

struct Weights {
  const void* data;  // null: all ones
  Index stride;
  bool is_complex;
  bool conjugated;
};

struct Transfer {
  Dtype dtype;
  bool scatter;
  bool conjugated;  // x
  Index bands, count;
  IndexList indices;
  Groups groups;  // none, unless a scatter has repeated indices
  psikern_scalar alpha;
  Weights weights;
  Bands x, y;
};

// visit(T{}, Factor{}). The factor alpha * weights[i] is real where it can be, which saves work and keeps
// an infinite part from making the other one NaN.
template <class Visit>
void with_types(const Transfer& job, Visit&& visit) {
  with_floating(job.dtype, [&](auto value) {
    if (job.alpha.im != 0 || job.weights.is_complex) {
      visit(value, value);
    } else {
      visit(value, RealOf<decltype(value)>{});
    }
  });
}

// alpha * weights[i]
template <class Factor>
PSK_FN Factor factor_at(const Weights& weights, Factor alpha, Index i) {
  if (weights.data == nullptr) return alpha;
  if constexpr (is_complex_type<Factor>) {
    if (weights.is_complex) {
      const Factor weight = static_cast<const Factor*>(weights.data)[i * weights.stride];
      return alpha * (weights.conjugated ? conj(weight) : weight);
    }
  }
  return alpha * static_cast<const RealOf<Factor>*>(weights.data)[i * weights.stride];
}

template <class T, class Factor>
PSK_FN T add_term(T y, Factor factor, T x, bool conjugated) {
  return y + factor * (conjugated ? conj(x) : x);
}

// A value at an address that may allow one access for both of its parts.
template <class T, int Alignment>
struct alignas(Alignment) Aligned {
  T value;
};

// Adds term i of one band, which shares its target with no other.
template <class T, bool Scatter, int Alignment = alignof(T), class Factor>
PSK_FN void add_single(const Transfer& job, Factor alpha, Index band, Index i) {
  using Element = Aligned<T, Alignment>;
  const Index index = job.indices[i];
  const Element x = *job.x.at<Element>(band, Scatter ? i : index);
  Element* const target = job.y.at<Element>(band, Scatter ? index : i);
  const Element y = *target;
  *target = Element{add_term(y.value, factor_at(job.weights, alpha, i), x.value, job.conjugated)};
}

template <class T>
PSK_FN T* target_of_group(const Transfer& job, Index band, Index group) {
  return job.y.at<T>(band, job.indices[job.groups.members[job.groups.starts[group]]]);
}

// Adds every term of one band that goes to the index of a group.
template <class T, class Factor>
PSK_FN void add_group(const Transfer& job, Factor alpha, Index band, Index group) {
  const Index* member = job.groups.members + job.groups.starts[group];
  const Index* const end = job.groups.members + job.groups.starts[group + 1];
  T* const target = target_of_group<T>(job, band, group);
  T sum = *target;
  for (; member != end; ++member) {
    sum = add_term(sum, factor_at(job.weights, alpha, *member), *job.x.at<T>(band, *member), job.conjugated);
  }
  *target = sum;
}

// The sum of every `team`-th term of a group, from term `rank` on. The loads of several terms are in flight
// together.
template <class T, class Factor>
PSK_FN T share_of_group(const Transfer& job, Factor alpha, Index band, Index group, int rank, int team) {
  constexpr int at_once = 4;
  const Index* const members = job.groups.members;
  const Index end = job.groups.starts[group + 1];
  T sum = {};
  PSK_NO_UNROLL
  for (Index first = job.groups.starts[group] + rank; first < end; first += Index{at_once} * team) {
    Index term[at_once];
    T x[at_once];
    Factor factor[at_once];
    PSK_UNROLL
    for (int k = 0; k < at_once; ++k) term[k] = members[smaller(first + Index{k} * team, end - 1)];
    PSK_UNROLL
    for (int k = 0; k < at_once; ++k) x[k] = *job.x.at<T>(band, term[k]);
    PSK_UNROLL
    for (int k = 0; k < at_once; ++k) factor[k] = factor_at(job.weights, alpha, term[k]);
    PSK_UNROLL
    for (int k = 0; k < at_once; ++k) {
      if (first + Index{k} * team < end) sum = add_term(sum, factor[k], x[k], job.conjugated);
    }
  }
  return sum;
}

void run_on_cpu(int threads, const Transfer& job);
void run_on_gpu(const gpu::Queue& queue, const Transfer& job);

}  // namespace psk::indexed
