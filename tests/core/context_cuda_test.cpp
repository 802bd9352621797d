#include <thread>

#include "psikern/buffer.hpp"
#include "psikern/reduce.hpp"
#include "psikern/thread.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace {

TEST(CudaContext, RefusesMemoryOfTheOtherSide) {
  psikern::context gpu = test::make_context();
  psikern::context cpu = psikern::context::cpu();
  psikern::buffer<double> on_gpu(gpu, 4);
  psikern::buffer<double> on_cpu(cpu, 4);
  EXPECT_TRUE(test::refused("pageable host memory", [&] { on_cpu.clear(gpu); }));
  EXPECT_TRUE(test::refused("memory of CUDA device 0", [&] { on_gpu.clear(cpu); }));
}

TEST(CudaContext, RefusesToAllocateOrWaitDuringCaptureAndKeepsTheCaptureValid) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  psikern::buffer<double> values(ctx, 2, {1, 2});
  const test::Graph graph(stream, [&] {
    EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "allocate", [&] { psikern::buffer<double>(ctx, 2); }));
    EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "wait", [&] { values.download(ctx); }));
    values.clear(ctx);
  });
  EXPECT_EQ(values.download(ctx), (std::vector<double>{1, 2}));
  graph.replay();
  EXPECT_EQ(values.download(ctx), (std::vector<double>{0, 0}));
}

TEST(CudaContext, ServesAThreadThatNeverUsedCudaAndLeavesItOnDeviceZero) {
  const int last = static_cast<int>(psikern::cuda_devices().size()) - 1;
  std::thread([last] {
    psikern::context ctx = psikern::context::cuda(last);
    EXPECT_EQ(psikern::sum(ctx, psikern::buffer<double>(ctx, 2, {1, 2})), 3.0);
    int device = -1;
    EXPECT_EQ(cudaGetDevice(&device), cudaSuccess);
    EXPECT_EQ(device, 0);
    EXPECT_EQ(psikern::cuda_current_device(), 0);
  }).join();
}

TEST(CudaContext, DescribesItsDevice) {
  const psikern_cuda_device_info device = psikern::cuda_devices().at(0);
  cudaDeviceProp expected;
  ASSERT_EQ(cudaGetDeviceProperties(&expected, 0), cudaSuccess);
  EXPECT_STREQ(device.name, expected.name);
  EXPECT_EQ(device.multiprocessors, expected.multiProcessorCount);
}

}  // namespace
