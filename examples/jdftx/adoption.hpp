// JDFTx's loops over bands as single calls of psikern. docs/hosts/jdftx.md goes through this file.
#pragma once

#include <map>
#include <psikern/psikern.hpp>
#include <vector>

#include "stand_in.hpp"

template <>
struct psikern::complex_traits<complex> {
  using real_type = double;
};

inline psikern::view<complex> as_view(const Bundle& c) {
  if (c.spins == 1) return {c.data, {c.bands, c.basis->size()}};
  return {c.data, {c.bands, c.spins, c.basis->size()}};
}

// Make one for each box, and use it on the thread that made it.
class Adoption {
 public:
  explicit Adoption(const Box& box) : box_(box), grid_(ctx_, box.extents), pauli_(ctx_, 0) {}

  // Call this before a basis changes or ends.
  void forget(const Basis& basis) { spheres_.erase(&basis); }

  // diagouterI: n += sum f |psi|^2. With two fields, `spin` says which one this k-point adds to.
  void add_density(const std::vector<double>& f, const Bundle& c, const Fields& n, int spin) {
    const psikern::buffer<double> weights(ctx_, c.bands, f);
    if (n.size() < 4) {
      psikern::accumulate_density(ctx_, sphere(c), c, weights, field(n[n.size() == 2 ? spin : 0]));
      return;
    }
    const psikern::view<double> m = pauli();
    pauli_.clear(ctx_);
    psikern::accumulate_density(ctx_, sphere(c), c, weights, m);
    psikern::axpy(ctx_, 0.5, m.select(0, 0), field(n[0]));
    psikern::axpy(ctx_, 0.5, m.select(0, 3), field(n[0]));
    psikern::axpy(ctx_, 0.5, m.select(0, 0), field(n[1]));
    psikern::axpy(ctx_, -0.5, m.select(0, 3), field(n[1]));
    psikern::axpy(ctx_, 0.5, m.select(0, 1), field(n[2]));
    psikern::axpy(ctx_, -0.5, m.select(0, 2), field(n[3]));
  }

  // Idag_DiagV_I: out = V c, where V holds the factor volume / points. `out` may have another basis.
  void apply_potential(const Fields& v, int spin, const Bundle& c, const Bundle& out) {
    psikern::potential_options options;
    options.alpha = static_cast<double>(box_.points());
    if (out.basis != c.basis) options.out_sphere = sphere(out);
    if (v.size() < 4) {
      psikern::apply_potential(ctx_, sphere(c), field(v[v.size() == 2 ? spin : 0]), c, out, options);
      return;
    }
    const psikern::view<double> b = pauli();
    psikern::linear_combination(ctx_, 0.5, field(v[0]), 0.5, field(v[1]), b.select(0, 0));
    psikern::axpby(ctx_, 0.5, field(v[2]), 0.0, b.select(0, 1));
    psikern::axpby(ctx_, -0.5, field(v[3]), 0.0, b.select(0, 2));
    psikern::linear_combination(ctx_, 0.5, field(v[0]), -0.5, field(v[1]), b.select(0, 3));
    psikern::apply_potential(ctx_, sphere(c), b, c, out, options);
  }

  // out += fraction V_x c, for the sources of one k-point q. `f` includes that k-point's weight.
  // `kernel` is on the device, and holds the interaction at k - q + G in the slot of G.
  void add_exchange(double fraction, const std::vector<double>& f, const Bundle& sources, double* kernel,
                    const Bundle& c, const Bundle& out) {
    const psikern::buffer<double> weights(ctx_, sources.bands, f);
    psikern::apply_exchange(ctx_, sphere(c), c, sphere(sources), sources, weights, field(kernel), out,
                            {-fraction * box_.volume, 1.0});
  }

  // diagDot, and traceinner after a sum with the occupations: one copy to the host for all bands.
  std::vector<complex> diagonal(const Bundle& x, const Bundle& y) {
    psikern::buffer<complex> dots(ctx_, x.bands);
    psikern::band_dot(ctx_, x, y, dots);
    return dots.download(ctx_);
  }

 private:
  const psikern::sphere& sphere(const Bundle& c) {
    const psikern::view miller(c.basis->miller.front().data(), {c.basis->size(), 3});
    return spheres_.try_emplace(c.basis, grid_, miller).first->second;
  }

  psikern::view<double> field(double* data) const { return {data, box_.points()}; }

  // Room for psikern's form of a spinor field: one array of the parts that go with 1 and the Pauli matrices.
  psikern::view<double> pauli() {
    if (pauli_.size() == 0) pauli_ = psikern::buffer<double>(ctx_, {4, box_.points()});
    return pauli_.view();
  }

  psikern::context ctx_ = psikern::drop_in_context();
  Box box_;
  psikern::grid grid_;
  std::map<const Basis*, psikern::sphere> spheres_;
  psikern::buffer<double> pauli_;
};
