#include "bands/functors.hpp"
#include "bands/interleaved.hpp"
#include "bands/norms.hpp"
#include "context/arguments.hpp"
#include "context/launch.hpp"
#include "psikern/c/bands.h"

using namespace psk;

namespace {

Array bands(const Array& psi) {
  require_floating(psi);
  require_rank(psi, 2, 3);
  return psi;
}

Array bands_like(const Array& psi, const Array& model) {
  require_same_dtype(psi, model);
  require_same_shape(psi, model);
  return psi;
}

void require_one_per_band(const Array& values, const Array& psi) {
  require_rank(values, 1);
  require_extent(values, 0, psi.extent[0], "the number of bands");
}

// Values per band, repeated to the shape of psi.
Array spread_bands(Array values, const Array& psi) {
  require_one_per_band(values, psi);
  for (int axis = 1; axis < psi.rank; ++axis) values = values.broadcast(axis, psi.extent[axis]);
  return values;
}

Array real_per_band(const Context& context, const psikern_array* descriptor, const char* name,
                    const Array& psi) {
  const Array values = input(context, descriptor, name);
  require_dtype(values, {real_of(psi.dtype)});
  return spread_bands(values, psi);
}

// Real values for the last axes of psi, `most_axes` at most, repeated to its shape.
Array real_per_plane_wave(const Context& context, const psikern_array* descriptor, const char* name,
                          const Array& psi, int most_axes = 1) {
  Array values = input(context, descriptor, name);
  require_dtype(values, {real_of(psi.dtype)});
  if (most_axes == 1) require_rank(values, 1);
  require_rank(values, 1, most_axes);
  require_extent(values, values.rank - 1, psi.extent[psi.rank - 1], "the number of plane waves");
  if (values.rank == 2) require_extent(values, 0, psi.extent[1], "the number of spin components");
  while (values.rank < psi.rank) values = values.broadcast(0, psi.extent[psi.rank - values.rank - 1]);
  return values;
}

template <class... Arrays>
void require_apart(const Array& out, const Arrays&... others) {
  (require_disjoint(out, others), ...);
}

template <class... Arrays>
Array band_results(const Context& context, const psikern_array* descriptor, const char* name,
                   const Array& psi, const Arrays&... others) {
  const Array results = output(context, descriptor, name);
  require_floating(results);
  require_one_per_band(results, psi);
  require_apart(results, psi, others...);
  return results;
}

// A checked `gamma_origin` argument.
class Gamma {
 public:
  Gamma(Index position, const Array& psi) : position_(position) {
    if (position == PSIKERN_GAMMA_NONE) return;
    if (psi.rank == 3 && psi.extent[1] != 1) {
      refuse(piece::name("gamma_origin"), " is ", piece::position(position), ", but ", psi, " has ",
             psi.extent[1], " spin components, and spinors are not real");
    }
    const Index plane_waves = psi.extent[psi.rank - 1];
    if (position < PSIKERN_GAMMA_NONE || position >= plane_waves) {
      refuse(piece::name("gamma_origin"), " is ", piece::position(position), ", but ", psi, " has ",
             plane_waves, " plane waves");
    }
  }

  bool half_sphere() const { return position_ != PSIKERN_GAMMA_NONE; }

  template <class T>
  Origin<T> origin(const Array& psi) const {
    if (position_ < 0 || psi.empty()) return {};
    return {psi.as<T>() + position_ * psi.stride[psi.rank - 1], psi.stride[0],
            static_cast<RealOf<T>>(psi.conj_sign())};
  }

  template <class T>
  Norm<T> norm(const Array& psi, const Array& norms) const {
    return {Results::of(norms), half_sphere(), origin<T>(psi)};
  }

