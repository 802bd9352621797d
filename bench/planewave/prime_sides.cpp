// On the CPU: a box with a large prime side, beside our call on the next good size.
#include "planewave/peers.hpp"

namespace bench::planewave {
namespace {

void measure_prime_side(Harness& harness, Plans& plans) {
  Sample good = plans.sample;
  for (Index& extent : good.extents) extent = psikern::good_extent(extent);
  Plans good_plans(harness.context(), good);
  Peers peers;
  Peers good_peers;
  for (const Operator which : operators) {
    if (!harness.wants(title_of(which), plans.sample.name())) continue;
    Operands operands(harness, plans, which);
    Operands good_operands(harness, good_plans, which);
    Case subject = operands.begin(title_of(which), operands.bands);
    subject.baselines = {{"good size", good_operands.begin("", operands.bands).ours}};
    peers.check(operands, subject, operands.bands);
    good_peers.check(good_operands, subject, operands.bands);
    Row row = harness.time(subject);
    row.notes[share_note] = row.seconds / row.baselines[0].seconds;
    harness.keep(row);
  }
}

void run_prime_sides(Harness& harness) {
  if (harness.on_gpu()) return;
  std::vector<Sample> samples;
  for (const Index prime : harness.quick() ? std::vector<Index>{17} : std::vector<Index>{509, 8191}) {
    for (int axis = 0; axis < 3; ++axis) {
      samples.push_back({{16, 16, 16}, 16});
      samples.back().extents[axis] = prime;
    }
  }
  for_each_sample(harness, samples, {"density", "potential"}, measure_prime_side);
}

const Suite prime_suite("prime-sides", run_prime_sides);

}  // namespace
}  // namespace bench::planewave
