#include "permute/cpu/blocks.hpp"

#include <cstring>
#include <utility>

#include "cpu/target.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace psk::permute {
namespace {

// A register holds one row of each of `Squares` squares that lie side by side.
template <int Size, int Squares>
using Register = typename cpu::VectorOf<
    std::conditional_t<Size == 1, char,
                       std::conditional_t<Size == 2, short, std::conditional_t<Size == 4, int, long>>>,
    Squares * square_bytes>::Aligned;

template <int Size, int Squares>
PSK_FN Register<Size, Squares> load_squares(const char* const* source, Index offset) {
#ifdef __AVX2__
  if constexpr (Squares == 2) {
    const auto* const low = reinterpret_cast<const __m128i*>(source[0] + offset);
    const auto* const high = reinterpret_cast<const __m128i*>(source[square_bytes / Size] + offset);
    return reinterpret_cast<Register<Size, 2>>(_mm256_set_m128i(_mm_loadu_si128(high), _mm_loadu_si128(low)));
  }
#endif
  Register<Size, Squares> row;
  std::memcpy(&row, source[0] + offset, sizeof row);
  return row;
}

// In each square, the lower (Half = 0) or upper halves of a and b, lane by lane in turn.
template <int Side, int Half, class V, int... Lane>
PSK_FN V interleave(V a, V b, std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int count = sizeof...(Lane);
#ifdef __clang__
  return __builtin_shufflevector(
      a, b, (Lane / Side * Side + (Half * Side + Lane % Side) / 2 + Lane % 2 * count)...);
#else
  return __builtin_shuffle(a, b,
                           V{(Lane / Side * Side + (Half * Side + Lane % Side) / 2 + Lane % 2 * count)...});
#endif
}

// Unlike those of cpu::transpose, these steps are one instruction each even for lanes of one byte.
template <int Width = 1, class V, int Side>
PSK_FN void transpose_squares(V (&rows)[Side]) {
  if constexpr (Width < Side) {
    constexpr auto lanes = std::make_integer_sequence<int, sizeof(V) / square_bytes * Side>{};
    V mixed[Side];
    PSK_UNROLL
    for (int k = 0; k < Side / 2; ++k) {
      mixed[2 * k] = interleave<Side, 0>(rows[k], rows[k + Side / 2], lanes);
      mixed[2 * k + 1] = interleave<Side, 1>(rows[k], rows[k + Side / 2], lanes);
    }
    PSK_UNROLL
    for (int k = 0; k < Side; ++k) rows[k] = mixed[k];
    transpose_squares<2 * Width>(rows);
  }
}

// Every row, over a width of up to `Registers` from column `first`. Squares that would pass an edge are
// pushed back, and move some elements again.
template <int Size, int Squares, int Registers>
PSK_FN void move_panel(const Block& block, Index first, const char* from, char* to, Lookahead& lookahead) {
  constexpr int side = square_bytes / Size;
  constexpr int width = Squares * side;
  constexpr int height = rows_at_once(Size);
  if constexpr (Registers > 1) {
    if (block.columns - first <= (Registers - 1) * width) {
      return move_panel<Size, Squares, Registers - 1>(block, first, from, to, lookahead);
    }
  }
  const char* source[Registers][width];
  char* target[Registers];
  for (int r = 0; r < Registers; ++r) {
    const Index column =
        r + 1 < Registers ? first + r * width : smaller(first + r * width, block.columns - width);
    for (int k = 0; k < width; ++k) source[r][k] = from + block.column_from[column + k];
    target[r] = to + column * Size;
  }
  const Index rows = block.rows;
  for (Index next = 0; next < rows; next += height) {
    const Index top = smaller(next, rows - height);
    PSK_UNROLL
    for (int i = 0; i < height; i += side) {
      Index row_to[side];
      for (int k = 0; k < side; ++k) row_to[k] = block.row_to[top + i + k];
      PSK_UNROLL
      for (int r = 0; r < Registers; ++r) {
        Register<Size, Squares> squares[side];
        PSK_UNROLL
        for (int k = 0; k < side; ++k)
          squares[k] = load_squares<Size, Squares>(&source[r][k], (top + i) * Size);
        transpose_squares(squares);
        PSK_UNROLL
        for (int k = 0; k < side; ++k) std::memcpy(target[r] + row_to[k], &squares[k], sizeof squares[k]);
      }
    }
    lookahead.report(Registers * width * height * Size);
  }
}

// A panel is a cache line wide, or 16 columns if that is less.
template <int Size, int Squares>
void transpose_blocks(const Block& block, const Nest& corners, const char* from, char* to,
                      Lookahead& lookahead) {
  constexpr int panel = smaller<int>(cache_line / Size, 16);
  constexpr int registers = panel * Size / (Squares * square_bytes);
  NestWalk at(corners);
  do {
    for (Index first = 0; first < block.columns; first += panel) {
      move_panel<Size, Squares, registers>(block, first, from + at.from, to + at.to, lookahead);
    }
  } while (at.next());
}

template <int Size>
void pick_elements(const Block& block, const Nest& corners, const char* from, char* to,
                   Lookahead& lookahead) {
  constexpr Index batch = 8;
  const Index columns = block.columns;
  const Index* const column_from = block.column_from;
  NestWalk at(corners);
  do {
    const char* const source = from + at.from;
    char* const target = to + at.to;
    Index j = 0;
    for (; j + batch <= columns; j += batch) {
      PSK_UNROLL
      for (Index k = j; k < j + batch; ++k) std::memcpy(target + k * Size, source + column_from[k], Size);
      lookahead.report(batch * Size);
    }
    lookahead.report((columns - j) * Size);
    for (; j < columns; ++j) std::memcpy(target + j * Size, source + column_from[j], Size);
  } while (at.next());
}

// A row too short for a loop of its own: each of its elements is followed through the repeats instead.
template <int Size>
void sweep_elements(const Block& block, const Nest& corners, const char* from, char* to,
                    Lookahead& lookahead) {
  constexpr Index batch = 32;
  const Loop repeat = block.repeat;
  const Index columns = block.columns;
  NestWalk at(corners);
  do {
    for (Index first = 0; first < repeat.extent; first += batch) {
      const Index count = smaller(batch, repeat.extent - first);
      for (Index j = 0; j < columns; ++j) {
        const char* const source = from + at.from + first * repeat.from + block.column_from[j];
        char* const target = to + at.to + first * repeat.to + j * Size;
#pragma GCC unroll 4
        for (Index i = 0; i < count; ++i) std::memcpy(target + i * repeat.to, source + i * repeat.from, Size);
      }
      lookahead.report(count * columns * Size);
    }
  } while (at.next());
}

// A memcpy would be split into the narrowest vectors.
template <int Bytes>
PSK_FN void copy_chunk(const char* from, char* to) {
  using Vector = typename cpu::VectorOf<char, smaller(Bytes, cpu::lanes<char>)>::Unaligned;
  PSK_UNROLL
  for (int at = 0; at < Bytes; at += sizeof(Vector)) {
    *reinterpret_cast<Vector*>(to + at) = *reinterpret_cast<const Vector*>(from + at);
  }
}

// Pieces of more than one Chunk, whose last overlaps the one before. Unless Long, two are enough.
template <int Chunk, bool Long = false>
void pick_stretches(const Block& block, const Nest& corners, const char* from, char* to,
                    Lookahead& lookahead) {
  const Index piece = block.piece;
  const Index last = piece - Chunk;
  const Index columns = block.columns;
  NestWalk at(corners);
  do {
    const char* const origin = from + at.from;
    char* target = to + at.to;
    for (Index j = 0; j < columns; ++j, target += piece) {
      const char* const source = origin + block.column_from[j];
      Index done = 0;
      do {
        copy_chunk<Chunk>(source + done, target + done);
        if constexpr (Long) lookahead.report(Chunk);
        done += Chunk;
      } while (Long && done < last);
      copy_chunk<Chunk>(source + last, target + last);
      lookahead.report(Long ? piece - done : piece);
    }
  } while (at.next());
}

template <int Size = 1>
PSK_FN BlockKernel* kernel_for_squares(const Block& block) {
  if constexpr (Size < square_bytes) {
    if (block.piece > Size) return kernel_for_squares<2 * Size>(block);
  }
  if (block.repeat.extent > 1) return sweep_elements<Size>;
  if (block.rows == 1) return pick_elements<Size>;
  // Two squares at once halve the shuffles and stores. Of bytes they would read too many columns.
  if constexpr (Size > 1 && cpu::lanes<char> >= 2 * square_bytes) {
    if (block.columns * Size >= 2 * square_bytes) return transpose_blocks<Size, 2>;
  }
  return transpose_blocks<Size, 1>;
}

}  // namespace

template <cpu::Isa>
BlockKernel* block_kernel(const Block& block) {
  if (block.piece <= square_bytes) return kernel_for_squares(block);
  if (block.piece <= 32) return pick_stretches<16>;
  if (block.piece <= 64) return pick_stretches<32>;
  if (block.piece <= 128) return pick_stretches<64>;
  return pick_stretches<128, true>;
}

template BlockKernel* block_kernel<cpu::this_isa>(const Block&);

}  // namespace psk::permute
