// cuFFT, loaded on first use.
#pragma once

#include <vector>

#include "gpu/runtime.hpp"

namespace psk::gpu {

// `count` dense arrays, which follow each other, or are interleaved element by element.
struct FftShape {
  std::vector<long long> extents;
  Index count;
  bool interleaved = false;
};

// A complex transform, in place. One thread uses it at a time.
class Fft {
 public:
  // cuFFT may wait for the whole device here, which ruins a graph that another thread is capturing.
  Fft(const Queue& queue, FftShape shape, bool single);
  // Waits for the work queued on the device.
  ~Fft();
  Fft(const Fft&) = delete;
  Fft& operator=(const Fft&) = delete;

  Index work_bytes() const { return work_bytes_; }
  // `sign` is that of the exponent. There is no factor.
  void run(const Queue& queue, int sign, void* work, void* data) const;

 private:
  Fence fence_;
  int device_;
  bool single_;
  int plan_ = 0;
  Index work_bytes_ = 0;
};

}  // namespace psk::gpu
