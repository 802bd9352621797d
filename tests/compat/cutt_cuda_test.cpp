// Which stream the cuTT drop-in uses, and that it never waits.
#include <librett.h>

#include "compat/cutt_reference.hpp"
#include "compat/gate.hpp"
#include "compat/host.hpp"
#include "psikern/thread.hpp"
#include "support/cuda.hpp"

namespace {

using host::Array;
using host::Gate;
using host::Ints;

// As TiledArray moves a tile.
void plan_execute_destroy(Ints dim, Ints permutation, int* in, int* out, librett_gpuStream_t stream) {
  librettHandle plan = 0;
  ASSERT_EQ(librettPlan(&plan, static_cast<int>(dim.size()), dim.data(), permutation.data(), 4, stream), 0);
  EXPECT_EQ(librettExecute(plan, in, out), LIBRETT_SUCCESS);
  EXPECT_EQ(librettDestroy(plan), LIBRETT_SUCCESS);
}

// Each move reads the last one's result, so one that left its stream would be seen.
TEST(CudaCutt, EightThreadsOnNonBlockingStreams) {
  host::on_eight_threads([](int thread) {
    const test::Stream stream;
    Ints dim = {17 + thread, 40 - thread, 23};
    const Ints rotation = {1, 2, 0};
    Ints expected = host::counting<int>(dim, thread);
    const Array<int> buffers[2] = {expected, Ints(expected.size())};
    expected = host::permuted(expected, dim, rotation);
    // Three rotations restore the tensor.
    for (int move = 0; move < 31; ++move) {
      plan_execute_destroy(dim, rotation, buffers[move % 2], buffers[1 - move % 2], stream.get());
      dim = {dim[1], dim[2], dim[0]};
    }
    EXPECT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
    EXPECT_TRUE(buffers[1].read() == expected);
  });
}

class CudaCuttTile : public testing::Test {
 protected:
  // Loading a kernel may wait, so it is run once first.
  void SetUp() override {
    move();
    ASSERT_EQ(cudaMemsetAsync(out, 0, values.size() * sizeof(int), stream.get()), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
  }

  void move() { plan_execute_destroy(dim, permutation, in, out, stream.get()); }
  bool moved() const { return out.read() == host::permuted(values, dim, permutation); }

  const test::Stream stream;
  const Ints dim = {33, 20, 9};
  const Ints permutation = {2, 0, 1};
  const Ints values = host::counting<int>(dim, 1);
  const Array<int> in = values;
  const Array<int> out = Ints(values.size());
};

// These two are left out under compute-sanitizer, which waits for every launch.
TEST_F(CudaCuttTile, LargeDelayKeepsTheWorkQueuedWhileItsPlanIsDestroyed) {
  {
    const Gate gate(stream.get(), std::chrono::seconds(2));
    move();
    // Takes over the memory of the destroyed plan.
    int other_dim[] = {2, 2};
    int swap[] = {1, 0};
    cuttHandle other = 0;
    EXPECT_EQ(cuttPlan(&other, 2, other_dim, swap, 8, stream.get()), CUTT_SUCCESS);
    EXPECT_EQ(cuttDestroy(other), CUTT_SUCCESS);
    EXPECT_TRUE(out.read() == Ints(values.size()));
    EXPECT_TRUE(gate.holds());
  }
  EXPECT_TRUE(moved());
}

TEST_F(CudaCuttTile, LargeDelayOnTheDefaultStreamHoldsNothing) {
  {
    const Gate gate(cudaStreamLegacy, std::chrono::seconds(2));
    move();
    EXPECT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
    EXPECT_TRUE(gate.holds());
  }
  EXPECT_TRUE(moved());
}

TEST_F(CudaCuttTile, AGraphOutlivesThePlanAndARouteToAnotherStreamIsIgnored) {
  const test::Stream other;
  psikern::context ctx = other.context();
  const psikern::drop_in_route route(ctx);
  const test::Graph graph(stream, [&] { move(); });
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_FALSE(moved());
  graph.replay();
  EXPECT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
  EXPECT_TRUE(moved());
}

TEST_F(CudaCuttTile, OnlyCuttInsistsOnTheDeviceOfThePlan) {
  cuttHandle plan = 0;
  ASSERT_EQ(cuttPlan(&plan, 3, Ints(dim).data(), Ints(permutation).data(), 4, stream.get()), CUTT_SUCCESS);
  psikern::context cpu = psikern::context::cpu();
  {
    const psikern::drop_in_route elsewhere(cpu);
    EXPECT_EQ(cuttExecute(plan, in, out), CUTT_INVALID_DEVICE);
    EXPECT_EQ(librettExecute(plan, in, out), LIBRETT_SUCCESS);
  }
  EXPECT_EQ(cuttDestroy(plan), CUTT_SUCCESS);
  EXPECT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
  EXPECT_TRUE(moved());
}

}  // namespace
