// Types that lay their data out as JDFTx does. In JDFTx, its own classes take their place.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

// JDFTx has a global type of this name, which is not std::complex.
struct complex {  // NOLINT(readability-identifier-naming)
  double re, im;
};

// Fields have the last axis fastest.
struct Box {
  std::array<std::int64_t, 3> extents;
  double volume;

  std::int64_t points() const { return extents[0] * extents[1] * extents[2]; }
};

// The plane waves of a k-point. The Miller indices are on the host; JDFTx has them in Basis::iGarr.
struct Basis {
  std::vector<std::array<int, 3>> miller;

  std::int64_t size() const { return static_cast<std::int64_t>(miller.size()); }
};

// On the device. Component s of band b starts at (b * spins + s) * basis->size(), and sum |c|^2 = 1 / volume.
struct Bundle {
  const Basis* basis;
  std::int64_t bands, spins;
  complex* data;
};

// One, two or four separate arrays on the device. Four are up-up, down-down, and Re and Im of up conj(down).
using Fields = std::vector<double*>;
