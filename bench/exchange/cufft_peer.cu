#include <optional>

#include "exchange/peer.hpp"
#include "planewave/cufft.cuh"

namespace bench::exchange {
namespace {

using planewave::blocks;
using planewave::DeviceArray;
using planewave::thread_index;
using planewave::threads;

// A thread keeps its point of this many targets in registers, so a tile reads each band once.
constexpr int most_targets = 8;

struct Tile {
  int targets, sources;
};

Tile tile_of(int pairs) {
  int targets = 1;
  while (4 * targets * targets <= pairs && targets < most_targets) targets *= 2;
  return {targets, pairs / targets};
}

__device__ double2 times(double2 a, double2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

__global__ void form_pairs(Tile tile, const double2* psi, const double2* phi, Index points,
                           double2* __restrict__ pairs) {
  const Index r = thread_index();
  if (r >= points) return;
  double2 targets[most_targets];
#pragma unroll
  for (int i = 0; i < most_targets; ++i) targets[i] = i < tile.targets ? psi[i * points + r] : double2{};
  for (int j = 0; j < tile.sources; ++j) {
    const double2 source = phi[j * points + r];
#pragma unroll
    for (int i = 0; i < most_targets; ++i) {
      if (i < tile.targets)
        pairs[(j * tile.targets + i) * points + r] = times({source.x, -source.y}, targets[i]);
    }
  }
}

// Does not read where the kernel is zero.
__global__ void apply_kernel(const double* kernel, int count, Index points, double2* pairs) {
  const Index g = thread_index();
  if (g >= points) return;
  const double factor = kernel[g];
  for (int pair = 0; pair < count; ++pair) {
    const double2 value = factor == 0 ? double2{} : pairs[pair * points + g];
    pairs[pair * points + g] = {factor * value.x, factor * value.y};
  }
}

__global__ void add_pairs(Tile tile, const double2* pairs, const double2* phi, const double* weights,
                          double scale, Index points, bool first, double2* __restrict__ sums) {
  const Index r = thread_index();
  if (r >= points) return;
  double2 totals[most_targets];
#pragma unroll
  for (int i = 0; i < most_targets; ++i)
    totals[i] = i < tile.targets && !first ? sums[i * points + r] : double2{};
  for (int j = 0; j < tile.sources; ++j) {
    const double2 source = times(phi[j * points + r], {scale * weights[j], 0});
#pragma unroll
    for (int i = 0; i < most_targets; ++i) {
      if (i >= tile.targets) continue;
      const double2 term = times(source, pairs[(j * tile.targets + i) * points + r]);
      totals[i] = {totals[i].x + term.x, totals[i].y + term.y};
    }
  }
#pragma unroll
  for (int i = 0; i < most_targets; ++i) {
    if (i < tile.targets) sums[i * points + r] = totals[i];
  }
}

__global__ void add_products(const double2* a, const double2* b, const double* weights, int bands,
                             Index points, double2* rho) {
  const Index r = thread_index();
  if (r >= points) return;
  double2 sum = rho[r];
  for (int band = 0; band < bands; ++band) {
    const double2 right = b[band * points + r];
    const double2 term = times(a[band * points + r], {right.x, -right.y});
    sum = {sum.x + weights[band] * term.x, sum.y + weights[band] * term.y};
  }
  rho[r] = sum;
}

double2* raw(Complex* values) { return reinterpret_cast<double2*>(values); }
const double2* raw(const Complex* values) { return reinterpret_cast<const double2*>(values); }

class CufftPeer : public Peer {
 public:
  CufftPeer(const Problem& waves, int batch)
      : waves_(waves.plane_waves()),
        points_(waves.points()),
        batch_(batch),
        slots_(waves.slots),
        plan_(waves.extents, batch) {}

  // Out of boxes whose zeros stay, which saves clearing the fields.
  void to_grid(Index bands, const Complex* psi, Complex* fields) override {
    for (Index first = 0; first < bands; first += batch_)
      transform(raw(psi), first, raw(fields) + first * points_);
  }

  void to_sphere(Index bands, const Complex* fields, Complex* psi) override {
    double2* const spectra = boxes(first_);
    for (Index first = 0; first < bands; first += batch_) {
      plan_.run(raw(fields) + first * points_, spectra, CUFFT_FORWARD);
      planewave::gather<<<blocks(waves_, batch_), threads>>>(spectra, slots_, waves_, points_, 1.0 / points_,
                                                             raw(psi) + first * waves_);
    }
  }

  void add_pair_density(Index bands, const Complex* a, const Complex* b, const double* weights,
                        Complex* rho) override {
    double2* const left = boxes(first_);
    double2* const right = boxes(second_);
    for (Index first = 0; first < bands; first += batch_) {
      transform(raw(a), first, left);
      transform(raw(b), first, right);
      add_products<<<blocks(points_), threads>>>(left, right, weights + first, batch_, points_, raw(rho));
    }
  }

  void sum_pairs(Index bands, const Complex* psi, const Complex* phi, const double* weights,
                 const double* kernel, Complex* sums) override {
    const Tile tile = tile_of(batch_);
    double2* const pairs = boxes(first_);
    for (Index i = 0; i < bands; i += tile.targets) {
      for (Index j = 0; j < bands; j += tile.sources) {
        const double2* const sources = raw(phi) + j * points_;
        form_pairs<<<blocks(points_), threads>>>(tile, raw(psi) + i * points_, sources, points_, pairs);
        plan_.run(pairs, pairs, CUFFT_FORWARD);
        apply_kernel<<<blocks(points_), threads>>>(kernel, batch_, points_, pairs);
        plan_.run(pairs, pairs, CUFFT_INVERSE);
        add_pairs<<<blocks(points_), threads>>>(tile, pairs, sources, weights + j, 1.0 / points_, points_,
                                                j == 0, raw(sums) + i * points_);
      }
    }
  }

 private:
  using Boxes = std::optional<DeviceArray<double2>>;

  // Allocated at the first use.
  double2* boxes(Boxes& kept) const { return kept ? *kept : kept.emplace(batch_ * points_); }

  void transform(const double2* psi, Index first, double2* fields) {
    double2* const sparse = boxes(sparse_);
    planewave::scatter<<<blocks(waves_, batch_), threads>>>(psi + first * waves_, slots_, waves_, points_,
                                                            sparse);
    plan_.run(sparse, fields, CUFFT_INVERSE);
  }

  Index waves_, points_;
  int batch_;
  DeviceArray<int> slots_;
  planewave::CufftPlan plan_;
  Boxes sparse_, first_, second_;
};

}  // namespace

std::unique_ptr<Peer> cufft_peer(const Problem& waves, int batch) {
  return std::make_unique<CufftPeer>(waves, batch);
}

}  // namespace bench::exchange
