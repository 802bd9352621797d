#include "bands/norms.hpp"

#include "bands/functors.hpp"
#include "cpu/launch.hpp"

namespace psk {
namespace {

template <cpu::Isa Set, class T>
double length_of(const Norm<T>& norm, const Traversal& bands, Index band) {
  const cpu::Range all = {0, bands.layout.size};
  if constexpr (std::is_same_v<RealOf<T>, double>) {
    // Between these bounds no square has overflowed, and those that have underflowed do not count.
    Sums<1> plain = {};
    cpu::reduce_range<Set>(SumOfSquares<T>{}, bands, band, all, plain);
    if (0x1p-900 < plain.part[0] && plain.part[0] < 0x1p900)
      return norm.length({{0, plain.part[0], 0}}, band);
  }
  typename Norm<T>::Total total = {};
  cpu::reduce_range<Set>(norm, bands, band, all, total);
  return norm.length(total, band);
}

template <cpu::Isa Set, class T>
void take_bands(const Norm<T>& norm, const Traversal& bands, cpu::Range range, Then then) {
  Traversal one = bands;
  for (Index band = range.begin; band < range.end; ++band) {
    const double length = length_of<Set>(norm, bands, band);
    norm.results.store(band, length);
    if (then == Then::stop) continue;
    one.layout.data[0] = bands.layout.data[0] + band * bands.result_step[0];
    cpu::map_range<Set>(Rescale<T>::by(length), one, {0, one.layout.size});
  }
}

}  // namespace

template <class T>
Index norms_of_whole_bands(const Context& context, const Norm<T>& norm, const Array& psi, Then then) {
  const Traversal bands({&psi}, true);
  // Bands that are interleaved share their cache lines.
  if (psi.empty() || bands.layout.stride[0][0] != 1) return 0;
  if constexpr (gpu::built) {
    if (context.on_gpu()) {
      // Several hundred blocks run at once, and their bands must fit the L2 cache together.
      constexpr Index most_bytes = Index{64} << 10;
      if (then == Then::stop || bands.layout.size * psi.element_size() > most_bytes) return 0;
      normalize_on_gpu(context.queue(), norm, bands);
      return bands.results;
    }
  }
  const int parts = cpu::parts_for(context.threads(), bands.bytes());
  const Index each = bands.results / parts;
  if (each == 0) return 0;
  cpu::with_isa(context.isa(), [&](auto isa) {
    cpu::parallel(parts, [&](int part) {
      take_bands<decltype(isa)::value>(norm, bands, {part * each, (part + 1) * each}, then);
    });
  });
  return parts * each;
}

#define PSK_WHOLE_BANDS(...) \
  template Index norms_of_whole_bands(const Context&, const __VA_ARGS__&, const Array&, Then);
PSK_EACH_TYPE(PSK_WHOLE_BANDS, Norm)

}  // namespace psk
