// The GPU's sharing of repeated indices among threads, warps and blocks, run on the host.
#include "indexed/grouping.hpp"

#include <gtest/gtest.h>

#include "indexed/transfer.hpp"

namespace psk::indexed {
namespace {

TEST(IndexedGrouping, TeamsTakeEachTermOnce) {
  const std::vector<Index> sizes = {4097, 1, 33, 32, 4096, 9000, 2, 129};
  std::vector<Index> places;
  std::vector<double> x, expected(sizes.size()), y(sizes.size());
  for (Index round = 0; round < 9000; ++round) {
    for (std::size_t place = 0; place < sizes.size(); ++place) {
      if (round >= sizes[place]) continue;
      places.push_back(static_cast<Index>(place));
      expected[place] += 2 * x.emplace_back(x.size() + 1);
    }
  }
  const Grouping grouping = group_repeats(places, true);
  ASSERT_EQ(grouping.count(), 8);
  EXPECT_EQ(grouping.for_warps, 3);
  EXPECT_EQ(grouping.for_blocks, 2);
  EXPECT_EQ(grouping.starts[7] - grouping.starts[6], 9000) << "the longest is the first for a block";

  Transfer job = {};
  job.indices = {places.data(), 1, true};
  job.groups = {8, grouping.for_warps, grouping.for_blocks, grouping.starts.data(), grouping.members.data()};
  job.x = {reinterpret_cast<char*>(x.data()), 0, 1};
  job.y = {reinterpret_cast<char*>(y.data()), 0, 1};
  for (Index group = 0; group < job.groups.for_threads(); ++group) add_group<double>(job, 2.0, 0, group);
  for (Index group = job.groups.for_threads(); group < 8; ++group) {
    const int team = group < 8 - grouping.for_blocks ? 32 : 1024;
    for (int rank = 0; rank < team; ++rank)
      *target_of_group<double>(job, 0, group) += share_of_group<double>(job, 2.0, 0, group, rank, team);
  }
  EXPECT_EQ(y, expected);
}

TEST(IndexedGrouping, DistinctIndicesNeedNoneAndTheCpuNoTeams) {
  EXPECT_EQ(group_repeats({3, 1, 2}, true).count(), 0);
  const Grouping grouping = group_repeats(std::vector<Index>(5000), false);
  EXPECT_EQ(grouping.starts, (std::vector<Index>{0, 5000}));
  EXPECT_EQ(grouping.for_warps + grouping.for_blocks, 0);
}

}  // namespace
}  // namespace psk::indexed
