// One thread's walk over the chunks of interleaved bands.
#include <cstring>

#include "bands/interleaved.hpp"
#include "cpu/prefetch.hpp"
#include "cpu/target.hpp"

namespace psk {
namespace {

// Long against the cost of a call, while the buffers of a step stay in the first cache together. Real
// floats come twice as many.
constexpr Index chunk_elements = 512;
constexpr Index loop_block = 16;  // what cpu/loops.hpp does not leave to its scalar remainder
constexpr Index least_run = 128;  // with fewer bands, the start and remainder of a run cost more than a copy
constexpr int most_arrays = 4;
constexpr int vector_bytes = cpu::vector_bytes(cpu::this_isa);

// The slack takes what fill() writes too much, and keeps the buffers from sharing their cache sets.
struct alignas(64) Buffer {
  char bytes[chunk_elements * sizeof(Complex<double>) + 320];
};

// The number of points that leaves the least to the scalar remainder.
Index points_per_chunk(Index bands, Index element_size) {
  const Index most = (element_size == sizeof(float) ? 2 : 1) * chunk_elements / bands;
  Index best = most;
  for (Index points = most - 1; 2 * points > most && best * bands % loop_block != 0; --points) {
    if (points * bands % loop_block < best * bands % loop_block) best = points;
  }
  return best;
}

// Writes whole vectors, and so up to one too many.
template <class Word, int Bytes>
PSK_FN void fill(char* to, const char* value, Index bytes) {
  Word word = 0;
  std::memcpy(&word, value, sizeof word);
  const auto words = word + typename cpu::VectorOf<Word, Bytes>::Aligned{};
  std::memcpy(to, &words, Bytes);
  if constexpr (Bytes == vector_bytes) {
    for (Index done = Bytes; done < bytes; done += Bytes) std::memcpy(to + done, &words, Bytes);
  }
}

template <int Bytes = vector_bytes>
PSK_FN void copy_row(char* to, const char* from, Index bytes) {
  if constexpr (Bytes > 4) {
    if (bytes < Bytes) return copy_row<Bytes / 2>(to, from, bytes);
  }
  for (Index done = 0; done < bytes - Bytes; done += Bytes) {
    std::memcpy(to + done, from + done, Bytes);
    asm("");  // or the loop becomes a call
  }
  std::memcpy(to + bytes - Bytes, from + bytes - Bytes, Bytes);
}

// Some bands of one array. Its points are a spin axis and a G axis at most.
class Strip {
 public:
  Strip() = default;
  PSK_FN Strip(const Traversal& all, int k, Index first_band, Index bands)
      : data_(all.layout.data[k] + first_band * all.result_step[k]),
        size_(all.layout.element_size[k]),
        bands_(bands),
        band_step_(all.result_step[k]),
        row_(all.layout.extent[0]),
        step_(all.layout.stride[0][k] * size_),
        row_step_(all.layout.rank > 1 ? all.layout.stride[1][k] * size_ : row_ * step_) {}

  PSK_FN bool same_at_all_points() const { return step_ == 0 && row_step_ == 0; }
  PSK_FN bool same_in_all_bands() const { return band_step_ == 0; }

  // Whether the loops can take so many points as they lie.
  PSK_FN bool is_run(Index points) const {
    if (points == 1) return band_step_ == size_ || band_step_ == 0;
    return band_step_ == size_ && step_ == bands_ * size_ && row_step_ == row_ * step_;
  }

  PSK_FN char* at(Index point) const {
    return point < row_ ? data_ + point * step_ : data_ + point / row_ * row_step_ + point % row_ * step_;
  }

  void gather(cpu::Range points, char* buffer) const {
    if (band_step_ == 0 && size_ == 4) return spread<unsigned>(points, buffer);
    if (band_step_ == 0 && size_ == 8) return spread<unsigned long>(points, buffer);
    transfer<true>(points, buffer);
  }

  void scatter(cpu::Range points, char* buffer) const { transfer<false>(points, buffer); }

