// Random bands, of which each rank takes a range of plane waves, and what one process makes of them.
#pragma once

#include <numeric>

#include "psikern/buffer.hpp"
#include "psikern/mpi_operators.hpp"
#include "support/values.hpp"

namespace test {

using psikern::buffer;

// The plane waves of each rank, in proportion to these numbers.
using Split = std::vector<Index>;

struct Shape {
  Index bands, spins;
  bool gamma;
};

class Problem {
 public:
  static constexpr std::array<Index, 3> box = {9, 10, 12};
  static constexpr Index points = box[0] * box[1] * box[2];

  Problem(const psikern::context& local, const psikern::mpi::context& all, const psikern::grid& grid,
          const Split& split, int rank, Shape given, double cutoff = 2.2)
      : ctx_(local),
        shape(given),
        list(psikern::list_plane_waves({6, 0, 0, 0, 6.5, 0, 1, 0, 7}, {0, 0, shape.gamma ? 0 : 0.2}, cutoff,
                                       {shape.gamma})),
        first(boundary(split, rank)),
        count(boundary(split, rank + 1) - first),
        whole(grid, miller(), {shape.gamma}),
        spread(all, grid, miller().slice(0, first, count), {shape.gamma}) {}

  // The same on every rank.
  template <class T>
  buffer<T> random(const psikern::shape& extents, int seed) const {
    const Index size =
        std::accumulate(extents.data(), extents.data() + extents.size(), Index{1}, std::multiplies<>());
    return {ctx_, extents, Random(seed).values<T>(size)};
  }

  buffer<Wide> bands(int seed) const {
    std::vector<Wide> values = Random(seed).values<Wide>(shape.bands * shape.spins * list.count);
    for (std::size_t origin = 0; shape.gamma && origin < values.size(); origin += list.count)
      values[origin].imag(0);
    return {ctx_, {shape.bands, shape.spins, list.count}, values};
  }

  template <class T>
  psikern::view<T> own(buffer<T>& all, int axis = -1) const {
    return all.view().slice(axis < 0 ? all.view().rank() - 1 : axis, all.size() > 0 ? first : 0, count);
  }

  // `actual` has this rank's plane waves of `expected`, and elsewhere is still bands(seed).
  testing::AssertionResult matches(const buffer<Wide>& actual, const buffer<Wide>& expected, int seed) const {
    std::vector<Wide> wanted = bands(seed).download(ctx_);
    const std::vector<Wide> results = expected.download(ctx_);
    for (Index i = 0; i < expected.size(); ++i)
      if (i % list.count >= first && i % list.count < first + count) wanted[i] = results[i];
    return close(actual.download(ctx_), wanted, 1e-13);
  }

 private:
  psikern::view<const std::int32_t> miller() const { return {list.miller.data(), {list.count, 3}}; }
  Index boundary(const Split& split, int rank) const {
    return list.count * std::accumulate(split.begin(), split.begin() + rank, Index{0}) /
           std::accumulate(split.begin(), split.end(), Index{0});
  }

  const psikern::context& ctx_;

 public:
  const Shape shape;
  const psikern::plane_waves list;
  const Index first, count;
  const psikern::sphere whole;
  const psikern::mpi::sphere spread;
};

// Every operator on the ranks against the same one in one process.
inline void expect_operators_match(const psikern::context& ctx, const psikern::mpi::context& all,
                                   const Split& split, int rank, Shape shape) {
  namespace mpi = psikern::mpi;
  const psikern::grid grid(ctx, Problem::box);
  const Problem p(ctx, all, grid, split, rank, shape);
  const Index components = shape.spins == 2 && !shape.gamma ? 4 : 1;
  const psikern::shape field = {components, Problem::box[0], Problem::box[1], Problem::box[2]};
  const psikern::factors by = {std::complex(0.7, shape.gamma ? 0 : 0.3),
                               std::complex(-0.4, shape.gamma ? 0 : 0.2)};
  buffer<Wide> psi = p.bands(1);
  buffer<double> weights = p.random<double>({shape.bands}, 2), v = p.random<double>(field, 3);
  buffer<double> kinetic = p.random<double>({p.list.count}, 4);
  buffer<double> vectors(ctx, {p.list.count, 3}, p.list.wavevectors);

  for (const bool gradient : {false, true}) {
    buffer<double> actual(ctx, field), expected(ctx, field);
    for (int k_point = 0; k_point < 2; ++k_point) {
      gradient
          ? mpi::accumulate_kinetic_density(all, p.spread, p.own(psi), p.own(vectors, 0), weights, actual)
          : mpi::accumulate_density(all, p.spread, p.own(psi), weights, actual);
      gradient ? psikern::accumulate_kinetic_density(ctx, p.whole, psi, vectors, weights, expected)
               : psikern::accumulate_density(ctx, p.whole, psi, weights, expected);
    }
    mpi::sum(all, actual);
    EXPECT_TRUE(close(actual.download(ctx), expected.download(ctx), 1e-13)) << "density " << gradient;
  }

  const auto compare = [&](const char* name, int seed, const auto& on_ranks, const auto& in_one) {
    buffer<Wide> actual = p.bands(seed), expected = p.bands(seed);
    on_ranks(p.own(actual));
    in_one(expected.view());
    EXPECT_TRUE(p.matches(actual, expected, seed)) << name << " on rank " << rank;
  };
  compare(
      "potential", 5, [&](auto out) { mpi::apply_potential(all, p.spread, v, p.own(psi).conjugated(), out); },
      [&](auto out) { psikern::apply_potential(ctx, p.whole, v, psi.view().conjugated(), out); });
  compare(
      "potential in place", 1,
      [&](auto out) {
        mpi::apply_potential(all, p.spread, v, out, out, {p.own(kinetic), by.beta, by.alpha});
      },
      [&](auto out) {
        psikern::apply_potential(ctx, p.whole, v, psi, out, {kinetic, by.beta, {}, by.alpha});
      });
  compare(
      "kinetic potential", 5,
      [&](auto out) {
        mpi::apply_kinetic_potential(all, p.spread, v, p.own(vectors, 0), p.own(psi), out, by);
      },
      [&](auto out) { psikern::apply_kinetic_potential(ctx, p.whole, v, vectors, psi, out, by); });

  const Split reversed(split.rbegin(), split.rend());
  const Problem q(ctx, all, grid, reversed, rank, {5, shape.spins, shape.gamma}, 1.8);
  buffer<Wide> phi = q.bands(6), fields(ctx, {5, shape.spins, Problem::points});
  buffer<double> real_fields(ctx, {5, shape.spins, Problem::points});
  const psikern::output on_grid = shape.gamma ? psikern::output(real_fields) : psikern::output(fields);
  psikern::to_grid(ctx, q.whole, phi, on_grid);
  const buffer<double> shares = q.random<double>({5}, 7), kernel = q.random<double>(Problem::box, 8);
  const auto exchange = [&](auto out) {
    psikern::apply_exchange(ctx, p.whole, psi, q.whole, phi, shares, kernel, out, by);
  };
  compare(
      "exchange", 5,
      [&](auto out) {
        mpi::apply_exchange(all, p.spread, p.own(psi), q.spread, q.own(phi), shares, kernel, out, by);
      },
      exchange);
  compare(
      "exchange with fields", 5,
      [&](auto out) {
        mpi::apply_exchange(all, p.spread, p.own(psi), psikern::on_grid, *on_grid.descriptor(), shares,
                            kernel, out, by);
      },
      exchange);
}

}  // namespace test
