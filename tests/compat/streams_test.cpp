// Which stream the drop-ins use and whether they wait, seen through a CUDA runtime of the host's own.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "compat/gate.hpp"
#include "compat/host.hpp"
#include "jdftx/jdftx.hpp"
#include "psikern/thread.hpp"
#include "qmcpack/qmcpack.hpp"
#include "sirius/sirius.hpp"
#include "support/cuda.hpp"

namespace {

using host::Array;
using host::Gate;
using Reals = std::vector<double>;

// Left out under compute-sanitizer, which waits for every launch.
TEST(CudaHosts, LargeDelayOnTheDefaultStreamHoldsTheWorkButNotTheCaller) {
  const Array<double> x = {2};
  const Array<double> y = {0};
  const auto calls = [&] {
    update_density_rg_1_real_gpu_double(1, x, 1, y);
    eblas_dmul_gpu(1, x, 1, y, 1);
    eblas_daxpy_gpu(1, 1, x, 1, y, 1);
  };
  calls();  // loading a kernel may wait
  EXPECT_EQ(y.read(), Reals{10});
  {
    const Gate gate(cudaStreamLegacy, std::chrono::seconds(2));
    EXPECT_EQ(cudaMemsetAsync(y, 0, sizeof(double), cudaStreamLegacy), cudaSuccess);
    calls();
    EXPECT_TRUE(gate.holds());
  }
  EXPECT_EQ(y.read(), Reals{10});
}

TEST(CudaHosts, QmcpackWaitsForEveryStream) {
  const test::Stream other;
  const Array<std::complex<double>> memory = {1, 2};
  kernels::get_diagonal_strided(1, 1, memory, 1, 1, memory + 1, 1);
  const Gate gate(other.get(), std::chrono::milliseconds(100));
  kernels::get_diagonal_strided(1, 1, memory, 1, 1, memory + 1, 1);
  EXPECT_FALSE(gate.holds());
}

TEST(CudaHosts, RoutedCallsCanBeCaptured) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  const Array<double> x = {2};
  const psikern::drop_in_route route(ctx);
  eblas_dscal_gpu(1, 3, x, 1);
  const test::Graph graph(stream, [&] { eblas_dscal_gpu(1, 3, x, 1); });
  EXPECT_EQ(x.read(), Reals{6});
  graph.replay();
  EXPECT_EQ(x.read(), Reals{18});
}

TEST(CudaHosts, ManagedMemoryIsDeviceMemory) {
  void* block = nullptr;
  ASSERT_EQ(cudaMallocManaged(&block, sizeof(double)), cudaSuccess);
  auto* const x = static_cast<double*>(block);
  *x = 2;
  eblas_dscal_gpu(1, 3, x, 1);
  EXPECT_EQ(eblas_ddot_gpu(1, x, 1, x, 1), 36);
  EXPECT_EQ(cudaFree(block), cudaSuccess);
}

}  // namespace
