#include "context/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "cpu/threads.hpp"

namespace psk {

void* allocate(const Context& context, Index bytes) {
  if (bytes == 0) return nullptr;
  if (context.on_gpu()) return gpu::allocate(context.queue(), bytes);
  // Transforms stride through large blocks, and with small pages most steps would miss the TLB.
  constexpr Index huge_page = Index{2} << 20;
  const bool huge = bytes >= huge_page;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? huge_page : memory_alignment, bytes) != 0) {
    fail(PSIKERN_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes of host memory");
  }
  if (huge) (void)madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

void release(psikern_device device, void* block) noexcept {
  if (block == nullptr) return;
  if (device.type == PSIKERN_DEVICE_CUDA) return gpu::release(device.index, block);
  std::free(block);
}

void copy_and_wait(const Context& context, const void* from, Index bytes, void* to) {
  if (bytes == 0) return;
  if (context.on_gpu()) {
    gpu::require_not_capturing(context.queue(), "wait for a copy");
    gpu::copy(context.queue(), from, bytes, to);
    gpu::synchronize(context.queue());
  } else {
    std::memmove(to, from, bytes);
  }
}

void clear(const Context& context, Index bytes, void* block) {
  if (bytes == 0) return;
  if (context.on_gpu()) return gpu::clear(context.queue(), bytes, block);
  const int parts = cpu::parts_for(context.threads(), bytes);
  cpu::parallel(parts, [&](int part) {
    const cpu::Range own = cpu::share(bytes, parts, part, memory_alignment);
    std::memset(static_cast<char*>(block) + own.begin, 0, own.end - own.begin);
  });
}

}  // namespace psk
