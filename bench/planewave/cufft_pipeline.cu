#include "planewave/cufft.cuh"

namespace bench::planewave {
namespace {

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
  CufftPipeline(const Problem& problem, int batch)
      : p_(problem), batch_(batch), boxes_(batch * p_.points()), slots_(p_.slots), plan_(p_.extents, batch) {}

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
      plan_.run(boxes_, boxes_, CUFFT_FORWARD);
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
    plan_.run(boxes_, boxes_, CUFFT_INVERSE);
  }

  const Problem& p_;
  Index batch_;
  DeviceArray<double2> boxes_;
  DeviceArray<int> slots_;
  CufftPlan plan_;
};

}  // namespace

std::unique_ptr<Pipeline> cufft_pipeline(const Problem& problem, int batch) {
  return std::make_unique<CufftPipeline>(problem, batch);
}

}  // namespace bench::planewave
