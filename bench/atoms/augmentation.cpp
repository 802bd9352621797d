// The augmentation charge and its adjoint, at the sizes of the two inputs for pw.x in this folder.
// against_pw.py sets these times beside pw.x's own.
#include <ctime>

#include "harness.hpp"
#include "psikern/atoms.hpp"
#include "psikern/reduce.hpp"

namespace bench::atoms {
namespace {

using Z = std::complex<double>;
using psikern::buffer;

struct Job {
  const char* name;
  psikern::lattice cell;
  double cutoff;  // of the density, in Hartree
  bool gamma;
  std::vector<int> species;               // of each atom
  std::vector<std::vector<int>> degrees;  // of each species' radial functions
};

// With random positions and tables, on which the time does not depend.
psikern::augmentation plan_of(Harness& harness, const Job& job, const psikern::plane_waves& list,
                              Index& widest) {
  constexpr Index points = 2200, pairs = 10, degrees = 5;
  std::vector<int> channels, labels;
  for (const std::vector<int>& of_species : job.degrees) {
    channels.push_back(0);
    for (int n = 0; n < static_cast<int>(of_species.size()); ++n) {
      for (int m = -of_species[n]; m <= of_species[n]; ++m, ++channels.back())
        labels.insert(labels.end(), {n, of_species[n], m});
    }
    widest = std::max<Index>(widest, channels.back());
  }
  std::vector<double> numbers(channels.size() * degrees * pairs * points);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = random_real(1, static_cast<Index>(i));
  const psikern::atoms atoms(harness.context(), psikern::view(numbers.data(), {job.species.size(), 3}),
                             job.species, channels, psikern::view(list.miller.data(), {list.count, 3}),
                             {{}, job.gamma});
  return {atoms, job.cell, psikern::view(labels.data(), {labels.size() / 3, 3}),
          psikern::view(numbers.data(), {channels.size(), degrees, pairs, points}), 0.01};
}

// As pw.x's timers count, so that a busy machine treats both alike.
double processor_milliseconds(const Work& work, int calls) {
  const std::clock_t start = std::clock();
  for (int call = 0; call < calls; ++call) work();
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / calls;
}

void measure(Harness& harness, const Job& job) {
  if (!harness.wants("charge", job.name) && !harness.wants("integrals", job.name)) return;
  psikern::context& ctx = harness.context();
  const double cutoff = harness.quick() ? 4 : job.cutoff;
  const psikern::plane_waves list = psikern::list_plane_waves(job.cell, {}, cutoff, {job.gamma});
  Index widest = 0;
  std::optional<psikern::augmentation> plan;
  const double planning = harness.time_once([&] { plan = plan_of(harness, job, list, widest); });
  const auto box = psikern::good_box(job.cell, cutoff, 1);
  const psikern::sphere sphere(psikern::grid(ctx, box), psikern::view(list.miller.data(), {list.count, 3}),
                               {job.gamma});
  const psikern::shape of_matrices = {job.species.size(), widest, widest};
  const buffer<double> matrices = harness.random<double>(2, of_matrices);
  const buffer<double> potential = harness.random<double>(3, box);
  buffer<double> integrals(ctx, of_matrices);
  buffer<Z> rho(ctx, list.count), v(ctx, list.count);
  rho.clear(ctx);
  integrals.clear(ctx);

  const Work charge = [&] { psikern::accumulate_augmentation(ctx, *plan, matrices, rho); };
  // pw.x's timer takes in the potential's transform.
  const Work adjoint = [&] {
    psikern::to_sphere(ctx, sphere, potential, v);
    psikern::integrate_augmentation(ctx, *plan, v, integrals);
  };
  charge();
  adjoint();
  // <v, Q matrices> = <adjoint(Q) v, matrices>
  const Z at_origin = std::conj(v.download(ctx)[0]) * rho.download(ctx)[0];
  const double over_list = psikern::dotc(ctx, v, rho).real();
  const double over_waves = job.gamma ? 2 * over_list - at_origin.real() : over_list;
  Case subject;
  subject.name = job.name;
  subject.error = std::abs(over_waves - psikern::dot(ctx, integrals, matrices).real()) /
                  (psikern::norm(ctx, integrals) * psikern::norm(ctx, matrices));
  subject.tolerance = 1e-14;
  subject.notes = {{"plane waves", list.count}, {"planning ms", 1e3 * planning}};
  for (const Contender& each : {Contender{"charge", charge}, Contender{"integrals", adjoint}}) {
    subject.group = each.name;
    subject.ours = each.work;
    if (!harness.wants(subject.group, subject.name)) continue;
    if (!harness.on_gpu()) subject.notes["processor ms"] = processor_milliseconds(each.work, 5);
    harness.measure(subject);
  }
}

void run_suite(Harness& harness) {
  measure(harness, {"cuslab_us",
                    {4.82382, 0, 0, 2.41191, 4.17755, 0, 0, 0, 34.49261},
                    120,
                    false,
                    {0, 0, 0, 0},
                    {{2, 2, 1}}});
  measure(harness, {"benzene_paw",
                    {21.35310, 0, 0, 0, 22.61004, 0, 0, 0, 13.22808},
                    160,
                    true,
                    {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1},
                    {{0, 0, 1, 1}, {0, 0}}});
}

const Suite suite("augmentation", run_suite);

}  // namespace
}  // namespace bench::atoms
