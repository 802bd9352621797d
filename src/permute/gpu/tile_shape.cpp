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

}  // namespace

TileShape choose_tile(const Axes& axes, int most_words) {
  // The runs of a square tile. A fastest axis that the arrays share counts towards both.
  const Index shared = axes.order[read][0] == 0 ? smaller<Index>(axes.extent[0], most_words) : 1;
  const float square = std::sqrt(static_cast<float>(most_words * shared));
  // A short run costs more to write than to read, so the output's is made twice that. A search through other
  // proportions gains nothing on an H100.
  Growth tile(axes);
  tile.grow(written, smaller(static_cast<int>(2 * square), most_words));
  tile.grow(read, most_words);
  tile.grow(written, most_words);
  return tile.shape();
}

}  // namespace psk::permute
