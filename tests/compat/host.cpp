#include "compat/host.hpp"

#include "psikern/thread.hpp"
#include "support/backend.hpp"
#include "support/threads.hpp"

namespace {

psikern::context context() {
  if (!test::on_cuda()) {
    thread_local psikern::context own = test::make_context();
    thread_local const psikern::drop_in_route route(own);
  }
  return psikern::drop_in_context();
}

}  // namespace

std::shared_ptr<void> host::allocate(std::int64_t bytes) {
  void* block = nullptr;
  (void)psikern_allocate(context().handle(), bytes, &block);
  return {block, [device = context().info().device](void* owned) { psikern_free(device, owned); }};
}

void host::upload(const void* from, std::int64_t bytes, void* to) {
  psikern::detail::check(psikern_upload(context().handle(), from, bytes, to));
}

void host::download(const void* from, std::int64_t bytes, void* to) {
  psikern::detail::check(psikern_download(context().handle(), from, bytes, to));
}

void host::on_eight_threads(const std::function<void(int)>& body) { test::on_eight_threads(body); }
