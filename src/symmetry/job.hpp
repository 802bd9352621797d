// One symmetrisation, as the kernels see it. Plans and the caller's tables both come down to this.
#pragma once

#include "core/dtype.hpp"
#include "cpu/isa.hpp"
#include "gpu/runtime.hpp"

namespace psk::symmetry {

// A table with up to three axes.
struct Strided {
  const void* data;
  Index stride[3];

  template <class T>
  PSK_FN const T& at(Index i, Index j = 0, Index k = 0) const {
    return static_cast<const T*>(data)[i * stride[0] + j * stride[1] + k * stride[2]];
  }
};

// What the pure translations of a group leave of a class.
enum Survivors : unsigned char { charge_survives = 1, spin_survives = 2 };

struct Job {
  Dtype dtype;
  int components;
  bool up_down;    // the spin basis
  bool natural;    // x and the phases are aligned to whole elements
  int phase_sign;  // for conj_by
  Index classes;
  Index slots;
  unsigned length;                 // of x, as far as an index can reach
  unsigned base;                   // the index of the first element of x
  Strided index;                   // (classes, slots)
  Strided phase;                   // (classes, slots); null for the plain average
  Strided multiplicity;            // (classes)
  const unsigned char* survivors;  // (classes); null where everything survives
  Strided spin_in;                 // (slots, components - 1, components - 1)
  Strided spin_out;
  void* x[4];
  Index x_stride[4];
};

template <cpu::Isa Set>
void run_on_cpu(const Job& job, int threads);

void run_on_gpu(const Job& job, const gpu::Queue& queue);

}  // namespace psk::symmetry
