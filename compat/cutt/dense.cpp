#include "cutt/dense.hpp"

namespace compat {
namespace {

std::string entry(const char* name, int index, int value) {
  return name + ("[" + std::to_string(index) + "] is " + std::to_string(value));
}

std::int32_t dtype_of_size(std::size_t size) {
  if (size == 4) return PSIKERN_BYTES4;
  if (size == 8) return PSIKERN_BYTES8;
  if (size == 16) return PSIKERN_BYTES16;
  refuse("sizeofType is " + std::to_string(size) + ", expected 4, 8 or 16");
}

}  // namespace

void refuse(const std::string& why) { throw psikern::error(PSIKERN_INVALID_ARGUMENT, why); }

psikern::permutation dense_permutation(int rank, const int* dim, const int* permutation, std::size_t size) {
  const std::int32_t dtype = dtype_of_size(size);
  if (rank < 1) refuse("rank is " + std::to_string(rank) + ", expected at least 1");
  if (dim == nullptr) refuse("dim is null");
  if (permutation == nullptr) refuse("permutation is null");

  // psikern's dense arrays have the last axis fastest. Leaving out the axes of extent 1 admits any rank.
  psikern::shape in;
  std::vector<int> renumbered(rank);
  for (int axis = rank - 1; axis >= 0; --axis) {
    if (dim[axis] < 1) refuse(entry("dim", axis, dim[axis]) + ", expected at least 1");
    renumbered[axis] = in.size();
    if (dim[axis] > 1) in.push_back(dim[axis]);
  }

  constexpr int taken = -1;
  psikern::shape out;
  psikern::shape axes;
  for (int k = rank - 1; k >= 0; --k) {
    const int axis = permutation[k];
    if (axis < 0 || axis >= rank) refuse(entry("permutation", k, axis) + " at rank " + std::to_string(rank));
    if (renumbered[axis] == taken) refuse(entry("permutation", k, axis) + ", which is repeated");
    if (dim[axis] > 1) {
      out.push_back(dim[axis]);
      axes.push_back(renumbered[axis]);
    }
    renumbered[axis] = taken;
  }
  return {psikern_make_array(nullptr, dtype, in.size(), in.data(), nullptr), axes,
          psikern_make_array(nullptr, dtype, out.size(), out.data(), nullptr)};
}

}  // namespace compat
