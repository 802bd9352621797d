// The potential against Quantum ESPRESSO's own wavefunctions, eigenvalues and potentials.
#include <fstream>
#include <iterator>
#include <pugixml.hpp>
#include <sstream>

#include "planewave/scenario.hpp"
#include "support/records.hpp"

namespace {

using psikern::buffer;
using test::Index;
using test::Values;
using test::Wide;

std::vector<double> numbers(std::istream&& text) { return {std::istream_iterator<double>(text), {}}; }

struct KPoint {
  double weight;
  std::vector<double> eigenvalues, occupations;
  Index waves;
  Values psi, result;
};

// (T + V) psi or V psi for every k-point of a sample.
std::vector<KPoint> apply_to_sample(const std::string& name, const test::Triple& box, bool with_kinetic) {
  const std::string stem = "tests/data/qe/" + name;
  psikern::context ctx = test::make_context();
  const psikern::grid grid(ctx, box, {psikern::precision::float64, true});

  // The file ends in the values: Rydberg, with the first axis fastest.
  std::ifstream file(stem + ".vtot");
  const std::vector<std::string> words(std::istream_iterator<std::string>(file), {});
  std::vector<double> hartree;
  for (auto word = words.end() - box[0] * box[1] * box[2]; word != words.end(); ++word)
    hartree.push_back(std::stod(*word) / 2);
  const buffer<double> v(ctx, {box[2], box[1], box[0]}, hartree);

  pugi::xml_document xml;
  EXPECT_TRUE(xml.load_file((stem + ".save/data-file-schema.xml").c_str()));
  std::vector<KPoint> points;
  for (const pugi::xpath_node& found : xml.select_nodes("//output/band_structure/ks_energies")) {
    const pugi::xml_node node = found.node();
    const auto records = test::records(stem + ".save/wfc" + std::to_string(points.size() + 1) + ".dat");
    const auto k = test::elements<double>(records[0].substr(4, 24));
    const auto b = test::elements<double>(records[2]);
    const auto miller = test::elements<int>(records[3]);
    KPoint point = {node.child("k_point").attribute("weight").as_double(),
                    numbers(std::istringstream(node.child_value("eigenvalues"))),
                    numbers(std::istringstream(node.child_value("occupations"))),
                    static_cast<Index>(miller.size() / 3),
                    test::elements<Wide>(std::accumulate(records.begin() + 4, records.end(), std::string())),
                    {}};
    std::vector<double> kinetic(point.waves);
    for (Index i = 0; i < 3 * point.waves && with_kinetic; ++i) {
      const int* const h = &miller[i / 3 * 3];
      kinetic[i / 3] +=
          std::pow(k[i % 3] + h[0] * b[i % 3] + h[1] * b[3 + i % 3] + h[2] * b[6 + i % 3], 2) / 2;
    }
    buffer<Wide> psi(ctx, {point.eigenvalues.size(), point.waves}, point.psi);
    const buffer<double> diagonal(ctx, point.waves, kinetic);
    const psikern::sphere sphere(grid, psikern::view(miller.data(), {point.waves, 3}));
    EXPECT_EQ(sphere.prepare(psikern::kernel::potential), psikern::path::pruned);
    psikern::apply_potential(ctx, sphere, psikern::transposed(v), psi, psi, {diagonal});
    point.result = psi.download(ctx);
    points.push_back(point);
  }
  EXPECT_EQ(points.size(), 8U);
  return points;
}

TEST(Espresso, BandsOfALocalHamiltonianAreItsEigenvectors) {
  for (const KPoint& point : apply_to_sample("h2_local", {15, 15, 18}, true)) {
    std::vector<double> squares(point.eigenvalues.size());
    for (std::size_t i = 0; i < point.psi.size(); ++i) {
      squares[i / point.waves] +=
          std::norm(point.result[i] - point.eigenvalues[i / point.waves] * point.psi[i]);
    }
    for (const double square : squares) EXPECT_LT(std::sqrt(square), 1e-6);
  }
}

TEST(Espresso, SiliconHasItsPotentialEnergy) {
  Wide energy = 0;
  for (const KPoint& point : apply_to_sample("si_dat", {16, 16, 16}, false)) {
    for (std::size_t i = 0; i < point.psi.size(); ++i) {
      energy += point.weight * point.occupations[i / point.waves] * std::conj(point.psi[i]) * point.result[i];
    }
  }
  // The integral of Quantum ESPRESSO's potential times its density, in hartree.
  EXPECT_LT(std::abs(energy - -4.62220056), 1e-8);
}

}  // namespace
