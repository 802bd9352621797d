#include "density/projections.hpp"

#include <algorithm>

#include "psikern/elementwise.hpp"

namespace app {

Projections::Projections(const psikern::context& ctx, const qe::Run& run, PseudoAtoms& atoms)
    : ctx_(ctx),
      run_(run),
      atoms_(atoms),
      overlap_(ctx, atoms.matrix_shape(), atoms.overlap_matrices()),
      sums_(ctx, atoms.matrix_shape(run.components())) {
  if (const std::vector<Complex> matrices = atoms.total_j_matrices(); !matrices.empty()) {
    total_j_.emplace(ctx, atoms.matrix_shape({2, 2}), matrices);
  }
}

void Projections::start_file(const std::vector<Miller>& miller, const State& state) {
  const Vector& k = run_.k_points[state.k_point].k;
  forms_.reset();
  forms_ = atoms_.forms(miller, k);
  plan_ = atoms_.plan(miller, k, run_.gamma_only);
  if (!run_.gamma_only) return;
  const auto origin = std::find(miller.begin(), miller.end(), Miller{});
  origin_ = origin == miller.end() ? psikern::gamma_origin::absent()
                                   : psikern::gamma_origin::at(origin - miller.begin());
}

template <class Projection>
std::vector<double> Projections::add_as(std::int64_t count, const State* states, const psikern::input& psi) {
  const std::int64_t length = atoms_.projector_count();
  const psikern::shape extents =
      run_.spinors ? psikern::shape(count, 2, length) : psikern::shape(count, length);
  psikern::buffer<Projection> projections(ctx_, extents);
  psikern::buffer<Projection> spare(ctx_, extents);
  psikern::project(ctx_, *plan_, *forms_, psi, total_j_ ? spare : projections);
  if (total_j_) psikern::apply_atom_matrices(ctx_, *plan_, *total_j_, spare, projections);

  std::vector<double> values(count);
  std::transform(states, states + count, values.begin(), [](const State& state) { return state.weight; });
  const psikern::buffer<double> weights(ctx_, count, values);
  psikern::accumulate_density_matrices(ctx_, *plan_, projections, weights,
                                       sums_.view().slice(0, states->spin, run_.components() / run_.spins));

  psikern::buffer<double> parts(ctx_, {2, count});
  psikern::apply_atom_matrices(ctx_, *plan_, overlap_, projections, spare);
  psikern::band_dot(ctx_, projections, spare, parts.view().select(0, 0));
  psikern::band_dot(ctx_, psi, psi, parts.view().select(0, 1), origin_);
  psikern::axpy(ctx_, 1, parts.view().select(0, 1), parts.view().select(0, 0));
  parts.download(ctx_, values.data(), count);
  return values;
}

std::vector<double> Projections::add(const Block& block, const State* states, const psikern::input& psi) {
  if (!block.miller.empty()) start_file(block.miller, *states);
  const psikern_array& given = *psi.descriptor();
  std::optional<psikern::buffer<Complex>> widened;
  if (given.dtype != PSIKERN_COMPLEX128) {
    widened.emplace(ctx_, std::vector<std::int64_t>(given.extents, given.extents + given.rank));
    psikern::copy(ctx_, psi, *widened);
  }
  const psikern::input bands = widened ? psikern::input(*widened) : psi;
  return run_.gamma_only ? add_as<double>(block.count, states, bands)
                         : add_as<Complex>(block.count, states, bands);
}

}  // namespace app
