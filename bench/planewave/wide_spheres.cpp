// On a GPU: spheres beyond the default bound on Miller indices, beside our call on a grid whose bound is set
// by hand.
#include <fmt/format.h>

#include "planewave/peers.hpp"

namespace bench::planewave {
namespace {

void measure_wide_sphere(Harness& harness, Plans& plans) {
  const psikern::sphere& bounded = plans.kept("bounded", [&] {
    psikern::grid_options options;
    for (std::size_t i = 0; i < plans.problem.miller.size(); ++i)
      options.miller_bound[i % 3] = std::max(options.miller_bound[i % 3], plans.problem.miller[i]);
    return psikern::sphere(psikern::grid(harness.context(), plans.problem.extents, options),
                           miller_view(plans.problem.miller));
  });
  Peers peers;
  for (const Operator which : operators) {
    if (!harness.wants(title_of(which), plans.sample.name())) continue;
    Operands operands(harness, plans, which);
    Case subject = operands.begin(title_of(which), operands.bands);
    subject.baselines = {
        {"hand-set bound", operands.call(operands.ctx, bounded, operands.bands, operands.theirs)}};
    operands.check(subject, subject.baselines[0]);
    peers.measure(operands, subject, operands.bands);
  }
}

void run_wide_spheres(Harness& harness) {
  if (!harness.on_gpu()) return;
  std::vector<Sample> samples;
  for (const Index n : harness.quick() ? std::vector<Index>{30} : std::vector<Index>{64, 96, 128, 160}) {
    // The default bound is n / 4 + 1.
    for (const Index radius : {n / 4 + 2, n / 3}) {
      samples.push_back({{n, n, n},
                         128,
                         (static_cast<double>(radius) + 0.01) / static_cast<double>(n),
                         {},
                         fmt::format(", radius {}", radius)});
    }
  }
  for_each_sample(harness, samples, {"density", "potential"}, measure_wide_sphere);
}

const Suite wide_suite("wide-spheres", run_wide_spheres);

}  // namespace
}  // namespace bench::planewave
