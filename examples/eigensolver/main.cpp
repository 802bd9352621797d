// Usage: eigensolver cpu|cuda SAVE_FOLDER POTENTIAL_FILE
// From random bands and the potential that pp.x wrote (plot_num = 1), finds the eigenvalues of a Quantum
// ESPRESSO run whose pseudopotentials are purely local, and compares them with the run's own.
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <pugixml.hpp>
#include <random>
#include <sstream>
#include <string>

#include "lobpcg.hpp"

namespace {

using Box = std::array<std::int64_t, 3>;

std::vector<double> numbers(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

// The file ends in the values: in rydberg, with the first axis fastest.
std::vector<double> read_potential(const std::string& path, std::size_t points) {
  std::ifstream file(path);
  const std::vector<std::string> words(std::istream_iterator<std::string>(file), {});
  if (words.size() < points) throw std::runtime_error(path + " holds no potential on the run's grid");
  std::vector<double> hartree;
  for (std::size_t i = words.size() - points; i < words.size(); ++i)
    hartree.push_back(std::stod(words[i]) / 2);
  return hartree;
}

struct PlaneWaves {
  std::vector<int> miller;      // (G, 3)
  std::vector<double> kinetic;  // |k + G|^2 / 2
};

// `k` and the rows of `reciprocal` are Cartesian, in units of `unit`.
PlaneWaves within(double cutoff, const Box& box, const std::vector<double>& k,
                  const std::vector<double>& reciprocal, double unit) {
  PlaneWaves waves;
  for (std::int64_t point = 0; point < box[0] * box[1] * box[2]; ++point) {
    const Box h = {point % box[0] - box[0] / 2, point / box[0] % box[1] - box[1] / 2,
                   point / box[0] / box[1] - box[2] / 2};
    double kinetic = 0;
    for (int x = 0; x < 3; ++x) {
      double q = k.at(x);
      for (int axis = 0; axis < 3; ++axis) q += static_cast<double>(h[axis]) * reciprocal.at(3 * axis + x);
      kinetic += q * q * unit * unit / 2;
    }
    if (kinetic > cutoff) continue;
    waves.miller.insert(waves.miller.end(), h.begin(), h.end());
    waves.kinetic.push_back(kinetic);
  }
  return waves;
}

// Returns the largest difference from the run's eigenvalues.
double solve(psikern::context ctx, const std::string& folder, const std::string& potential_file) {
  pugi::xml_document xml;
  const std::string path = folder + "/data-file-schema.xml";
  if (!xml.load_file(path.c_str())) throw std::runtime_error("cannot read " + path);
  const auto text = [&](const std::string& query) {
    return pugi::xpath_query(("/*/output/" + query).c_str()).evaluate_string(xml);
  };
  const auto extent = [&](const std::string& axis) {
    return std::stol(text("basis_set/fft_grid/@nr" + axis));
  };
  const Box box = {extent("1"), extent("2"), extent("3")};
  const double cutoff = std::stod(text("basis_set/ecutwfc"));
  const double unit = 2 * std::acos(-1.0) / std::stod(text("atomic_structure/@alat"));
  const auto reciprocal =
      numbers(text("basis_set/reciprocal_lattice/b1") + " " + text("basis_set/reciprocal_lattice/b2") + " " +
              text("basis_set/reciprocal_lattice/b3"));

  psikern::grid_options layout;
  layout.first_axis_fastest = true;
  const psikern::grid grid(ctx, box, layout);
  const psikern::buffer<double> potential(ctx, {box[2], box[1], box[0]},
                                          read_potential(potential_file, box[0] * box[1] * box[2]));

  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  double worst = 0;
  for (const pugi::xpath_node& point : xml.select_nodes("/*/output/band_structure/ks_energies")) {
    const PlaneWaves waves =
        within(cutoff, box, numbers(point.node().child_value("k_point")), reciprocal, unit);
    const std::vector<double> expected = numbers(point.node().child_value("eigenvalues"));
    const std::size_t count = waves.kinetic.size();
    const std::size_t bands = expected.size() + 2;  // spare bands speed up the highest wanted one

    std::vector<Complex> noise(bands * count);
    for (Complex& value : noise) value = {normal(random), normal(random)};
    const psikern::buffer<Complex> start(ctx, {bands, count}, noise);
    const psikern::buffer<double> kinetic(ctx, count, waves.kinetic);
    const Hamiltonian hamiltonian = {psikern::sphere(grid, psikern::view(waves.miller.data(), {count, 3})),
                                     kinetic.view(), psikern::transposed(potential)};

    const std::vector<double> found =
        lobpcg(ctx, hamiltonian, start.view(), static_cast<int>(expected.size()), 1e-6);
    std::printf("%zu plane waves:", count);
    for (std::size_t band = 0; band < found.size(); ++band) {
      std::printf(" %11.8f", found[band]);
      worst = std::max(worst, std::abs(found[band] - expected[band]));
    }
    std::printf("\n");
  }
  return worst;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string device = argc == 4 ? argv[1] : "";
  if (device != "cpu" && device != "cuda") {
    throw std::runtime_error("usage: eigensolver cpu|cuda SAVE_FOLDER POTENTIAL_FILE");
  }
  const double worst =
      solve(device == "cuda" ? psikern::context::cuda() : psikern::context::cpu(), argv[2], argv[3]);
  std::printf("The largest difference from Quantum ESPRESSO is %.1e Ha.\n", worst);
  return worst < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
