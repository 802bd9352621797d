// Telling a lack of GPU memory from other failures. A library that cannot allocate or load its kernels often
// reports only that it did not start or run.
#pragma once

#include <string>

namespace psk::gpu {

// What a vendor's status says about memory.
enum class Shortage { unrelated, possible, certain };

// Fails with PSIKERN_OUT_OF_MEMORY if the shortage is certain, or if it is possible and the current device is
// healthy but nearly full. Otherwise it returns. `status` is the vendor's account of the failure.
void fail_if_short_of_memory(Shortage shortage, const char* library, const char* action,
                             const std::string& status);

// As above, but any other failure is a PSIKERN_DEVICE_ERROR.
[[noreturn]] void fail_in(Shortage shortage, const char* library, const char* action,
                          const std::string& status);

// CUDA loads a kernel at its first launch, and if memory is lacking then, every later launch of it fails too.
// So a first launch on a full device fails here instead.
void require_room_to_load(int device, const void* kernel);

}  // namespace psk::gpu
