// A call that all ranks make together, and how a failure on one of them reaches the others.
//
// Whatever may fail on one rank alone runs inside `attempt`. After a failure that rank skips its attempts,
// but still takes part in every message, until the next `agree` ends the call on all ranks at once. So a call
// agrees before it first needs its buffers, before it writes to the caller's arrays, and at its end.
#pragma once

#include <array>
#include <vector>

#include "local.hpp"
#include "psikern/c/mpi.h"

namespace psk::mpi {

struct Range {
  Index first = 0, count = 0;
  Index end() const { return first + count; }
};

// Part `index` of `count` things in `parts` parts; the first parts are the larger.
inline Range share_of(Index count, Index parts, Index index) {
  const Index each = count / parts, extra = count % parts;
  return {index * each + smaller(index, extra), each + (index < extra ? 1 : 0)};
}

// What the arguments of all ranks have in common.
enum class Common { function, sphere, bands, spins, types, source_sphere, sources, shape, count };

// What each rank tells all others when they agree.
struct Record {
  Index status = PSIKERN_SUCCESS;
  std::array<Index, static_cast<int>(Common::count)> common = {};
  Range own;  // whatever else the call needs to know of each rank
};

// A digest of some numbers, for ranks to compare.
class Digest {
 public:
  Digest& operator<<(Index number) {
    state_ = (state_ ^ static_cast<uint64_t>(number)) * 0x100000001b3U;  // FNV-1a's prime
    return *this;
  }
  Index value() const { return static_cast<Index>(state_); }

 private:
  uint64_t state_ = 0xcbf29ce484222325U;
};

// The parts of a buffer that belong to each rank, as MPI takes them.
struct Parts {
  explicit Parts(int ranks) : bytes(ranks), offsets(ranks) {}
  void set(int rank, Index offset, Index size) {
    offsets[rank] = static_cast<int32_t>(offset);
    bytes[rank] = static_cast<int32_t>(size);
  }
  Index span() const;

  std::vector<int32_t> bytes, offsets;
};

// All that is needed to agree. It takes a few hundred bytes for each rank, and never grows.
struct Ranks {
  explicit Ranks(const psikern_mpi_transport& given)
      : transport(given), records(given.ranks), sent(given.ranks), received(given.ranks) {}

  const psikern_mpi_transport transport;
  std::vector<Record> records;
  Parts sent, received;
};

class Collective {
 public:
  Collective(const char* function, Ranks& ranks);

  int rank() const { return ranks_.transport.rank; }
  int ranks() const { return ranks_.transport.ranks; }

  template <class Step>
  void attempt(Step&& step) {
    if (record_.status != PSIKERN_SUCCESS) return;
    try {
      step();
    } catch (...) {
      record_.status = report(function_);
    }
  }
  // For a failure that the thread's last error describes.
  void adopt(psikern_status status) { record_.status = status; }

  void expect(Common what, Index value) { record_.common[static_cast<int>(what)] = value; }
  void announce(Range own) { record_.own = own; }
  // Throws on all ranks if one has failed, or if they expect different things.
  void agree();
  // As of the last agreement.
  Range announced_by(int other) const { return ranks_.records[other].own; }

  // The caller sets these two before each message.
  Parts& sent() const { return ranks_.sent; }
  Parts& received() const { return ranks_.received; }
  void all_to_all(const void* send, void* receive) const;

 private:
  [[noreturn]] void share_failure(int failed) const;

  const char* function_;
  Ranks& ranks_;
  Record record_;
};

// Thrown by `agree` on a rank whose own failure is the thread's last error, and is to stay as it is.
struct OwnFailure {
  psikern_status status;
};

// The exception barrier of a C function.
template <class Body>
psikern_status guarded(const char* function, Body&& body) noexcept {
  try {
    body();
    return PSIKERN_SUCCESS;
  } catch (const OwnFailure& failure) {
    return failure.status;
  } catch (...) {
    return report(function);
  }
}

}  // namespace psk::mpi
