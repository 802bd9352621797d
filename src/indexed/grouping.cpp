#include "indexed/grouping.hpp"

#include <algorithm>
#include <numeric>

namespace psk::indexed {
namespace {

// A thread waits for each term about as long as a whole GPU takes for 2^15 of them, so a group that is a
// smaller share of the list than this holds nothing up. Nor can a warp share out fewer terms than it has
// lanes.
Index most_for_a_thread(Index terms) { return larger<Index>(32, terms >> 16); }

// Each lane of a warp has four terms in flight.
constexpr Index warp_over_thread = 128;

struct Group {
  Index start, size;
};

}  // namespace

Grouping group_repeats(const std::vector<Index>& places, bool teams) {
  const auto terms = static_cast<Index>(places.size());
  std::vector<Index> sorted(terms);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::stable_sort(sorted.begin(), sorted.end(), [&](Index a, Index b) { return places[a] < places[b]; });
  const auto same_place = [&](Index a, Index b) { return places[a] == places[b]; };
  Grouping result;
  if (std::adjacent_find(sorted.begin(), sorted.end(), same_place) == sorted.end()) return result;

  result.members.reserve(terms);
  const auto append = [&](const Group& group) {
    result.starts.push_back(static_cast<Index>(result.members.size()));
    const auto first = sorted.begin() + group.start;
    result.members.insert(result.members.end(), first, first + group.size);
  };
  const Index most = teams ? most_for_a_thread(terms) : terms;
  std::vector<Group> for_warps, for_blocks;
  for (Index start = 0, end = 0; start < terms; start = end) {
    while (end < terms && same_place(sorted[start], sorted[end])) ++end;
    const Group group = {start, end - start};
    if (group.size <= most) {
      append(group);
    } else {
      (group.size <= most * warp_over_thread ? for_warps : for_blocks).push_back(group);
    }
  }
  // The longest must not start last.
  std::stable_sort(for_blocks.begin(), for_blocks.end(), [](Group a, Group b) { return a.size > b.size; });
  for (const Group& group : for_warps) append(group);
  for (const Group& group : for_blocks) append(group);
  result.starts.push_back(terms);
  result.for_warps = static_cast<Index>(for_warps.size());
  result.for_blocks = static_cast<Index>(for_blocks.size());
  return result;
}

}  // namespace psk::indexed
