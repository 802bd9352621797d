#include "reference.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"

namespace test {
namespace {

using crystal::Tables;
using psikern::spin_basis;

constexpr Form all_forms[] = {Form::plain, Form::phased, Form::spinor};

// Tables and components are separate allocations, all in one layout.
template <class T>
Field symmetrized(const Tables& tables, Form form, const Field& field, spin_basis basis = spin_basis::pauli,
                  Layout layout = Layout::dense) {
  auto ctx = make_context();
  const Index size = static_cast<Index>(field.size()) / components_of(form);
  std::vector<Placed<T>> x;
  x.reserve(components_of(form));
  for (Index a = 0; a < components_of(form); ++a) {
    x.emplace_back(ctx, size, converted<T>(Field(field.begin() + a * size, field.begin() + (a + 1) * size)),
                   layout);
  }
  const psikern::shape slots = {tables.classes(), tables.slots};
  Placed<int> index(ctx, slots, tables.index, layout);
  if (form == Form::plain) {
    psikern::symmetrize_classes(ctx, index, x[0]);
    return converted<Wide>(x[0].read());
  }
  Placed<int> multiplicity(ctx, tables.classes(), tables.multiplicity, layout);
  Placed<T> phase(ctx, slots, converted<T>(tables.phase), layout);
  if (form == Form::phased) {
    psikern::symmetrize_classes_phased(ctx, index, multiplicity, phase, x[0]);
    return converted<Wide>(x[0].read());
  }
  Placed<RealOf<T>> spin(ctx, {tables.slots, 3, 3}, converted<RealOf<T>>(tables.spin_rotations), layout);
  psikern::symmetrize_classes_spinor(ctx, index, multiplicity, phase, spin, x[0], x[1], x[2], x[3], basis);
  Field result;
  for (const Placed<T>& component : x) {
    for (const T value : component.read()) result.emplace_back(value);
  }
  return result;
}

TEST(Tables, PlainExample) {
  const Tables tables = {3, {0, 0, 2, 1, 3, 3}, {1, 1}, {}, {}};
  const Field field = {1, 2, 4, 8, 16};
  const Field expected = {2, 6, 2, 6, 16};
  EXPECT_EQ(symmetrized<float>(tables, Form::plain, field), expected);
  EXPECT_EQ(symmetrized<double>(tables, Form::plain, field), expected);
  EXPECT_EQ(symmetrized<Wide>(tables, Form::plain, field), expected);
}

TEST(Tables, RepeatedSlotsAddUpOrCancel) {
  const Wide i = {0, 1};
  const Tables tables = {4, {0, 1, 0, 1, 2, 2, 2, 2}, {2, 4}, {1, i, 1, i, 1, -1, 1, -1}, {}};
  EXPECT_EQ(symmetrized<Wide>(tables, Form::phased, {1, 2, 5, 7}), (Field{{0.5, 1}, {1, -0.5}, 0, 7}));
}

// The mean is 1, and only in slot order do the shares of position 0 add up to 8.
TEST(Tables, RepeatsAddUpInSlotOrderBothApartAndInRuns) {
  const Tables tables = {8, {0, 1, 0, 0, 0, 1, 1, 0}, {1}, {1, 1, 0x1p60, 2, -0x1p60, 1, 2, 8}, {}};
  EXPECT_EQ(symmetrized<Wide>(tables, Form::phased, {0, 2}), (Field{8, 4}));
}

TEST(Tables, QuarterTurnsOfTheSpin) {
  Tables tables = {4, {0, 1, 2, 3, 4, 4, 4, 4}, {1, 4}, Field(8, 1), {}};
  for (const auto& [c, s] : {std::pair(1.0, 0.0), {0, 1}, {-1, 0}, {0, -1}}) {
    tables.spin_rotations.insert(tables.spin_rotations.end(), {c, -s, 0, s, c, 0, 0, 0, 1});
  }
  const Field before = {8, 0, 0, 0, 3, 4, 0, 0, 0, 1, 4, 0, 0, 0, 5, 0, 0, 0, 0, 7};
  const Field after = {2, 2, 2, 2, 3, 1, 1, 1, 1, 1, 1, 0, -1, 0, 0, 0, 1, 0, -1, 0};
  EXPECT_EQ(symmetrized<Wide>(tables, Form::spinor, before, spin_basis::up_down), after);
}

TEST(Tables, SumsRunInSlotOrder) {
  const Tables tables = {4, {0, 1, 2, 3}, {1}, {}, {}};
  EXPECT_EQ(symmetrized<double>(tables, Form::plain, {1, 0x1p60, -0x1p60, 8}), Field(4, 2));
}

void expect_formulas(const Tables& tables, Index size, Layout layout = Layout::dense) {
  for (const Form form : all_forms) {
    SCOPED_TRACE(static_cast<int>(form));
    const Field field = Random(1).values<Wide>(components_of(form) * size);
    const Field expected = class_average(tables, form, field);
    EXPECT_TRUE(close(symmetrized<Wide>(tables, form, field, spin_basis::pauli, layout), expected, 1e-14));
    EXPECT_TRUE(close(symmetrized<std::complex<float>>(tables, form, field, spin_basis::pauli, layout),
                      expected, 3e-6));
  }
}

TEST(Tables, AnyClassSize) {
  Random random(2);
  for (const Index slots : {1, 2, 3, 31, 48, 129, 257, 512, 513}) {
    SCOPED_TRACE(slots);
    const Index classes = 3 + 600 / slots;
    expect_formulas(random_tables(random, classes, slots), classes * (slots + 1));
  }
}

TEST(Tables, AnyLayout) {
  Random random(3);
  for (const Layout layout : all_layouts) expect_formulas(random_tables(random, 50, 6), 350, layout);
}

// Enough slots for a GPU's threads to take several each, except at 500, where those would not fit a block.
TEST(Tables, HundredsOfThousandsOfSlots) {
  Random random(4);
  for (const Index slots : {3, 200, 500}) {
    const Index classes = 600000 / slots + 1;
    const Tables tables = random_tables(random, classes, slots);
    const Field field = random.values<Wide>(classes * (slots + 1));
    const Form form = slots == 3 ? Form::plain : Form::phased;
    EXPECT_TRUE(close(symmetrized<Wide>(tables, form, field), class_average(tables, form, field), 1e-14));
  }
}

// Diamond's translations are quarters: whole steps on a side of 12, but not of 10.
TEST(Tables, ProjectsOnlyWhereTranslationsFitTheGrid) {
  for (const int side : {12, 10}) {
    const Tables tables = crystal::box_tables(crystal::diamond(), side);
    const Index size = Index{side} * side * side;
    expect_formulas(tables, size);
    for (const Form form : {Form::phased, Form::spinor}) {
      const Field once = symmetrized<Wide>(tables, form, Random(5).values<Wide>(components_of(form) * size));
      const Field twice = symmetrized<Wide>(tables, form, once);
      EXPECT_EQ(static_cast<bool>(close(twice, once, side == 12 ? 1e-14 : 1e-2)), side == 12);
    }
  }
}

TEST(Tables, PositionsOutsideTheVectorAreLeftOut) {
  Random random(6);
  for (const Index slots : {5, 600}) {
    const Index size = 4 * (slots + 1);
    Tables tables = random_tables(random, 4, slots);
    const int outside[] = {-1, static_cast<int>(size), INT32_MIN, INT32_MAX, -1};
    for (Index i = 0; i < 5; ++i) tables.index[i * (slots - 1)] = outside[i];
    expect_formulas(tables, size);
  }
}

TEST(Tables, EmptyInputSucceeds) {
  const Field field = {1, 2, 3, 4};
  for (const Form form : all_forms) {
    EXPECT_EQ(symmetrized<Wide>({1, {}, {}, {}, std::vector<double>(9)}, form, field), field);
    EXPECT_EQ(symmetrized<Wide>({0, {}, {1}, {}, {}}, form, field), field);
  }
}

TEST(Tables, PositionsMayCountFromOne) {
  auto ctx = make_context();
  const psikern::buffer<int> index(ctx, {2, 2}, {1, 4, 0, 2});  // 0 lies outside
  psikern::buffer<double> x(ctx, 4, {1, 6, 7, 3});
  psikern::symmetrize_classes(ctx, index, x, 1);
  EXPECT_EQ(x.download(ctx), (std::vector<double>{2, 3, 7, 2}));
  EXPECT_TRUE(test::refused("base is 2", [&] { psikern::symmetrize_classes(ctx, index, x, 2); }));
}

TEST(Tables, RepeatsBitForBit) {
  auto ctx = make_context();
  const Tables tables = crystal::box_tables(crystal::diamond(), 10);
  const psikern::buffer<int> index(ctx, {tables.classes(), 48}, tables.index);
  const psikern::buffer<int> multiplicity(ctx, tables.classes(), tables.multiplicity);
  const psikern::buffer<Wide> phase(ctx, {tables.classes(), 48}, tables.phase);
  const Field field = Random(7).values<Wide>(1000);
  const Field first = symmetrized<Wide>(tables, Form::phased, field);
  for (int repeat = 0; repeat < 20; ++repeat) {
    psikern::buffer<Wide> x(ctx, 1000, field);
    psikern::symmetrize_classes_phased(ctx, index, multiplicity, phase, x);
    ASSERT_TRUE(same_bits(x.download(ctx), first));
  }
}

// One class of two slots.
class SmallTables : public testing::Test {
 public:
  psikern::context ctx = make_context();
  psikern::buffer<int> index = {ctx, {1, 2}, {0, 1}};
  psikern::buffer<int> multiplicity = {ctx, 1, {1}};
  psikern::buffer<Wide> phase = {ctx, {1, 2}, {1, {0, 1}}};
  psikern::buffer<double> spin = {ctx, {2, 3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1}};
  const Field before = {2, 0, 4, 0, 6, 0, 8, 0};
  psikern::buffer<Wide> x = {ctx, {4, 2}, before};

