// The general path: whole boxes, transformed by cuFFT.
#pragma once

#include <map>
#include <mutex>

#include "gpu/fft.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

class GeneralPath {
 public:
  explicit GeneralPath(const Box& box) : box_(box) {}

  void run(Context& context, const Job& job) const;

 private:
  const gpu::Fft& fft_of(const Context& context) const;

  Box box_;
  mutable std::mutex mutex_;
  // cuFFT's plans cannot be shared between threads, and a context has one thread at a time.
  mutable std::map<const Context*, gpu::Fft> ffts_;
};

}  // namespace psk::planewave
