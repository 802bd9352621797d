#include "planewave/operands.hpp"

#include <algorithm>
#include <cmath>

namespace bench::planewave {

Operands::Operands(Harness& on, Plans& of, Operator op, Index components)
    : harness(on),
      ctx(on.context()),
      plans(of),
      which(op),
      bands(on.quick() ? std::min<Index>(of.sample.bands, 4) : of.sample.bands),
      plane_waves(of.problem.plane_waves()),
      psi(on.random<Complex>(1, {bands, plane_waves})),
      weights(on.random<double>(2, bands)),
      v(on.random<double>(3, of.problem.extents)),
      ours(result<double>(components)),
      theirs(result<double>(components)) {
  plans.problem.psi = psi.data();
  plans.problem.weights = weights.data();
  plans.problem.v = v.data();
}

Work Operands::call(psikern::context& with, const psikern::sphere& sphere, Index count,
                    psikern::buffer<double>& into) {
  const psikern::view<Complex> some = psi.view().slice(0, 0, count);
  if (is_density()) {
    return [&with, &sphere, some, their_weights = weights.view().slice(0, 0, count),
            rho = into.view().select(0, 0)] {
      psikern::accumulate_density(with, sphere, some, their_weights, rho);
    };
  }
  return [this, &with, &sphere, some, out = as_bands(into).slice(0, 0, count)] {
    psikern::apply_potential(with, sphere, v, some, out);
  };
}

Work Operands::call(Pipeline& pipeline, Index count) {
  if (is_density()) return [&pipeline, count, rho = theirs.data()] { pipeline.add_density(count, rho); };
  return [&pipeline, count, out = as_bands(theirs).data()] { pipeline.apply_potential(count, out); };
}

Case Operands::begin(const std::string& group, Index count) {
  Case subject = {group,
                  plans.sample.name(),
                  call(ctx, plans.sphere, count, ours),
                  {},
                  0,
                  static_cast<double>(count),
                  0,
                  tolerance,
                  {}};
  ours.clear(ctx);
  subject.ours();
  return subject;
}

void Operands::check(Case& subject, const Contender& other) {
  theirs.clear(ctx);
  harness.time_once(other.work);
  const double distance = harness.distance(theirs, ours);
  const double error = std::isnan(distance) ? HUGE_VAL : distance;
  if (error > subject.tolerance) subject.notes["distance from " + other.name] = error;
  subject.error = std::max(subject.error, error);
}

}  // namespace bench::planewave
