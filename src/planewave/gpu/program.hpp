// The text of the programs that NVRTC compiles.
#pragma once

#include "gpu/compiler.hpp"
#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

const char* name_of(Entry entry);

// The numbers of an initializer of the shape, less what the entry does not use, so that kernels share the z
// passes that they have in common.
std::string initializer_of(const Shape& shape, Entry entry);

// The source of the kernel name_of(entry).
gpu::Program program_of(const Shape& shape, Entry entry, std::vector<gpu::Header> headers);

// The headers that it includes, as the build embedded them.
std::vector<gpu::Header> kernel_headers();

}  // namespace psk::planewave
