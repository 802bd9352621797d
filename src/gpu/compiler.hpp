// Run-time compilation with NVRTC. It needs no GPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace psk::gpu {

struct Header {
  const char* name;
  const char* text;
};

struct Program {
  std::string source;
  std::vector<Header> headers;
  std::string title = {};  // for the log
};

struct Compiled {
  std::string cubin;
  std::string log;     // with each kernel's registers and spills
  int cuda_major = 0;  // of the NVRTC that made it
};

// Nothing where NVRTC is missing or does not know the GPU. The environment variable PSIKERN_NVRTC names the
// library to load in place of the toolkit's.
std::optional<Compiled> compile(const Program& program, int compute_capability);

}  // namespace psk::gpu
