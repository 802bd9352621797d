#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

#include "team/team.hpp"

namespace app {

// The ranks of MPI_COMM_WORLD. It starts and ends MPI.
//
// The ranks tell each other how they stand in rounds: non-blocking gathers, which a busy rank joins whenever
// it polls. All see the same rounds in the same order, so all learn from the same round that they have met or
// that one has failed. Blocking calls come only straight after such a round, and so never wait in vain.
class MpiTeam final : public Team {
 public:
  MpiTeam(int& argc, char**& argv);
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;
  ~MpiTeam() override;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int local_rank() const override { return local_rank_; }
  int core_sharers() const override { return core_sharers_; }
  bool allows_threads() const override { return thread_level_ >= MPI_THREAD_FUNNELED; }

  void meet(const std::string& work) override;
  void poll() override;
  std::vector<std::string> gather(const std::string& own) override;
  void sum(double* values, std::int64_t count) override;
  ExitStatus fail(const Failure& own, const std::function<void(const Failure&)>& announce) override;

 private:
  enum class Stage : std::uint64_t { busy, waiting, failed };
  struct Standing {
    Stage stage;
    std::uint64_t detail;  // a hash of the work that it waits at, or its exit status
  };

  // Joins a round unless one is under way, and returns whether that round is complete.
  bool advance(const Standing& own);
  int count_at(Stage stage) const;
  void throw_if_any_failed() const;
  std::vector<std::string> gather_at_once(const std::string& own) const;

  int thread_level_ = MPI_THREAD_SINGLE;
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int core_sharers_ = 1;
  MPI_Request round_ = MPI_REQUEST_NULL;
  Standing sent_ = {};
  std::vector<Standing> received_;
  std::vector<Standing> standings_;  // in the last complete round
};

}  // namespace app