 private:
  // visit(place in the buffer, place in the array) for each point.
  template <class Visit>
  PSK_FN void each(cpu::Range points, char* buffer, const Visit& visit) const {
    const Strip strip = *this;  // a copy, which no store can change
    Index column = points.begin % row_;
    Index row = points.begin / row_;
    for (Index left = points.end - points.begin; left > 0; ++row, column = 0) {
      const Index count = smaller(left, strip.row_ - column);
      char* const first = strip.data_ + row * strip.row_step_ + column * strip.step_;
      for (Index i = 0; i < count; ++i, buffer += strip.bands_ * strip.size_)
        visit(buffer, first + i * strip.step_);
      left -= count;
    }
  }

  // With the narrowest vector that covers the bands, since a wide store mostly straddles two cache lines.
  template <class Word, int Bytes = 16>
  void spread(cpu::Range points, char* buffer) const {
    const Index bytes = bands_ * size_;
    if constexpr (Bytes < vector_bytes) {
      if (bytes > Bytes) return spread<Word, 2 * Bytes>(points, buffer);
    }
    each(points, buffer, [bytes](char* copy, const char* value) { fill<Word, Bytes>(copy, value, bytes); });
  }

  template <bool Gather>
  void transfer(cpu::Range points, char* buffer) const {
    if (band_step_ == size_) {
      // Without a prefetch of the next chunk, memory would idle while the loops work on the buffers.
      const Index chunk = (points.end - points.begin) * step_;
      return each(points, buffer, [bytes = bands_ * size_, chunk](char* copy, char* row) {
        for (Index line = 0; Gather && line < bytes; line += 64) cpu::prefetch<64>(row, chunk + line);
        copy_row(Gather ? copy : row, Gather ? row : copy, bytes);
      });
    }
    if (size_ == 4) return transfer_singly<Gather, 4>(points, buffer);
    if (size_ == 8) return transfer_singly<Gather, 8>(points, buffer);
    transfer_singly<Gather, 16>(points, buffer);
  }

  template <bool Gather, int Size>
  void transfer_singly(cpu::Range points, char* buffer) const {
    each(points, buffer, [bands = bands_, step = band_step_](char* copy, char* row) {
      for (Index band = 0; band < bands; ++band) {
        char* const places[] = {row + band * step, copy + band * Size};
        std::memcpy(places[Gather ? 1 : 0], places[Gather ? 0 : 1], Size);
        asm("");  // vectors would only add code
      }
    });
  }

