#pragma once

#include <cstddef>

#include "psikern/permute.hpp"

namespace compat {

// Throws psikern::error with PSIKERN_INVALID_ARGUMENT.
[[noreturn]] void refuse(const std::string& why);

// The plan for cuTT's arguments, which are checked against LibreTT's limits.
psikern::permutation dense_permutation(int rank, const int* dim, const int* permutation, std::size_t size);

}  // namespace compat
