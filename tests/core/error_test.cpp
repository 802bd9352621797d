// What psikern_last_error_info and psikern::error say of a failure.
#include <array>
#include <thread>
#include <vector>

#include "psikern/psikern.hpp"
#include "support/backend.hpp"

namespace {

psikern_error_info last_error_info() {
  psikern_error_info info = {};
  info.size = sizeof info;
  EXPECT_EQ(psikern_last_error_info(&info), PSIKERN_SUCCESS);
  return info;
}

// The last message, with each typed piece as <role name values>.
std::string marked_message() {
  const std::array<std::string, 9> roles = {"",     "name",     "axis", "shape", "element",
                                            "item", "position", "row",  "dtype"};
  const psikern_error_info info = last_error_info();
  std::string marked;
  std::string plain = std::string(info.function) + ": ";
  for (const psikern_error_piece& piece : std::vector(info.pieces, info.pieces + info.piece_count)) {
    plain += piece.text;
    if (piece.role == PSIKERN_PIECE_TEXT) {
      marked += piece.text;
      continue;
    }
    marked += "<" + roles.at(piece.role) + (*piece.name != 0 ? " " : "") + piece.name;
    for (int i = 0; i < piece.count; ++i) marked += " " + std::to_string(piece.values[i]);
    marked += ">";
  }
  EXPECT_EQ(plain, psikern_last_error());
  return marked;
}

class CpuError : public testing::Test {
 protected:
  // A dense array at the start of one of the blocks.
  const psikern_array* array(int block, int dtype, const std::vector<std::int64_t>& extents) {
    descriptors_.at(block) = psikern_make_array(blocks_.at(block).data(), dtype,
                                                static_cast<int>(extents.size()), extents.data(), nullptr);
    return &descriptors_.at(block);
  }

  static void expect(psikern_status status, int kind, const char* argument, int axis, const char* marked) {
    ASSERT_EQ(status, PSIKERN_INVALID_ARGUMENT) << marked;
    const psikern_error_info info = last_error_info();
    EXPECT_EQ(info.status, status);
    EXPECT_EQ(info.kind, kind) << marked;
    EXPECT_STREQ(info.argument, argument);
    EXPECT_EQ(info.axis, axis) << marked;
    EXPECT_EQ(marked_message(), marked);
  }

