// How the bands of an operator are dealt out to the ranks, made whole, and spread again.
#pragma once

#include <optional>

#include "core/overlap.hpp"
#include "transpose.hpp"

namespace psk::mpi {

// Real bands go through the transforms in pairs, which stay together.
inline Index bands_per_unit(const Spread& bands) { return bands.sphere->gamma ? 2 : 1; }

// Deals the bands out to the ranks, in as few rounds as the buffers allow. A rank's first round is its
// largest, so it cannot run out of scratch memory once results have been written.
class Rounds {
 public:
  Rounds() = default;
  Rounds(const Spread& bands, int ranks, Index fitting)
      : bands_(bands.bands()),
        unit_(bands_per_unit(bands)),
        units_((bands_ + unit_ - 1) / unit_),
        ranks_(ranks),
        count_(larger<Index>((units_ + fitting / unit_ * ranks - 1) / (fitting / unit_ * ranks), 1)) {}

  Index count() const { return count_; }
  Index most() const { return of(0, 0).count; }

  Range of(Index round, int rank) const {
    const Range all = share_of(units_, ranks_, rank);
    const Range now = share_of(all.count, count_, round);
    const Index first = smaller((all.first + now.first) * unit_, bands_);
    return {first, smaller(now.count * unit_, bands_ - first)};
  }

  // Returns the bands of this rank.
  Range begin(Index round, psikern_mpi_context& context) const {
    for (int rank = 0; rank < ranks_; ++rank) context.bands[rank] = of(round, rank);
    return context.bands[context.ranks.transport.rank];
  }

 private:
  Index bands_ = 0, unit_ = 1, units_ = 0;
  int ranks_ = 1;
  Index count_ = 1;
};

inline void gather_on_all(Collective& all, psikern_mpi_context& context, const Buffers& buffers,
                          const Spread& from, Range bands, const Array& whole) {
  std::fill(context.bands.begin(), context.bands.end(), bands);
  buffers.gather(all, from, whole);
}

inline Spread checked_psi(const Collective& all, const psikern_mpi_sphere* sphere, const char* sphere_name,
                          const Array& psi) {
  require_dtype(psi, {Dtype::c64, Dtype::c128});
  const Spread bands = checked_spread(all, sphere, sphere_name, psi);
  if (bands.spins() != 1) require_extent(psi, 1, 2, "the components of a spinor");
  return bands;
}

// A real number or vector for each plane wave, which every rank needs whole.
struct Table {
  const psikern_array* descriptor;
  const char* name;
  bool vectors;
};

// The bands of a call on their way through an operator, with the table that goes with them, if any.
class Passage {
 public:
  Passage(Collective& all, psikern_mpi_context& context) : all_(all), context_(context), buffers_(context) {}

  void check(const psikern_mpi_sphere* sphere, const psikern_array* psi, const std::optional<Table>& table) {
    given_ = context_.local.input(psi, "psi");
    psi_ = checked_psi(all_, sphere, "sphere", given_);
    expect_bands(all_, psi_);
    if (!table) return;
    Array array = context_.local.input(table->descriptor, table->name);
    vectors_ = table->vectors;
    require_rank(array, vectors_ ? 2 : 1);
    require_extent(array, 0, psi_.array.extent[2], "the number of this rank's plane waves");
    if (vectors_) require_extent(array, 1, 3, "the Cartesian components");
    table_ = {sphere, with_band_and_spin(vectors_ ? transposed(array) : array)};
    all_.expect(Common::types, (Digest() << Index(given_.dtype) << Index(array.dtype)).value());
  }

  void require_disjoint_inputs(const Array& written, bool may_be_psi) const {
    (may_be_psi ? require_same_or_disjoint : require_disjoint)(written, given_);
    if (table_) require_disjoint(written, table_->array);
  }

  Spread checked_out(const psikern_array* descriptor, psikern_scalar beta) const {
    const Array out = context_.local.output(descriptor, "out");
    require_same_dtype(out, given_);
    require_same_shape(out, given_);
    if (psi_.sphere->gamma && beta.im != 0) {
      refuse(out, " is on a gamma sphere, which holds real bands only, but ", piece::name("beta"),
             " has the imaginary part ", beta.im);
    }
    return {psi_.sphere, with_band_and_spin(out)};
  }

