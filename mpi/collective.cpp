#include "collective.hpp"

#include <cstdio>
#include <cstring>

namespace psk::mpi {
namespace {

struct Difference {
  const char* what;
  bool has_values;
};

constexpr Difference differences[] = {{"the function that they call", false},
                                      {"their sphere", false},
                                      {"the number of bands", true},
                                      {"the number of spins", true},
                                      {"the types of their arrays, or in which of them are given", false},
                                      {"the sphere of the sources", false},
                                      {"the number of sources", true},
                                      {"the shape of their array", false}};
static_assert(std::size(differences) == static_cast<int>(Common::count));

void require_alike(const Record& first, const Record& other, int other_rank) {
  for (std::size_t i = 0; i < std::size(differences); ++i) {
    if (first.common[i] == other.common[i]) continue;
    refuse(
        "ranks 0 and ", other_rank, " differ in ", differences[i].what,
        differences[i].has_values ? Message::of(": ", first.common[i], " and ", other.common[i]) : Message());
  }
}

}  // namespace

Index Parts::span() const {
  Index end = 0;
  for (std::size_t rank = 0; rank < bytes.size(); ++rank)
    if (bytes[rank] > 0) end = larger<Index>(end, offsets[rank] + bytes[rank]);
  return end;
}

Collective::Collective(const char* function, Ranks& ranks) : function_(function), ranks_(ranks) {
  Digest name;
  for (const char* letter = function; *letter != 0; ++letter) name << *letter;
  expect(Common::function, name.value());
}

void Collective::all_to_all(const void* send, void* receive) const {
  if (ranks() == 1) return;
  const psikern_mpi_transport& transport = ranks_.transport;
  const int code = transport.all_to_all(transport.handle, send, sent().bytes.data(), sent().offsets.data(),
                                        receive, received().bytes.data(), received().offsets.data());
  if (code != 0) fail(PSIKERN_INTERNAL_ERROR, "the all-to-all failed with MPI's error code ", code);
}

void Collective::agree() {
  for (int other = 0; other < ranks(); ++other) {
    const Index bytes = other == rank() ? 0 : sizeof(Record);
    sent().set(other, 0, bytes);
    received().set(other, other * bytes, bytes);
  }
  std::vector<Record>& records = ranks_.records;
  all_to_all(&record_, records.data());
  records[rank()] = record_;
  for (int other = 0; other < ranks(); ++other)
    if (records[other].status != PSIKERN_SUCCESS) share_failure(other);
  for (int other = 1; other < ranks(); ++other) require_alike(records[0], records[other], other);
}

void Collective::share_failure(int failed) const {
  char own[1024] = {}, reason[sizeof own] = {};
  if (rank() == failed) (void)std::snprintf(own, sizeof own, "%s", psikern_last_error());
  for (int other = 0; other < ranks(); ++other) {
    sent().set(other, 0, rank() == failed && other != failed ? sizeof own : 0);
    received().set(other, 0, rank() != failed && other == failed ? sizeof own : 0);
  }
  all_to_all(own, reason);
  if (record_.status != PSIKERN_SUCCESS) throw OwnFailure{static_cast<psikern_status>(record_.status)};
  const std::size_t length = std::strlen(function_);
  const bool same_function = std::strncmp(reason, function_, length) == 0 && reason[length] == ':';
  fail(static_cast<psikern_status>(ranks_.records[failed].status), "on rank ", failed, ": ",
       reason + (same_function ? length + 2 : 0));
}

}  // namespace psk::mpi
