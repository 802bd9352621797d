// Which arrays share memory.
#pragma once

#include "core/array.hpp"

namespace psk {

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