  // Takes the buffers: `copies` of each whole band, and beside them as many whole `sources` as are worth it.
  void reserve(Index copies, const Spread* sources = nullptr) {
    const Index unit = bands_per_unit(psi_);
    const Index own_each = copies * psi_.whole_band_bytes();
    const Index each = larger<Index>(own_each + psi_.message_bytes(), 1);
    const Index table_own = table_ ? table_->bands() * table_->whole_band_bytes() : 0;
    const Index table_messages = table_ ? table_->bands() * table_->message_bytes() : 0;
    // A band that goes to all ranks is packed once.
    const Index source_each = sources != nullptr ? larger<Index>(2 * sources->whole_band_bytes(), 1) : 0;
    const Index source_unit = sources != nullptr ? bands_per_unit(*sources) : 0;
    const Index fixed = table_own + table_messages + source_unit * source_each;
    const Index budget = buffers_.budget(fixed + unit * each);
    const Index spare = budget - fixed - unit * each;
    // Each round takes all sources to the grid again, so the targets come first.
    rounds_ = {psi_, all_.ranks(), unit + (sources != nullptr ? spare / 4 * 3 : spare) / each};
    Index own = table_own + rounds_.most() * own_each;
    Index messages = larger(table_messages, rounds_.most() * psi_.message_bytes());
    if (sources != nullptr) {
      const Index fitting = (budget - rounds_.most() * each) / source_each / source_unit * source_unit;
      source_step_ = larger<Index>(smaller(fitting, sources->bands()), 1);
      own += source_step_ * sources->whole_band_bytes();
      messages = larger(messages, source_step_ * sources->whole_band_bytes());
    }
    buffers_.reserve(own, messages);
    bands_ = buffers_.take(rounds_.most() * own_each);
    beside_ = buffers_.take(own - rounds_.most() * own_each);
  }

  // Agrees that the arguments are good, and makes the table whole.
  void start() {
    all_.agree();
    if (!table_) return;
    gather_on_all(all_, context_, buffers_, *table_, {0, table_->bands()},
                  table_->whole(beside_, table_->bands()));
  }

  // Calls `step` with this rank's whole bands and their range, for each round.
  template <class Step>
  void in_rounds(Step&& step) {
    for (round_ = 0; round_ < rounds_.count(); ++round_) {
      const Range own = rounds_.begin(round_, context_);
      const Array whole = psi_.whole(bands_, own.count);
      buffers_.gather(all_, psi_, whole);
      step(whole, own);
    }
  }

  // Calls `step` with all sources in turn, whole, and their range.
  template <class Step>
  void over_sources(const Spread& sources, Step&& step) {
    for (Index first = 0; first == 0 || first < sources.bands(); first += source_step_) {
      const Range some = {first, smaller(source_step_, sources.bands() - first)};
      const Array whole = sources.whole(beside_, some.count);
      gather_on_all(all_, context_, buffers_, sources, some, whole);
      step(whole, some);
    }
  }

  // Ends a round: out = beta out + results, unless a rank has failed.
  void deliver(const Array& results, psikern_scalar beta, const Spread& out) {
    all_.agree();
    rounds_.begin(round_, context_);
    buffers_.scatter(all_, results, beta, out);
  }

  const Spread& psi() const { return psi_; }
  Array largest_round() const { return psi_.whole(bands_, rounds_.of(0, all_.rank()).count); }
  Array second_copy(Index count) const {
    return psi_.whole(bands_ + rounds_.most() * psi_.whole_band_bytes(), count);
  }

  // In the shape in which the caller gave it; it is complete after `start`.
  std::optional<Described> whole_table() const {
    if (!table_) return std::nullopt;
    const Array rows = table_->whole(beside_, table_->bands()).select(1, 0);
    return vectors_ ? transposed(rows) : rows.select(0, 0);
  }

 private:
  static Array transposed(Array matrix) {
    std::swap(matrix.extent[0], matrix.extent[1]);
    std::swap(matrix.stride[0], matrix.stride[1]);
    return matrix;
  }

  Collective& all_;
  psikern_mpi_context& context_;
  Buffers buffers_;
  Array given_ = {};
  Spread psi_ = {};
  std::optional<Spread> table_;
  bool vectors_ = false;
  Rounds rounds_;
  Index round_ = 0, source_step_ = 1;
  char* bands_ = nullptr;
  char* beside_ = nullptr;  // the table or the sources
};

}  // namespace psk::mpi
