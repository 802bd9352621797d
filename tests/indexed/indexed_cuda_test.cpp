#include "psikern/buffer.hpp"
#include "psikern/indexed.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace {

using Doubles = std::vector<double>;

TEST(CudaIndexed, AGraphReplaysWithNewInput) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  const std::vector<int> indices = {1, 1, 0};
  const psikern::index_map map(ctx, indices, 2);
  psikern::buffer<double> list(ctx, 3);
  psikern::buffer<double> box(ctx, 2);
  const test::Graph graph(stream, [&] {
    EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "allocate", [&] { psikern::index_map(ctx, indices, 2); }));
    psikern::scatter_add(ctx, map, 1, list, box);
    psikern::gather_add(ctx, map, 10, box, list);
  });
  list.upload(ctx, Doubles{1, 2, 4}.data(), 3);
  graph.replay();
  EXPECT_EQ(list.download(ctx), (Doubles{31, 32, 44}));
}

TEST(CudaIndexed, TheFirstCallWithLongGroupsCanBeCaptured) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  std::vector<int> indices(10000);
  std::fill_n(indices.begin(), 100, 1);
  indices[0] = 2;
  const psikern::index_map map(ctx, indices, 3);
  const psikern::buffer<double> ones(ctx, 10000, Doubles(10000, 1));
  psikern::buffer<double> sums(ctx, 3);
  const test::Graph graph(stream, [&] { psikern::scatter_add(ctx, map, 1, ones, sums); });
  graph.replay();
  EXPECT_EQ(sums.download(ctx), (Doubles{9900, 99, 1}));
}

TEST(CudaIndexed, AMapMayEndWhileItsWorkIsQueued) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  const int count = 100000;
  const psikern::buffer<double> ones(ctx, count, Doubles(count, 1));
  psikern::buffer<double> sum(ctx, 1);
  psikern::scatter_add(ctx, psikern::index_map(ctx, std::vector<int>(count), 1), 1, ones, sum);
  EXPECT_EQ(sum.download(ctx)[0], count);
}

TEST(CudaIndexed, RefusesWhatIsOnTheOtherSide) {
  psikern::context ctx = test::make_context();
  psikern::context cpu = psikern::context::cpu();
  const std::vector<int> on_host = {0};
  const psikern::buffer<double> x(ctx, 1);
  psikern::buffer<double> y(ctx, 1);
  EXPECT_TRUE(test::refused("index_map is on the CPU", [&] {
    psikern::scatter_add(ctx, psikern::index_map(cpu, on_host, 1), 1, x, y);
  }));
  EXPECT_TRUE(
      test::refused("indices is in pageable", [&] { psikern::gather_add_unchecked(ctx, on_host, 1, x, y); }));
  EXPECT_TRUE(test::refused("must be on the host",
                            [&] { psikern::index_map(ctx, psikern::buffer<int>(ctx, 1), 1); }));
}

}  // namespace
