#include "cpu/threads.hpp"
#include "indexed/transfer.hpp"

namespace psk::indexed {
namespace {

// The indexed side comes in short runs, whose starts the processor cannot foresee.
constexpr Index prefetch_distance = 64;

template <class T, bool Scatter, class Factor>
PSK_FN void add_terms(const Transfer& job, Factor alpha, Index band, cpu::Range range) {
  constexpr Index per_line = 64 / sizeof(T);
  const Bands& indexed = Scatter ? job.y : job.x;
  Index i = range.begin;
  for (; i + prefetch_distance < range.end; i += per_line) {
    __builtin_prefetch(indexed.at<T>(band, job.indices[i + prefetch_distance]));
#pragma GCC unroll 4
    for (Index term = i; term < i + per_line; ++term) add_single<T, Scatter>(job, alpha, band, term);
  }
  for (; i < range.end; ++i) add_single<T, Scatter>(job, alpha, band, i);
}

// `job` is a copy, so that the compiler knows that no store changes it. The two branches are the same loop;
// the first is compiled for the usual case, with its conditions as constants.
template <class T, bool Scatter, class Factor>
void add_range(Transfer job, Factor alpha, Index band, cpu::Range range) {
  if (job.weights.data == nullptr && !job.conjugated && !job.indices.wide && job.indices.stride == 1 &&
      job.x.stride == 1 && job.y.stride == 1) {
    job.weights.data = nullptr;
    job.conjugated = job.indices.wide = false;
    job.indices.stride = job.x.stride = job.y.stride = 1;
    return add_terms<T, Scatter>(job, alpha, band, range);
  }
  add_terms<T, Scatter>(job, alpha, band, range);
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
