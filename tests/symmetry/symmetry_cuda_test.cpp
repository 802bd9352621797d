#include "psikern/buffer.hpp"
#include "reference.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace test {
namespace {

class CudaSymmetry : public testing::Test {
 public:
  Stream stream;
  psikern::context ctx = stream.context();
  crystal::Crystal group = crystal::diamond();
  std::vector<crystal::Triple> miller = group.sphere(9.05);
  Field field = Random(1).values<Wide>(4 * static_cast<Index>(miller.size()));
  psikern::buffer<Wide> x = {ctx, {4, miller.size()}, field};

  void expect_average() {
    EXPECT_TRUE(close(x.download(ctx), group_average(group, miller, field, 4), 1e-14));
  }
};

TEST_F(CudaSymmetry, GraphReplaysOnNewInput) {
  const psikern::symmetry plan = group.plan(ctx, miller);
  const Graph graph(stream, [&] {
    psikern::symmetrize(ctx, plan, x);
    EXPECT_TRUE(fails(PSIKERN_CAPTURING, "psikern_symmetry_create", [&] { group.plan(ctx, miller); }));
  });
  EXPECT_EQ(x.download(ctx), field);
  field = Random(2).values<Wide>(x.size());
  x.upload(ctx, field.data(), x.size());
  graph.replay();
  expect_average();
}

TEST_F(CudaSymmetry, PlanOfAnotherStreamMayGoWhileItsWorkIsQueued) {
  auto other = make_context();
  psikern::symmetrize(ctx, group.plan(other, miller), x);
  expect_average();
}

TEST_F(CudaSymmetry, RefusesPlansAndArraysOfTheHost) {
  auto host = psikern::context::cpu();
  EXPECT_TRUE(refused("symmetry is on", [&] { psikern::symmetrize(ctx, group.plan(host, miller), x); }));
  EXPECT_TRUE(refused("coefficients is in pageable",
                      [&] { psikern::symmetrize(ctx, group.plan(ctx, miller), field); }));
}

}  // namespace
}  // namespace test
