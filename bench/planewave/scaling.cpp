// On the CPU: the density on all threads, beside our call on one.
#include "planewave/operands.hpp"

namespace bench::planewave {
namespace {

// Each thread makes the whole call for itself, which shows what the processor allows: its cores may share
// their arithmetic units, their memory and their power.
class IndependentCalls {
 public:
  explicit IndependentCalls(Operands& operands) {
    const int threads = operands.harness.threads();
    contexts_.reserve(threads);
    densities_.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      calls_.push_back(operands.call(contexts_.emplace_back(psikern::context::cpu(1)), operands.plans.sphere,
                                     operands.bands, densities_.emplace_back(operands.result<double>())));
    }
  }

  void run() const {
    const int threads = static_cast<int>(calls_.size());
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; ++thread) calls_[thread]();
  }

 private:
  std::vector<psikern::context> contexts_;
  std::vector<psikern::buffer<double>> densities_;
  std::vector<Work> calls_;
};

void measure_scaling(Harness& harness, Plans& plans) {
  Operands operands(harness, plans, Operator::density);
  psikern::context one_thread = psikern::context::cpu(1);
  const IndependentCalls independent(operands);
  Case subject = operands.begin("density", operands.bands);
  subject.baselines = {
      {"one thread", operands.call(one_thread, plans.sphere, operands.bands, operands.theirs)},
      {"", [&] { independent.run(); }}};
  operands.check(subject, subject.baselines[0]);
  Row row = harness.time(subject);
  row.notes["independent calls"] = harness.threads() * row.baselines[0].seconds / row.baselines[1].seconds;
  row.notes["threads"] = harness.threads();
  row.baselines.pop_back();
  harness.keep(row);
}

void run_scaling(Harness& harness) {
  if (!harness.on_gpu()) for_each_sample(harness, listed_boxes(harness), {"density"}, measure_scaling);
}

const Suite scaling_suite("scaling", run_scaling);

}  // namespace
}  // namespace bench::planewave
