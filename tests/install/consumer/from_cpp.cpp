#include <psikern/psikern.hpp>

int main() {
  auto ctx = psikern::context::cpu(1);
  const std::vector<double> values = {1, 2, 3};
  return psikern::buffer<double>(ctx, {3}, values).download(ctx) == values ? 0 : 1;
}
