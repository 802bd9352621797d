// Exchange, the kinetic operators and the scaled calls against their formulas. On a GPU each new box is a
// compilation, so these use the boxes of operators_test.cpp.
#include "planewave/scenario.hpp"

namespace test {
namespace {

const std::map<CallForm, std::string> form_names = {{CallForm::scaled_to_grid, "ScaledToGrid"},
                                                    {CallForm::scaled_to_sphere, "ScaledToSphere"},
                                                    {CallForm::scaled_potential, "ScaledPotential"},
                                                    {CallForm::kinetic_density, "KineticDensity"},
                                                    {CallForm::kinetic_potential, "KineticPotential"},
                                                    {CallForm::exchange, "Exchange"},
                                                    {CallForm::exchange_from_fields, "ExchangeFromFields"},
                                                    {CallForm::accumulated_exchange, "AccumulatedExchange"},
                                                    {CallForm::symmetric_exchange, "SymmetricExchange"},
                                                    {CallForm::mutual_exchange, "MutualExchange"},
                                                    {CallForm::pair_densities, "PairDensities"},
                                                    {CallForm::pair_potentials, "PairPotentials"}};

std::vector<CallForm> all_forms() {
  std::vector<CallForm> forms;
  for (const auto& named : form_names) forms.push_back(named.first);
  return forms;
}

std::string name_of(const testing::TestParamInfo<CallForm>& info) { return form_names.at(info.param); }

class Forms : public testing::TestWithParam<CallForm> {
 protected:
  Forms() {
    s_.bands = 2;
    s_.sources = 3;
  }

  // Each time with new values.
  void check_with(bool gamma, Index spins) {
    s_.gamma = gamma;
    s_.spins = spins;
    ++s_.seed;
    check(GetParam(), s_);
  }

  void check_complex_and_real() {
    check_with(false, 1);
    check_with(true, 1);
  }

  void check_each_kind_of_band() {
    check_complex_and_real();
    check_with(false, 2);
  }

  // The reference takes little time here.
  void take_a_tiny_box() { s_.box = {4, 3, 5}; }

