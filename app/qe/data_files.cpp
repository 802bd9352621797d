#include "qe/data_files.hpp"

#include <cstdlib>

#include "file_error.hpp"
#include "text.hpp"

namespace app::qe {
namespace {

using Complex = std::complex<double>;

constexpr std::int64_t miller_bytes = sizeof(Miller);
constexpr std::int64_t coefficient_bytes = sizeof(Complex);

struct [[gnu::packed]] KPointRecord {
  std::int32_t number;  // from 1, in both spin channels
  double kx, ky, kz;
  std::int32_t spin;  // from 1
  std::int32_t gamma_only;
  double scale_factor;
};

struct SizesRecord {
  std::int32_t largest_index;  // into QE's list of all G; not the number of plane waves
  std::int32_t plane_waves;
  std::int32_t spinor_components;
  std::int32_t bands;
};

struct DensityRecord {
  std::int32_t gamma_only;
  std::int32_t plane_waves;
  std::int32_t components;
};

RecordFile open(const Run& run, const std::string& stem, const char* advice) {
  std::filesystem::path file = run.folder() / (stem + ".dat");
  if (std::filesystem::exists(file)) return RecordFile(std::move(file));
  const std::filesystem::path hdf5 = run.folder() / (stem + ".hdf5");
  if (std::filesystem::exists(hdf5))
    throw FileError(hdf5, "HDF5 files are not supported yet, only .dat files");
  throw FileError(file, text("no such file; {}", advice));
}

std::string wavefunction_stem(const Run& run, std::int64_t k_point, int spin) {
  const char* const channel = spin == 0 ? "up" : "dw";
  return text("wfc{}{}", run.spins == 2 ? channel : "", k_point + 1);
}

// The two may differ by the rounding of the XML's decimals.
void require_match(const RecordFile& file, const char* what, double in_file, double in_xml) {
  if (!(std::abs(in_file - in_xml) <= 1e-6)) {
    throw FileError(file.path(),
                    text("does not match the XML: {} is {} here and {} there", what, in_file, in_xml));
  }
}

void require_match(const RecordFile& file, const char* what, const Vector& in_file, const Vector& in_xml) {
  for (int axis = 0; axis < 3; ++axis) require_match(file, what, in_file[axis], in_xml[axis]);
}

void check_reciprocal_cell(RecordFile& file, const Run& run) {
  const auto stored = file.read<Matrix>("the reciprocal lattice");
  const Matrix expected = run.crystal.reciprocal_cell();
  for (int row = 0; row < 3; ++row) {
    require_match(file, "a component of the reciprocal lattice", stored[row], expected[row]);
  }
}

std::vector<Miller> read_miller_record(RecordFile& file, std::int64_t count, const Box& box) {
  std::vector<Miller> miller(count);
  file.read("the Miller indices", miller.data(), count * miller_bytes);
  for (const Miller& h : miller) {
    for (int axis = 0; axis < 3; ++axis) {
      if (2 * std::abs(std::int64_t{h[axis]}) > box[axis]) {
        throw FileError(file.path(), text("the Miller index ({}, {}, {}) lies outside the {} x {} x {} grid",
                                          h[0], h[1], h[2], box[0], box[1], box[2]));
      }
    }
  }
  return miller;
}

void read_coefficient_record(RecordFile& file, const std::string& what, std::int64_t count, Complex* values) {
  file.read(what, values, count * coefficient_bytes);
  double norm = 0;
  for (std::int64_t i = 0; i < count; ++i) norm += std::norm(values[i]);
  if (!std::isfinite(norm)) throw FileError(file.path(), what + " holds NaN, infinite or huge coefficients");
}

}  // namespace

WavefunctionFile::WavefunctionFile(const Run& run, std::int64_t k_point, int spin)
    : file_(open(run, wavefunction_stem(run, k_point, spin),
                 "the run may have been saved without wavefunctions (see disk_io in pw.x's input)")),
      box_(run.smooth_box),
      plane_waves_(run.k_points.at(k_point).plane_waves),
      band_length_(run.spinor_components() * plane_waves_) {
  const auto point = file_.read<KPointRecord>("the header");
  require_match(file_, "the k-point's number", point.number, static_cast<double>(k_point + 1));
  require_match(file_, "the spin", point.spin, spin + 1);
  require_match(file_, "gamma_only", point.gamma_only != 0, run.gamma_only);
  require_match(file_, "a component of k", {point.kx, point.ky, point.kz}, run.k_points[k_point].k);
  if (point.scale_factor != 1) {
    throw FileError(path(), text("the scale factor is {}, not 1", double{point.scale_factor}));
  }

  const auto sizes = file_.read<SizesRecord>("the sizes");
  require_match(file_, "the number of plane waves", sizes.plane_waves, static_cast<double>(plane_waves_));
  require_match(file_, "the number of spinor components", sizes.spinor_components, run.spinor_components());
  require_match(file_, "the number of bands", sizes.bands, static_cast<double>(run.bands));
  check_reciprocal_cell(file_, run);

  miller_position_ = file_.position();
  file_.require_remaining(RecordFile::framed(plane_waves_ * miller_bytes) +
                          run.bands * RecordFile::framed(band_length_ * coefficient_bytes));
}

std::vector<Miller> WavefunctionFile::read_miller() {
  file_.seek(miller_position_);
  return read_miller_record(file_, plane_waves_, box_);
}

void WavefunctionFile::read_bands(std::int64_t first, std::int64_t count, Complex* coefficients) {
  file_.seek(miller_position_ + RecordFile::framed(plane_waves_ * miller_bytes) +
             first * RecordFile::framed(band_length_ * coefficient_bytes));
  for (std::int64_t band = 0; band < count; ++band) {
    read_coefficient_record(file_, text("band {}", first + band + 1), band_length_,
                            coefficients + band * band_length_);
  }
}

StoredDensity read_stored_density(const Run& run) {
  RecordFile file = open(run, "charge-density", "--check needs QE's own density");
  const auto header = file.read<DensityRecord>("the header");
  require_match(file, "gamma_only", header.gamma_only != 0, run.gamma_only);
  require_match(file, "the number of components", header.components, run.components());
  const std::int64_t count = header.plane_waves;
  if (count < 1 || count > point_count(run.dense_box)) {
    throw FileError(file.path(),
                    text("has {} plane waves for a grid of {} points", count, point_count(run.dense_box)));
  }
  check_reciprocal_cell(file, run);
  file.require_remaining(RecordFile::framed(count * miller_bytes) +
                         run.components() * RecordFile::framed(count * coefficient_bytes));

  StoredDensity stored = {file.path(), read_miller_record(file, count, run.dense_box),
                          std::vector<Complex>(run.components() * count)};
  for (int component = 0; component < run.components(); ++component) {
    read_coefficient_record(file, text("component {}", component + 1), count,
                            stored.coefficients.data() + component * count);
  }
  return stored;
}

}  // namespace app::qe
