#include "symmetry/plan.hpp"

#include <algorithm>

namespace psk::symmetry {
namespace {

constexpr Index matrix_size = 9;
constexpr Index spin_entries = 1 + 2 * matrix_size;

}  // namespace

template <class Real>
Plan::Factors<Real>::Factors(const Context& context, const Group& group, const Orbits& orbits) {
  std::vector<Complex<Real>> phases(orbits.phase.size());
  std::transform(orbits.phase.begin(), orbits.phase.end(), phases.begin(),
                 [](Complex<double> value) { return convert<Complex<Real>>(value); });
  phase = {context, phases};

  std::vector<Real> entries;
  for (const Coset& coset : group.cosets) {
    entries.push_back(coset.operation.reverses_time ? -1 : 1);
    for (const Matrix<double>& matrix : {coset.spin, coset.spin_inverse}) {
      for (const Triple<double>& row : matrix) entries.insert(entries.end(), row.begin(), row.end());
    }
  }
  spin = {context, entries};
}

template <class Real>
void Plan::Factors<Real>::lend_to(Job& job, int components) const {
  job.phase = {phase.data(), {job.slots, 1}};
  const bool collinear = components == 2;
  job.spin_in = {spin.data() + (collinear ? 0 : 1), {spin_entries, 3, 1}};
  job.spin_out = {spin.data() + (collinear ? 0 : 1 + matrix_size), {spin_entries, 3, 1}};
}

Plan::Plan(const Context& context, const Group& group, const Orbits& orbits, Index size)
    : device_(context.device()),
      size_(size),
      classes_(static_cast<Index>(orbits.multiplicity.size())),
      slots_(static_cast<Index>(group.cosets.size())),
      index_(context, orbits.index),
      multiplicity_(context, orbits.multiplicity),
      survivors_(context, orbits.survivors),
      single_(context, group, orbits),
      double_(context, group, orbits) {}

Job Plan::job(Dtype dtype, int components) const {
  Job job = {};
  job.classes = classes_;
  job.slots = slots_;
  job.index = {index_.data(), {slots_, 1}};
  job.multiplicity = {multiplicity_.data(), {1}};
  job.survivors = survivors_.data();
  job.phase_sign = 1;
  if (is_single(dtype)) {
    single_.lend_to(job, components);
  } else {
    double_.lend_to(job, components);
  }
  return job;
}

}  // namespace psk::symmetry
