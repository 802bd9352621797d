// Shares the moves of a call among the context's threads.
#include <vector>

#include "context/context.hpp"
#include "cpu/threads.hpp"
#include "permute/cpu/move.hpp"

namespace psk::permute {

void move_on_cpu(const Context& context, const Move& move) {
  move_on_threads(context.threads(), context.isa(), move, bytes_of(move));
}

void move_group_on_cpu(const Context& context, Index count, const std::function<Move(Index)>& move_of) {
  std::vector<Index> bytes(count);
  Index total = 0;
  for (Index i = 0; i < count; ++i) total += bytes[i] = bytes_of(move_of(i));

  // A move that would unbalance the threads' shares is cut up among them all. The others are dealt out whole.
  const Index most = total / (8 * Index{cpu::parts_for(context.threads(), total)});
  Index dealt = 0;
  for (Index i = 0; i < count; ++i) {
    if (bytes[i] > most && cpu::parts_for(context.threads(), bytes[i]) > 1) {
      move_on_threads(context.threads(), context.isa(), move_of(i), total);
      bytes[i] = 0;
    }
    dealt += bytes[i];
  }
  const int parts = cpu::parts_for(context.threads(), dealt);
  cpu::parallel(parts, [&](int part) {
    const cpu::Range share = cpu::share(dealt, parts, part);
    for (Index i = 0, start = 0; start < share.end; start += bytes[i++]) {
      if (start >= share.begin && bytes[i] > 0) move_on_threads(1, context.isa(), move_of(i), total);
    }
  });
}

}  // namespace psk::permute
