// Where QE's two formats keep the parts of a wavefunction or density file: a header, a list of Miller
// indices, and rows of coefficients, which are the bands or the components.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "common/crystal.hpp"

namespace io::qe {

enum class Content { wavefunctions, density };

// What a file says of itself, unchecked. Counts are reals, so that any number in a file can be reported.
struct Header {
  bool gamma_only = false;
  double plane_waves = 0;
  double rows = 0;
  Matrix reciprocal_cell = {};

  // Of wavefunctions alone.
  double k_point = 0;  // from 1, in both spin channels
  double spin = 0;     // from 1
  Vector k = {};
  double scale_factor = 0;
  double spinor_components = 0;
};

struct Sizes {
  std::int64_t plane_waves;
  std::int64_t rows;
  std::int64_t row_length;
};

// Call read_header and require_sizes once each, in that order, before the rest.
class Storage {
 public:
  virtual ~Storage() = default;

  virtual Header read_header() = 0;

  // Refuses a file that does not hold exactly this much.
  virtual void require_sizes(const Sizes& sizes) = 0;

  virtual void read_miller(Miller* miller) = 0;
  virtual void read_rows(std::int64_t first, std::int64_t count, std::complex<double>* coefficients) = 0;
};

// `path` ends in .dat or .hdf5.
std::unique_ptr<Storage> open_storage(const std::filesystem::path& path, Content content);

// "band 3" or "component 1", for messages.
std::string row_name(Content content, std::int64_t row);

}  // namespace io::qe
