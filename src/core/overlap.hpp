// Which arrays share memory.
#pragma once

#include "core/array.hpp"

namespace psk {

// Addresses of the first and the last byte.
struct Span {
  Index first, last;

  bool meets(const Span& other) const { return first <= other.last && other.first <= last; }
  // The span of an array at the null pointer, once the array is at `data`.
  Span from(const void* data) const {
    const auto address = reinterpret_cast<Index>(data);
    return {first + address, last + address};
  }
};

Span span_of(const Array& array);

// Interleaved arrays, and neighbouring blocks of one matrix, do not overlap. Stride patterns too tangled
// to decide quickly count as overlapping.
bool overlap(const Array& a, const Array& b);

// The same pointer, type, extents and strides.
bool same_elements(const Array& a, const Array& b);

// No element is reached by two indices: each stride exceeds the span of the smaller ones.
void require_distinct_elements(const Array& output);
void require_disjoint(const Array& output, const Array& other);
void require_same_or_disjoint(const Array& output, const Array& other);

}  // namespace psk
