// What the suites of exchange, kinetic operators and transforms share: the boxes, their plans, and the choice
// of a peer's settings.
#pragma once

#include "exchange/peer.hpp"
#include "harness.hpp"
#include "psikern/planewave.hpp"

namespace bench::exchange {

constexpr double tolerance = 1e-14;
constexpr double single_tolerance = 2e-6;

// The spheres of one box.
struct Plans {
  Plans(psikern::context& ctx, const Extents& n);

  Extents extents;
  std::string name;
  Problem waves, density_waves;
  psikern::grid grid;
  psikern::sphere sphere;
  psikern::sphere half;     // the gamma sphere of its second half
  psikern::sphere density;  // inscribed in the box
  psikern::sphere rough;    // like `sphere`, on a grid with single-precision transforms
};

// For each box on which any of the groups is wanted. On a GPU all boxes are first rehearsed side by side,
// which compiles their kernels.
void for_each_box(Harness& harness, const std::vector<std::string>& groups,
                  const std::function<void(Harness&, const Plans&)>& body);

struct NamedPeer {
  std::string name;
  std::shared_ptr<Peer> peer;
};

// The peer, among FFTW's two ways or cuFFT's batches up to `most`, on which `trial` takes least time.
NamedPeer best_peer(Harness& harness, const Problem& waves, Index most,
                    const std::function<void(Peer&)>& trial);

// Times the case, without its baselines if psikern is to run alone.
void measure(Harness& harness, Case subject);

}  // namespace bench::exchange
