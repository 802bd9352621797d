// cuTT and LibreTT, called as their users call them.
#include <cutt.h>
#include <gtest/gtest.h>
#include <librett.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <complex>
#include <thread>

#include "compat/cutt_reference.hpp"
#include "compat/host.hpp"

namespace {

using host::Array;
using host::counting;
using host::Ints;
using host::permuted;

static_assert(std::is_same_v<cuttResult, enum cuttResult_t> && std::is_same_v<cuttHandle, unsigned>);
static_assert(std::is_same_v<librettResult, enum librettResult_t> && std::is_same_v<librettHandle, unsigned>);
static_assert(CUTT_SUCCESS == 0 && CUTT_INVALID_PLAN == 1 && CUTT_INVALID_PARAMETER == 2 &&
              CUTT_INVALID_DEVICE == 3 && CUTT_INTERNAL_ERROR == 4 && CUTT_UNDEFINED_ERROR == 5);
static_assert(LIBRETT_SUCCESS == 0 && LIBRETT_INVALID_PLAN == 1 && LIBRETT_INVALID_PARAMETER == 2 &&
              LIBRETT_INVALID_DEVICE == 3 && LIBRETT_INTERNAL_ERROR == 4 && LIBRETT_UNDEFINED_ERROR == 5);

librett_gpuStream_t default_stream = nullptr;

template <class T>
void expect_moved_under_both_names(Ints dim, Ints permutation) {
  const std::vector<T> values = counting<T>(dim, 1);
  const std::vector<T> expected = permuted(values, dim, permutation);
  const Array<T> in = values;
  const Array<T> by_cutt = std::vector<T>(values.size());
  const Array<T> by_librett = std::vector<T>(values.size());
  const int rank = static_cast<int>(dim.size());
  cuttHandle first = 0;
  librettHandle second = 0;
  ASSERT_EQ(cuttPlan(&first, rank, dim.data(), permutation.data(), sizeof(T), nullptr), CUTT_SUCCESS);
  ASSERT_EQ(librettPlan(&second, rank, dim.data(), permutation.data(), sizeof(T), default_stream), 0);
  // A plan keeps nothing of the caller's.
  std::fill(dim.begin(), dim.end(), -1);
  std::fill(permutation.begin(), permutation.end(), -1);
  EXPECT_EQ(cuttExecute(first, in, by_cutt) + librettExecute(second, in, by_librett), 0);
  EXPECT_EQ(cuttDestroy(first) + librettDestroy(second), 0);
  EXPECT_TRUE(by_cutt.read() == expected);
  EXPECT_TRUE(by_librett.read() == expected);
}

TEST(Cutt, AxisZeroIsFastestAndThePermutationSaysWhereAnAxisComesFrom) {
  Ints dim = {1, 3, 2, 2};
  Ints permutation = {3, 0, 1, 2};
  const Array<int> in = counting<int>(dim);
  const Array<int> out = Ints(12);
  cuttHandle plan = 0;
  cuttInitialize();
  ASSERT_EQ(cuttPlan(&plan, 4, dim.data(), permutation.data(), 4, nullptr), CUTT_SUCCESS);
  EXPECT_EQ(cuttExecute(plan, in, out), CUTT_SUCCESS);
  EXPECT_EQ(cuttDestroy(plan), CUTT_SUCCESS);
  cuttFinalize();
  EXPECT_EQ(out.read(), (Ints{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11}));
}

TEST(Cutt, EveryPermutationOfRankFourAndEveryElementSize) {
  Ints permutation = {0, 1, 2, 3};
  do {
    SCOPED_TRACE(testing::PrintToString(permutation));
    expect_moved_under_both_names<float>({5, 7, 2, 3}, permutation);
    expect_moved_under_both_names<double>({5, 1, 35, 3}, permutation);
    expect_moved_under_both_names<std::complex<double>>({5, 7, 2, 3}, permutation);
  } while (std::next_permutation(permutation.begin(), permutation.end()));
}

TEST(Cutt, RankOneAndRanksBeyondThirtyTwo) {
  expect_moved_under_both_names<double>({1}, {0});
  expect_moved_under_both_names<double>({77}, {0});
  Ints dim(40, 1);
  Ints reversal(40);
  std::iota(reversal.rbegin(), reversal.rend(), 0);
  for (int axis = 0; axis < 40; axis += 3) dim[axis] = 2;
  expect_moved_under_both_names<double>(dim, reversal);
}

class CuttPlans : public testing::Test {
 protected:
  void expect_refused(const std::string& words, Ints extents, Ints axes, std::size_t size = 4) {
    const int rank = static_cast<int>(extents.size());
    testing::internal::CaptureStderr();
    EXPECT_EQ(cuttPlan(&plan, rank, extents.data(), axes.data(), size, nullptr), CUTT_INVALID_PARAMETER);
    EXPECT_EQ(librettPlan(&plan, rank, extents.data(), axes.data(), size, default_stream), 2);
    const std::string printed = testing::internal::GetCapturedStderr();
    EXPECT_NE(printed.find("cuttPlan: " + words), std::string::npos) << printed;
    EXPECT_NE(printed.find("librettPlan: " + words), std::string::npos) << printed;
    EXPECT_EQ(plan, unwritten);
  }

