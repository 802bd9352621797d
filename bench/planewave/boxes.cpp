#include "planewave/boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace bench::planewave {
namespace {

// The cell has the shape of the box. Plane waves of one length keep their order.
Problem by_rising_length(const Problem& listed) {
  std::vector<std::pair<Index, Index>> order(listed.slots.size());
  for (Index wave = 0; wave < listed.plane_waves(); ++wave) {
    order[wave].second = wave;
    for (int axis = 0; axis < 3; ++axis) {
      const Index component = listed.miller[3 * wave + axis] * (listed.points() / listed.extents[axis]);
      order[wave].first += component * component;
    }
  }
  std::sort(order.begin(), order.end());
  Problem sorted = listed;
  for (Index wave = 0; wave < listed.plane_waves(); ++wave) {
    std::copy_n(&listed.miller[3 * order[wave].second], 3, &sorted.miller[3 * wave]);
    sorted.slots[wave] = listed.slots[order[wave].second];
  }
  return sorted;
}

}  // namespace

std::string Sample::name() const {
  return fmt::format("{}x{}x{}{}", extents[0], extents[1], extents[2], remark);
}

std::vector<Sample> listed_boxes(const Harness& harness) {
  if (harness.quick()) return {{{12, 10, 18}, 4}};
  const Index bands = harness.on_gpu() ? 128 : 16;
  std::vector<Sample> samples;
  for (const Index n : {48, 64, 72, 96, 100, 108, 120, 128, 144, 160, 180, 192, 216, 256}) {
    if (harness.on_gpu() || n <= 144) samples.push_back({{n, n, n}, bands});
  }
  samples.push_back({{125, 64, 200}, bands});
  samples.push_back({{45, 45, 240}, bands});
  return samples;
}

Plans::Plans(psikern::context& ctx, const Sample& of)
    : sample(of),
      problem(by_rising_length(
          plane_waves_in(of.extents, [&](double square) { return square <= of.radius * of.radius; }))),
      grid(ctx, of.extents, of.options),
      sphere(grid, miller_view(problem.miller)) {}

const psikern::sphere& Plans::kept(const std::string& key, const std::function<psikern::sphere()>& make) {
  const auto found = spheres_.find(key);
  return (found != spheres_.end() ? found : spheres_.emplace(key, make()).first)->second;
}

double Plans::first_time(Harness& harness, const std::string& key, const Work& work) {
  return first_times_.emplace(key, harness.time_once(work)).first->second;
}

void for_each_sample(Harness& harness, const std::vector<Sample>& samples,
                     const std::vector<std::string>& groups,
                     const std::function<void(Harness&, Plans&)>& body) {
  std::vector<std::future<Plans>> boxes;
  for (const Sample& sample : samples) {
    const auto wanted = [&](const std::string& group) { return harness.wants(group, sample.name()); };
    if (std::none_of(groups.begin(), groups.end(), wanted)) continue;
    if (!harness.on_gpu()) {
      Plans plans(harness.context(), sample);
      body(harness, plans);
      continue;
    }
    boxes.push_back(std::async(std::launch::async, [&] {
      Harness own = harness.for_rehearsal();
      Plans plans(own.context(), sample);
      body(own, plans);
      return plans;
    }));
  }
  for (const std::future<Plans>& box : boxes) box.wait();
  for (std::future<Plans>& box : boxes) {
    Plans plans = box.get();
    body(harness, plans);
  }
}

}  // namespace bench::planewave
