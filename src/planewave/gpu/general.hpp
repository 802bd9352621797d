// The general path: whole boxes, transformed by cuFFT.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "gpu/fft.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

class GeneralPath {
 public:
  explicit GeneralPath(const Box& box) : box_(box) {}

  void run(Context& context, const Job& job) const;

 private:
  // cuFFT's plans cannot be shared between threads, and a context has one thread at a time. So each context
  // leases a plan, which passes to another once it has ended.
  struct Lease {
    Lease(const gpu::Queue& queue, const Box& box) : fft(queue, box.extent, box.single) {}
    gpu::Fft fft;
    std::weak_ptr<const void> holder;
  };

  const gpu::Fft& fft_of(Context& context) const;

  Box box_;
  mutable std::mutex mutex_;
  mutable std::list<Lease> leases_;
};

}  // namespace psk::planewave
