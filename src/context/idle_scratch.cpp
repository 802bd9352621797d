#include "context/idle_scratch.hpp"

#include <algorithm>

#include "core/log.hpp"

namespace psk {
namespace {

bool on_one_device(const Context& a, const Context& b) {
  return a.device().type == b.device().type && a.device().index == b.device().index;
}

bool capturing(const Context& context) {
  if (!context.on_gpu()) return false;
  const gpu::CurrentDevice current(context.device().index);
  return gpu::capturing(context.queue());
}

// Nothing for a context that its thread has lent to another, which is in a call with it.
Index spare_bytes(Context& context) try {
  const Claim claim(context);
  return context.scratch().spare_bytes();
} catch (const Failure&) {
  return 0;
}

void set_aside(Context& context) try {
  const Claim claim(context);
  log_line("freeing ", context.scratch().spare_bytes(), " bytes of an idle stream's scratch memory");
  context.scratch().set_aside();
} catch (const Failure&) {
  return;  // as in spare_bytes
}

}  // namespace

void IdleScratch::turn_to(psikern_context& context) {
  auto entry = std::find_if(recent_.begin(), recent_.end(),
                            [&](const Entry& known) { return known.context == &context; });
  if (entry == recent_.end()) entry = recent_.insert(entry, {&context, false});
  if (std::exchange(entry->freed, false)) {
    const auto later = std::count_if(recent_.begin(), entry, [&](const Entry& other) {
      return on_one_device(*other.context, context) && (other.freed || spare_bytes(*other.context) > 0);
    });
    keep_at_least(static_cast<int>(later));
  }
  std::rotate(recent_.begin(), entry, entry + 1);
  if (recent_.size() > static_cast<std::size_t>(kept_) + 1) trim(context);
}

// Asks nothing of the other streams, which may have been destroyed.
void IdleScratch::trim(const Context& current) {
  int holders = 0;
  Index room = allowance_;
  for (Entry& entry : recent_) {
    if (entry.context == &current || !on_one_device(*entry.context, current)) continue;
    const Index bytes = spare_bytes(*entry.context);
    if (bytes == 0) continue;
    ++holders;
    if (std::exchange(entry.freed, false)) keep_at_least(holders);  // it is in use through a handle
    if (holders <= kept_) continue;
    if (bytes <= room) {
      room -= bytes;
      continue;
    }
    // A capture may be about to fork to that stream, and should not be held up.
    if (capturing(current)) return;
    set_aside(*entry.context);
    entry.freed = true;
  }
}

void IdleScratch::keep_at_least(int count) {
  if (count <= most_kept) kept_ = larger(kept_, count);
}

}  // namespace psk