  char* data_ = nullptr;
  Index size_ = 0, bands_ = 0, band_step_ = 0;
  Index row_ = 0, step_ = 0, row_step_ = 0;
};

// One dense run, of the arrays of `all` and then of the totals.
Traversal run_of(const Traversal& all, int total_parts, double* totals, Index part_stride) {
  Traversal chunk = all;
  Layout& run = chunk.layout;
  run.rank = 1;
  for (int part = 0; part < total_parts; ++part, ++run.operands) {
    run.data[run.operands] = reinterpret_cast<char*>(totals + part * part_stride);
    run.element_size[run.operands] = sizeof(double);
    chunk.result_step[run.operands] = 0;
    chunk.conj_sign[run.operands] = 1;
  }
  for (int k = 0; k < run.operands; ++k) run.stride[0][k] = 1;
  return chunk;
}

// Where the bands of a point are a long run, the loops take each as it lies. So they do with a shorter one if
// a gap follows it, which would otherwise have to be copied.
bool goes_by_points(const Traversal& all) {
  bool gaps = false;
  for (int k = 0; k < all.layout.operands; ++k) {
    const Strip strip(all, k, 0, all.results);
    if (!strip.is_run(1)) return false;
    gaps |= !strip.same_in_all_bands() && !strip.same_at_all_points() && !strip.is_run(2);
  }
  return 2 * all.results > chunk_elements || (gaps && all.results >= least_run);
}

void run_points(const ChunkStep& step, const Traversal& all, cpu::Range points, int total_parts,
                double* totals) {
  Traversal whole = run_of(all, total_parts, totals, all.results);
  Layout& loops = whole.layout;
  const Layout& given = all.layout;
  loops.rank = given.rank + 1;
  loops.size *= loops.extent[0] = all.results;
  for (int axis = 0; axis < given.rank; ++axis) {
    loops.extent[axis + 1] = given.extent[axis];
    for (int k = 0; k < loops.operands; ++k)
      loops.stride[axis + 1][k] = k < given.operands ? given.stride[axis][k] : 0;
  }
  for (int k = 0; k < given.operands; ++k) loops.stride[0][k] = all.result_step[k] == 0 ? 0 : 1;
  step.run(step.functor, whole, {points.begin * all.results, points.end * all.results});
}

// For at most chunk_elements bands.
void run_strip(const ChunkStep& step, const Traversal& all, cpu::Range bands, cpu::Range points,
               int total_parts, double* totals) {
  const int arrays = all.layout.operands;
  const Index width = bands.end - bands.begin;
  const Index height =
      smaller(points_per_chunk(width, all.layout.element_size[0]), points.end - points.begin);
  Buffer buffers[most_arrays];
  constexpr Index part_stride = 2 * chunk_elements + 8;
  alignas(64) double sums[ChunkStep::most_total_parts * part_stride];
  Strip strips[most_arrays];
  unsigned direct = 0;
  unsigned gathered = 0;

  Traversal chunk = run_of(all, total_parts, sums, part_stride);
  Layout& run = chunk.layout;
  for (int k = 0; k < arrays; ++k) {
    strips[k] = Strip(all, k, bands.begin, width);
    run.data[k] = buffers[k].bytes;
    if (strips[k].is_run(height)) {
      direct |= 1U << k;
      if (strips[k].same_in_all_bands()) run.stride[0][k] = 0;
    } else if (strips[k].same_at_all_points() && (step.written >> k & 1) == 0) {
      strips[k].gather({0, height}, buffers[k].bytes);
    } else {
      gathered |= step.read & 1U << k;
    }
  }
  for (int part = 0; part < total_parts; ++part)
    std::memset(sums + part * part_stride, 0, height * width * sizeof(double));

  for (Index first = points.begin; first < points.end; first += height) {
    const cpu::Range some = {first, smaller(first + height, points.end)};
    run.size = run.extent[0] = (some.end - first) * width;
    for (int k = 0; k < arrays; ++k) {
      if ((direct >> k & 1) != 0) run.data[k] = strips[k].at(first);
      if ((gathered >> k & 1) != 0) strips[k].gather(some, buffers[k].bytes);
    }
    step.run(step.functor, chunk, {0, run.size});
    for (int k = 0; k < arrays; ++k) {
      if (((step.written & ~direct) >> k & 1) != 0) strips[k].scatter(some, buffers[k].bytes);
    }
  }

  for (int part = 0; part < total_parts; ++part) {
    for (Index row = 0; row < height; ++row) {
      for (Index band = 0; band < width; ++band)
        totals[part * all.results + bands.begin + band] += sums[part * part_stride + row * width + band];
    }
  }
}

}  // namespace

template <cpu::Isa Set>
void run_chunks(const ChunkStep& step, const Traversal& bands, cpu::Range points, int total_parts,
                double* totals) {
  if (points.begin == points.end) return;
  if (goes_by_points(bands)) return run_points(step, bands, points, total_parts, totals);
  const Index width = round_up(ceil_div(bands.results, ceil_div(bands.results, chunk_elements)), loop_block);
  for (Index first = 0; first < bands.results; first += width) {
    run_strip(step, bands, {first, smaller(first + width, bands.results)}, points, total_parts, totals);
  }
}

template void run_chunks<cpu::this_isa>(const ChunkStep&, const Traversal&, cpu::Range, int, double*);

}  // namespace psk
