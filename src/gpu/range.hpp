#pragma once

namespace psk::gpu {

// While it lives, profilers show the calling thread's work under this name (an NVTX range).
class NamedRange {
 public:
  explicit NamedRange(const char* name);
  ~NamedRange();
  NamedRange(const NamedRange&) = delete;
  NamedRange& operator=(const NamedRange&) = delete;
};

}  // namespace psk::gpu
