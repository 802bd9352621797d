// The context: a back end and its scratch memory.
#pragma once

#include <pthread.h>

#include <atomic>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "context/scratch.hpp"
#include "cpu/isa.hpp"
#include "gpu/range.hpp"
#include "gpu/runtime.hpp"

namespace psk {

class Context {
 public:
  Context(int threads, const psikern_context_options& options);
  Context(const gpu::Queue& queue, const psikern_context_options& options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  bool on_gpu() const { return gpu::built && device_.type == PSIKERN_DEVICE_CUDA; }
  psikern_device device() const { return device_; }
  int threads() const { return threads_; }
  cpu::Isa isa() const { return isa_; }
  const gpu::Queue& queue() const { return queue_; }
  psikern_context_info info() const;

  Scratch& scratch() { return scratch_; }
  const Scratch& scratch() const { return scratch_; }
  // Short for the members of Scratch that most callers need.
  Index scratch_budget(Index minimum) const { return scratch_.budget(minimum); }
  void* scratch(Index bytes) { return scratch_.take(bytes); }
  Index scratch_bytes() const { return scratch_.bytes(); }
  void release_scratch() { scratch_.release(); }
  void set_scratch_limit(Index bytes) { scratch_.set_limit(bytes); }

  // What a family keeps between calls, such as a cuBLAS handle. Made as State(*this) on first use.
  template <class State>
  State& state() {
    static const char key = 0;
    for (const auto& [known, value] : states_) {
      if (known == &key) return *static_cast<State*>(value.get());
    }
    return *static_cast<State*>(states_.emplace_back(&key, std::make_shared<State>(*this)).second.get());
  }

 private:
  friend class Claim;

  psikern_device device_;
  int threads_ = 0;
  cpu::Isa isa_ = cpu::Isa::baseline;
  gpu::Queue queue_ = {};
  std::atomic<pthread_t> user_{pthread_t{}};  // see Claim
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
  Scratch scratch_;  // last, since its release waits for the work that uses the rest
};

// Makes the calling thread the one user of a context, or refuses. The thread may claim it again meanwhile.
class Claim {
 public:
  explicit Claim(Context& context);
  ~Claim() {
    if (outermost_) context_.user_.store({}, std::memory_order_release);
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  Context& context_;
  bool outermost_;
};

// A plan serves every context on the device that it was made for.
void require_device(const Context& context, psikern_device device, const char* name);

}  // namespace psk

struct psikern_context : psk::Context {
  using Context::Context;
};

namespace psk {

// What a call on a GPU has around it.
struct OnDevice {
  OnDevice(const char* function, int device) : range(function), current(device) {}
  gpu::NamedRange range;
  gpu::CurrentDevice current;
};

// The frame of a C function that leaves its context as it is, and so may run beside other threads' calls:
// body(context), with the context's device current.
template <class Body>
psikern_status shared_call(const char* function, psikern_context* handle, Body&& body) noexcept {
  return guard(function, [&] {
    const Context& context = dereference(handle, "context");
    std::optional<OnDevice> frame;
    if (context.on_gpu()) frame.emplace(function, context.device().index);
    body(context);
  });
}

// The frame of an operation. Its body takes its scratch memory before it writes, so it can be run again.
template <class Body>
psikern_status call(const char* function, psikern_context* handle, Body&& body) noexcept {
  return shared_call(function, handle, [&](const Context& /*context*/) {
    const Claim claim(*handle);
    const auto attempt = [&] { body(*handle); };
    try {
      attempt();
    } catch (const ScratchRefused& refusal) {
      handle->scratch().retry_with_less(
          refusal, [](const void* state) { (*static_cast<decltype(&attempt)>(state))(); }, &attempt);
    }
  });
}

}  // namespace psk
