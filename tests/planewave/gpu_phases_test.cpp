// The GPU's paths, run on the host: the planner's own shapes, the tables, the batches and every phase of the
// kernels. After a change of the planner, tools/list-planned-shapes renews planned_shapes.inc.
#include "planewave/host_device.hpp"
#include "planewave/scenario.hpp"

namespace {

using psikern::kernel;
using test::CallForm;
using test::hopper;
using test::Outline;
using test::Support;

// So little shared memory that small boxes are folded, and one multiprocessor, which needs no groups.
constexpr psk::gpu::Limits cramped = {90, 1, 7168, 32768};

struct Set {};

struct Setting {
  test::Triple box;
  psk::gpu::Limits limits;
  psikern::precision precision = psikern::precision::float64;
  bool single_transforms = false;
  test::Form form = test::Form::plain;
  psk::Index bands = 5;

  // Each with complex and with real bands, the second of those in few bands at a time.
  template <class What>
  void check(std::initializer_list<What> list, psk::Index spins = 1, Outline outline = Outline::ball) const {
    test::Scenario scenario;
    scenario.box = box;
    scenario.grid.precision = precision;
    scenario.grid.single_transforms = single_transforms;
    scenario.spins = spins;
    scenario.bands = bands;
    scenario.sources = 3;
    scenario.adapt_grid = [&](const psikern::grid& grid) {
      auto& plan = const_cast<psikern_grid*>(grid.handle())->plan;
      plan = make_grid_on(test::make_host_device(plan->box, limits, form), plan->box, plan->device, false);
    };
    const psk::Index field_bytes =
        box[0] * box[1] * box[2] * (precision == psikern::precision::float32 ? 8 : 16);
    for (const What what : list) {
      for (scenario.seed = 0; scenario.seed < 3; ++scenario.seed) {
        const bool plain = scenario.seed == 0;
        scenario.gamma = scenario.seed == 1;
        scenario.outline = outline == Outline::ball && !plain ? Outline::ragged : outline;
        scenario.support = plain            ? Support::inscribed_ball
                           : scenario.gamma ? Support::whole_box
                                            : Support::one_sided;
        scenario.layout = plain ? test::Layout::dense : test::Layout::scattered;
        scenario.context.scratch_limit =
            plain ? 0 : (std::is_same_v<What, CallForm> ? 9 : 4) * spins * field_bytes;
        if constexpr (std::is_same_v<What, Set>) {
          if (!scenario.gamma) test::check_set(scenario);
        } else {
          test::check(what, scenario);
        }
      }
    }
  }
};

const Setting roomy = {{20, 12, 15}, hopper};
const Setting folded = {{18, 20, 45}, cramped};
const Setting mixed = {{12, 12, 48}, {90, 1, 4096, 6144}, psikern::precision::float64, true};
const Setting single = {{7, 1, 22}, hopper, psikern::precision::float32};
const Setting merged = {{24, 24, 30}, cramped, psikern::precision::float64, false, test::Form::merged};
const Setting split = {{22, 21, 24}, hopper, psikern::precision::float64, false, test::Form::split};

TEST(GpuPhases, Densities) {
  roomy.check({kernel::density, kernel::pair_density});
  folded.check({kernel::spinor_density}, 2);
  mixed.check({kernel::density});
  single.check({kernel::density}, 1, Outline::off_centre);
}

TEST(GpuPhases, Potentials) {
  roomy.check({kernel::potential});
  folded.check({kernel::potential});
  folded.check({kernel::spinor_potential}, 2);
  mixed.check({kernel::complex_potential}, 1, Outline::off_centre);
}

TEST(GpuPhases, Sets) { roomy.check({Set{}}); }

// The potential alone would not show a wrong phase in real space, as the density of real bands does.
TEST(GpuPhases, MergedStages) { merged.check({kernel::density, kernel::potential}); }

TEST(GpuPhases, SplitPlanes) {
  split.check({CallForm::kinetic_density});
  split.check({kernel::spinor_potential}, 2);
}

TEST(GpuPhases, Transforms) {
  folded.check({CallForm::scaled_to_grid, CallForm::scaled_to_sphere});
  single.check({kernel::to_grid, kernel::to_sphere}, 1, Outline::off_centre);
}

TEST(GpuPhases, KineticOperators) {
  roomy.check({CallForm::kinetic_density});
  folded.check({CallForm::kinetic_potential});
}

const std::initializer_list<CallForm> whole_exchange = {
    CallForm::exchange, CallForm::exchange_from_fields, CallForm::accumulated_exchange,
    CallForm::symmetric_exchange, CallForm::mutual_exchange};
const std::initializer_list<CallForm> halves = {CallForm::pair_densities, CallForm::pair_potentials};

TEST(GpuPhases, Exchange) { roomy.check(whole_exchange); }
TEST(GpuPhases, FoldedExchange) { folded.check(whole_exchange); }
TEST(GpuPhases, HalvesOfExchange) { folded.check(halves); }
TEST(GpuPhases, MixedExchange) { mixed.check({CallForm::symmetric_exchange}); }
TEST(GpuPhases, SpinorExchange) { single.check({CallForm::exchange, CallForm::symmetric_exchange}, 2); }

TEST(GpuPhases, GeneralPath) {
  for (const bool single_transforms : {false, true}) {
    const Setting general = {{6, 5, 7}, {90, 1, 0, 0}, psikern::precision::float64, single_transforms};
    general.check({kernel::spinor_density, kernel::spinor_potential}, 2);
    for (const psk::Index spins : {1, 2}) {
      general.check({kernel::to_grid, kernel::to_sphere, kernel::density, kernel::pair_density,
                     kernel::potential, kernel::complex_potential},
                    spins);
      general.check({CallForm::scaled_to_grid, CallForm::scaled_to_sphere, CallForm::scaled_potential,
                     CallForm::kinetic_density, CallForm::kinetic_potential},
                    spins);
      general.check(whole_exchange, spins);
      general.check(halves, spins);
      general.check({Set{}}, spins);
    }
  }
}

// Groups of several sizes, some filled up with empty slabs, for spheres within the bound and beyond it.
TEST(GpuPhases, GroupsOfTheGeneralPath) {
  Setting general = {{7, 3, 4}, {90, 1, 0, 0}};
  for (const psk::Index bands : {1, 13, 43, 300}) {
    general.bands = bands;
    for (const Outline outline : {Outline::ball, Outline::whole_box})
      general.check({kernel::density, kernel::potential, kernel::to_grid, kernel::to_sphere}, 1, outline);
    general.check({CallForm::kinetic_density, CallForm::kinetic_potential});
  }
}

}  // namespace
