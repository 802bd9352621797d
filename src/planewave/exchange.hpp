// One checked call of exchange, or of one of its halves, and the driver that takes it through blocks of
// bands.
#pragma once

#include "planewave/plans.hpp"

namespace psk::planewave {

// `array` is (band, spin, G), or without a sphere (band, spin, n1, n2, n3).
struct BandSet {
  const Sphere* sphere;
  Array array;

  Index count() const { return array.extent[0]; }
  Index spins() const { return array.extent[1]; }
  bool real() const { return sphere != nullptr ? sphere->gamma : !is_complex(array.dtype); }
  BandSet block(Batch bands) const { return {sphere, array.slice(0, bands.first, bands.count)}; }
};

// The targets or the sources.
struct Party {
  Index count;
  std::optional<BandSet> bands;    // only the second half has no targets
  Reals weights;                   // with which they act on the other party
  std::optional<BandSet> results;  // = beta results + alpha X
};

struct Exchange {
  Kernel kernel = Kernel::exchange;
  Party targets = {}, sources = {};
  bool triangular = false;  // the parties are one
  Complex<double> alpha = {1, 0}, beta = {0, 0};
  // The halves have no kernel, but pairs: (target, source, G).
  std::optional<Coulomb> coulomb;
  BandSet pairs = {};
};

void run_exchange(Context& context, const Grid& grid, const Exchange& exchange);

}  // namespace psk::planewave
