#include "qe/data_files.hpp"

#include <cstdlib>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

using Complex = std::complex<double>;
using Set = WavefunctionFile::Set;
using Path = std::filesystem::path;

// pw.x leaves the files of the other format in place, and nothing in them says which run they are from.
Path find_file(const Run& run, const std::string& stem, const char* advice) {
  const Path dat = run.folder() / (stem + ".dat");
  const Path hdf5 = run.folder() / (stem + ".hdf5");
  const bool has_dat = is_present(dat);
  const bool has_hdf5 = is_present(hdf5);
  if (has_dat && has_hdf5) {
    throw FileError(dat, text("{}.hdf5 is there too; remove the one that an earlier run left", stem));
  }
  if (!has_dat && !has_hdf5) throw FileError(dat, text("no such file, nor {}.hdf5; {}", stem, advice));
  return has_dat ? dat : hdf5;
}

Path find_wavefunctions(const Run& run, std::int64_t k_point, int spin, Set set) {
  const char* const channel = spin == 0 ? "up" : "dw";
  const std::string ending = text("{}{}", run.spins == 2 ? channel : "", k_point + 1);
  if (set == Set::ace_vectors)
    return find_file(run, "ace" + ending, "only a run with a hybrid functional stores ACE vectors");
  return find_file(run, "wfc" + ending,
                   "the run may have been saved without wavefunctions (see disk_io in pw.x's input)");
}

// The two may differ by the rounding of the XML's decimals.
void require_match(const Path& file, const char* what, double in_file, double in_xml) {
  if (!(std::abs(in_file - in_xml) <= 1e-6)) {
    throw FileError(file, text("does not match the XML: {} is {} here and {} there", what, in_file, in_xml));
  }
}

void require_match(const Path& file, const char* what, const Vector& in_file, const Vector& in_xml) {
  for (int axis = 0; axis < 3; ++axis) require_match(file, what, in_file[axis], in_xml[axis]);
}

void require_same_cell(const Path& file, const Header& header, const Run& run) {
  const Matrix expected = Crystal{run.final_cell, {}, {}}.reciprocal_cell();
  for (int row = 0; row < 3; ++row) {
    require_match(file, "a component of the reciprocal lattice", header.reciprocal_cell[row], expected[row]);
  }
}

std::vector<Miller> checked_miller(const Path& file, Storage& storage, std::int64_t count, const Box& box) {
  std::vector<Miller> miller(count);
  storage.read_miller(miller.data());
  for (const Miller& h : miller) {
    for (int axis = 0; axis < 3; ++axis) {
      if (2 * std::abs(std::int64_t{h[axis]}) > box[axis]) {
        throw FileError(file, text("the Miller index ({}, {}, {}) lies outside the {} x {} x {} grid", h[0],
                                   h[1], h[2], box[0], box[1], box[2]));
      }
    }
  }
  return miller;
}

// The grid must tell apart all G and -G. A gamma-only list has one of each pair.
void require_distinct(const Path& file, const std::vector<Miller>& miller, const Box& box, bool gamma_only) {
  std::vector<bool> taken(point_count(box));
  for (const Miller& h : miller) {
    std::int64_t offset = 0;  // from G = 0
    bool fits = true;
    for (int axis = 0; axis < 3; ++axis) {
      offset = offset * box[axis] + h[axis];
      fits = fits && 2 * std::abs(std::int64_t{h[axis]}) < box[axis];
    }
    const std::int64_t slot = point_count(box) / 2 + (gamma_only ? std::abs(offset) : offset);
    if (!fits || taken[slot]) {
      throw FileError(file, text("the Miller index ({}, {}, {}) shares its place on the grid with another",
                                 h[0], h[1], h[2]));
    }
    taken[slot] = true;
  }
}

// Separate partial sums let the loop run at the speed of memory.
double sum_of_squares(const Complex* coefficients, std::int64_t count) {
  constexpr int lanes = 8;
  const auto* const parts = reinterpret_cast<const double*>(coefficients);
  double sums[lanes] = {};
  std::int64_t i = 0;
  for (; i + lanes <= 2 * count; i += lanes) {
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += parts[i + lane] * parts[i + lane];
  }
  double norm = 0;
  for (; i < 2 * count; ++i) norm += parts[i] * parts[i];
  for (const double sum : sums) norm += sum;
  return norm;
}

