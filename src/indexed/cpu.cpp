#include "cpu/threads.hpp"
#include "indexed/transfer.hpp"

namespace psk::indexed {
namespace {

// `job` is a copy, so that the compiler knows that no store changes it.
template <class T, bool Scatter, class Factor>
void add_range(const Transfer job, Factor alpha, Index band, cpu::Range range) {
  for (Index i = range.begin; i < range.end; ++i) add_single<T, Scatter>(job, alpha, band, i);
}

template <class T, class Factor>
void add_band(const Transfer& job, Index band, cpu::Range range) {
  const auto alpha = from_scalar<Factor>(job.alpha);
  if (job.groups.count > 0) {
    for (Index group = range.begin; group < range.end; ++group) add_group<T>(job, alpha, band, group);
  } else if (job.scatter) {
    add_range<T, true>(job, alpha, band, range);
  } else {
    add_range<T, false>(job, alpha, band, range);
  }
}

}  // namespace

void run_on_cpu(int threads, const Transfer& job) {
  void (*add)(const Transfer&, Index, cpu::Range) = nullptr;
  with_types(job, [&](auto value, auto factor) { add = add_band<decltype(value), decltype(factor)>; });
  const Index per_band = job.groups.count > 0 ? job.groups.count : job.count;
  const int parts = cpu::parts_for(threads, 3 * job.bands * job.count * facts(job.dtype).size);
  cpu::parallel(parts, [&](int part) {
    const cpu::Range range = cpu::share(job.bands * per_band, parts, part);
    for (Index band = range.begin / per_band; band * per_band < range.end; ++band) {
      const Index offset = band * per_band;
      add(job, band, {larger<Index>(range.begin - offset, 0), smaller(range.end - offset, per_band)});
    }
  });
}

}  // namespace psk::indexed