  psikern::view<Wide> row(Index a, Index length = 2) { return {x.data() + 2 * a, length}; }

  std::function<void()> phased(const psikern::input& k, const psikern::input& mu, const psikern::input& phi) {
    return [this, k, mu, phi] { psikern::symmetrize_classes_phased(ctx, k, mu, phi, row(0)); };
  }

  std::function<void()> spinor(const psikern::input& rotations, const psikern::output& last) {
    return [this, rotations, last] {
      psikern::symmetrize_classes_spinor(ctx, index, multiplicity, phase, rotations, row(0), row(1), row(2),
                                         last, spin_basis::pauli);
    };
  }
};

TEST_F(SmallTables, UnknownLengthAndConjugatedPhases) {
  const Index length = PSIKERN_UNKNOWN_LENGTH;
  psikern::symmetrize_classes_spinor(ctx, index, multiplicity, psikern::conjugated(phase), spin,
                                     row(0, length), row(1, length), row(2, length), row(3, length),
                                     spin_basis::pauli);
  EXPECT_EQ(x.download(ctx), (Field{1, {0, 1}, 2, {0, 2}, 3, {0, 3}, 4, {0, 4}}));
}

TEST_F(SmallTables, RefusalsNameTheArgumentAndWriteNothing) {
  EXPECT_TRUE(refused("indices has type complex128", phased(phase, multiplicity, phase)));
  EXPECT_TRUE(refused("indices has rank 1", phased(multiplicity, multiplicity, phase)));
  EXPECT_TRUE(refused("multiplicities has extent 2", phased(index, index.view().select(0, 0), phase)));
  EXPECT_TRUE(
      refused("phases has extent 1 on axis 1", phased(index, multiplicity, phase.view().slice(1, 0, 1))));
  EXPECT_TRUE(refused("x overlaps phases", phased(index, multiplicity, x.view().slice(0, 0, 1))));
  EXPECT_TRUE(refused("x2 overlaps x3", spinor(spin, row(2))));
  EXPECT_TRUE(refused("x3 has shape (1)", spinor(spin, row(3, 1))));
  EXPECT_TRUE(refused("spin_rotations has extent 1", spinor(spin.view().slice(0, 0, 1), row(3))));
  EXPECT_EQ(x.download(ctx), before);
}

}  // namespace
}  // namespace test
