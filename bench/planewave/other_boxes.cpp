// On a GPU: the list's rows on large boxes, and on those that take the general path.
#include "planewave/peers.hpp"

namespace bench::planewave {
namespace {

void measure_on_gpu(Harness& harness, const std::vector<Sample>& samples) {
  if (!harness.on_gpu()) return;
  for_each_sample(harness, samples, {"density", "potential"}, [](Harness& on, Plans& plans) {
    Peers peers;
    for (const Operator which : operators) {
      if (on.wants(title_of(which), plans.sample.name())) peers.measure_all_bands(on, plans, which);
    }
  });
}

void run_large_boxes(Harness& harness) {
  if (harness.quick()) return measure_on_gpu(harness, {{{48, 64, 72}, 8}});
  measure_on_gpu(harness, {{{243, 250, 270}, 8},
                           {{360, 360, 360}, 8},
                           {{384, 384, 432}, 8},
                           {{500, 500, 500}, 8},
                           {{512, 512, 512}, 8}});
}

void run_general_path(Harness& harness) {
  std::vector<Sample> samples = {{{19, 19, 19}, 128}};
  if (!harness.quick()) {
    samples.insert(samples.end(), {{{34, 34, 34}, 128},
                                   {{38, 58, 46}, 96},
                                   {{68, 68, 68}, 128},
                                   {{131, 131, 131}, 16},
                                   {{343, 343, 343}, 8},
                                   {{34, 34, 34}, 128, 0.45, {}, ", wide sphere"},
                                   {{68, 68, 68}, 128, 0.45, {}, ", wide sphere"}});
    psikern::grid_options options;
    options.never_compile = true;
    for (const Index n : {24, 48, 96, 128})
      samples.push_back({{n, n, n}, 128, 0.25, options, ", never compiled"});
  }
  measure_on_gpu(harness, samples);
}

const Suite large_suite("large-boxes", run_large_boxes);
const Suite general_suite("general-path", run_general_path);

}  // namespace
}  // namespace bench::planewave
