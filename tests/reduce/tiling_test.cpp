// The GPU's index arithmetic, run on the host one thread after another.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "gpu/tile.hpp"
#include "support/values.hpp"

namespace {

using psk::Index;
namespace gpu = psk::gpu;

struct Add {
  using Operands = psk::OperandList<psk::InOut<float>, psk::In<float>>;
  void operator()(float& y, float x) const { y += x; }
};

// Two arrays of one random shape, with gaps, reversed axes and any alignment, in two blocks of memory.
struct Scene {
  explicit Scene(test::Random& random) : extents(random.integer(1, 8)) {
    const int rank = static_cast<int>(extents.size());
    for (Index& extent : extents) extent = random.integer(1, 3);
    extents.back() = random.integer(0, rank > 3 ? 9 : 3000);
    if (rank <= 3 && random.integer(0, 47) == 0) extents.back() *= 600;  // rows of several sections
    y = place(random, y_memory);
    x = place(random, x_memory);
    std::iota(x_memory.begin(), x_memory.end(), 1.0F);
  }

  psk::Array place(test::Random& random, std::vector<float>& memory) const {
    std::vector<Index> strides(extents.size());
    Index first = random.integer(0, 3);
    Index span = random.integer(0, 3) == 0 ? 2 : 1;
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      const bool backwards = random.integer(0, 5) == 0;
      strides[axis] = backwards ? -span : span;
      if (backwards) first += span * std::max<Index>(extents[axis] - 1, 0);
      span = span * extents[axis] + random.integer(0, 1);
    }
    memory.resize(span + 4);
    const psikern_array array =
        psikern_make_array(memory.data() + std::min(first, span + 3), PSIKERN_FLOAT32,
                           static_cast<int>(extents.size()), extents.data(), strides.data());
    return psk::checked_array(&array, "array");
  }

  // y's memory once every x has been added exactly once.
  std::vector<float> expected() const {
    std::vector<float> memory(y_memory.size());
    for (Index flat = 0; flat < y.size(); ++flat) {
      Index to = y.as<float>() - y_memory.data();
      Index from = 0;
      Index rest = flat;
      for (int axis = 0; axis < y.rank; rest /= extents[axis++]) {
        to += rest % extents[axis] * y.stride[axis];
        from += rest % extents[axis] * x.stride[axis];
      }
      memory[to] = x.as<float>()[from];
    }
    return memory;
  }

  std::vector<Index> extents;
  std::vector<float> y_memory, x_memory;
  psk::Array y = {}, x = {};
};

void run_map(const psk::Traversal& traversal, const gpu::Tiling& tiling) {
  for (Index index = 0; index < tiling.pieces; ++index) {
    const gpu::Piece<Add::Operands> piece(traversal, tiling, index);
    const Index threads = psk::round_up(tiling.tiles << tiling.group_bits, gpu::block_threads);
    for (Index thread = 0; thread < threads; ++thread) piece.map_thread(Add{}, thread);
  }
}

void run_teams(const psk::Traversal& traversal, const gpu::Tiling& tiling, const gpu::Teams& teams) {
  for (Index index = 0; index < tiling.pieces; ++index) {
    const gpu::Piece<Add::Operands> piece(traversal, tiling, index);
    for (Index team = 0; team < teams.results * teams.per_piece; ++team) {
      for (int member = 0; member < 1 << teams.team_bits; ++member) {
        piece.reduce_thread(Add{}, teams, team / teams.per_piece, static_cast<int>(team % teams.per_piece),
                            member);
      }
    }
  }
}

TEST(Tiling, VisitsEveryElementOnce) {
  test::Random random(3);
  for (int trial = 0; trial < 1500; ++trial) {
    const Scene scene(random);
    const psk::Traversal traversal({&scene.y, &scene.x}, trial % 3 == 2);
    const gpu::Tiling tiling(traversal.layout, gpu::lane_shape(Add::Operands{}));
    if (trial % 3 == 0) {
      run_map(traversal, tiling);
    } else if (traversal.results > 0) {
      run_teams(traversal, tiling, gpu::Teams(tiling, traversal.results, 1, random.integer(0, 20)));
    }
    ASSERT_EQ(scene.y_memory, scene.expected()) << "trial " << trial;
  }
}

TEST(Tiling, DividesAnyIndexExactly) {
  test::Random random(4);
  for (int bits = 0; bits < 62; ++bits) {
    for (const Index divisor :
         {Index{1} << bits, (Index{1} << bits) + 1, random.integer(1, Index{1} << bits)}) {
      const Index multiple = random.integer(1, (Index{1} << 62) / divisor) * divisor;
      for (const Index n : {Index{0}, multiple - 1, multiple}) {
        Index rest = n;
        ASSERT_EQ(gpu::WideDivisor::of(divisor).take(rest), n / divisor);
        ASSERT_EQ(rest, n % divisor);
      }
    }
  }
}

}  // namespace