 private:
  Index position_;
};

template <class Map, class... Arrays>
void map_bands(Context& context, const Map& functor, const Arrays&... arrays) {
  if (!interleaved(context, {&arrays...})) return map(context, functor, arrays...);
  map_interleaved(context, functor, Traversal({&arrays...}, true));
}

template <class Reduction, class... Arrays>
void sum_bands(Context& context, const Reduction& functor, const Arrays&... arrays) {
  if (!interleaved(context, {&arrays...})) return reduce(context, Over::all_but_first, functor, arrays...);
  sum_interleaved(context, functor, Traversal({&arrays...}, true),
                  [&](const auto& total, Index band) { functor.finish(total, band); });
}

Array from_band(const Array& array, Index first) { return array.slice(0, first, array.extent[0] - first); }

void band_norms(Context& context, const Array& psi, const Gamma& half, const Array& norms, Then then) {
  with_floating(psi.dtype, [&](auto type) {
    using T = decltype(type);
    if (interleaved(context, {&psi})) {
      norms_of_interleaved_bands(context, half.norm<T>(psi, norms), psi);
      if (then == Then::normalize) map_bands(context, Normalize<T>{}, psi, spread_bands(norms, psi));
      return;
    }
    const Index done = norms_of_whole_bands(context, half.norm<T>(psi, norms), psi, then);
    if (done == psi.extent[0]) return;
    const Array rest = from_band(psi, done);
    const Array their_norms = from_band(norms, done);
    reduce(context, Over::all_but_first, half.norm<T>(rest, their_norms), rest);
    if (then == Then::normalize) map_bands(context, Normalize<T>{}, rest, spread_bands(their_norms, rest));
  });
}

template <template <class> class Preconditioner>
void precondition(Context& context, const psikern_array* residuals, const psikern_array* kinetic,
                  const psikern_array* energies) {
  const Array out = bands(output(context, residuals, "residuals"));
  const Array t = real_per_plane_wave(context, kinetic, "kinetic", out);
  const Array e = real_per_band(context, energies, "energies", out);
  require_apart(out, t, e);
  with_floating(out.dtype,
                [&](auto type) { map_bands(context, Preconditioner<decltype(type)>{}, out, t, e); });
}

}  // namespace

psikern_status psikern_band_dot(psikern_context* context, const psikern_array* x, const psikern_array* y,
                                int64_t gamma_origin, const psikern_array* results) {
  return call(__func__, context, [&](Context& ctx) {
    Array bra = bands(input(ctx, x, "x"));
    const Array ket = bands_like(input(ctx, y, "y"), bra);
    const Results out = Results::of(band_results(ctx, results, "results", bra, ket));
    const Gamma half(gamma_origin, bra);
    bra.conjugated = is_complex(bra.dtype) && !bra.conjugated;
    with_floating(bra.dtype, [&](auto type) {
      using T = decltype(type);
      sum_bands(ctx, Dot<T>{out, half.half_sphere(), half.origin<T>(bra), half.origin<T>(ket)}, bra, ket);
    });
  });
}

psikern_status psikern_band_norm(psikern_context* context, const psikern_array* psi, int64_t gamma_origin,
                                 const psikern_array* norms) {
  return call(__func__, context, [&](Context& ctx) {
    const Array x = bands(input(ctx, psi, "psi"));
    band_norms(ctx, x, Gamma(gamma_origin, x), band_results(ctx, norms, "norms", x), Then::stop);
  });
}

psikern_status psikern_band_normalize(psikern_context* context, const psikern_array* psi,
                                      int64_t gamma_origin, const psikern_array* norms) {
  return call(__func__, context, [&](Context& ctx) {
    const Array x = bands(output(ctx, psi, "psi"));
    const Array lengths = band_results(ctx, norms, "norms", x);
    require_dtype(lengths, {real_of(x.dtype)});
    band_norms(ctx, x, Gamma(gamma_origin, x), lengths, Then::normalize);
  });
}

psikern_status psikern_band_axpby(psikern_context* context, const psikern_array* alpha,
                                  const psikern_array* x, const psikern_array* beta, const psikern_array* y) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = bands(output(ctx, y, "y"));
    const Array in = bands_like(input(ctx, x, "x"), out);
    const Array a = spread_bands(input(ctx, alpha, "alpha"), out);
    const Array b = spread_bands(input(ctx, beta, "beta"), out);
    require_dtype(a, {out.dtype, real_of(out.dtype)});
    require_same_dtype(b, a);
    require_same_or_disjoint(out, in);
    require_apart(out, a, b);
    with_factor(is_complex(a.dtype), out.dtype, [&](auto factor, auto value) {
      map_bands(ctx, BandAxpby<decltype(factor), decltype(value)>{}, out, in, a, b);
    });
  });
}

