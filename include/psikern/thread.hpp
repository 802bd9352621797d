// Contexts that belong to the calling thread. See psikern/c/thread.h.
#pragma once

#include "psikern/c/thread.h"
#include "psikern/context.hpp"

namespace psikern {

inline int cuda_current_device() {
  std::int32_t device = 0;
  detail::check(psikern_cuda_current_device(&device));
  return device;
}

inline void synchronize_device(const context& ctx) {
  detail::check(psikern_synchronize_device(ctx.handle()));
}

/// Borrowed: valid until the thread ends or calls release_thread_contexts.
inline context thread_context(psikern_device device, void* stream = nullptr) {
  return context::borrow(detail::created<psikern_context>(psikern_thread_context, device, stream));
}

inline void release_thread_contexts() noexcept { psikern_release_thread_contexts(); }

/// Borrowed: where the calling thread's drop-in calls run now.
inline context drop_in_context() {
  return context::borrow(detail::created<psikern_context>(psikern_drop_in_context));
}

/// While it lives, the drop-in calls of the thread that made it run on `ctx`.
class drop_in_route {
 public:
  explicit drop_in_route(context& ctx) noexcept : previous_(psikern_route_drop_ins(ctx.handle())) {}
  ~drop_in_route() { psikern_route_drop_ins(previous_); }
  drop_in_route(const drop_in_route&) = delete;
  drop_in_route& operator=(const drop_in_route&) = delete;

 private:
  psikern_context* previous_;
};

}  // namespace psikern
