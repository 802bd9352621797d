#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/failure.hpp"

namespace app {

// The processes that share a task. This class is a process on its own; mpi/ has a team of several.
// Every member makes the same calls in the same order, poll() apart. Once one has called fail(), the next
// call of each other member throws, and it must then call fail() too.
class Team {
 public:
  virtual ~Team() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }

  // The rank among the members on this machine.
  virtual int local_rank() const { return 0; }

  // How many members, this one included, may run on this one's cores.
  virtual int core_sharers() const { return 1; }

  // Whether this process may have more threads than the one that calls the team.
  virtual bool allows_threads() const { return true; }

  // Waits for all. Refuses to go on unless all name the same `work`.
  virtual void meet(const std::string& /*work*/) {}

  // Notices another's failure without waiting.
  virtual void poll() {}

  // The text of each rank, in order.
  virtual std::vector<std::string> gather(const std::string& own) { return {own}; }

  // Adds up the members' values, in place on rank 0.
  virtual void sum(double* /*values*/, std::int64_t /*count*/) {}

  // Settles on one member's failure, has one member announce it, and returns its status on all.
  virtual ExitStatus fail(const Failure& own, const std::function<void(const Failure&)>& announce) {
    announce(own);
    return own.status();
  }
};

}  // namespace app
