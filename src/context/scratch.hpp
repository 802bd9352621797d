// A context's scratch memory: one block that grows up to a limit, and is handed out as a stack.
#pragma once

#include <vector>

#include "core/error.hpp"
#include "core/portable.hpp"

namespace psk {

class Context;

constexpr Index memory_alignment = 64;

// An allocation failed while nothing was held, so the call has written nothing and may start again.
struct ScratchRefused : Failure {
  ScratchRefused(const Failure& cause, Index wanted) : Failure(cause), bytes(wanted) {}
  Index bytes;
};

class Scratch {
 public:
  Scratch(const Context& context, Index default_limit, const psikern_context_options& options);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Index limit() const { return given_limit_ == 0 ? default_limit_ : given_limit_; }
  bool limit_is_default() const { return given_limit_ == 0; }
  // Zero restores the default.
  void set_limit(Index bytes);
  // What is allocated now.
  Index bytes() const;
  // Frees what no graph has captured.
  void release();

  // What release() would free.
  Index spare_bytes() const { return block_.captured || held_ > 0 ? 0 : block_.bytes; }
  // Frees it unasked, so the calls that have run must stay fit for capture: they may allocate it again then.
  void set_aside();

  // How much a call may take that cannot do with less than `minimum`; fails if a given limit leaves less.
  Index budget(Index minimum) const;

  // Uninitialised, aligned, beyond whatever is held, and valid until the next request. Ask before writing
  // any output, since the request may fail.
  void* take(Index bytes);

  // Runs `attempt` again, with ever smaller budgets, for as long as it asks for less each time and is
  // refused. The budget that succeeded stays, so that repeating the call allocates nothing. Throws if none
  // does.
  void retry_with_less(const ScratchRefused& first, void (*attempt)(const void*), const void* state);

 private:
  friend class HeldScratch;

  static constexpr Index no_ceiling = Index{1} << 62;

  struct Block {
    char* data = nullptr;
    Index bytes = 0;
    bool captured = false;  // a graph refers to it, so it must stay until the context ends
  };

  void grow(Index bytes);
  char* allocate_block(Index bytes) const;
  void free_block(const Block& block) const noexcept;
  void free_outgrown() noexcept;

  const Context& context_;
  psikern_allocator allocator_;
  Index default_limit_;
  Index given_limit_ = 0;
  Index working_limit_ = 0;  // limit(), or less after the device ran short
  Index held_ = 0;
  Index set_aside_ = 0;         // the largest block that set_aside() has freed
  Index ceiling_ = no_ceiling;  // the end of the room that the innermost holder has reserved
  Block block_;
  std::vector<Block> outgrown_;  // still captured or held
};

// Scratch memory that stays valid while its owner calls other operations, whose budgets shrink by as much.
class HeldScratch {
 public:
  // `room` is reserved beyond it for those operations, which keep within it, so that they cannot fail for
  // want of memory.
  HeldScratch(Scratch& scratch, Index bytes, Index room = 0);
  ~HeldScratch();
  HeldScratch(const HeldScratch&) = delete;
  HeldScratch& operator=(const HeldScratch&) = delete;

  char* data() const { return data_; }

 private:
  Scratch& scratch_;
  Index bytes_;
  Index outer_ceiling_;
  char* data_;
};

}  // namespace psk
