// A move on the CPU, tile by tile. A tile is shuffled straight into the output where that is small and only
// bits move. Otherwise it is shuffled into a stage in the cache, and drained from there in whole stretches.
#include "permute/cpu/move.hpp"

#include "cpu/threads.hpp"
#include "permute/cpu/drain.hpp"
#include "permute/cpu/shuffle.hpp"

namespace psk::permute {
namespace {

// An output this large would not stay in the last-level cache beside its input.
constexpr Index streaming_bytes = Index{8} << 20;

// Below this the input is likely to be in the cache already.
constexpr Index prefetching_bytes = Index{4} << 20;

// How the tiles of a move reach the output.
struct Route {
  const Move& move;
  const NestTiling& tiling;
  cpu::Isa isa;
  Index element_size;
  bool staged, streaming, prefetching;
};

Index bytes_of(const Nest& tile, Index element_size) {
  for (int k = 0; k < tile.rank; ++k) element_size *= tile.loop[k].extent;
  return element_size;
}

// Points `tile` at the stage, and describes the way on from there.
void stage_tile(Nest& tile, Index element_size, Stretches& stretches) {
  stretches.length = 1;
  stretches.step = tile.rank > 0 ? tile.loop[0].to : element_size;
  stretches.starts.rank = 0;
  Index dense = element_size;
  for (int k = 0; k < tile.rank; ++k) {
    Loop& loop = tile.loop[k];
    if (stretches.starts.rank == 0 && loop.to == stretches.length * stretches.step) {
      stretches.length *= loop.extent;
    } else {
      stretches.starts.add({loop.extent, dense, loop.to});
    }
    loop.to = dense;
    dense *= loop.extent;
  }
}

// `stage` is null unless the route is staged.
void move_tiles(const Route& route, cpu::Range tiles, char* stage) {
  const char* const in = route.move.layout.data[1];
  char* const out = route.move.layout.data[0];
  const NestTiling& tiling = route.tiling;
  NestWalk corner(tiling.corners());
  corner.skip(tiles.begin);
  Lookahead lookahead;
  Shuffle shuffle;
  Stretches stretches;
  Nest tile;
  unsigned shape = 0;
  Index work = 0;
  for (Index number = tiles.begin; number < tiles.end; ++number) {
    if (number == tiles.begin || tiling.shape_at(corner) != shape) {
      shape = tiling.shape_at(corner);
      tiling.tile_at(corner, tile);
      work = bytes_of(tile, route.element_size) * (route.staged ? 2 : 1);
      if (route.staged) stage_tile(tile, route.element_size, stretches);
      shuffle.plan(tile, route.element_size, route.isa);
    }
    const char* const from = in + corner.from;
    char* const to = out + corner.to;
    if (corner.next() && route.prefetching) {
      tiling.tile_at(corner, tile);
      lookahead.start(in + corner.from, tile, route.element_size, work);
    }
    shuffle.run(from, route.staged ? stage : to, lookahead);
    if (!route.staged) continue;
    // A thin tile at an edge may have lost the output's contiguous axis.
    const bool streaming = route.streaming && stretches.step == route.element_size;
    cpu::with_isa(route.isa, [&](auto isa) {
      drain<isa.value>(route.move, stretches, streaming, stage, to, lookahead);
    });
  }
  if (route.streaming) cpu::with_isa(route.isa, [](auto isa) { finish_streaming<isa.value>(); });
}

// Apart, so that only a staged route takes this much of the stack.
__attribute__((noinline)) void move_staged_tiles(const Route& route, cpu::Range tiles) {
  alignas(cache_line) char stage[max_tile_bytes];
  move_tiles(route, tiles, stage);
}

}  // namespace

void move_on_threads(int threads, cpu::Isa isa, const Move& move, Index call_bytes) {
  const Layout& layout = move.layout;
  const Index size = layout.element_size[0];
  Nest whole;
  Index longest = 0;
  for (int k = 0; k < layout.rank; ++k) {
    whole.add({layout.extent[k], layout.stride[k][1] * size, layout.stride[k][0] * size});
    longest = larger(longest, layout.extent[k]);
  }
  const Index bytes = bytes_of(move);
  const bool contiguous = whole.loop[0].to == size;
  const bool reads_out = move.beta.re != 0 || move.beta.im != 0;
  const bool streaming = contiguous && !reads_out && call_bytes >= streaming_bytes;
  const bool staged = streaming || !contiguous || !move.exact;
  if (!staged && bytes <= max_tile_bytes && longest <= max_tile_extent) {
    Shuffle shuffle;
    Lookahead none;
    shuffle.plan(whole, size, isa);
    return shuffle.run(layout.data[1], layout.data[0], none);
  }

  const NestTiling tiling(whole, size);
  const Route route = {move, tiling, isa, size, staged, streaming, call_bytes >= prefetching_bytes};

  const int parts = static_cast<int>(smaller<Index>(cpu::parts_for(threads, bytes), tiling.count()));
  cpu::parallel(parts, [&](int part) {
    const cpu::Range tiles = cpu::share(tiling.count(), parts, part);
    if (staged) return move_staged_tiles(route, tiles);
    move_tiles(route, tiles, nullptr);
  });
}

}  // namespace psk::permute
