#include "indexed/baseline.hpp"

namespace bench::indexed {
namespace {

template <bool Scatter, class Real, int Parts>
__global__ void add(int count, Real alpha, const int* index, const Element<Real, Parts>* x,
                    Element<Real, Parts>* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) add_element<Scatter>(i, alpha, index, x, y);
}

}  // namespace

template <class Real, int Parts>
void launch(bool scatter, int count, Real alpha, const int* index, const Element<Real, Parts>* x,
            Element<Real, Parts>* y) {
  const auto kernel = scatter ? add<true, Real, Parts> : add<false, Real, Parts>;
  kernel<<<(count + 255) / 256, 256>>>(count, alpha, index, x, y);
}

template void launch(bool, int, float, const int*, const Element<float, 1>*, Element<float, 1>*);
template void launch(bool, int, float, const int*, const Element<float, 2>*, Element<float, 2>*);
template void launch(bool, int, double, const int*, const Element<double, 1>*, Element<double, 1>*);
template void launch(bool, int, double, const int*, const Element<double, 2>*, Element<double, 2>*);

}  // namespace bench::indexed
