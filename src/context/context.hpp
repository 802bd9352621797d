// The context: a back end and its scratch memory.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "cpu/isa.hpp"
#include "gpu/runtime.hpp"

namespace psk {

class Context {
 public:
  Context(int threads, const psikern_context_options& options);
  Context(const gpu::Queue& queue, const psikern_context_options& options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  bool on_gpu() const { return gpu::built && device_.type == PSIKERN_DEVICE_CUDA; }
  psikern_device device() const { return device_; }
  int threads() const { return threads_; }
  cpu::Isa isa() const { return isa_; }
  const gpu::Queue& queue() const { return queue_; }
  psikern_context_info info() const;
  bool scratch_limit_is_default() const { return limit_is_default_; }

  // How much scratch a call may take that cannot do with less than `minimum`; fails if the limit is lower.
  Index scratch_budget(Index minimum) const;

  // Uninitialised, aligned to 64 bytes, and valid until the next request. Ask before writing any output,
  // since the request may fail.
  void* scratch(Index bytes);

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
  struct Block {
    void* data = nullptr;
    Index bytes = 0;
    bool captured = false;  // a graph refers to it, so it must stay until the context ends
  };

  Context(psikern_device device, const psikern_context_options& options, Index default_limit);
  void grow(Index bytes);
  void release(const Block& block) noexcept;

  psikern_device device_;
  int threads_ = 0;
  cpu::Isa isa_ = cpu::Isa::baseline;
  gpu::Queue queue_ = {};
  Index scratch_limit_;
  bool limit_is_default_;
  psikern_allocator allocator_;
  Block block_;
  std::vector<Block> outgrown_;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
};

// A plan serves every context on the device that it was made for.
void require_device(const Context& context, psikern_device device, const char* name);

}  // namespace psk

struct psikern_context : psk::Context {
  using Context::Context;
};

namespace psk {

// The frame of a C function that takes a context: body(context), with the context's device current.
template <class Body>
psikern_status call(const char* function, psikern_context* handle, Body&& body) noexcept {
  return guard(function, [&] {
    Context& context = dereference(handle, "context");
    std::optional<gpu::CurrentDevice> current;
    if (context.on_gpu()) current.emplace(context.device().index);
    body(context);
  });
}

}  // namespace psk
