// cuFFT, loaded on first use.
#pragma once

#include <array>

#include "gpu/runtime.hpp"

namespace psk::gpu {

// A complex transform of some dense boxes, in place. One thread uses it at a time.
class Fft {
 public:
  // cuFFT may wait for the whole device here, which ruins a graph that another thread is capturing.
  Fft(const Queue& queue, const std::array<int, 3>& extents, int count, bool single);
  // Waits for the work queued on the device.
  ~Fft();
  Fft(const Fft&) = delete;
  Fft& operator=(const Fft&) = delete;

  Index work_bytes() const { return work_bytes_; }
  // `sign` is that of the exponent. There is no factor.
  void run(const Queue& queue, int sign, void* work, void* boxes) const;

 private:
  Fence fence_;
  int device_;
  bool single_;
  int plan_ = 0;
  Index work_bytes_ = 0;
};

}  // namespace psk::gpu
