// The drop-ins, from 2^10 to 2^26 elements.
#include <cmath>

#include "compat/routines.hpp"
#include "harness.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"
#include "psikern/thread.hpp"

namespace bench::compat {
namespace {

// Stretches of 32 neighbours, as in a plane-wave list. The first 2^k positions are a permutation, for k
// >= 10.
std::vector<int> shuffled_runs(int count) {
  std::vector<int> index(count);
  for (int i = 0; i < count; ++i) index[i] = i ^ 0x2a0;
  return index;
}

template <class Real>
class Measurer {
 public:
  Measurer(Harness& harness, Index largest)
      : harness_(harness),
        x_(harness.random<Real>(1, 2 * largest)),
        z_(harness.random<Real>(2, 2 * largest)),
        start_(harness.random<Real>(3, 2 * largest)),
        y_(harness.context(), 2 * largest),
        expected_(harness.context(), 2 * largest) {}

  void measure(Routines (*list)(const Operands&), int bits, const int* index) {
    const Operands operands = {1 << bits, harness_.on_gpu(), index,    x_.data(),
                               z_.data(), y_.data(),         returned_};
    for (const Routine& routine : list(operands)) {
      Case subject;
      subject.group = routine.name;
      subject.name = "2^" + std::to_string(bits);
      if (!harness_.wants(subject.group, subject.name)) continue;
      subject.ours = routine.drop_in;
      subject.baselines = {{list == forwarders ? "cuBLAS" : "per element", routine.baseline}};
      subject.error = difference(routine, Index{2} << bits);
      subject.tolerance = 4 * std::numeric_limits<Real>::epsilon() + 1e-12;  // long sums differ in order
      harness_.measure(subject);
    }
  }

 private:
  // Between the drop-in and its baseline, in all of y and in what they return.
  double difference(const Routine& routine, Index reals) {
    psikern::context& ctx = harness_.context();
    const psikern::view<Real> y = y_.view().slice(0, 0, reals);
    const psikern::view<Real> expected = expected_.view().slice(0, 0, reals);
    const auto from_the_start = [&](const Work& work) {
      psikern::copy(ctx, start_.view().slice(0, 0, reals), y);
      returned_[0] = returned_[1] = 0;
      work();
      return std::complex<double>(returned_[0], returned_[1]);
    };
    const std::complex<double> theirs = from_the_start(routine.baseline);
    psikern::copy(ctx, y, expected);
    const std::complex<double> ours = from_the_start(routine.drop_in);
    const double size = psikern::norm(ctx, expected);
    psikern::axpy(ctx, -1, y, expected);
    return psikern::norm(ctx, expected) / size + std::abs(ours - theirs) / (1 + std::abs(theirs));
  }

  Harness& harness_;
  psikern::buffer<Real> x_, z_, start_, y_, expected_;
  alignas(16) double returned_[2] = {};
};

void run_suite(Harness& harness) {
  // On a GPU the drop-ins find their own context, as they do in a host code.
  std::optional<psikern::drop_in_route> route;
  if (!harness.on_gpu()) route.emplace(harness.context());
  const int most_bits = harness.on_gpu() && !harness.quick() ? 26 : 10;
  const int largest = 1 << most_bits;
  const psikern::buffer<int> index(harness.context(), largest, shuffled_runs(largest));
  Measurer<float> singles(harness, largest);
  Measurer<double> doubles(harness, largest);
  for (int bits = 10; bits <= most_bits; ++bits) {
    singles.measure(single_kernels, bits, index.data());
    doubles.measure(double_kernels, bits, index.data());
    doubles.measure(forwarders, bits, index.data());
  }
  measure_symmetrization(harness);
}

const Suite suite("compat", run_suite);

}  // namespace
}  // namespace bench::compat
