// Symmetrisation beside one thread for each class.
#include "baseline.hpp"
#include "crystal.hpp"
#include "harness.hpp"

namespace bench::symmetry {
namespace {

using Wide = std::complex<double>;

constexpr int seed = 1;

// Tables for the vectors x, on the device of a harness.
struct Problem {
  Problem(Harness& harness, const crystal::Tables& tables, Index components, Index size)
      : index(harness.context(), {tables.classes(), tables.slots}, tables.index),
        multiplicity(harness.context(), tables.classes(), tables.multiplicity),
        phase(harness.context(), {tables.classes(), tables.slots}, tables.phase),
        spin_rotations(harness.context(), {tables.slots, 3, 3}, tables.spin_rotations),
        x(harness.random<Wide>(seed, {components, size})) {}

  Classes classes() {
    return {static_cast<int>(multiplicity.size()),
            static_cast<int>(index.view().extent(1)),
            index.data(),
            multiplicity.data(),
            reinterpret_cast<const Number*>(phase.data()),
            spin_rotations.data(),
            reinterpret_cast<Number*>(x.data()),
            x.view().extent(1)};
  }

  psikern::buffer<int> index;
  psikern::buffer<int> multiplicity;
  psikern::buffer<Wide> phase;
  psikern::buffer<double> spin_rotations;
  psikern::buffer<Wide> x;
};

template <Form What>
Contender baseline(Harness& harness, const Classes& classes) {
  if constexpr (gpu::built) {
    if (harness.on_gpu()) {
      Work best;
      double least = HUGE_VAL;
      for (const int block_threads : {32, 64, 128, 256}) {
        const Work work = [=] { average_on_gpu<What>(classes, block_threads); };
        const double seconds = harness.time_together({work})[0];
        if (seconds < least) std::tie(best, least) = std::tie(work, seconds);
      }
      return {"thread per class", best};
    }
  }
  return {"threaded loop", [classes, threads = harness.threads()] {
#pragma omp parallel for num_threads(threads) firstprivate(classes)
            for (int c = 0; c < classes.count; ++c) classes.average<What>(c);
          }};
}

// Ours and the baseline share no code, so each is the other's reference.
void check_and_measure(Harness& harness, Problem& problem, Case& subject) {
  const psikern::shape extents = {problem.x.view().extent(0), problem.x.view().extent(1)};
  const std::vector<Wide> start = harness.random<Wide>(seed, extents).download(harness.context());
  const auto result_of = [&](const Work& work) {
    problem.x.upload(harness.context(), start.data(), problem.x.size());
    work();
    return problem.x.download(harness.context());
  };
  const std::vector<Wide> expected = result_of(subject.baselines[0].work);
  const std::vector<Wide> actual = result_of(subject.ours);
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    error += norm(actual[i] - expected[i]);
    size += norm(expected[i]);
  }
  subject.error = std::sqrt(error / size);
  subject.tolerance = 1e-14;
  harness.measure(subject);
}

template <Form What>
void measure_tables(Harness& harness, const std::string& form, const std::string& name,
                    const crystal::Crystal& group, int side) {
  Case subject;
  subject.group = "tables " + form;
  subject.name = name + " " + std::to_string(side) + "^3";
  if (!harness.wants(subject.group, subject.name)) return;
  Problem p(harness, crystal::box_tables(group, side), What == Form::spinor ? 4 : 1,
            Index{side} * side * side);
  std::vector<psikern::output> x;
  for (Index a = 0; a < p.x.view().extent(0); ++a) x.emplace_back(p.x.view().select(0, a));
  subject.ours = [&, k = psikern::input(p.index), mu = psikern::input(p.multiplicity),
                  phi = psikern::input(p.phase), spin = psikern::input(p.spin_rotations)] {
    if (What == Form::plain) return psikern::symmetrize_classes(harness.context(), k, x[0]);
    if (What == Form::phased) return psikern::symmetrize_classes_phased(harness.context(), k, mu, phi, x[0]);
    psikern::symmetrize_classes_spinor(harness.context(), k, mu, phi, spin, x[0], x[1], x[2], x[3],
                                       psikern::spin_basis::pauli);
  };
  subject.baselines = {baseline<What>(harness, p.classes())};
  check_and_measure(harness, p, subject);
}

// The classes of a box whose first position is in the sphere, with positions in the sphere's list.
crystal::Tables sphere_tables(const crystal::Crystal& group, const std::vector<crystal::Triple>& miller,
                              int side) {
  std::vector<int> row_of(static_cast<std::size_t>(side) * side * side, -1);
  for (std::size_t row = 0; row < miller.size(); ++row) {
    row_of[crystal::box_position(miller[row], side)] = static_cast<int>(row);
  }
  const crystal::Tables box = crystal::box_tables(group, side);
  crystal::Tables tables = {box.slots, {}, {}, {}, box.spin_rotations};
  for (Index c = 0; c < box.classes(); ++c) {
    if (row_of[box.index[c * box.slots]] < 0) continue;
    tables.multiplicity.push_back(box.multiplicity[c]);
    for (Index slot = c * box.slots; slot < (c + 1) * box.slots; ++slot) {
      tables.index.push_back(row_of[box.index[slot]]);
      tables.phase.push_back(box.phase[slot]);
    }
  }
  return tables;
}

// The largest sphere that fits the box.
void measure_plan(Harness& harness, const std::string& name, const crystal::Crystal& group, int side) {
  Case subject;
  subject.group = "plan";
  subject.name = name + " " + std::to_string(side) + "^3";
  if (!harness.wants(subject.group, subject.name)) return;
  const double lattice_constant = std::hypot(group.cell[0], group.cell[1], group.cell[2]);
  const std::vector<crystal::Triple> miller = group.sphere((0.5 * side - 0.01) / lattice_constant);
  Problem problem(harness, sphere_tables(group, miller, side), 1, static_cast<Index>(miller.size()));
  std::optional<psikern::symmetry> plan;
  subject.notes["planning ms"] =
      1e3 * harness.time_once([&] { plan = group.plan(harness.context(), miller); });
  subject.notes["indices"] = static_cast<double>(miller.size());
  subject.ours = [&, x = psikern::output(problem.x)] {
    psikern::symmetrize(harness.context(), plan.value(), x);
  };
  subject.baselines = {baseline<Form::phased>(harness, problem.classes())};
  check_and_measure(harness, problem, subject);
}

void run_suite(Harness& harness) {
  const crystal::Crystal diamond = crystal::diamond();
  for (const int side : harness.quick() ? std::vector{12} : std::vector{48, 128}) {
    measure_tables<Form::plain>(harness, "plain", "diamond", diamond, side);
    measure_tables<Form::phased>(harness, "phased", "diamond", diamond, side);
    measure_tables<Form::spinor>(harness, "spinor", "diamond", diamond, side);
  }
  const crystal::Crystal supercell = crystal::supercell(2, 0);
  const int side = harness.quick() ? 12 : 96;
  measure_tables<Form::phased>(harness, "phased", "384 operations", supercell, side);
  measure_plan(harness, "diamond", diamond, harness.quick() ? 12 : 192);
  measure_plan(harness, "384 operations", supercell, side);
}

const Suite suite("symmetry", run_suite);

}  // namespace
}  // namespace bench::symmetry
