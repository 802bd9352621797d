// Arrays of many gigabytes, of which a test touches a few elements.
#pragma once

#include "psikern/context.hpp"
#include "support/values.hpp"

namespace test {

// Uninitialised, so on the CPU only the pages that are touched take memory.
template <class T>
class Sparse {
 public:
  Sparse(psikern::context& ctx, Index count) : ctx_(&ctx) {
    (void)psikern_allocate(ctx.handle(), count * Index{sizeof(T)}, &block_);
  }
  ~Sparse() { psikern_free(ctx_->info().device, block_); }
  Sparse(const Sparse&) = delete;
  Sparse& operator=(const Sparse&) = delete;

  bool allocated() const { return block_ != nullptr; }
  T* data() const { return static_cast<T*>(block_); }

  void set(Index position, T value) {
    psikern::detail::check(psikern_upload(ctx_->handle(), &value, sizeof value, data() + position));
  }

  T get(Index position) const {
    T value = {};
    psikern::detail::check(psikern_download(ctx_->handle(), data() + position, sizeof value, &value));
    return value;
  }

 private:
  psikern::context* ctx_;
  void* block_ = nullptr;
};

}  // namespace test