psikern_status psikern_band_apply_kinetic(psikern_context* context, const psikern_array* kinetic,
                                          const psikern_array* psi, double beta, const psikern_array* hpsi) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = bands(output(ctx, hpsi, "hpsi"));
    const Array in = bands_like(input(ctx, psi, "psi"), out);
    const Array t = real_per_plane_wave(ctx, kinetic, "kinetic", out);
    require_same_or_disjoint(out, in);
    require_disjoint(out, t);
    with_floating(out.dtype, [&](auto type) {
      using T = decltype(type);
      if (beta == 0) {
        map_bands(ctx, Multiply<RealOf<T>, T>{}, out, t, in);
      } else {
        map_bands(ctx, AddKinetic<T>{static_cast<RealOf<T>>(beta)}, out, in, t);
      }
    });
  });
}

psikern_status psikern_band_kinetic_energy(psikern_context* context, const psikern_array* kinetic,
                                           const psikern_array* psi, int64_t gamma_origin,
                                           const psikern_array* energies) {
  return call(__func__, context, [&](Context& ctx) {
    const Array x = bands(input(ctx, psi, "psi"));
    const Array t = real_per_plane_wave(ctx, kinetic, "kinetic", x);
    const Results out = Results::of(band_results(ctx, energies, "energies", x, t));
    const Gamma half(gamma_origin, x);
    with_floating(x.dtype, [&](auto type) {
      using T = decltype(type);
      const KineticEnergy<T> functor = {out, half.half_sphere(), half.origin<T>(x),
                                        half.origin<RealOf<T>>(t)};
      sum_bands(ctx, functor, x, t);
    });
  });
}

psikern_status psikern_band_residual(psikern_context* context, const psikern_array* hpsi,
                                     const psikern_array* spsi, const psikern_array* energies,
                                     int64_t gamma_origin, const psikern_array* residuals,
                                     const psikern_array* norms) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = bands(output(ctx, residuals, "residuals"));
    const Array h = bands_like(input(ctx, hpsi, "hpsi"), out);
    const Array s = bands_like(input(ctx, spsi, "spsi"), out);
    const Array e = real_per_band(ctx, energies, "energies", out);
    // The energies as given: spread over bands with no plane waves, they would overlap nothing.
    const Array lengths = band_results(ctx, norms, "norms", out, h, s, checked_array(energies, "energies"));
    require_same_or_disjoint(out, h);
    require_same_or_disjoint(out, s);
    require_disjoint(out, e);
    const Gamma half(gamma_origin, out);
    with_floating(out.dtype, [&](auto type) {
      using T = decltype(type);
      const Index done = residuals_of_whole_bands(ctx, half.norm<T>(out, lengths), out, h, s, e);
      if (done == out.extent[0]) return;
      const Array rest = from_band(out, done);
      reduce(ctx, Over::all_but_first, Residual<T>{half.norm<T>(rest, from_band(lengths, done))}, rest,
             from_band(h, done), from_band(s, done), from_band(e, done));
    });
  });
}

psikern_status psikern_band_precondition_teter(psikern_context* context, const psikern_array* residuals,
                                               const psikern_array* kinetic, const psikern_array* energies) {
  return call(__func__, context,
              [&](Context& ctx) { precondition<TeterPreconditioner>(ctx, residuals, kinetic, energies); });
}

psikern_status psikern_band_precondition_kinetic(psikern_context* context, const psikern_array* residuals,
                                                 const psikern_array* kinetic,
                                                 const psikern_array* energies) {
  return call(__func__, context,
              [&](Context& ctx) { precondition<KineticPreconditioner>(ctx, residuals, kinetic, energies); });
}

psikern_status psikern_band_precondition_diagonal(psikern_context* context, const psikern_array* residuals,
                                                  const psikern_array* h_diagonal,
                                                  const psikern_array* s_diagonal,
                                                  const psikern_array* energies) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = bands(output(ctx, residuals, "residuals"));
    const bool has_overlap = s_diagonal != nullptr;
    const Array h = real_per_plane_wave(ctx, h_diagonal, "h_diagonal", out, out.rank - 1);
    const Array s = has_overlap ? real_per_plane_wave(ctx, s_diagonal, "s_diagonal", out, out.rank - 1) : h;
    const Array e = real_per_band(ctx, energies, "energies", out);
    require_apart(out, h, s, e);
    with_floating(out.dtype, [&](auto type) {
      map_bands(ctx, DiagonalPreconditioner<decltype(type)>{has_overlap}, out, h, s, e);
    });
  });
}
