// Exchange and the kinetic operators on streams and in graphs.
#include "planewave/exchange_fixture.hpp"
#include "support/cuda.hpp"

namespace test {
namespace {

TEST(CudaExchange, EveryCallReplaysOnNewData) {
  for (const bool general : {false, true}) {
    const Stream stream;
    ExchangeFixture f(stream.context(), 1, 3);
    f.plan_again({psikern::precision::float64, false, {}, general});
    f.call_all();
    const Graph graph(stream, [&] { f.call_all(); });
    f.write(f.psi, f.random.values<Wide>(f.psi.size()));
    graph.replay();
    const Values replayed = f.all_outputs();
    f.call_all();
    EXPECT_TRUE(same_bits(replayed, f.all_outputs()));
  }
}

// What is skipped must be decided by the replay, not by the capture.
TEST(CudaExchange, AGraphFollowsAWiderKernelAndNewWeights) {
  for (const bool general : {false, true}) {
    const Stream stream;
    ExchangeFixture f(stream.context(), 1, 3);
    f.plan_again({psikern::precision::float64, false, {}, general});
    f.v.clear(f.ctx);
    f.write(f.v, {1});
    f.write(f.weights, {0, 1, 0});
    f.exchange();
    const Graph graph(stream, [&] { f.exchange(); });
    f.write(f.v, f.random.values<double>(f.v.size()));
    f.write(f.weights, {2, 0, -1});
    graph.replay();
    EXPECT_TRUE(f.exchange_is_right());
  }
}

TEST(CudaExchange, TwoStreamsShareTheSpheres) {
  const Stream streams[2];
  ExchangeFixture first(streams[0].context());
  ExchangeFixture second(streams[1].context());
  second.sphere = first.sphere;
  second.source_sphere = first.source_sphere;
  second.v.clear(second.ctx);
  second.write(second.v, {3, 2});
  for (int repeat = 0; repeat < 20; ++repeat) {
    first.exchange();
    second.exchange();
  }
  EXPECT_TRUE(first.exchange_is_right());
  EXPECT_TRUE(second.exchange_is_right());
}

}  // namespace
}  // namespace test
