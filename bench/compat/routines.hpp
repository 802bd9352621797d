// The drop-ins, each beside a baseline that waits as it does.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {
class Harness;
}

namespace bench::compat {

// Each array has room for n complex numbers. Routines read x and z, and change only y and `returned`.
struct Operands {
  int n;
  bool on_gpu;
  const int* index;  // a permutation of the n positions
  void* x;
  void* z;
  void* y;
  double* returned;  // two values on the host
};

struct Routine {
  std::string name;
  std::function<void()> drop_in;
  std::function<void()> baseline;
};

using Routines = std::vector<Routine>;

// Against one thread, or one loop step, for each element.
Routines single_kernels(const Operands& operands);
Routines double_kernels(const Operands& operands);

// Against cuBLAS, so none on the CPU.
Routines forwarders(const Operands& operands);

// Against one thread for each class, on the tables of diamond.
void measure_symmetrization(Harness& harness);

}  // namespace bench::compat
