// The all-to-all between a rank's plane waves of all bands and all plane waves of its own bands.
#pragma once

#include "plans.hpp"

namespace psk::mpi {

// Bands (band, spin, G) with the plane waves of this rank.
struct Spread {
  const psikern_mpi_sphere* sphere;
  Array array;

  Index bands() const { return array.extent[0]; }
  Index spins() const { return array.extent[1]; }
  Index whole_band_bytes() const { return spins() * sphere->count() * array.element_size(); }
  // What the messages of the busiest rank take when each rank holds one band whole.
  Index message_bytes() const;
  // `count` whole bands in a buffer.
  Array whole(char* data, Index count) const {
    return dense(data, array.dtype, {count, spins(), sphere->count()});
  }
};

// The axes of a band and a spin that `array` may lack.
Array with_band_and_spin(Array array);

Spread checked_spread(const Collective& all, const psikern_mpi_sphere* sphere, const char* sphere_name,
                      const Array& array);

// Of the arguments that the call's other arrays follow.
void expect_bands(Collective& all, const Spread& bands);

// A call's share of the context's buffers: room for the messages, and pieces of its own.
class Buffers {
 public:
  explicit Buffers(psikern_mpi_context& context) : context_(context) {}

  // The bytes that the call may use, which are at least `least`.
  Index budget(Index least) const;
  // Takes the memory. `own_bytes` is the sum of the pieces, of which there are at most three.
  void reserve(Index own_bytes, Index message_bytes);
  char* take(Index bytes);
  char* messages() const { return context_.buffers.data(); }

  // Moves the parts that `all` describes from `send` to `receive`, which lie in the room for messages.
  void all_to_all(Collective& all, const char* send, char* receive) const;

  // whole = the bands `context.bands[rank]` of `from`.
  void gather(Collective& all, const Spread& from, const Array& whole) const;
  // to = beta to + whole, for the bands `context.bands[other]` of each rank in turn.
  void scatter(Collective& all, const Array& whole, psikern_scalar beta, const Spread& to) const;

 private:
  // Sets the parts of a transposition in each buffer, and returns the bytes of the first.
  Index lay_out(const Collective& all, const Spread& bands, bool shares_parts, Parts& own_waves,
                Parts& own_bands) const;

  psikern_mpi_context& context_;
  Index used_ = 0;
};

}  // namespace psk::mpi
