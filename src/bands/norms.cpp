#include "bands/norms.hpp"

#include "bands/functors.hpp"
#include "bands/interleaved.hpp"
#include "cpu/launch.hpp"

namespace psk {
namespace {

template <class T>
constexpr bool is_double = std::is_same_v<RealOf<T>, double>;

// body(isa, range) on each thread, for equally many bands. Returns how many that makes.
template <class Body>
Index share_bands(const Context& context, const Traversal& bands, const Body& body) {
  const int parts = cpu::parts_for(context.threads(), bands.bytes());
  const Index each = bands.results / parts;
  if (each == 0) return 0;
  cpu::with_isa(context.isa(), [&](auto isa) {
    cpu::parallel(parts, [&](int part) { body(isa, cpu::Range{part * each, (part + 1) * each}); });
  });
  return parts * each;
}

template <cpu::Isa Set, class Reduction>
auto total_of(const Reduction& reduction, const Traversal& bands, Index band) {
  typename Reduction::Total total = {};
  cpu::reduce_range<Set>(reduction, bands, band, {0, bands.layout.size}, total);
  return total;
}

// A band of extreme magnitude is summed again.
template <cpu::Isa Set, class T>
double length_from(Sums<1> squares, const Norm<T>& norm, const Traversal& bands, Index band) {
  return norm.length(
      is_ordinary(squares) ? Sums<3>{{0, squares.part[0], 0}} : total_of<Set>(norm, bands, band), band);
}

template <cpu::Isa Set, class T>
double length_of(const Norm<T>& norm, const Traversal& bands, Index band) {
  if constexpr (is_double<T>) {
    return length_from<Set>(total_of<Set>(SumOfSquares<T>{}, bands, band), norm, bands, band);
  } else {
    return norm.length(total_of<Set>(norm, bands, band), band);
  }
}

// Stores the norms of `bands`, from a sum over `operands`: by Quick in double precision, and else by `exact`.
template <class Quick, class Exact, class T>
void interleaved_norms(const Context& context, const Exact& exact, const Traversal& operands,
                       const Norm<T>& norm, const Traversal& bands) {
  if constexpr (is_double<T>) {
    cpu::with_isa(context.isa(), [&](auto isa) {
      sum_interleaved(context, Quick{}, operands, [&](Sums<1> squares, Index band) {
        norm.results.store(band, length_from<decltype(isa)::value>(squares, norm, bands, band));
      });
    });
  } else {
    sum_interleaved(context, exact, operands,
                    [&](Sums<1> squares, Index band) { norm.finish(squares, band); });
  }
}

}  // namespace

template <class T>
void norms_of_interleaved_bands(const Context& context, const Norm<T>& norm, const Array& psi) {
  const Traversal bands({&psi}, true);
  interleaved_norms<SumOfSquares<T>>(context, norm, bands, norm, bands);
}

template <class T>
Index norms_of_whole_bands(Context& context, const Norm<T>& norm, const Array& psi, Then then) {
  const Traversal bands({&psi}, true);
  // Bands that are interleaved share their cache lines.
  if (psi.empty() || bands.layout.stride[0][0] != 1) return 0;
  if constexpr (gpu::built) {
    if (context.on_gpu()) {
      if (then == Then::stop) return 0;
      if (normalize_long_bands(context, norm, bands)) return bands.results;
      // Several hundred blocks run at once, and their bands must fit the L2 cache together.
      constexpr Index most_bytes = Index{64} << 10;
      if (bands.layout.size * psi.element_size() > most_bytes) return 0;
      normalize_on_gpu(context.queue(), norm, bands);
      return bands.results;
    }
  }
  return share_bands(context, bands, [&](auto isa, cpu::Range range) {
    constexpr cpu::Isa set = decltype(isa)::value;
    Traversal one = bands;
    for (Index band = range.begin; band < range.end; ++band) {
      const double length = length_of<set>(norm, bands, band);
      norm.results.store(band, length);
      if (then == Then::stop) continue;
      one.layout.data[0] = bands.layout.data[0] + band * bands.result_step[0];
      cpu::map_range<set>(Rescale<T>::by(length), one, {0, one.layout.size});
    }
  });
}

template <class T>
Index residuals_of_whole_bands(const Context& context, const Norm<T>& norm, const Array& residuals,
                               const Array& hpsi, const Array& spsi, const Array& energies) {
  if (interleaved(context, {&residuals, &hpsi, &spsi})) {
    interleaved_norms<ResidualAndSquares<T>>(context, Residual<T>{norm},
                                             Traversal({&residuals, &hpsi, &spsi, &energies}, true), norm,
                                             Traversal({&residuals}, true));
    return residuals.extent[0];
  }
  if constexpr (is_double<T>) {
    if (context.on_gpu() || residuals.empty()) return 0;
    const Traversal operands({&residuals, &hpsi, &spsi, &energies}, true);
    const Traversal bands({&residuals}, true);
    return share_bands(context, operands, [&](auto isa, cpu::Range range) {
      constexpr cpu::Isa set = decltype(isa)::value;
      for (Index band = range.begin; band < range.end; ++band) {
        const Sums<1> squares = total_of<set>(ResidualAndSquares<T>{}, operands, band);
        norm.results.store(band, length_from<set>(squares, norm, bands, band));
      }
    });
  }
  return 0;
}

#define PSK_WHOLE_BANDS(...)                                                                              \
  template void norms_of_interleaved_bands(const Context&, const __VA_ARGS__&, const Array&);             \
  template Index norms_of_whole_bands(Context&, const __VA_ARGS__&, const Array&, Then);                  \
  template Index residuals_of_whole_bands(const Context&, const __VA_ARGS__&, const Array&, const Array&, \
                                          const Array&, const Array&);
PSK_EACH_TYPE(PSK_WHOLE_BANDS, Norm)

}  // namespace psk
