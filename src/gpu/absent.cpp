// The GPU runtime of a build without CUDA. No device opens, so only the first few are ever reached.
#include "core/error.hpp"
#include "gpu/range.hpp"
#include "gpu/runtime.hpp"

namespace psk::gpu {
namespace {

[[noreturn]] void absent() { fail(PSIKERN_UNAVAILABLE, "no usable GPU: this build has no CUDA back end"); }

}  // namespace

int device_count() { absent(); }
int current_device() { absent(); }
psikern_cuda_device_info device_info(int /*device*/) { absent(); }
const Limits& open_device(int /*device*/) { absent(); }
Residence residence_of(const void* /*pointer*/) { return {MemoryKind::pageable, 0}; }

CurrentDevice::CurrentDevice(int /*device*/) : previous_(nullptr) { absent(); }
// Never reached. Clang would call the members unused.
CurrentDevice::~CurrentDevice() { (void)previous_, (void)restore_; }
OwnStream::OwnStream() : stream_(nullptr) { absent(); }
OwnStream::~OwnStream() {}  // NOLINT(modernize-use-equals-default): as for NamedRange
NamedRange::NamedRange(const char* /*name*/) { absent(); }
NamedRange::~NamedRange() {}  // NOLINT(modernize-use-equals-default): it is not trivial in other builds
void require_healthy() { absent(); }
bool capturing(const Queue& /*queue*/) { absent(); }
void require_not_capturing(const Queue& /*queue*/, const char* /*action*/) { absent(); }
void* allocate(const Queue& /*queue*/, Index /*bytes*/) { absent(); }
void release(int /*device*/, void* /*block*/) noexcept {}
void* allocate_mapped(const Queue& /*queue*/, Index /*bytes*/) { absent(); }
void release_mapped(void* /*block*/) noexcept {}
void copy(const Queue& /*queue*/, const void* /*from*/, Index /*bytes*/, void* /*to*/) { absent(); }
void clear(const Queue& /*queue*/, Index /*bytes*/, void* /*block*/) { absent(); }
void synchronize(const Queue& /*queue*/) { absent(); }
void synchronize_device(const Queue& /*queue*/) { absent(); }

}  // namespace psk::gpu
