// The wavefunctions and the densities in a save folder, as .dat or HDF5 files. Each file is checked against
// the XML, and its header against its length, before anything is allocated.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "qe/run.hpp"
#include "qe/storage.hpp"

namespace io::qe {

// The bands of one k-point and spin. K-points, spins and bands are counted from 0.
// Any thread may use an object, one at a time; different objects may be used at once.
class WavefunctionFile {
 public:
  // A run with a hybrid functional also stores the vectors xi of its compressed exchange operator (ACE), in
  // the form of bands. On the stored bands that operator, with the functional's fraction, is
  // -1/2 sum |xi><xi| in hartree.
  enum class Set { bands, ace_vectors };

  // Reads only the header.
  WavefunctionFile(const Run& run, std::int64_t k_point, int spin, Set set = Set::bands);

  const std::filesystem::path& path() const { return path_; }
  std::int64_t plane_waves() const { return plane_waves_; }
  // The run's number, but there may be fewer ACE vectors.
  std::int64_t bands() const { return bands_; }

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
  std::int64_t bands_;
};

// n(r) = sum_G n(G) exp(iG.r), and likewise the magnetisation. A gamma-only run stores half of the sphere.
struct StoredDensity {
  std::filesystem::path path;
  bool gamma_only;
  std::vector<Miller> miller;
  std::vector<std::complex<double>> coefficients;  // (component, G)
};

bool has_stored_density(const Run& run);
StoredDensity read_stored_density(const Run& run);

// The sum of weight |grad psi|^2 / volume, with no half, which a meta-GGA run stores. With collinear spin
// its components are (up, down).
StoredDensity read_kinetic_density(const Run& run);

}  // namespace io::qe
