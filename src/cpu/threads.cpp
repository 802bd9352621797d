#include "cpu/threads.hpp"

#include <omp.h>

#include <thread>

namespace psk::cpu {

int default_threads() { return omp_get_max_threads(); }

int parts_for(int threads, Index bytes) {
  // A core moves this much in about the time that it takes to wake a sleeping thread.
  constexpr Index bytes_per_part = Index{128} << 10;
  return static_cast<int>(larger<Index>(1, smaller<Index>(threads, bytes / bytes_per_part)));
}

void run_parts(int parts, void (*run)(const void* body, int part), const void* body) {
  if (parts <= 1) {
    if (parts == 1) run(body, 0);
    return;
  }
#pragma omp parallel for num_threads(parts) schedule(static, 1)
  for (int part = 0; part < parts; ++part) run(body, part);
}

Index Progress::advance(Index steps) { return steps_.fetch_add(steps, std::memory_order_release); }

Index Progress::await(Index steps) const {
  Index reached = 0;
  while ((reached = steps_.load(std::memory_order_acquire)) < steps) std::this_thread::yield();
  return reached;
}

}  // namespace psk::cpu