  static constexpr cuttHandle unwritten = 4000000000;
  cuttHandle plan = unwritten;
  int dim[2] = {2, 3};
  int swap[2] = {1, 0};
  const Ints values = {1, 2, 3, 4, 5, 6};
  const Ints transposed = {1, 3, 5, 2, 4, 6};
  const Array<int> in = values;
  const Array<int> out = Ints(6);
};

TEST_F(CuttPlans, BadArgumentsAreNamedAndLeaveTheHandle) {
  expect_refused("sizeofType is 2", {2, 3}, {1, 0}, 2);
  expect_refused("sizeofType is 12", {2, 3}, {1, 0}, 12);
  expect_refused("rank is 0", {}, {});
  expect_refused("dim[1] is 0", {2, 0}, {1, 0});
  expect_refused("dim[0] is -2", {-2, 3}, {1, 0});
  expect_refused("permutation[0] is 0", {1, 3, 4}, {0, 0, 1});
  expect_refused("permutation[1] is 2", {2, 3}, {0, 2});
  expect_refused("permutation[0] is -1", {2, 3}, {-1, 0});
  expect_refused("permutation is null", {2, 3}, {});
  expect_refused("", {INT_MAX, INT_MAX, INT_MAX}, {2, 1, 0});
  EXPECT_EQ(cuttPlan(nullptr, 2, dim, swap, 4, nullptr), CUTT_INVALID_PARAMETER);
  EXPECT_EQ(cuttPlan(&plan, 2, nullptr, swap, 4, nullptr), CUTT_INVALID_PARAMETER);
}

TEST_F(CuttPlans, MeasuredPlansNeedTwoBuffersAndRunManyTimes) {
  EXPECT_EQ(cuttPlanMeasure(&plan, 2, dim, swap, 4, nullptr, in, in), CUTT_INVALID_PARAMETER);
  EXPECT_EQ(librettPlanMeasure(&plan, 2, dim, swap, 4, default_stream, in, in), LIBRETT_INVALID_PARAMETER);
  EXPECT_EQ(plan, unwritten);
  librettInitialize();
  librettHandle other = 0;
  ASSERT_EQ(cuttPlanMeasure(&plan, 2, dim, swap, 4, nullptr, in, out), CUTT_SUCCESS);
  ASSERT_EQ(librettPlanMeasure(&other, 2, dim, swap, 4, default_stream, in, out), LIBRETT_SUCCESS);
  EXPECT_EQ(other, plan + 1);
  EXPECT_EQ(cuttExecute(plan, in, out), CUTT_SUCCESS);
  EXPECT_EQ(out.read(), transposed);
  EXPECT_EQ(cuttExecute(plan, out, in) + librettExecute(other, in, out), 0);
  EXPECT_EQ(out.read(), (Ints{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(cuttDestroy(plan) + librettDestroy(other), 0);
  librettFinalize();
}

TEST_F(CuttPlans, ExecutionChecksTheHandleAndThenTheBuffers) {
  ASSERT_EQ(cuttPlan(&plan, 2, dim, swap, 4, nullptr), CUTT_SUCCESS);
  EXPECT_EQ(cuttExecute(plan, in, in), CUTT_INVALID_PARAMETER);
  EXPECT_EQ(librettExecute(plan, in, in + 1), LIBRETT_INVALID_PARAMETER);
  EXPECT_EQ(cuttExecute(plan, nullptr, in), CUTT_INVALID_PARAMETER);
  EXPECT_EQ(cuttDestroy(plan), CUTT_SUCCESS);
  EXPECT_EQ(cuttExecute(plan, in, in), CUTT_INVALID_PLAN);
  EXPECT_EQ(librettExecute(unwritten, out, in), LIBRETT_INVALID_PLAN);
  EXPECT_EQ(cuttDestroy(plan), CUTT_INVALID_PLAN);
  EXPECT_EQ(librettDestroy(plan), LIBRETT_INVALID_PLAN);
  EXPECT_EQ(in.read(), values);
}

TEST_F(CuttPlans, LibrettRunsAPlanOfAnotherThread) {
  ASSERT_EQ(librettPlan(&plan, 2, dim, swap, 4, default_stream), LIBRETT_SUCCESS);
  std::thread([&] { EXPECT_EQ(librettExecute(plan, in, out) + librettDestroy(plan), 0); }).join();
  EXPECT_EQ(out.read(), transposed);
}

TEST_F(CuttPlans, ThreadsRunOnePlanWhileOneOfThemDestroysIt) {
  ASSERT_EQ(cuttPlan(&plan, 2, dim, swap, 4, nullptr), CUTT_SUCCESS);
  std::atomic<int> started = 0;
  host::on_eight_threads([&](int thread) {
    const Array<int> own = Ints(values.size());
    EXPECT_EQ(cuttExecute(plan, in, own), CUTT_SUCCESS);
    if (started.fetch_add(1, std::memory_order_relaxed) == 7) {
      EXPECT_EQ(cuttDestroy(plan), CUTT_SUCCESS);
    }
    for (int round = 0; round < 50; ++round) {
      const cuttResult result = cuttExecute(plan, in, own);
      EXPECT_TRUE(result == CUTT_SUCCESS || result == CUTT_INVALID_PLAN) << result << " on thread " << thread;
      std::this_thread::yield();
    }
    EXPECT_EQ(own.read(), transposed);
  });
  EXPECT_EQ(cuttExecute(plan, in, out), CUTT_INVALID_PLAN);
}

TEST(Cutt, EightThreadsAtOnce) {
  host::on_eight_threads([](int thread) {
    for (int round = 0; round < 20; ++round) {
      expect_moved_under_both_names<double>({2 + thread, 3 + round, 5}, {2, 0, 1});
    }
  });
}

}  // namespace
