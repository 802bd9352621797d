// What one GPU thread does when no two terms go to the same place. Tests run it on the host too.
#pragma once

#include "indexed/transfer.hpp"

namespace psk::indexed {

constexpr int block_threads = 256;

// A load of a value has to wait for its index, so one term a thread leaves the memory idle.
template <class T>
constexpr int terms_per_thread = sizeof(T) == 16 ? 2 : 4;

// A value at an address that allows one access for both of its parts.
template <class T, int Alignment>
struct alignas(Alignment) Aligned {
  T value;
};

template <class T>
constexpr Index blocks_per_band(Index count) {
  return ceil_div(count, block_threads * terms_per_thread<T>);
}

template <class T, int Alignment, class Factor>
PSK_FN void add_terms(const Transfer& job, Factor alpha, Index band, Index block, int thread) {
  constexpr int terms = terms_per_thread<T>;
  using Element = Aligned<T, Alignment>;
  const Index first = block * (block_threads * terms) + thread;
  Index index[terms] = {};
  PSK_UNROLL
  for (int term = 0; term < terms; ++term) {
    const Index i = first + Index{term} * block_threads;
    if (i < job.count) index[term] = job.indices[i];
  }
  Element* target[terms] = {};
  Element x[terms] = {};
  Element y[terms] = {};
  PSK_UNROLL
  for (int term = 0; term < terms; ++term) {
    const Index i = first + Index{term} * block_threads;
    if (i >= job.count) continue;
    target[term] = job.y.at<Element>(band, job.scatter ? index[term] : i);
    x[term] = *job.x.at<Element>(band, job.scatter ? i : index[term]);
    y[term] = *target[term];
  }
  Factor factor[terms] = {};
  PSK_UNROLL
  for (int term = 0; term < terms; ++term) {
    const Index i = first + Index{term} * block_threads;
    if (i < job.count) factor[term] = factor_at(job.weights, alpha, i);
  }
  PSK_UNROLL
  for (int term = 0; term < terms; ++term) {
    if (first + Index{term} * block_threads >= job.count) continue;
    *target[term] = Element{add_term(y[term].value, factor[term], x[term].value, job.conjugated)};
  }
}

}  // namespace psk::indexed
