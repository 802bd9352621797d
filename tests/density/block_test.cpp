// The GPU's phases, run on the host.
#include "density/block.hpp"

#include "density/terms.hpp"
#include "support/values.hpp"

namespace test {
namespace {

using namespace psk::density;
using Term = OffDiagonal<psk::Complex<float>, double>;

template <class Tune, class Grid>
void run_block(const Job& job, const Grid& grid, BlockShape shape, Index block) {
  using Thread = BlockThread<Term, Tune>;
  std::vector<double> partial(Thread::sums_per_thread * block_threads, nan<double>());
  std::vector<Thread> threads;
  threads.reserve(block_threads);
  for (int i = 0; i < block_threads; ++i)
    threads.emplace_back(job, grid, shape, block, i % shape.lanes, i / shape.lanes);
  if constexpr (Tune::shared) {
    for (Thread& thread : threads) thread.sum_share(shape.bands_per_team, partial.data());
    for (Thread& thread : threads) thread.join(shape.teams, partial.data());
  } else {
    for (Thread& thread : threads) thread.run_alone();
  }
}

// Point i of output k is at i * step + k * gap.
void expect_formula(Index bands, Index points, Index step, Index gap) {
  Random random(1);
  auto psi = random.values<std::complex<float>>(2 * bands * points);
  const auto weights = random.values<double>(bands);
  auto sums = random.values<double>(4 * points);
  std::vector<double> expected = sums;
  for (Index i = 0; i < bands * points; ++i) {
    const Wide z = weights[i / points] * Wide(psi[i]) * conj(Wide(psi[bands * points + i]));
    expected[i % points * step] += 2 * z.real();
    expected[i % points * step + gap] += 3 * z.imag();
  }

  const Job job = {Kind::off_diagonal,         psk::Dtype::c64, psk::Dtype::f64, 1, bands, {points, points},
                   {weights.data(), 1, false}, {2, 3}};
  const auto bytes = [](auto& element) { return reinterpret_cast<char*>(&element); };
  const psk::Layout layout = {1,
                              4,
                              points,
                              {points},
                              {{step, step, 1, 1}},
                              {bytes(sums[0]), bytes(sums[gap]), bytes(psi[0]), bytes(psi[bands * points])},
                              {}};
  with_blocks<Term>(job, layout, 4096, [&](auto tuning, const auto& grid, BlockShape shape, Index blocks) {
    for (Index block = 0; block < blocks; ++block) run_block<decltype(tuning)>(job, grid, shape, block);
  });
  EXPECT_TRUE(close(sums, expected, 1e-14)) << bands << " bands of " << points << " points, step " << step;
}

TEST(Block, PhasesMatchTheFormula) {
  for (const Index bands : {1, 3, 4, 11, 131}) {
    for (const Index points : {1, 37, 513, 1300}) {
      expect_formula(bands, points, 1, points);
      expect_formula(bands, points, 2, 1);
      expect_formula(bands, points, 3, 1);
    }
  }
}

}  // namespace
}  // namespace test
