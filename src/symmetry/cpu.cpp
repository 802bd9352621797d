#include "cpu/target.hpp"
#include "cpu/threads.hpp"
#include "symmetry/average.hpp"

namespace psk::symmetry {
namespace {

template <class Form>
void run_classes(const Form form, cpu::Range range) {
  for (Index c = range.begin; c < range.end; ++c) form.run_class(c);
}

}  // namespace

template <cpu::Isa Set>
void run_on_cpu(const Job& job, int threads) {
  with_average(job, [&](const auto& form) {
    const Index bytes_per_slot = (2 * job.components + 1) * facts(job.dtype).size;
    const int parts =
        cpu::parts_for(threads, smaller(job.classes * job.slots, Index{1} << 40) * bytes_per_slot);
    cpu::parallel(parts, [&](int part) { run_classes(form, cpu::share(job.classes, parts, part)); });
  });
}

template void run_on_cpu<cpu::this_isa>(const Job&, int);

}  // namespace psk::symmetry
