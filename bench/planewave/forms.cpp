// Other forms of the same bands, beside our complex double-precision call, which the rows against the
// libraries check. A spinor counts as two bands.
#include "planewave/forms.hpp"

#include "planewave/real_bands.hpp"
#include "psikern/elementwise.hpp"

namespace bench::planewave {
namespace {

using psikern::buffer;
using psikern::view;

// G = 0, and of G and -G the one whose first nonzero index is positive.
std::vector<int> half_of(const std::vector<int>& miller) {
  std::vector<int> half;
  for (auto h = miller.begin(); h != miller.end(); h += 3) {
    if (std::array{h[0], h[1], h[2]} >= std::array{0, 0, 0}) half.insert(half.end(), h, h + 3);
  }
  return half;
}

// The whole sphere in the order of make_real(), from a half that starts with G = 0.
std::vector<int> with_mirror_images(const std::vector<int>& half) {
  std::vector<int> whole;
  for (auto h = half.end() - 3; h != half.begin(); h -= 3) whole.insert(whole.end(), {-h[0], -h[1], -h[2]});
  whole.insert(whole.end(), half.begin(), half.end());
  return whole;
}

class Forms : Operands {
 public:
  Forms(Harness& on, Plans& of, Operator op) : Operands(on, of, op, 4) {
    // Spinors are pairs of the bands, so each pair gets one weight.
    psikern::copy(ctx, view(weights.data(), bands / 2, 2), view(weights.data() + 1, bands / 2, 2));
  }

  void in_single_precision() {
    const psikern::sphere& sphere = plans.kept("single", [&] {
      return psikern::sphere(psikern::grid(ctx, plans.problem.extents, {psikern::precision::float32}),
                             miller_view(plans.problem.miller));
    });
    buffer<std::complex<float>> rough_psi(ctx, {bands, plane_waves});
    buffer<float> rough_v(ctx, plans.problem.extents);
    buffer<float> out = result<float>(4);
    psikern::copy(ctx, psi, rough_psi);
    psikern::copy(ctx, v, rough_v);
    const auto work = [&] {
      if (is_density())
        return psikern::accumulate_density(ctx, sphere, rough_psi, weights, out.view().select(0, 0));
      psikern::apply_potential(ctx, sphere, rough_v, rough_psi, as_bands(out));
    };
    measure(single_form, work, plans.sphere, single_tolerance, [&] {
      psikern::copy(ctx, out, ours);
      return harness.distance(ours.view(), theirs.view());
    });
  }

  // The check covers the charge, and a potential with no magnetic field.
  void as_spinors() {
    const auto [a, b, c] = plans.problem.extents;
    const psikern::shape extents = {bands / 2, 2, plane_waves};
    const view spinors(psi.data(), extents);
    buffer<double> field(ctx, {4, a, b, c});
    psikern::copy(ctx, v, field.view().select(0, 0));
    const auto work = [&] {
      if (is_density())
        return psikern::accumulate_density(ctx, plans.sphere, spinors, view(weights.data(), bands / 2, 2),
                                           ours);
      psikern::apply_potential(ctx, plans.sphere, field, spinors, view(as_bands(ours).data(), extents));
    };
    const Index checked = is_density() ? 1 : bands;
    measure(spinor_form, work, plans.sphere, tolerance, [&] {
      return harness.distance(ours.view().slice(0, 0, checked), theirs.view().slice(0, 0, checked));
    });
  }

  // Makes the bands real, so it comes last.
  void as_real_bands() {
    const std::vector<int> miller = half_of(plans.problem.miller);
    const psikern::sphere& sphere =
        plans.kept("gamma", [&] { return psikern::sphere(plans.grid, miller_view(miller), {true}); });
    const psikern::sphere& whole = plans.kept(
        "mirrored", [&] { return psikern::sphere(plans.grid, miller_view(with_mirror_images(miller))); });
    const Index origin = plane_waves / 2;
    const view half = make_real(ctx, psi.view());
    const auto work = [&] {
      if (is_density())
        return psikern::accumulate_density(ctx, sphere, half, weights, ours.view().select(0, 0));
      psikern::apply_potential(ctx, sphere, v, half, as_bands(ours).slice(1, origin, origin + 1));
    };
    const auto stored = [&](buffer<double>& values) {
      return is_density() ? values.view() : values.view().slice(1, origin, origin + 1);
    };
    measure(gamma_form, work, whole, tolerance,
            [&] { return harness.distance(stored(ours), stored(theirs)); });
  }

 private:
  static constexpr double single_tolerance = 2e-6;

  // `error` compares the work's result with that of the complex call on the sphere `reference`.
  void measure(const char* form, const Work& work, const psikern::sphere& reference, double allowed,
               const std::function<double()>& error) {
    const std::string group = title_of(which) + form;
    ours.clear(ctx);
    theirs.clear(ctx);
    const double first_call = plans.first_time(harness, group, work);  // which on a GPU compiles the kernels
    call(ctx, reference, bands, theirs)();
    harness.measure({group,
                     plans.sample.name(),
                     work,
                     {{"complex double", call(ctx, plans.sphere, bands, theirs)}},
                     0,
                     static_cast<double>(bands),
                     error(),
                     allowed,
                     {{"first call, s", first_call}}});
  }
};

}  // namespace

void measure_forms(Harness& harness, Plans& plans, Operator which) {
  const auto wants = [&](const char* form) {
    return harness.wants(title_of(which) + form, plans.sample.name());
  };
  if (!wants(single_form) && !wants(spinor_form) && !wants(gamma_form)) return;
  Forms forms(harness, plans, which);
  if (wants(single_form)) forms.in_single_precision();
  if (wants(spinor_form)) forms.as_spinors();
  if (wants(gamma_form)) forms.as_real_bands();
}

}  // namespace bench::planewave
