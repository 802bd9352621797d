#include "mpi/mpi_team.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "io.hpp"

namespace app {
namespace {

// MPI counts in int, and may allocate as much again as it is given. A piece of 256 KiB is still long enough
// to hide the latency of a network.
constexpr std::int64_t piece_values = 1 << 15;

// How long a failed rank waits for the others, which poll after each block of bands, before it aborts them.
constexpr std::chrono::seconds patience(5);

// MPI's own waits spin, and would take cores from the ranks that still work.
void rest() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

int count_core_sharers(MPI_Comm node) {
  cpu_set_t own;
  // The call fails on a machine with more cores than the set holds.
  if (sched_getaffinity(0, sizeof own, &own) != 0) CPU_ZERO(&own);
  int ranks = 0;
  MPI_Comm_size(node, &ranks);
  std::vector<cpu_set_t> all(ranks);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
  int sharers = 0;
  for (cpu_set_t& other : all) {
    CPU_AND(&other, &other, &own);
    if (CPU_COUNT(&other) > 0 || CPU_COUNT(&own) == 0) ++sharers;
  }
  return sharers;
}

}  // namespace

MpiTeam::MpiTeam(int& argc, char**& argv) {
  // Only this thread calls MPI, so a higher level would serve no better.
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level_);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  received_.resize(size_);

  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local_rank_);
  core_sharers_ = count_core_sharers(node);
  MPI_Comm_free(&node);
}

MpiTeam::~MpiTeam() { MPI_Finalize(); }

bool MpiTeam::advance(const Standing& own) {
  if (round_ == MPI_REQUEST_NULL) {
    sent_ = own;
    MPI_Iallgather(&sent_, 2, MPI_UINT64_T, received_.data(), 2, MPI_UINT64_T, MPI_COMM_WORLD, &round_);
  }
  int complete = 0;
  MPI_Test(&round_, &complete, MPI_STATUS_IGNORE);
  if (complete != 0) standings_ = received_;
  return complete != 0;
}

int MpiTeam::count_at(Stage stage) const {
  int count = 0;
  for (const Standing& standing : standings_) count += standing.stage == stage ? 1 : 0;
  return count;
}

void MpiTeam::throw_if_any_failed() const {
  if (count_at(Stage::failed) > 0) throw Failure(failure, "another rank failed");
}

void MpiTeam::meet(const std::string& work) {
  const Standing own = {Stage::waiting, std::hash<std::string>()(work)};
  do {
    while (!advance(own)) rest();
    throw_if_any_failed();
  } while (count_at(Stage::waiting) < size_);
  for (const Standing& standing : standings_) {
    if (standing.detail != own.detail) {
      throw Failure(bad_usage, "the ranks were given different work: their arguments or their files differ");
    }
  }
}

void MpiTeam::poll() {
  if (advance({Stage::busy, 0})) throw_if_any_failed();
}

std::vector<std::string> MpiTeam::gather_at_once(const std::string& own) const {
  int longest = static_cast<int>(own.size()) + 1;
  MPI_Allreduce(MPI_IN_PLACE, &longest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  const auto width = static_cast<std::size_t>(longest);
  std::vector<char> table(width * size_);
  own.copy(&table[width * rank_], own.size());
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_CHAR, table.data(), longest, MPI_CHAR, MPI_COMM_WORLD);
  std::vector<std::string> texts;
  for (std::size_t row = 0; row < table.size(); row += width) texts.emplace_back(&table[row]);
  return texts;
}

std::vector<std::string> MpiTeam::gather(const std::string& own) {
  meet("a gather");
  return gather_at_once(own);
}

void MpiTeam::sum(double* values, std::int64_t count) {
  meet(text("a sum of {} values", count));
  for (std::int64_t first = 0; first < count; first += piece_values) {
    double* const piece = values + first;
    MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr,
               static_cast<int>(std::min(piece_values, count - first)), MPI_DOUBLE, MPI_SUM, 0,
               MPI_COMM_WORLD);
  }
}

ExitStatus MpiTeam::fail(const Failure& own, const std::function<void(const Failure&)>& announce) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (count_at(Stage::failed) == 0) {
    if (advance({Stage::failed, static_cast<std::uint64_t>(own.status())})) continue;
    if (std::chrono::steady_clock::now() > deadline) {
      announce(Failure(own.status(), text("rank {}: {}", rank_, own.what())));
      MPI_Abort(MPI_COMM_WORLD, own.status());
    }
    rest();
  }

  int first = 0;
  while (standings_[first].stage != Stage::failed) ++first;
  const auto status = static_cast<ExitStatus>(standings_[first].detail);
  const std::string message = gather_at_once(own.what())[first];
  if (rank_ == 0) announce(Failure(status, first == 0 ? message : text("rank {}: {}", first, message)));
  // The launcher kills the other ranks as soon as one exits with an error.
  MPI_Barrier(MPI_COMM_WORLD);
  return status;
}

}  // namespace app
