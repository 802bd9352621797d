// The GPU's paths for projecting and expanding, with their teams, slices and blocks, run on the host.
#include "atoms/augmentation.hpp"
#include "atoms/reference.hpp"
#include "atoms/transfer.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"

namespace test {
namespace {

using namespace psk::atoms;

template <class T>
psk::Array checked(Placed<T>& array) {
  return psk::checked_array(&array.view().descriptor(), "array");
}

// P is the type of the projections.
template <class P>
void check_paths(int seed) {
  SCOPED_TRACE(seed);
  Random random(seed);
  const auto path = static_cast<GpuPath>(seed % 3);
  psikern::context ctx = psikern::context::cpu(1);
  const Index waves = random.integer(0, 9) == 0 ? random.integer(1, 3) : random.integer(4, 400);
  const Index bands = random.integer(1, random.integer(0, 1) == 0 ? 5 : 40), spins = random.integer(1, 2);
  const Crystal crystal(random, {static_cast<int>(random.integer(1, 20)), 0, 4}, random.integer(1, 20), waves,
                        {{}, !is_complex<P>});
  const psikern::atoms plan = crystal.plan(ctx);
  const std::vector<Wide> forms = random.values<Wide>(crystal.forms_count * waves),
                          psi = random.values<Wide>(bands * spins * waves);
  const std::vector<P> projections = random.values<P>(bands * spins * crystal.projectors);
  const auto layout = [&] { return test::all_layouts[random.integer(0, 1) * random.integer(0, 4)]; };
  Placed<Wide> f(ctx, {crystal.forms_count, waves}, forms, layout());

  for (const Direction direction : {Direction::project, Direction::expand}) {
    if (direction == Direction::project && crystal.projectors == 0) continue;  // no path is asked
    Placed<Wide> on_waves(ctx, {bands, spins, waves}, psi, layout());
    Placed<P> on_atoms(ctx, {bands, spins, crystal.projectors}, projections, layout());
    const auto job =
        Transfer<double>::of(direction, *plan.handle()->plan, Values::of(checked(f)),
                             Stack::of(checked(on_waves)), Stack::of(checked(on_atoms)), {{2, 0}, {-1, 0}});
    const int multiprocessors = static_cast<int>(random.integer(1, 20));
    const Need need = gpu_need(path, multiprocessors, job);
    const Index sizes[] = {need.least, need.best,
                           psk::smaller<Index>(need.best, need.least + 64 * random.integer(0, 8000))};
    const Index bytes = sizes[random.integer(0, 2)];
    constexpr Index guard = 64;
    psikern::buffer<char> memory(ctx, bytes + guard);
    std::fill_n(memory.data() + bytes, guard, 7);
    std::fill_n(memory.data(), psk::smaller<Index>(bytes, 1 << 20), -1);
    run_gpu_path(*ctx.handle(), path, multiprocessors, job, {memory.data(), bytes});
    EXPECT_EQ(std::count(memory.data() + bytes, memory.data() + bytes + guard, 7), guard);

    const bool projects = direction == Direction::project;
    std::vector<Wide> expected =
        projects ? crystal.project(forms, psi, bands * spins)
                 : crystal.expand(forms, {projections.begin(), projections.end()}, bands * spins);
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] = 2.0 * expected[i] - (projects ? Wide(projections[i]) : psi[i]);
    EXPECT_TRUE(projects ? close(on_atoms.read(), expected, 1e-14) : close(on_waves.read(), expected, 1e-14));
  }
}

TEST(AtomsGpuPaths, MatchStoredProjectors) {
  for (int seed = 0; seed < 120; ++seed) check_paths<Wide>(seed);
}

TEST(AtomsGpuPaths, MatchStoredProjectorsAtGamma) {
  for (int seed = 120; seed < 210; ++seed) check_paths<double>(seed);
}

// The CPU's own are checked against the reference through the public interface.
TEST(AtomsGpuPaths, WriteTheMultipolesOfTheCpu) {
  Random random(0);
  constexpr Index waves = 45, pitch = 48;
  const Crystal crystal(random, {9, 4}, 6, waves);
  const psikern::augmentation owner = Charges(random, crystal, 4, psikern::interpolation::spline)
                                          .plan(crystal.plan(psikern::context::cpu(1)));
  const Augmentation& plan = *owner.handle();
  std::vector<double> expected(plan.layout().forms * pitch);
  WriteMultipoles<double> write = {plan.multipoles(), plan.atoms().steps().data(), expected.data(), pitch};
  write_multipoles<psk::cpu::Isa::baseline>(write, {0, waves});
  std::vector<double> forms = expected;
  write.forms = forms.data();
  for (Index g = 0; g < waves; ++g) {
    for (Index row = 0; row < plan.layout().forms; ++row) forms[row * pitch + g] = nan<double>();
    write(g);
  }
  EXPECT_GT(plan.layout().forms, 100);
  EXPECT_TRUE(close(forms, expected, 1e-14));
}

}  // namespace
}  // namespace test
