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
// in increasing order.
struct Groups {
  Index count;
  const Index* starts;
  const Index* members;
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

// Adds every term of one band that goes to the index of a group.
template <class T, class Factor>
PSK_FN void add_group(const Transfer& job, Factor alpha, Index band, Index group) {
  const Index* member = job.groups.members + job.groups.starts[group];
  const Index* const end = job.groups.members + job.groups.starts[group + 1];
  T* const target = job.y.at<T>(band, job.indices[*member]);
  T sum = *target;
  for (; member != end; ++member) {
    sum = add_term(sum, factor_at(job.weights, alpha, *member), *job.x.at<T>(band, *member), job.conjugated);
  }
  *target = sum;
}

void run_on_cpu(int threads, const Transfer& job);
void run_on_gpu(const gpu::Queue& queue, const Transfer& job);

}  // namespace psk::indexed
