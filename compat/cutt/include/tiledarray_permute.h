// TiledArray's permutation of a tile: row-major tensors, and permutations that say where each axis goes.
#pragma once

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "librett.h"

namespace TiledArray {

inline void extent_to_col_major(std::vector<int>& extent) { std::reverse(extent.begin(), extent.end()); }

// Numbers the axes from the other end: p'[k] = r - 1 - p[r - 1 - k]. It does not invert.
inline void permutation_to_col_major(std::vector<int>& permutation) {
  std::reverse(permutation.begin(), permutation.end());
  for (int& axis : permutation) axis = static_cast<int>(permutation.size()) - 1 - axis;
}

// Queues out(j) = in(i), with j[perm[a]] = i[a], on `stream`. The tensors are dense, last index fastest.
// range.extent() gives the extents of `in`; both it and `perm` have begin() and end().
// A failure throws std::runtime_error, and nothing is written.
template <class T, class Range, class Permutation>
void librett_permute(const T* in, T* out, const Range& range, const Permutation& perm, cudaStream_t stream) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16, "elements have 4, 8 or 16 bytes");
  const auto fail = [](const std::string& why) { throw std::runtime_error("librett_permute: " + why); };
  const auto& given = range.extent();
  for (const auto extent : given) {
    if (static_cast<unsigned long long>(extent) > std::numeric_limits<int>::max()) {
      fail("range has an extent of " + std::to_string(extent));
    }
  }
  std::vector<int> extents(given.begin(), given.end());

  std::vector<int> source(extents.size(), -1);  // the inverse of perm
  std::size_t axis = 0;
  for (const auto value : perm) {
    const auto target = static_cast<std::size_t>(value);
    if (target >= source.size() || source[target] >= 0) {
      fail("perm[" + std::to_string(axis) + "] is " + std::to_string(value) + ": repeated or out of range");
    }
    source[target] = static_cast<int>(axis++);
  }
  if (axis != source.size()) {
    fail("perm has " + std::to_string(axis) + " axes, but range has " + std::to_string(source.size()));
  }

  // LibreTT takes neither an empty tensor nor rank 0.
  if (std::count(extents.begin(), extents.end(), 0) > 0) return;
  if (extents.empty()) {
    extents.push_back(1);
    source.push_back(0);
  }
  extent_to_col_major(extents);
  permutation_to_col_major(source);

  librettHandle plan = 0;
  librettResult result =
      librettPlan(&plan, static_cast<int>(extents.size()), extents.data(), source.data(), sizeof(T), stream);
  if (result == LIBRETT_SUCCESS) {
    result = librettExecute(plan, const_cast<T*>(in), out);
    librettDestroy(plan);
  }
  if (result != LIBRETT_SUCCESS) fail("status " + std::to_string(result) + "; see standard error");
}

// Its name before 2022.
template <class T, class Range, class Permutation>
void cutt_permute(const T* in, T* out, const Range& range, const Permutation& perm, cudaStream_t stream) {
  librett_permute(in, out, range, perm, stream);
}

}  // namespace TiledArray
