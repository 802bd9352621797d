// Tensor permutation against a copy. The Python peers are timed by peers.py.
#include <algorithm>
#include <cstring>

#include "harness.hpp"
#include "librett.h"
#include "permute/problems.hpp"
#include "psikern/permute.hpp"

namespace bench::permute {
namespace {

constexpr int seed = 1;

// The arguments of psikern::permute. Its axes count like the problem's, since the strides are column-major.
struct Call {
  Call(const Problem& problem, const char* from, char* to) : axes(problem.axes) {
    psikern::shape out_extents;
    for (const int axis : problem.axes) out_extents.push_back(problem.extents[axis]);
    in = column_major(problem, from, problem.extents);
    out = column_major(problem, to, out_extents);
  }

  static psikern_array column_major(const Problem& problem, const char* data, const psikern::shape& extents) {
    psikern::shape strides = {1};
    for (int axis = 1; axis < extents.size(); ++axis)
      strides.push_back(strides[axis - 1] * extents[axis - 1]);
    static const std::map<int, int> dtypes = {{1, PSIKERN_BYTES1},
                                              {2, PSIKERN_BYTES2},
                                              {4, PSIKERN_FLOAT32},
                                              {8, PSIKERN_FLOAT64},
                                              {16, PSIKERN_COMPLEX128}};
    const int dtype = dtypes.at(problem.element_bytes);
    return psikern_make_array(data, dtype, extents.size(), extents.data(), strides.data());
  }

  psikern::shape axes;
  psikern_array in, out;
};

// One input of random doubles and one output, which all cases share and which only grow.
class Memory {
 public:
  explicit Memory(Harness& harness) : harness_(&harness) {}

  const char* in() const { return reinterpret_cast<const char*>(arrays_[0].data()); }
  char* out() { return reinterpret_cast<char*>(arrays_[1].data()); }

  // Clears the first `bytes` of the output.
  void prepare(Index bytes) {
    const Index doubles = bytes / Index{sizeof(double)} + 1;
    if (arrays_.empty() || arrays_[0].size() < doubles) {
      arrays_.clear();
      arrays_.push_back(harness_->random<double>(seed, doubles));
      arrays_.emplace_back(harness_->context(), doubles);
    }
    psikern::detail::check(psikern_clear(harness_->context().handle(), bytes, out()));
  }

  // How many elements differ from `alpha` times their source, in `windows` stretches of the output that
  // include its ends. The problem's arrays start `start` bytes into the memory.
  double wrong_elements(const Problem& problem, int windows, Index start = 0, double alpha = 1) {
    const Index element = problem.element_bytes;
    const Index length = std::min<Index>(problem.size(), 256);
    std::vector<char> found(length * element);
    double wrong = 0;
    for (int window = 0; window < windows; ++window) {
      const Index first = (problem.size() - length) * window / (windows - 1);
      psikern::detail::check(psikern_download(harness_->context().handle(), out() + start + first * element,
                                              length * element, found.data()));
      for (Index i = 0; i < length; ++i) {
        const Index byte = start + problem.source_of(first + i) * element;
        const double source[] = {alpha * random_real(seed, byte / 8),
                                 alpha * random_real(seed, byte / 8 + 1)};
        const char* const expected = reinterpret_cast<const char*>(source) + byte % 8;
        wrong += std::memcmp(&found[i * element], expected, element) != 0 ? 1 : 0;
      }
    }
    return wrong;
  }

