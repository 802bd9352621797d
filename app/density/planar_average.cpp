#include "density/planar_average.hpp"

namespace app {

PlanarAverage planar_average(const Crystal& crystal, const Density& density, int axis) {
  const Box& box = density.box;
  const auto planes = static_cast<double>(box[axis]);
  const Vector normal = crystal.reciprocal_cell()[axis];
  const double spacing = two_pi / std::sqrt(dot(normal, normal)) / planes;
  PlanarAverage average = {axis, {}, {}};
  for (std::int64_t i = 0; i < box[axis]; ++i) average.distances.push_back(static_cast<double>(i) * spacing);

  auto value = density.values.begin();
  for (std::int64_t component = 0; component < density.components; ++component) {
    std::vector<double>& means = average.values.emplace_back(box[axis]);
    for (Box i = {}; i[0] < box[0]; ++i[0]) {
      for (i[1] = 0; i[1] < box[1]; ++i[1]) {
        for (i[2] = 0; i[2] < box[2]; ++i[2]) means[i[axis]] += *value++;
      }
    }
    for (double& mean : means) mean *= planes / static_cast<double>(point_count(box));
  }
  return average;
}

std::vector<std::string> as_table(const PlanarAverage& average, const std::vector<std::string>& names) {
  std::vector<std::string> lines = {"# distance (bohr)"};
  for (const std::string& name : names) lines[0] += text(" {:>19}", name);
  for (std::size_t plane = 0; plane < average.distances.size(); ++plane) {
    std::string& line = lines.emplace_back(text("{:17.9f}", average.distances[plane]));
    for (const std::vector<double>& means : average.values) line += text(" {:19.11e}", means[plane]);
  }
  return lines;
}

}  // namespace app
