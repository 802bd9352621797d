#include "baseline.hpp"

namespace bench::density {
namespace {

template <Kind What, class Real, class Sum>
__global__ void add(const Band<Real, Sum> band) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < band.points) band.template add_point<What>(i);
}

__global__ void nothing() {}

}  // namespace

template <class Real, class Sum>
void add_on_gpu(Kind kind, const Band<Real, Sum>& band) {
  with_kind(kind, [&](auto what) { add<decltype(what)::value><<<(band.points + 255) / 256, 256>>>(band); });
}

template void add_on_gpu(Kind, const Band<float, float>&);
template void add_on_gpu(Kind, const Band<float, double>&);
template void add_on_gpu(Kind, const Band<double, double>&);

void launch_nothing() { nothing<<<1, 1>>>(); }

}  // namespace bench::density
