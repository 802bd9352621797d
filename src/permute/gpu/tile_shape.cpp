#include "permute/gpu/tile_shape.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace psk::permute {
namespace {

constexpr int sector_bytes = 32;
constexpr int best_boundary_bytes = 256;  // on an H100, 32 loses up to 10% and 512 gains nothing

Index lowest_bit(Index value) { return value & -value; }

// A tile that grows along either array's fastest axes.
class Growth {
 public:
  explicit Growth(const Axes& axes) : axes_(&axes) {
    shape_.volume = 1;
    std::fill_n(shape_.extent, axes.rank, 1);
  }

  const TileShape& shape() const { return shape_; }

  // Takes whole axes while they fit in `most_words`, and then a piece of the next.
  void grow(int side, int most_words) {
    Index run_bytes = axes_->word_bytes;
    for (int i = 0; i < axes_->rank; ++i) {
      const int axis = axes_->order[side][i];
      const Index whole = axes_->extent[axis];
      if (shape_.extent[axis] < whole) {
        const int others = shape_.volume / shape_.extent[axis];
        const int most = within_reach(axis, most_words / others);
        if (most <= shape_.extent[axis]) return;
        extend(axis, most >= whole ? static_cast<int>(whole) : even_piece(whole, most, run_bytes), others);
        if (most < whole) return;
      }
      run_bytes *= whole;
    }
  }

 private:
  Index widest_stride(int axis) const {
    return larger(magnitude(axes_->stride[written][axis]), magnitude(axes_->stride[read][axis]));
  }

  // Offsets within a tile have 32 bits.
  int within_reach(int axis, int extent) const {
    const Index stride = widest_stride(axis);
    if (stride > spare_reach_) return shape_.extent[axis];
    if ((extent - shape_.extent[axis]) * stride <= spare_reach_) return extent;
    return shape_.extent[axis] + static_cast<int>(spare_reach_ / stride);
  }

  // Pieces of nearly equal length, which end on sectors, or coarser boundaries, if the whole axis does.
  static int even_piece(Index whole, int most, Index bytes_per_index) {
    const Index boundary = lowest_bit((whole * bytes_per_index) | best_boundary_bytes);
    Index unit = boundary < sector_bytes ? 1 : larger<Index>(boundary >> __builtin_ctzl(bytes_per_index), 1);
    while (unit > most) unit /= 2;
    const Index pieces = ceil_div(whole, most & -unit);
    return static_cast<int>((ceil_div(whole, pieces) + unit - 1) & -unit);
  }

  void extend(int axis, int extent, int others) {
    if (extent <= shape_.extent[axis]) return;
    spare_reach_ -= (extent - shape_.extent[axis]) * widest_stride(axis);
    shape_.extent[axis] = extent;
    shape_.volume = others * extent;
  }

  const Axes* axes_;
  TileShape shape_;
  Index spare_reach_ = INT_MAX;
};

TileShape grown(const Axes& axes, int most_words, float written_words) {
  Growth tile(axes);
  tile.grow(written, smaller(static_cast<int>(written_words), most_words));
  tile.grow(read, most_words);
  tile.grow(written, most_words);
  return tile.shape();
}

// Points of a copy's speed that a tile loses, as estimated from timings on an H100: for each run that it
// writes or reads, and for the room that it leaves empty.
float loss_of(const Axes& axes, const TileShape& tile, int most_words) {
  constexpr float for_a_run[] = {3000, 700};  // over its bytes
  constexpr float for_half_empty = 3;
  float mean[Axes::capacity];
  float volume = 1;
  for (int axis = 0; axis < axes.rank; ++axis) {
    mean[axis] = static_cast<float>(axes.extent[axis]) /
                 static_cast<float>(ceil_div(axes.extent[axis], tile.extent[axis]));
    volume *= mean[axis];
  }
  float loss = for_half_empty * (static_cast<float>(most_words) / volume - 1);
  for (const int side : {written, read}) {
    auto run = static_cast<float>(axes.word_bytes);
    for (int i = 0; i < axes.rank; ++i) {
      const int axis = axes.order[side][i];
      run *= mean[axis];
      if (tile.extent[axis] < axes.extent[axis]) break;
    }
    loss += for_a_run[side] / run;
  }
  return loss;
}

}  // namespace

TileShape choose_tile(const Axes& axes, int most_words, bool search) {
  // The runs of a square tile. A fastest axis that the arrays share counts towards both.
  const Index shared = axes.order[read][0] == 0 ? smaller<Index>(axes.extent[0], most_words) : 1;
  const float square = std::sqrt(static_cast<float>(most_words * shared));
  // A short run costs more to write than to read, so the output's is made twice that.
  TileShape best = grown(axes, most_words, 2 * square);
  if (!search) return best;
  // Short axes may make that a poor fit. A gain below half a point is beyond what the estimate can tell.
  float least = loss_of(axes, best, most_words) - 0.5F;
  for (const float proportion : {1.4F, 2.8F, 4.0F}) {
    const TileShape tile = grown(axes, most_words, proportion * square);
    const float loss = loss_of(axes, tile, most_words);
    if (loss < least) {
      least = loss;
      best = tile;
    }
  }
  return best;
}

}  // namespace psk::permute
