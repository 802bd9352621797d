// One accumulation, as the kernels see it.
#pragma once

#include "core/layout.hpp"
#include "cpu/isa.hpp"
#include "gpu/runtime.hpp"

namespace psk::density {

constexpr int max_inputs = 2;
constexpr int max_outputs = 4;

enum class Kind { norm, off_diagonal, spinor };

struct Weights {
  const void* data;  // null for ones
  Index stride;
  bool single;

  // The weights of `count` bands from `first`, where count is at most N.
  template <class Real, int N>
  PSK_FN void fetch(Index first, int count, Real (&values)[N]) const {
    if (data == nullptr) {
      PSK_UNROLL
      for (Real& value : values) value = 1;
    } else if (single) {
      fetch_from(static_cast<const float*>(data) + first * stride, count, values);
    } else {
      fetch_from(static_cast<const double*>(data) + first * stride, count, values);
    }
  }

 private:
  template <class Stored, class Real, int N>
  PSK_FN void fetch_from(const Stored* from, int count, Real (&values)[N]) const {
    PSK_UNROLL
    for (int b = 0; b < N; ++b) values[b] = static_cast<Real>(from[b < count ? b * stride : 0]);
  }
};

// Its Layout has the real outputs as operands, and then the first band of each input.
struct Job {
  Kind kind;
  Dtype band_type;
  Dtype sum_type;
  int down_sign;  // -1 where exactly one of up and down is conjugated
  Index bands;
  Index band_stride[max_inputs];
  Weights weights;
  double factor[max_outputs];
};

template <cpu::Isa Set>
void run_on_cpu(const Job& job, const Layout& layout, int threads);

void run_on_gpu(const Job& job, const Layout& layout, const gpu::Queue& queue);

}  // namespace psk::density
