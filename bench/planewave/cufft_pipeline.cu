#include <cufft.h>

#include <algorithm>

#include "planewave/problem.hpp"
#include "toolkit.hpp"

namespace bench::planewave {
namespace {

constexpr int threads = 256;

const gpu::Library& cufft() {
  static const gpu::Library library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR));
  return library;
}

dim3 blocks(Index count, Index bands = 1) { return dim3((count + threads - 1) / threads, bands); }

__device__ Index thread_index() { return Index{blockIdx.x} * threads + threadIdx.x; }

__global__ void scatter(const double2* psi, const int* slots, Index plane_waves, Index points,
                        double2* boxes) {
  const Index i = thread_index();
  if (i < plane_waves) boxes[blockIdx.y * points + slots[i]] = psi[blockIdx.y * plane_waves + i];
}

__global__ void gather(const double2* boxes, const int* slots, Index plane_waves, Index points, double scale,
                       double2* out) {
  const Index i = thread_index();
  if (i >= plane_waves) return;
  const double2 value = boxes[blockIdx.y * points + slots[i]];
  out[blockIdx.y * plane_waves + i] = {scale * value.x, scale * value.y};
}

__global__ void accumulate(const double2* boxes, const double* weights, Index bands, Index points,
                           double* rho) {
  const Index i = thread_index();
  if (i >= points) return;
  double sum = rho[i];
  for (Index band = 0; band < bands; ++band) {
    const double2 value = boxes[band * points + i];
    sum += weights[band] * (value.x * value.x + value.y * value.y);
  }
  rho[i] = sum;
}

__global__ void multiply(const double* v, Index bands, Index points, double2* boxes) {
  const Index i = thread_index();
  if (i >= points) return;
  const double factor = v[i];
  for (Index band = 0; band < bands; ++band) {
    const double2 value = boxes[band * points + i];
    boxes[band * points + i] = {factor * value.x, factor * value.y};
  }
}

class CufftPipeline : public Pipeline {
 public:
  CufftPipeline(const Problem& problem, int batch) : p_(problem), batch_(batch) {
    int sizes[3];
    std::copy(p_.extents.begin(), p_.extents.end(), sizes);
    gpu::check_status(cudaMalloc(&boxes_, batch * p_.points() * sizeof(double2)), "cudaMalloc");
    gpu::check_status(cudaMalloc(&slots_, p_.plane_waves() * sizeof(int)), "cudaMalloc");
    cudaMemcpy(slots_, p_.slots.data(), p_.plane_waves() * sizeof(int), cudaMemcpyHostToDevice);
    BENCH_CALL(cufft(), cufftPlanMany, &plan_, 3, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_Z2Z, batch);
  }

  ~CufftPipeline() override {
    cufft().function<decltype(cufftDestroy)>("cufftDestroy")(plan_);
    cudaFree(slots_);
    cudaFree(boxes_);
  }

  // `bands` is a multiple of the batch.
  void add_density(Index bands, double* rho) override {
    for (Index first = 0; first < bands; first += batch_) {
      to_grid(first);
      accumulate<<<blocks(p_.points()), threads>>>(boxes_, p_.weights + first, batch_, p_.points(), rho);
    }
  }

  void apply_potential(Index bands, Complex* out) override {
    for (Index first = 0; first < bands; first += batch_) {
      to_grid(first);
      multiply<<<blocks(p_.points()), threads>>>(p_.v, batch_, p_.points(), boxes_);
      BENCH_CALL(cufft(), cufftExecZ2Z, plan_, boxes_, boxes_, CUFFT_FORWARD);
      gather<<<blocks(p_.plane_waves(), batch_), threads>>>(
          boxes_, slots_, p_.plane_waves(), p_.points(), 1.0 / p_.points(),
          reinterpret_cast<double2*>(out) + first * p_.plane_waves());
    }
  }

 private:
  void to_grid(Index first) {
    cudaMemsetAsync(boxes_, 0, batch_ * p_.points() * sizeof(double2));
    scatter<<<blocks(p_.plane_waves(), batch_), threads>>>(
        reinterpret_cast<const double2*>(p_.psi) + first * p_.plane_waves(), slots_, p_.plane_waves(),
        p_.points(), boxes_);
    BENCH_CALL(cufft(), cufftExecZ2Z, plan_, boxes_, boxes_, CUFFT_INVERSE);
  }

  const Problem& p_;
  Index batch_;
  double2* boxes_ = nullptr;
  int* slots_ = nullptr;
  cufftHandle plan_ = 0;
};

}  // namespace

std::unique_ptr<Pipeline> cufft_pipeline(const Problem& problem, int batch) {
  return std::make_unique<CufftPipeline>(problem, batch);
}

}  // namespace bench::planewave
