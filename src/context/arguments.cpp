#include "context/arguments.hpp"

#include "gpu/capture.hpp"

namespace psk {
namespace {

void require_on_host(const void* pointer, const char* name) {
  const gpu::Residence residence = gpu::residence_of(pointer);
  if (residence.kind == gpu::MemoryKind::device) {
    refuse(Fault::device, piece::name(name), " is in the memory of CUDA device ", residence.device,
           ", but must be on the host");
  }
}

}  // namespace

void require_reachable(const Context& context, const void* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  if (!context.on_gpu()) return require_on_host(pointer, name);
  const gpu::Residence residence = gpu::residence_of(pointer);
  if (residence.kind == gpu::MemoryKind::pageable) {
    gpu::require_healthy();
    if constexpr (gpu::built) {
      if (gpu::allocated_by_capture(context.queue(), pointer)) return;
    }
    refuse(Fault::device, piece::name(name), " is in pageable host memory, but the context is on ",
           context.device());
  }
  if (residence.kind == gpu::MemoryKind::device) {
    require_device(context, {PSIKERN_DEVICE_CUDA, residence.device}, name);
  }
}

Array input(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array array = checked_array(descriptor, name);
  if (descriptor->device.type != PSIKERN_DEVICE_OF_CALL) require_device(context, descriptor->device, name);
  if (!array.empty()) require_reachable(context, array.data, name);
  return array;
}

std::optional<Array> optional_input(const Context& context, const psikern_array* descriptor,
                                    const char* name) {
  if (descriptor == nullptr) return std::nullopt;
  return input(context, descriptor, name);
}

Array output(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array array = input(context, descriptor, name);
  require_writable(array, *descriptor);
  return array;
}

void require_writable(const Array& array, const psikern_array& descriptor) {
  if ((descriptor.flags & PSIKERN_READ_ONLY) != 0)
    refuse(Fault::layout, "the output ", array, " is read-only");
  if (array.conjugated) refuse(Fault::layout, "the output ", array, " is a conjugated view");
  require_distinct_elements(array);
}

Array host_input(const psikern_array* descriptor, const char* name) {
  const Array array = checked_array(descriptor, name);
  const int type = descriptor->device.type;
  if (type != PSIKERN_DEVICE_OF_CALL && type != PSIKERN_DEVICE_CPU) {
    refuse(Fault::device, piece::name(name), " is on ", descriptor->device, ", but must be on the host");
  }
  if (!array.empty()) require_on_host(array.data, name);
  return array;
}

}  // namespace psk
