#include "context/launch.hpp"

#include "context/memory.hpp"

namespace psk {
namespace {

// Apart from the scratch memory, because they must be zero when a kernel starts.
struct Tickets {
  explicit Tickets(const Context& context) : table(context, std::vector<unsigned>(gpu::max_shared_results)) {}
  Table<unsigned> table;
};

}  // namespace

gpu::Teams gpu_teams(Context& context, const gpu::Tiling& tiling, Index results, Index total_bytes) {
  gpu::Teams teams(tiling, results, context.queue().limits->multiprocessors,
                   context.scratch_budget(0) / total_bytes);
  if (teams.partial_count() > 0) {
    teams.partials = context.scratch(teams.partial_count() * total_bytes);
    teams.tickets = const_cast<unsigned*>(context.state<Tickets>().table.data());
  }
  return teams;
}

}  // namespace psk
