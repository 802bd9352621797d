#include "qe/storage.hpp"

#include "common/text.hpp"
#include "qe/hdf5_file.hpp"
#include "qe/record_file.hpp"

namespace io::qe {
namespace {

using Complex = std::complex<double>;

struct [[gnu::packed]] KPointRecord {
  std::int32_t number;
  double kx, ky, kz;
  std::int32_t spin;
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

// After the header, one record of Miller indices and one for each row.
class RecordStorage : public Storage {
 public:
  RecordStorage(const std::filesystem::path& path, Content content) : file_(path), content_(content) {}

  Header read_header() override {
    Header header = content_ == Content::density ? read_density_header() : read_wavefunction_header();
    header.reciprocal_cell = file_.read<Matrix>("the reciprocal lattice");
    miller_position_ = file_.position();
    return header;
  }

  void require_sizes(const Sizes& sizes) override {
    miller_bytes_ = sizes.plane_waves * std::int64_t{sizeof(Miller)};
    row_length_ = sizes.row_length;
    file_.require_size(row_position(sizes.rows));
  }

  void read_miller(Miller* miller) override {
    file_.seek(miller_position_);
    file_.read("the Miller indices", miller, miller_bytes_);
  }

  void read_rows(std::int64_t first, std::int64_t count, Complex* coefficients) override {
    file_.seek(row_position(first));
    for (std::int64_t row = 0; row < count; ++row) {
      file_.read(row_name(content_, first + row), coefficients + row * row_length_, row_bytes());
    }
  }

 private:
  Header read_density_header() {
    const auto record = file_.read<DensityRecord>("the header");
    Header header;
    header.gamma_only = record.gamma_only != 0;
    header.plane_waves = record.plane_waves;
    header.rows = record.components;
    return header;
  }

  Header read_wavefunction_header() {
    const auto point = file_.read<KPointRecord>("the header");
    const auto sizes = file_.read<SizesRecord>("the sizes");
    Header header;
    header.gamma_only = point.gamma_only != 0;
    header.plane_waves = sizes.plane_waves;
    header.rows = sizes.bands;
    header.k_point = point.number;
    header.spin = point.spin;
    header.k = {point.kx, point.ky, point.kz};
    header.scale_factor = point.scale_factor;
    header.spinor_components = sizes.spinor_components;
    return header;
  }

  std::int64_t row_bytes() const { return row_length_ * std::int64_t{sizeof(Complex)}; }

  std::int64_t row_position(std::int64_t row) const {
    return miller_position_ + RecordFile::framed(miller_bytes_) + row * RecordFile::framed(row_bytes());
  }

  RecordFile file_;
  Content content_;
  std::int64_t miller_position_ = 0;
  std::int64_t miller_bytes_ = 0;
  std::int64_t row_length_ = 0;
};

// The bands share one dataset, and each component has its own. Real and imaginary parts alternate.
class Hdf5Storage : public Storage {
 public:
  Hdf5Storage(const std::filesystem::path& path, Content content) : file_(path), content_(content) {}

  Header read_header() override {
    Header header;
    header.gamma_only = file_.flag("gamma_only");
    header.reciprocal_cell = {vector(miller_name, "bg1"), vector(miller_name, "bg2"),
                              vector(miller_name, "bg3")};
    if (content_ == Content::density) {
      header.plane_waves = number("ngm_g");
      header.rows = number("nspin");
      return header;
    }
    header.plane_waves = number("igwx");
    header.rows = number("nbnd");
    header.k_point = number("ik");
    header.spin = number("ispin");
    header.k = vector(".", "xk");
    header.scale_factor = number("scale_factor");
    header.spinor_components = number("npol");
    return header;
  }

  void require_sizes(const Sizes& sizes) override {
    sizes_ = sizes;
    file_.require_dataset(miller_name, Type::integer, {sizes.plane_waves, 3});
    if (content_ == Content::wavefunctions) {
      file_.require_dataset("evc", Type::real, {sizes.rows, 2 * sizes.row_length});
      return;
    }
    for (std::int64_t row = 0; row < sizes.rows; ++row) {
      file_.require_dataset(component_name(row), Type::real, {2 * sizes.row_length});
    }
  }

  void read_miller(Miller* miller) override {
    file_.read(miller_name, Type::integer, 0, sizes_.plane_waves, miller);
  }

  void read_rows(std::int64_t first, std::int64_t count, Complex* coefficients) override {
    if (content_ == Content::wavefunctions) {
      file_.read("evc", Type::real, first, count, coefficients);
      return;
    }
    for (std::int64_t row = 0; row < count; ++row) {
      file_.read(component_name(first + row), Type::real, 0, 2 * sizes_.row_length,
                 coefficients + row * sizes_.row_length);
    }
  }

 private:
  using Type = Hdf5File::Type;

  static constexpr const char* miller_name = "MillerIndices";

  const char* component_name(std::int64_t row) const {
    constexpr std::array<const char*, 4> names = {"rhotot_g", "m_x", "m_y", "m_z"};
    return sizes_.rows == 2 && row == 1 ? "rhodiff_g" : names.at(row);
  }

  double number(const char* name) const { return file_.numbers(".", name, 1)[0]; }

  Vector vector(const char* object, const char* name) const {
    const std::vector<double> numbers = file_.numbers(object, name, 3);
    return {numbers[0], numbers[1], numbers[2]};
  }

  Hdf5File file_;
  Content content_;
  Sizes sizes_ = {};
};

}  // namespace

std::unique_ptr<Storage> open_storage(const std::filesystem::path& path, Content content) {
  if (path.extension() == ".hdf5") return std::make_unique<Hdf5Storage>(path, content);
  return std::make_unique<RecordStorage>(path, content);
}

std::string row_name(Content content, std::int64_t row) {
  return text("{} {}", content == Content::density ? "component" : "band", row + 1);
}

}  // namespace io::qe
