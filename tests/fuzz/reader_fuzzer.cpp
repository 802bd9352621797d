// A libFuzzer target for the readers of a save folder; tools/fuzz builds and runs it.
// Each input takes the place of the file that PSIKERN_FUZZ_FILE names, in a scratch copy of a sample.
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "density/sphere.hpp"
#include "qe/data_files.hpp"
#include "qe/species.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using namespace io;
using Set = qe::WavefunctionFile::Set;

const std::filesystem::path& target() {
  static const std::filesystem::path file = std::getenv("PSIKERN_FUZZ_FILE");
  return file;
}

bool is_xml() { return target().extension() == ".xml"; }
bool is_upf() { return target().extension() == ".UPF"; }

void read_bands(const qe::Run& run, Set set) {
  qe::WavefunctionFile file(run, 0, 0, set);
  file.read_miller();
  // Exactly one band, so that the sanitiser sees a read of more.
  std::vector<std::complex<double>> band(run.spinor_components() * file.plane_waves());
  for (std::int64_t index = file.bands() - 1; index >= 0; --index) file.read_bands(index, 1, band.data());
}

void read_xml() {
  const qe::Run run = qe::read_run(target());
  const app::DensitySphere sphere(run.crystal, run.crystal.operations, {4, 4, 4}, run.density_cutoff);
  std::vector<Miller> orbits;
  for (const Miller& h : {Miller{1, 0, 0}, Miller{3, 2, 1}, Miller{4, 4, 4}}) {
    if (sphere.contains(h)) sphere.append_orbit_led_by(h, orbits);
  }
  read_bands(run, Set::bands);
  qe::read_stored_density(run);
  qe::read_pseudopotentials(run, std::nullopt);
}

// What the users of a pseudopotential rely on.
void read_upf() {
  const std::optional<qe::Pseudopotential> pseudo = qe::read_pseudopotential(target());
  if (!pseudo) return;
  const std::size_t count = pseudo->projectors.size();
  bool sound = pseudo->dr.size() == pseudo->r.size() && pseudo->d.size() == count * count;
  for (const qe::RadialProjector& projector : pseudo->projectors) {
    sound = sound && projector.r_beta.size() == pseudo->r.size() && pseudo->r.size() >= 3;
  }
  for (const qe::RadialAugmentation& part : pseudo->augmentation) {
    sound = sound && part.r2_q.size() == pseudo->r.size() && part.first <= part.second &&
            part.l <= pseudo->projectors.at(part.first).l + pseudo->projectors.at(part.second).l;
  }
  if (!sound) std::abort();
}

void read_data_file() {
  static const qe::Run run = qe::read_run(target().parent_path());
  if (target().stem() == "charge-density") {
    qe::read_stored_density(run);
  } else if (target().stem() == "ekin-density") {
    qe::read_kinetic_density(run);
  } else {
    read_bands(run, target().stem() == "ace1" ? Set::ace_vectors : Set::bands);
  }
}

// Random bytes seldom leave XML well formed, so this puts an awkward value in place of one word of its text.
std::string with_awkward_value(std::string xml, unsigned seed) {
  constexpr std::string_view values[] = {"",     "0",     "-1",    "1",      "2",      "0.5",        "8192",
                                         "1e7",  "1e19",  "1e160", "-1e308", "1e-160", "2147483648", "5e-324",
                                         "true", "false", "nan",   "1 1",    "vc-md",  "nscf"};
  const std::size_t opening = xml.find_first_of(">\" ", seed % (xml.size() + 1));
  if (opening == std::string::npos) return xml;
  const std::size_t length = xml.find_first_of("<\" \n", opening + 1) - (opening + 1);
  return xml.replace(opening + 1, length, values[(seed >> 20) % std::size(values)]);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  if (!(is_xml() || is_upf()) || seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  return with_awkward_value(std::string(data, data + size), seed / 4)
      .copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::ofstream(target(), std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    is_xml() ? read_xml() : is_upf() ? read_upf() : read_data_file();
  } catch (const std::runtime_error& refusal) {
    // Any other exception ends the run, and so does a message that names no file.
    if (std::string_view(refusal.what()).rfind(target().parent_path().native(), 0) != 0) throw;
  }
  return 0;
}