 private:
  Harness* harness_;
  std::vector<psikern::buffer<double>> arrays_;
};

// `make_work` gives the call, for arrays at the start of the memory.
void measure(Harness& harness, Memory& memory, const std::string& group, const Problem& problem,
             double passes, double alpha, const std::function<Work()>& make_work) {
  Case subject;
  subject.group = group;
  subject.name = problem.name();
  if (!harness.wants(subject.group, subject.name)) return;
  memory.prepare(problem.bytes());
  subject.ours = make_work();
  subject.ours();
  subject.error = memory.wrong_elements(problem, 37, 0, alpha);
  subject.bytes = passes * static_cast<double>(problem.bytes());
  harness.measure(subject);
}

void measure_call(Harness& harness, Memory& memory, const std::string& group, const Problem& problem,
                  double alpha, double beta) {
  const double passes = problem.set == "tile" ? 0 : beta == 0 ? 2 : 3;
  measure(harness, memory, group, problem, passes, alpha, [&]() -> Work {
    return [&ctx = harness.context(), call = Call(problem, memory.in(), memory.out()), alpha, beta] {
      psikern::permute(ctx, call.in, call.axes, call.out, alpha, beta);
    };
  });
}

// As TiledArray calls it for every tile. Were a call to fail, the output would be found wrong.
void measure_librett(Harness& harness, Memory& memory, const Problem& problem) {
  measure(harness, memory, "librett", problem, 0, 1, [&]() -> Work {
    return [&memory, tile = problem]() mutable {
      librettHandle plan = 0;
      librett_gpuStream_t stream = nullptr;
      librettPlan(&plan, static_cast<int>(tile.axes.size()), tile.extents.data(), tile.axes.data(),
                  tile.element_bytes, stream);
      librettExecute(plan, const_cast<char*>(memory.in()), memory.out());
      librettDestroy(plan);
    };
  });
}

// Tiles of the given shapes in turn, each with memory and a plan of its own.
void measure_group(Harness& harness, Memory& memory, const std::vector<Problem>& shapes) {
  const std::size_t count = harness.on_gpu() && !harness.quick() ? 1000 : 100;
  Case subject;
  subject.group = "grouped";
  subject.name = std::to_string(count) + " tiles";
  if (!harness.wants(subject.group, subject.name)) return;
  const auto shape = [&](std::size_t i) -> const Problem& { return shapes[i % shapes.size()]; };
  std::vector<Index> starts = {0};
  for (std::size_t i = 0; i < count; ++i) {
    starts.push_back(starts[i] + (shape(i).bytes() + 255) / 256 * 256);
    subject.bytes += 2 * static_cast<double>(shape(i).bytes());
  }
  memory.prepare(starts.back());
  std::vector<Call> calls;
  for (std::size_t i = 0; i < count; ++i) {
    calls.emplace_back(shape(i), memory.in() + starts[i], memory.out() + starts[i]);
  }
  std::vector<psikern::permutation> plans;
  std::vector<psikern::permute_item> items;
  subject.notes["plans, us"] = 1e6 * harness.time_once([&] {
    for (const Call& call : calls) {
      items.push_back(
          {plans.emplace_back(call.in, call.axes, call.out).handle(), call.in.data, call.out.data});
    }
  });
  subject.ours = [&] { psikern::permute_grouped(harness.context(), items); };
  subject.ours();
  for (std::size_t i = 0; i < count; ++i) subject.error += memory.wrong_elements(shape(i), 3, starts[i]);
  const Work singly = [&] {
    for (std::size_t i = 0; i < count; ++i)
      psikern::permute_planned(harness.context(), plans[i], items[i].x, items[i].out);
  };
  subject.baselines = {{"one by one", singly}};
  harness.measure(subject);
}

void run_suite(Harness& harness) {
  Memory memory(harness);
  std::vector<Problem> tiles;
  int large = 0;
  for (const Problem& problem : problems(harness.quick(), harness.seed())) {
    measure_call(harness, memory, problem.set, problem, 1, 0);
    if (problem.set == "tile") {
      tiles.push_back(problem);
      if (harness.on_gpu()) measure_librett(harness, memory, problem);
    } else if (problem.element_bytes >= 8 && large++ % 12 == 0) {
      measure_call(harness, memory, "scaled", problem, 2, 0);
      measure_call(harness, memory, "accumulated", problem, 2, 0.5);
      for (const int bytes : {1, 2}) {
        measure_call(harness, memory, "narrow", {problem.set, bytes, problem.extents, problem.axes}, 1, 0);
      }
    }
  }
  measure_group(harness, memory, tiles);
}

const Suite suite("permute", run_suite);

}  // namespace
}  // namespace bench::permute
