// Streams, graphs, the lifetime of plans, and a machine without NVRTC.
#include <cstdlib>

#include "planewave/fixture.hpp"
#include "support/cuda.hpp"

namespace {

using psikern::kernel;
using test::Fixture;
using test::Wide;

TEST(CudaPlanewave, AGraphFollowsNewDataAndOutlivesGrowthOfTheScratch) {
  for (const bool general : {false, true}) {
    const test::Stream stream;
    Fixture f(stream.context());
    f.grid = psikern::grid(f.ctx, f.waves.box, {psikern::precision::float64, false, {}, general});
    f.sphere = test::make_sphere(f.grid, f.waves);
    f.run();
    const test::Graph graph(stream, [&] { f.run(); });
    psikern::buffer<Wide> many(f.ctx, {200, f.waves.count()});
    psikern::apply_potential(f.ctx, f.sphere, f.v, many, many);
    f.psi.upload(f.ctx, f.random.values<Wide>(f.psi.size()).data(), f.psi.size());
    graph.replay();
    EXPECT_TRUE(f.is_right());
  }
}

TEST(CudaPlanewave, CaptureRefusesToCompileOrAllocateButNotANewKPoint) {
  const test::Stream stream;
  Fixture f(stream.context());
  const auto refused_for = [&](const char* words) {
    const test::Graph graph(stream,
                            [&] { EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, words, [&] { f.run(); })); });
  };
  refused_for("compile");
  f.grid.prepare(kernel::density);
  refused_for("allocate scratch");
  f.run();
  test::Random random(5);
  f.waves.miller.back() = {4, 4, 6};
  random.shuffle(f.waves.miller);
  f.sphere = test::make_sphere(f.grid, f.waves);
  test::Graph(stream, [&] { f.run(); }).replay();
  EXPECT_TRUE(f.is_right());
}

TEST(CudaPlanewave, TwoStreamsShareASphere) {
  const test::Stream streams[2];
  Fixture first(streams[0].context(), 1, 40);
  Fixture second(streams[1].context(), 1, 40);
  second.sphere = first.sphere;
  second.v.upload(second.ctx, std::vector<double>(3600, 3.0).data(), 3600);
  for (int repeat = 0; repeat < 20; ++repeat) {
    first.run();
    second.run();
  }
  EXPECT_TRUE(first.is_right());
  EXPECT_TRUE(second.is_right());
}

TEST(CudaPlanewave, PlansMayGoWhileTheirWorkIsQueued) {
  const test::Stream stream;
  Fixture f(stream.context(), 1, 40);
  const psikern::grid other(f.ctx, {2, 2, 2});
  const psikern::sphere none = test::make_sphere(other, {});
  for (int repeat = 0; repeat < 20; ++repeat) f.run();
  f.grid = other;
  f.sphere = none;
  EXPECT_TRUE(f.is_right());
}

TEST(CudaPlanewave, RefusesAPlanOfTheOtherBackEnd) {
  Fixture f;
  f.sphere = Fixture(psikern::context::cpu()).sphere;
  EXPECT_TRUE(test::refused("sphere is on the CPU, but the context is on CUDA device 0", [&] { f.run(); }));
}

TEST(CudaPlanewave, WorksWithoutNvrtc) {
  setenv("PSIKERN_NVRTC", "libpsikern-no-such-library.so", 1);
  test::Scenario scenario;
  scenario.box = {7, 9, 33};  // no other test puts it in the cache
  psikern::context ctx = test::make_context();
  EXPECT_EQ(psikern::grid(ctx, scenario.box).prepare(kernel::density), psikern::path::general);
  test::check_all(scenario);
  unsetenv("PSIKERN_NVRTC");
}

}  // namespace
