// For files that are compiled once per instruction set. What they define must be PSK_FN, or in an unnamed
// namespace, or a template on the set: the linker keeps one copy of anything else for all sets.
#pragma once

#include "core/portable.hpp"
#include "cpu/isa.hpp"

namespace psk::cpu {

constexpr Isa this_isa = Isa::PSK_ISA;

template <class T, int Bytes>
struct VectorOf {
  using Aligned __attribute__((vector_size(Bytes))) = T;
  using Unaligned __attribute__((vector_size(Bytes), may_alias, aligned(1))) = T;
};

// One register of T.
template <class T>
using Vector = typename VectorOf<T, vector_bytes(this_isa)>::Aligned;

template <class T>
constexpr int lanes = vector_bytes(this_isa) / static_cast<int>(sizeof(T));

namespace {

template <class T>
PSK_FN Vector<T> load(const T* from) {
  return *reinterpret_cast<const typename VectorOf<T, vector_bytes(this_isa)>::Unaligned*>(from);
}

template <class T>
PSK_FN void store(T* to, Vector<T> value) {
  *reinterpret_cast<typename VectorOf<T, vector_bytes(this_isa)>::Unaligned*>(to) = value;
}

// Subtracting zero keeps the sign of a zero, so the compiler drops it.
template <class T>
PSK_FN Vector<T> splat(T value) {
  return value - Vector<T>{};
}

}  // namespace
}  // namespace psk::cpu
