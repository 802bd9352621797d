// What cuTT computes, as an index loop.
#pragma once

#include <numeric>
#include <vector>

namespace host {

using Ints = std::vector<int>;

// first, first + 1, ... in a tensor with these extents.
template <class T>
std::vector<T> counting(const Ints& dim, int first = 0) {
  std::vector<T> values(std::accumulate(dim.begin(), dim.end(), 1, std::multiplies<>()));
  for (T& value : values) value = static_cast<T>(first++);
  return values;
}

// Axis 0 is fastest, and output axis k is input axis permutation[k].
template <class T>
std::vector<T> permuted(const std::vector<T>& in, const Ints& dim, const Ints& permutation) {
  std::vector<T> out(in.size());
  Ints index(dim.size());
  for (const T& value : in) {
    int at = 0;
    for (auto axis = permutation.rbegin(); axis != permutation.rend(); ++axis) {
      at = at * dim[*axis] + index[*axis];
    }
    out[at] = value;
    for (std::size_t a = 0; a < dim.size() && ++index[a] == dim[a]; ++a) index[a] = 0;
  }
  return out;
}

}  // namespace host