  psikern::context context_ = psikern::context::cpu(1);
  psikern_context* ctx_ = context_.handle();
  std::array<std::array<double, 64>, 2> blocks_ = {};
  std::array<psikern_array, 2> descriptors_ = {};
};

constexpr psikern_scalar unit_factor = {1, 0};

TEST_F(CpuError, EachKindNamesItsArgument) {
  const psikern_array* y = array(0, PSIKERN_FLOAT64, {2, 3});
  expect(psikern_axpy(ctx_, unit_factor, nullptr, y), PSIKERN_ERROR_KIND_NULL, "x", -1, "<name x> is null");
  expect(psikern_axpy(ctx_, unit_factor, array(1, PSIKERN_FLOAT32, {2, 3}), y), PSIKERN_ERROR_KIND_TYPE, "x",
         -1, "<name x> has type <dtype 1>, but <name y> has <dtype 2>");
  expect(psikern_axpy(ctx_, {0, 2}, y, y), PSIKERN_ERROR_KIND_TYPE, "alpha", -1,
         "<name alpha> has the imaginary part 2, but <name y> has type <dtype 2>");
  expect(psikern_axpy(ctx_, unit_factor, array(1, PSIKERN_FLOAT64, {5}), y), PSIKERN_ERROR_KIND_SHAPE, "x",
         -1, "<name x> has shape <shape x 5>, but <name y> has <shape y 2 3>");
  expect(psikern_scale_rows(ctx_, y, array(1, PSIKERN_FLOAT64, {5})), PSIKERN_ERROR_KIND_SHAPE, "factors", 0,
         "<name factors> has extent 5 <axis factors 0>, expected 2 (the rows of <name matrix>)");

  psikern_array odd = *y;
  odd.flags = PSIKERN_READ_ONLY;
  expect(psikern_scale(ctx_, &odd, unit_factor), PSIKERN_ERROR_KIND_LAYOUT, "x", -1,
         "the output <name x> is read-only");
  odd = *y;
  odd.strides[0] = 0;
  expect(psikern_scale(ctx_, &odd, unit_factor), PSIKERN_ERROR_KIND_OVERLAP, "x", -1,
         "the output <name x> overlaps itself: extents <shape x 2 3>, strides <shape x 0 1>");
  odd = *y;
  odd.device = {PSIKERN_DEVICE_CUDA, 3};
  expect(psikern_scale(ctx_, &odd, unit_factor), PSIKERN_ERROR_KIND_DEVICE, "x", -1,
         "<name x> is on CUDA device 3, but the context is on the CPU");
  expect(psikern_band_norm(ctx_, y, 3, array(1, PSIKERN_FLOAT64, {2})), PSIKERN_ERROR_KIND_VALUE,
         "gamma_origin", -1, "<name gamma_origin> is <position 3>, but <name psi> has 3 plane waves");
}

TEST_F(CpuError, SubscriptsCountFromZeroWhateverTheBase) {
  psikern_index_map* map = nullptr;
  expect(psikern_index_map_create(ctx_, array(0, PSIKERN_INT64, {2}), 4, 1, &map), PSIKERN_ERROR_KIND_VALUE,
         "indices", -1, "<element indices 0> is 0, expected 1 to 4");
  EXPECT_STREQ(psikern_last_error(), "psikern_index_map_create: indices[1] is 0, expected 1 to 4");
}

TEST_F(CpuError, OptionsAndRowsOfPlans) {
  const std::int64_t extents[] = {4, 4, 4};
  const psikern_grid_options options = {sizeof options, 0, 0, {0, -1, 0}, 0, 0, {}};
  psikern_grid* grid = nullptr;
  expect(psikern_grid_create(ctx_, extents, &options, &grid), PSIKERN_ERROR_KIND_VALUE, "miller_bound", -1,
         "<element miller_bound 1> is -1");
  ASSERT_EQ(psikern_grid_create(ctx_, extents, nullptr, &grid), PSIKERN_SUCCESS);
  psikern_sphere* sphere = nullptr;
  expect(
      psikern_sphere_create(grid, array(0, PSIKERN_INT32, {2, 3}), nullptr, &sphere),
      PSIKERN_ERROR_KIND_VALUE, "miller", -1,
      "in <name miller>, <row miller 0> (0, 0, 0) and <row miller 1> (0, 0, 0) fall in the same slot of the "
      "grid");
  psikern_grid_destroy(grid);
}

TEST_F(CpuError, AnItemKeepsTheKindAndPiecesOfItsFault) {
  const std::int64_t axis = 0;
  psikern_permutation* plan = nullptr;
  ASSERT_EQ(psikern_permutation_create(array(0, PSIKERN_FLOAT64, {4}), 1, &axis,
                                       array(1, PSIKERN_FLOAT64, {4}), &plan),
            PSIKERN_SUCCESS);
  const psikern_permute_item items[] = {{plan, blocks_[0].data(), &blocks_[1][0]},
                                        {plan, blocks_[0].data(), &blocks_[1][1]}};
  expect(psikern_permute_grouped(ctx_, 2, items, unit_factor, {}), PSIKERN_ERROR_KIND_OVERLAP, "items", -1,
         "<item out 1> overlaps <item out 0>");
  expect(psikern_permute_grouped(ctx_, 1, items, {0, 1}, {}), PSIKERN_ERROR_KIND_TYPE, "items", -1,
         "<item 0>: <name alpha> has the imaginary part 1, but <name out> has type <dtype 2>");
  psikern_permutation_destroy(plan);
}

TEST_F(CpuError, TwoShapesOfTheHighestRankFit) {
  std::vector<std::int64_t> extents(PSIKERN_MAX_RANK, 1);
  const psikern_array* y = array(0, PSIKERN_FLOAT64, extents);
  extents.back() = 2;
  EXPECT_NE(psikern_axpy(ctx_, unit_factor, array(1, PSIKERN_FLOAT64, extents), y), PSIKERN_SUCCESS);
  EXPECT_NE(marked_message().find(" 1 2>, but <name y> has <shape y 1 1 "), std::string::npos);
}

TEST_F(CpuError, OtherFailuresHaveNoKindAndAThreadStartsWithNone) {
  void* block = nullptr;
  psikern_context* missing = nullptr;
  EXPECT_EQ(psikern_allocate(ctx_, -1, &block), PSIKERN_INVALID_ARGUMENT);
  EXPECT_EQ(psikern_context_create_cuda(9999, nullptr, nullptr, &missing), PSIKERN_UNAVAILABLE);
  EXPECT_EQ(last_error_info().kind, PSIKERN_ERROR_KIND_NONE);
  EXPECT_STREQ(last_error_info().argument, "");
  EXPECT_NE(marked_message(), "");
  std::thread([] {
    const psikern_error_info info = last_error_info();
    EXPECT_EQ(info.status, PSIKERN_SUCCESS);
    EXPECT_STREQ(info.function, "");
    EXPECT_EQ(info.piece_count, 0);
  }).join();
  expect(psikern_last_error_info(nullptr), PSIKERN_ERROR_KIND_NULL, "info", -1, "<name info> is null");
}

TEST_F(CpuError, TheExceptionOutlivesTheNextFailure) {
  try {
    psikern::detail::check(
        psikern_scale_columns(ctx_, array(0, PSIKERN_FLOAT64, {2, 3}), array(1, PSIKERN_FLOAT64, {5})));
    ADD_FAILURE() << "not refused";
  } catch (const psikern::error& error) {
    EXPECT_EQ(psikern_synchronize(nullptr), PSIKERN_INVALID_ARGUMENT);
    EXPECT_EQ(error.kind(), PSIKERN_ERROR_KIND_SHAPE);
    EXPECT_STREQ(error.argument(), "factors");
    EXPECT_EQ(error.axis(), 0);
  }
}

// As code that was built against 0.1.0 throws it.
TEST_F(CpuError, APlainExceptionKeepsItsLayoutAndNamesNothing) {
  struct FirstRelease : std::runtime_error {
    psikern_status status;
  };
  static_assert(sizeof(psikern::error) == sizeof(FirstRelease));
  const psikern::error error(PSIKERN_INVALID_ARGUMENT, "words");
  EXPECT_EQ(error.kind(), PSIKERN_ERROR_KIND_VALUE);
  EXPECT_STREQ(error.argument(), "");
  EXPECT_EQ(error.axis(), -1);
  EXPECT_EQ(psikern::error(PSIKERN_OUT_OF_MEMORY, "words").kind(), PSIKERN_ERROR_KIND_NONE);
}

}  // namespace
