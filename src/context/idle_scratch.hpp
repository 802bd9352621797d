// Bounds the scratch memory of a thread's contexts, whose streams may have ended without a word.
#pragma once

#include <vector>

#include "context/context.hpp"

namespace psk {

class IdleScratch {
 public:
  // Beside the context in use, this many on its device keep their scratch memory, however large.
  static constexpr int least_kept = 3;
  // More do, up to this many, once the program returns to them. PyTorch's cycle of 32 streams is no reuse.
  static constexpr int most_kept = 7;

  // The other contexts share `allowance` bytes: freeing small blocks would cost a wait and gain little.
  explicit IdleScratch(Index allowance = Index{256} << 20) : allowance_(allowance) {}

  // The thread turns to this context, which must outlive the object. Returns it.
  psikern_context* use(psikern_context& context) {
    if (recent_.empty() || recent_.front().context != &context) turn_to(context);
    return &context;
  }

 private:
  struct Entry {
    psikern_context* context;
    bool freed;  // by trim(), since its last turn
  };

  void turn_to(psikern_context& context);
  void trim(const Context& current);
  void keep_at_least(int count);

  Index allowance_;
  int kept_ = least_kept;
  std::vector<Entry> recent_;  // the latest first
};

}  // namespace psk
