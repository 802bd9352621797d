#include "compat/routines.hpp"
#include "harness.hpp"
#include "jdftx/jdftx.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"
#include "symmetry/baseline.hpp"
#include "symmetry/crystal.hpp"

namespace bench::compat {
namespace {

using symmetry::Form;
using symmetry::Number;
using Z = std::complex<double>;

template <Form What>
void measure(Harness& harness, int side) {
  Case subject;
  subject.group = What == Form::plain ? "symmetrize" : "symmetrize_phased";
  subject.name = std::to_string(side) + "^3";
  if (!harness.wants(subject.group, subject.name)) return;
  psikern::context& ctx = harness.context();
  const crystal::Tables tables = crystal::box_tables(crystal::diamond(), side);
  const psikern::buffer<int> index(ctx, tables.index.size(), tables.index);
  const psikern::buffer<int> repeats(ctx, tables.classes(), tables.multiplicity);
  const psikern::buffer<Z> phase(ctx, tables.phase.size(), tables.phase);
  psikern::buffer<Z> ours = harness.random<Z>(1, side * side * side);
  psikern::buffer<Z> theirs = harness.random<Z>(1, ours.size());
  const symmetry::Classes c = {static_cast<int>(tables.classes()),
                               static_cast<int>(tables.slots),
                               index.data(),
                               repeats.data(),
                               reinterpret_cast<const Number*>(phase.data()),
                               nullptr,
                               reinterpret_cast<Number*>(theirs.data()),
                               theirs.size()};
  subject.ours = [&, x = reinterpret_cast<complex*>(ours.data())] {
    if (What == Form::plain) return eblas_symmetrize_gpu(c.count, c.slots, c.index, x);
    eblas_symmetrize_gpu(c.count, c.slots, c.index, c.multiplicity, reinterpret_cast<const complex*>(c.phase),
                         x);
  };
  for (const int threads : {32, 128}) {
    subject.baselines.push_back({"per class, blocks of " + std::to_string(threads),
                                 [=] { symmetry::average_on_gpu<What>(c, threads); }});
  }
  subject.ours();
  subject.baselines[0].work();
  psikern::buffer<Z> difference(ctx, ours.size());
  psikern::linear_combination(ctx, 1, ours, -1, theirs, difference);
  subject.error = psikern::norm(ctx, difference) / psikern::norm(ctx, theirs);
  subject.tolerance = 1e-14;
  harness.measure(subject);
}

}  // namespace

void measure_symmetrization(Harness& harness) {
  if (!harness.on_gpu()) return;
  for (const int side : harness.quick() ? std::vector{12} : std::vector{12, 24, 48, 96, 128}) {
    measure<Form::plain>(harness, side);
    measure<Form::phased>(harness, side);
  }
}

}  // namespace bench::compat
