#include "qe/pseudopotential.hpp"

#include <strings.h>

#include <algorithm>
#include <fstream>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "common/units.hpp"
#include "qe/input_file.hpp"
#include "qe/upf.hpp"

namespace io::qe {
namespace {

// The file is held in memory. Real ones have up to about 10 MB.
constexpr std::int64_t most_upf_bytes = std::int64_t{128} << 20;

// Far beyond real files, which reach 5 bohr and 1e5, and low enough that no integral overflows.
constexpr double largest_radius = 1e3;
constexpr double largest_value = 1e12;

std::string read_content(const std::filesystem::path& file) {
  const std::int64_t size = readable_size(file);
  if (size == 0) throw FileError(file, "is empty");
  if (size > most_upf_bytes) {
    throw FileError(file, text("has {} bytes, and the limit is {}", size, most_upf_bytes));
  }
  std::string content(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), size))
    throw FileError(file, "cannot be read");
  return content;
}

void cut_functions(Pseudopotential& pseudo, std::size_t points) {
  const auto cut = [&](std::vector<double>& values, const char* name, double limit) {
    values.resize(points);
    for (const double value : values) {
      if (!(std::abs(value) <= limit)) {
        throw FileError(pseudo.file, text("{} reaches {}, and the limit is {}", name, value, limit));
      }
    }
  };
  const auto vanishes = [](const RadialAugmentation& part) {
    return std::all_of(part.r2_q.begin(), part.r2_q.end(), [](double value) { return value == 0; });
  };
  std::vector<RadialAugmentation>& parts = pseudo.augmentation;
  parts.erase(std::remove_if(parts.begin(), parts.end(), vanishes), parts.end());

  cut(pseudo.r, "the radius of the projectors", largest_radius);
  cut(pseudo.dr, "the step of the mesh", largest_radius);
  for (RadialProjector& projector : pseudo.projectors) cut(projector.r_beta, "a projector", largest_value);
  for (RadialAugmentation& part : parts) cut(part.r2_q, "an augmentation function", largest_value);
}

}  // namespace

std::optional<Pseudopotential> read_pseudopotential(const std::filesystem::path& file) {
  std::string content = read_content(file);
  const auto has = [&](const char* tag) { return upf::find_tag(content, tag) != std::string::npos; };
  Pseudopotential pseudo = {};
  pseudo.file = file;
  std::size_t points = 0;
  if (has("UPF")) {
    points = upf::read_version2(std::move(content), pseudo);
  } else if (content.find("<PP_") != std::string::npos) {
    points = upf::read_version1(content, pseudo);
  } else if (has("qe_pp:pseudo") || strcasecmp(file.extension().c_str(), ".upf") != 0) {
    return std::nullopt;
  } else {
    throw FileError(file, "is not a UPF file: it has neither <UPF> nor <PP_HEADER>");
  }
  if (!pseudo.projectors.empty() && points < 3) {
    throw FileError(file, text("its projectors end after {} points of the mesh", points));
  }
  cut_functions(pseudo, points);
  for (double& value : pseudo.d) value *= hartree_per_rydberg;
  return pseudo;
}

}  // namespace io::qe
