#include "transpose.hpp"

#include <climits>

namespace psk::mpi {
namespace {

constexpr Index default_limit = Index{64} << 20;
constexpr Index alignment = 64;
// For rounding the room for messages and up to three pieces up to the alignment.
constexpr Index slack = 4 * alignment;

Index aligned(Index bytes) { return (bytes + alignment - 1) / alignment * alignment; }

Array part_at(char* data, const Spread& model, Index bands, Index waves) {
  return dense(data, model.array.dtype, {bands, model.spins(), waves});
}

Array along(const Array& array, int axis, Range range) { return array.slice(axis, range.first, range.count); }

}  // namespace

Index Spread::message_bytes() const {
  Index most = 0;
  const auto others = static_cast<Index>(sphere->waves.size()) - 1;
  for (const Range waves : sphere->waves) most = larger(most, (others - 1) * waves.count + sphere->count());
  return most * spins() * array.element_size();
}

Array with_band_and_spin(Array array) {
  require_rank(array, 1, 3);
  if (array.rank == 1) array = array.broadcast(0, 1);
  return array.rank == 2 ? array.broadcast(1, 1) : array;
}

Spread checked_spread(const Collective& all, const psikern_mpi_sphere* sphere, const char* sphere_name,
                      const Array& array) {
  const auto ranks = static_cast<int>(dereference(sphere, sphere_name).waves.size());
  if (sphere->rank != all.rank() || ranks != all.ranks()) {
    refuse(piece::name(sphere_name), " was made by rank ", sphere->rank, " of ", ranks, ", but this is rank ",
           all.rank(), " of ", all.ranks());
  }
  const Spread bands = {sphere, with_band_and_spin(array)};
  require_extent(array, array.rank - 1, sphere->waves[all.rank()].count,
                 "the number of this rank's plane waves");
  return bands;
}

void expect_bands(Collective& all, const Spread& bands) {
  all.expect(Common::sphere, bands.sphere->digest);
  all.expect(Common::bands, bands.bands());
  all.expect(Common::spins, bands.spins());
  all.expect(Common::types, static_cast<Index>(bands.array.dtype));
}

Index Buffers::budget(Index least) const {
  // MPI counts in 32 bits.
  const Index most = context_.limit > 0 ? smaller<Index>(context_.limit, INT32_MAX) : INT32_MAX;
  if (least + slack > most)
    fail(PSIKERN_OUT_OF_MEMORY, "the call needs ", least + slack, " bytes of buffers, but the limit is ",
         most);
  return context_.limit > 0 ? most - slack : larger(least, default_limit - slack);
}

void Buffers::reserve(Index own_bytes, Index message_bytes) {
  context_.buffers.reserve(context_.local.context, own_bytes + message_bytes + slack);
  std::vector<char>& staging = context_.staging;
  if (context_.local.on_gpu() && static_cast<Index>(staging.size()) < message_bytes) {
    staging = std::vector<char>();
    staging.resize(message_bytes);
  }
  used_ = aligned(message_bytes);
}

char* Buffers::take(Index bytes) {
  char* const piece = context_.buffers.data() + used_;
  used_ += aligned(bytes);
  return piece;
}

void Buffers::all_to_all(Collective& all, const char* send, char* receive) const {
  const Local& local = context_.local;
  if (!local.on_gpu()) return all.all_to_all(send, receive);
  char* const host_send = context_.staging.data() + (send - messages());
  char* const host_receive = context_.staging.data() + (receive - messages());
  const Index sent = all.sent().span(), received = all.received().span();
  if (sent > 0) all.attempt([&] { check(psikern_download(local.context, send, sent, host_send)); });
  all.all_to_all(host_send, host_receive);
  if (received > 0)
    all.attempt([&] { check(psikern_upload(local.context, host_receive, received, receive)); });
}

Index Buffers::lay_out(const Collective& all, const Spread& bands, bool shares_parts, Parts& own_waves,
                       Parts& own_bands) const {
  const std::vector<Range>& held = context_.bands;
  const std::vector<Range>& waves = bands.sphere->waves;
  const int self = all.rank();
  const Index element = bands.spins() * bands.array.element_size();
  Index waves_end = 0, bands_end = 0;
  for (int other = 0, previous = -1; other < all.ranks(); ++other) {
    own_waves.set(other, 0, 0);
    own_bands.set(other, 0, 0);
    if (other == self) continue;
    const Index bytes = held[other].count * waves[self].count * element;
    const bool repeated = shares_parts && previous >= 0 && held[previous].first == held[other].first &&
                          held[previous].count == held[other].count;
    if (!repeated) waves_end += bytes;
    own_waves.set(other, waves_end - bytes, bytes);
    own_bands.set(other, bands_end, held[self].count * waves[other].count * element);
    bands_end += own_bands.bytes[other];
    previous = other;
  }
  return waves_end;
}

void Buffers::gather(Collective& all, const Spread& from, const Array& whole) const {
  const Local& local = context_.local;
  const std::vector<Range>& held = context_.bands;
  const std::vector<Range>& waves = from.sphere->waves;
  const int self = all.rank();
  char* const send = messages();
  char* const receive = send + lay_out(all, from, true, all.sent(), all.received());
  all.attempt([&] {
    Index packed = 0;
    for (int other = 0; other < all.ranks(); ++other) {
      if (all.sent().bytes[other] == 0 || all.sent().offsets[other] < packed) continue;
      local.copy(along(from.array, 0, held[other]),
                 part_at(send + packed, from, held[other].count, waves[self].count));
      packed += all.sent().bytes[other];
    }
  });
  all_to_all(all, send, receive);
  all.attempt([&] {
    for (int other = 0; other < all.ranks(); ++other) {
      local.copy(other == self ? along(from.array, 0, held[self])
                               : part_at(receive + all.received().offsets[other], from, held[self].count,
                                         waves[other].count),
                 along(whole, 2, waves[other]));
    }
  });
}

void Buffers::scatter(Collective& all, const Array& whole, psikern_scalar beta, const Spread& to) const {
  const Local& local = context_.local;
  const std::vector<Range>& held = context_.bands;
  const std::vector<Range>& waves = to.sphere->waves;
  const int self = all.rank();
  char* const receive = messages();
  char* const send = receive + lay_out(all, to, false, all.received(), all.sent());
  all.attempt([&] {
    for (int other = 0; other < all.ranks(); ++other) {
      if (other == self) continue;
      local.copy(along(whole, 2, waves[other]),
                 part_at(send + all.sent().offsets[other], to, held[self].count, waves[other].count));
    }
  });
  all_to_all(all, send, receive);
  all.attempt([&] {
    for (int other = 0; other < all.ranks(); ++other) {
      local.add(other == self ? along(whole, 2, waves[self])
                              : part_at(receive + all.received().offsets[other], to, held[other].count,
                                        waves[self].count),
                beta, along(to.array, 0, held[other]));
    }
  });
}

}  // namespace psk::mpi