  Scenario s_;
};

TEST_P(Forms, TakeEveryKindOfBand) {
  s_.bands = 3;
  s_.sources = 4;
  check_each_kind_of_band();
  check_with(true, 2);
}

TEST_P(Forms, TakeAnyLayout) {
  s_.outline = Outline::ragged;
  for (const Layout layout : all_layouts) {
    s_.layout = layout;
    check_with(layout == Layout::padded || layout == Layout::misaligned, 1);
  }
  check_with(true, 1);
  check_with(false, 2);
}

TEST_P(Forms, TakeSpheresBeyondTheBound) {
  s_.outline = Outline::off_centre;
  check_with(false, 2);
  s_.outline = Outline::whole_box;
  check_complex_and_real();
}

TEST_P(Forms, WorkInSinglePrecision) {
  s_.box = {18, 10, 36};
  s_.grid.precision = psikern::precision::float32;
  check_each_kind_of_band();
}

TEST_P(Forms, WorkWithSingleTransforms) {
  s_.grid.single_transforms = true;
  check_each_kind_of_band();
}

TEST_P(Forms, WorkWithTheFirstAxisFastest) {
  s_.box = {21, 22, 13};
  s_.grid.first_axis_fastest = true;
  s_.layout = Layout::column_major;
  check_complex_and_real();
}

TEST_P(Forms, WorkOnTheGeneralPath) {
  s_.box = {17, 6, 38};
  check_with(false, 1);
  s_.box = {8, 9, 10};
  s_.grid.never_compile = true;
  s_.support = Support::inscribed_ball;
  check_each_kind_of_band();
  s_.grid.single_transforms = true;
  s_.grid.first_axis_fastest = true;
  check_each_kind_of_band();
  s_.grid.single_transforms = false;
  s_.grid.precision = psikern::precision::float32;
  s_.layout = Layout::scattered;
  s_.outline = Outline::off_centre;
  check_each_kind_of_band();
}

TEST_P(Forms, TakeFlatAndPaddedFields) {
  s_.fields = Fields::flat;
  check_with(false, 2);
  s_.grid.padded_extents = {13, 15, 23};
  check_with(true, 1);
  s_.fields = Fields::padded;
  check_with(false, 1);
  s_.box = {8, 9, 10};
  s_.grid = {psikern::precision::float64, true, {}, true, false, {9, 11, 10}};
  s_.fields = Fields::flat;
  s_.layout = Layout::scattered;
  check_each_kind_of_band();
}

// Real bands share transforms, so odd and even counts differ.
TEST_P(Forms, TakeAnyNumberOfBandsAndThreads) {
  take_a_tiny_box();
  for (const auto& [bands, sources] : {std::pair{1, 1}, {1, 2}, {2, 1}, {4, 6}, {5, 5}, {7, 12}, {12, 7}}) {
    s_.bands = bands;
    s_.sources = sources;
    s_.threads = 1 + (bands + sources) % 6;
    check_each_kind_of_band();
  }
}

TEST_P(Forms, TakeManyBands) {
  take_a_tiny_box();
  s_.bands = 37;
  s_.sources = 35;
  check_complex_and_real();
}

// From the least that a call accepts, by steps, to several times as much.
TEST_P(Forms, WorkInBlocksUnderAScratchLimit) {
  s_.box = {8, 9, 10};
  s_.bands = 5;
  s_.sources = 7;
  for (const bool general : {false, true}) {
    if (general && !on_cuda()) continue;
    s_.grid.never_compile = general;
    int accepted = 0;
    for (Index limit = 8192; accepted < 6; limit += limit / 3) {
      s_.context.scratch_limit = limit;
      try {
        check_with(accepted % 3 == 1, accepted % 3 == 2 ? 2 : 1);
        ++accepted;
      } catch (const psikern::error& error) {
        ASSERT_EQ(error.status(), PSIKERN_OUT_OF_MEMORY) << error.what();
        ASSERT_LT(limit, 1 << 20) << error.what();
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Forms, testing::ValuesIn(all_forms()), name_of);

using KernelForms = Forms;

TEST_P(KernelForms, SkipOnlyWhatTheKernelDoesNotReach) {
  for (const Support support : {Support::inscribed_ball, Support::small_ball, Support::one_sided,
                                Support::origin, Support::nowhere}) {
    s_.support = support;
    check_complex_and_real();
  }
}

INSTANTIATE_TEST_SUITE_P(, KernelForms,
                         testing::Values(CallForm::exchange, CallForm::accumulated_exchange,
                                         CallForm::symmetric_exchange, CallForm::mutual_exchange),
                         name_of);

TEST(CpuForms, ShareTheirWorkAmongManyThreads) {
  Scenario scenario;
  scenario.box = {9, 8, 120};
  scenario.sources = 3;
  for (const int threads : {2, 7, 13}) {
    scenario.seed = scenario.threads = threads;
    scenario.gamma = threads == 7;
    for (const CallForm form : {CallForm::exchange, CallForm::symmetric_exchange, CallForm::kinetic_density})
      check(form, scenario);
  }
}

TEST(FieldAxes, MayBeFlatOrPaddedInThePlainCalls) {
  Scenario scenario;
  scenario.spins = 2;
  scenario.grid.padded_extents = {13, 16, 0};
  for (const Fields fields : {Fields::box, Fields::padded, Fields::flat}) {
    scenario.fields = fields;
    scenario.gamma = fields == Fields::padded;
    check_all(scenario);
  }
  scenario.box = {21, 22, 13};
  scenario.spins = 1;
  scenario.grid.first_axis_fastest = true;
  scenario.grid.padded_extents = {23, 22, 14};
  check_all(scenario);
}

TEST(SingleTransforms, ServeThePlainCalls) {
  Scenario scenario;
  scenario.spins = 2;
  scenario.grid.single_transforms = true;
  for (const bool gamma : {false, true}) {
    scenario.gamma = gamma;
    check_all(scenario);
  }
}

}  // namespace
}  // namespace test
