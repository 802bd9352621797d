// A host that links the drop-ins, and through them the library.
#include <cutt.h>

#include <psikern/psikern.hpp>

int main() {
  auto ctx = psikern::context::cpu(1);
  const std::vector<double> values = {3, 4};
  return psikern::norm(ctx, values) == 5 && cuttDestroy(7) == CUTT_INVALID_PLAN ? 0 : 1;
}
