// A call of every family, to be run under adverse conditions. The other programs check these calls against
// formulas; here the answer is what an undisturbed CPU context gives.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "psikern/psikern.hpp"
#include "support/backend.hpp"
#include "support/values.hpp"

namespace stress {

using test::Index;
using test::Wide;

// One of every kind.
struct Plans {
  explicit Plans(psikern::context& ctx);

  psikern::sphere fused;
  psikern::sphere general;  // on a GPU, through cuFFT
  psikern::symmetry symmetry;
  psikern::index_map map;
  psikern::permutation permutation;
  psikern::atoms atoms;
  psikern::augmentation augmentation;
};

struct Step {
  std::string name;
  Index size;  // of its output
  void (*call)(psikern::context& ctx, const Plans& plans, const Wide* in, Wide* out);
};

// None of them waits, or reads another's output.
const std::vector<Step>& steps();

// The input and outputs of all steps.
class Workload {
 public:
  explicit Workload(psikern::context& ctx, int seed = 0);

  // Overwrites the input and the outputs with random values.
  void load(int seed);
  void run(psikern::context& ctx, const Plans& plans, const Step& step);
  void run(const Plans& plans, const Step& step) { run(ctx_, plans, step); }
  void run(const Plans& plans);
  psikern::view<double> as_reals();

  // Whether the step has run exactly once since the load, or has written nothing.
  testing::AssertionResult is_right(const Step& step);
  testing::AssertionResult is_right();
  bool is_untouched(const Step& step);

 private:
  std::vector<Wide> read(const Step& step);

  psikern::context& ctx_;
  int seed_ = 0;
  psikern::buffer<Wide> arrays_;  // the input, then the outputs
};

// Runs cycle(0), ..., cycle(count - 1), and checks that after the first tenth this process takes no more
// memory, on the host or on its GPU.
void expect_level_memory(int count, const std::function<void(int)>& cycle);

}  // namespace stress
