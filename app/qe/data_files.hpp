// The wavefunctions and the density in a save folder, as .dat or HDF5 files. Each file is checked against the
// XML, and its header against its length, before anything is allocated.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "qe/run.hpp"
#include "qe/storage.hpp"

namespace app::qe {

// The bands of one k-point and spin. K-points, spins and bands are counted from 0.
// Any thread may use an object, one at a time; different objects may be used at once.
class WavefunctionFile {
 public:
  // Reads only the header.
  WavefunctionFile(const Run& run, std::int64_t k_point, int spin);

  const std::filesystem::path& path() const { return path_; }
  std::int64_t plane_waves() const { return plane_waves_; }

  // Half of the sphere in a gamma-only run.
  std::vector<Miller> read_miller();

  // Fills coefficients(band, spinor component, G) for `count` bands from `first`, and refuses any that are
  // not finite.
  void read_bands(std::int64_t first, std::int64_t count, std::complex<double>* coefficients);

 private:
  std::filesystem::path path_;
  std::unique_ptr<Storage> storage_;
  Box box_;
  std::int64_t plane_waves_;
  std::int64_t band_length_;
};

// n(r) = sum_G n(G) exp(iG.r), and likewise the magnetisation. A gamma-only run stores half of the sphere.
struct StoredDensity {
  std::filesystem::path path;
  std::vector<Miller> miller;
  std::vector<std::complex<double>> coefficients;  // (component, G)
};

StoredDensity read_stored_density(const Run& run);

}  // namespace app::qe
