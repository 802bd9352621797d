// The kinetic density and potential, beside three plain calls on derivatives that are ready beforehand. Times
// are for one band; a spinor counts as two.
#include "exchange/boxes.hpp"
#include "psikern/elementwise.hpp"

namespace bench::exchange {
namespace {

using psikern::buffer;

enum class Bands { complex, gamma, spinors };

struct Group {
  const char* name;
  bool density;
  Bands bands;
};

constexpr Group groups[] = {{"kinetic density", true, Bands::complex},
                            {"kinetic density, gamma", true, Bands::gamma},
                            {"kinetic density, spinors", true, Bands::spinors},
                            {"kinetic potential", false, Bands::complex},
                            {"kinetic potential, gamma", false, Bands::gamma},
                            {"kinetic potential, spinors", false, Bands::spinors}};

class KineticRow {
 public:
  KineticRow(Harness& harness, const Plans& plans, const Group& group)
      : harness_(harness),
        ctx_(harness.context()),
        p_(plans),
        group_(group),
        sphere_(group.bands == Bands::gamma ? p_.half : p_.sphere),
        waves_(group.bands == Bands::gamma ? p_.waves.plane_waves() / 2 + 1 : p_.waves.plane_waves()),
        rows_(harness.quick()    ? 4
              : harness.on_gpu() ? 128
                                 : 16),
        spins_(group.bands == Bands::spinors ? 2 : 1),
        field_(spins_ * spins_, p_.extents[0], p_.extents[1], p_.extents[2]),
        // The reciprocal cell is the unit cube.
        wavevectors_(ctx_, {waves_, 3}, {p_.waves.miller.end() - 3 * waves_, p_.waves.miller.end()}),
        psi_(harness.random<Complex>(1, {rows_, waves_})) {
    for (int axis = 0; axis < 3; ++axis) {
      psikern::copy(ctx_, psi_, derivatives_.emplace_back(ctx_, psikern::shape{rows_, waves_}));
      differentiate(derivatives_.back(), axis);
    }
  }

  void measure() { group_.density ? density() : potential(); }

 private:
  psikern::view<Complex> as_bands(buffer<Complex>& rows) const {
    return spins_ == 2 ? psikern::view(rows.data(), {rows_ / 2, 2, waves_}) : rows.view();
  }

  void differentiate(buffer<Complex>& rows, int axis) {
    psikern::scale_columns(ctx_, rows, wavevectors_.view().select(1, axis));
    psikern::scale(ctx_, rows, Complex(0, 1));
  }

  void keep(const Work& ours, const Work& plain, double error) {
    exchange::measure(harness_, {group_.name,
                                 p_.name,
                                 ours,
                                 {{"three plain calls", plain}},
                                 0,
                                 static_cast<double>(rows_),
                                 error,
                                 tolerance,
                                 {}});
  }

  void density() {
    const buffer<double> weights = harness_.random<double>(2, rows_ / spins_);
    buffer<double> tau(ctx_, field_);
    buffer<double> expected(ctx_, field_);
    const Work ours = [&] {
      psikern::accumulate_kinetic_density(ctx_, sphere_, as_bands(psi_), wavevectors_, weights, tau);
    };
    const Work plain = [&] {
      for (buffer<Complex>& derivative : derivatives_)
        psikern::accumulate_density(ctx_, sphere_, as_bands(derivative), weights, expected);
    };
    ours();
    plain();
    keep(ours, plain, harness_.distance(tau, expected));
  }

  void potential() {
    const buffer<double> v = harness_.random<double>(3, field_);
    buffer<Complex> out(ctx_, {rows_, waves_});
    buffer<Complex> flux(ctx_, {rows_, waves_});
    buffer<Complex> expected(ctx_, {rows_, waves_});
    const auto apply = [&](int axis) {
      psikern::apply_potential(ctx_, sphere_, v, as_bands(derivatives_[axis]), as_bands(flux));
    };
    const Work ours = [&] {
      psikern::apply_kinetic_potential(ctx_, sphere_, v, wavevectors_, as_bands(psi_), as_bands(out));
    };
    const Work plain = [&] {
      for (int axis = 0; axis < 3; ++axis) apply(axis);
    };
    ours();
    for (int axis = 0; axis < 3; ++axis) {
      apply(axis);
      differentiate(flux, axis);
      psikern::axpy(ctx_, -1.0, flux, expected);
    }
    keep(ours, plain, harness_.distance(out, expected));
  }

  Harness& harness_;
  psikern::context& ctx_;
  const Plans& p_;
  const Group& group_;
  const psikern::sphere& sphere_;
  Index waves_, rows_, spins_;
  psikern::shape field_;
  buffer<double> wavevectors_;
  buffer<Complex> psi_;
  std::vector<buffer<Complex>> derivatives_;
};

void run_kinetic(Harness& harness) {
  std::vector<std::string> names;
  for (const Group& group : groups) names.emplace_back(group.name);
  for_each_box(harness, names, [](Harness& on, const Plans& plans) {
    for (const Group& group : groups) {
      if (on.wants(group.name, plans.name)) KineticRow(on, plans, group).measure();
    }
  });
}

const Suite kinetic_suite("kinetic", run_kinetic);

}  // namespace
}  // namespace bench::exchange