void read_checked_rows(const Path& file, Storage& storage, Content content, std::int64_t first,
                       std::int64_t count, std::int64_t length, Complex* coefficients) {
  storage.read_rows(first, count, coefficients);
  for (std::int64_t row = 0; row < count; ++row) {
    const double norm = sum_of_squares(coefficients + row * length, length);
    if (!std::isfinite(norm)) {
      throw FileError(file, row_name(content, first + row) + " holds NaN, infinite or huge coefficients");
    }
    // HDF5 makes room for all bands when the first is written. A component of the density may well be zero.
    if (norm == 0 && content == Content::wavefunctions) {
      throw FileError(file, row_name(content, first + row) + " holds only zeros, as if it was never written");
    }
  }
}

StoredDensity read_density_file(const Run& run, const Path& path) {
  const std::unique_ptr<Storage> storage = open_storage(path, Content::density);
  const Header header = storage->read_header();
  // A gamma-only scf run may come before one with k-points.
  if (!run.history.keeps_density()) require_match(path, "gamma_only", header.gamma_only, run.gamma_only);
  require_same_cell(path, header, run);
  require_match(path, "the number of components", header.rows, run.components());
  const std::int64_t points = point_count(run.dense_box);
  if (std::isnan(header.plane_waves) || header.plane_waves < 1 ||
      header.plane_waves > static_cast<double>(points)) {
    throw FileError(path, text("has {} plane waves for a grid of {} points", header.plane_waves, points));
  }
  const auto count = static_cast<std::int64_t>(header.plane_waves);
  storage->require_sizes({count, run.components(), count});

  StoredDensity stored = {path, header.gamma_only, checked_miller(path, *storage, count, run.dense_box),
                          std::vector<Complex>(run.components() * count)};
  require_distinct(path, stored.miller, run.dense_box, stored.gamma_only);
  read_checked_rows(path, *storage, Content::density, 0, run.components(), count, stored.coefficients.data());
  return stored;
}

}  // namespace

WavefunctionFile::WavefunctionFile(const Run& run, std::int64_t k_point, int spin, Set set)
    : path_(find_wavefunctions(run, k_point, spin, set)),
      storage_(open_storage(path_, Content::wavefunctions)),
      box_(run.smooth_box),
      plane_waves_(run.k_points.at(k_point).plane_waves),
      band_length_(run.spinor_components() * plane_waves_),
      bands_(run.bands) {
  const Header header = storage_->read_header();
  require_match(path_, "the k-point's number", header.k_point, static_cast<double>(k_point + 1));
  require_match(path_, "the spin", header.spin, spin + 1);
  require_match(path_, "gamma_only", header.gamma_only, run.gamma_only);
  require_same_cell(path_, header, run);
  require_match(path_, "a component of k", header.k, run.k_points[k_point].k);
  require_match(path_, "the number of plane waves", header.plane_waves, static_cast<double>(plane_waves_));
  require_match(path_, "the number of spinor components", header.spinor_components, run.spinor_components());
  if (set == Set::ace_vectors && header.rows >= 1 && header.rows < static_cast<double>(run.bands))
    bands_ = static_cast<std::int64_t>(header.rows);
  require_match(path_, "the number of bands", header.rows, static_cast<double>(bands_));
  if (header.scale_factor != 1) {
    throw FileError(path_, text("the scale factor is {}, not 1", header.scale_factor));
  }
  storage_->require_sizes({plane_waves_, bands_, band_length_});
}

std::vector<Miller> WavefunctionFile::read_miller() {
  return checked_miller(path_, *storage_, plane_waves_, box_);
}

void WavefunctionFile::read_bands(std::int64_t first, std::int64_t count, Complex* coefficients) {
  read_checked_rows(path_, *storage_, Content::wavefunctions, first, count, band_length_, coefficients);
}

bool has_stored_density(const Run& run) {
  return is_present(run.folder() / "charge-density.dat") || is_present(run.folder() / "charge-density.hdf5");
}

StoredDensity read_stored_density(const Run& run) {
  return read_density_file(run,
                           find_file(run, "charge-density", "--check and --stored need QE's own density"));
}

StoredDensity read_kinetic_density(const Run& run) {
  return read_density_file(run,
                           find_file(run, "ekin-density", "only a meta-GGA run stores a kinetic density"));
}

}  // namespace io::qe
