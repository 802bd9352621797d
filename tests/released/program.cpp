// A C++ program of 0.1.0; see CMakeLists.txt.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <psikern/buffer.hpp>
#include <psikern/planewave.hpp>

#ifdef RELEASED_HEADERS
static_assert(PSIKERN_VERSION_MINOR == 1);
#endif

namespace {

using Complex = std::complex<double>;

template <class T>
void require_equal(const char* what, const std::vector<T>& found, const std::vector<T>& expected) {
  const auto close = [](T a, T b) { return std::abs(a - b) < 1e-13; };
  if (!std::equal(found.begin(), found.end(), expected.begin(), expected.end(), close))
    throw std::logic_error(std::string(what) + " is wrong");
}

void run() {
  psikern::context ctx = psikern::context::cpu(1, {1 << 20, psikern::isa::automatic, {}});
  const int miller[] = {0, 0, 0, 1, 0, 0};
  const psikern::grid grid(ctx, {4, 1, 1}, {psikern::precision::float64, false, {1, 1, 1}, true});
  const psikern::sphere sphere(grid, psikern::view(miller, {2, 3}), {false});
  const std::vector<Complex> psi = {1, 2};

  // A function can be kept without naming its type.
  const auto forth = psikern::to_grid;
  const std::function<void(psikern::context&, const psikern::sphere&, const psikern::input&,
                           const psikern::output&)>
      back = psikern::to_sphere;
  psikern::buffer<Complex> field(ctx, {4, 1, 1});
  std::vector<Complex> out(2);
  forth(ctx, sphere, psi, field);
  require_equal("to_grid", field.download(ctx), {3, {1, 2}, -1, {1, -2}});
  back(ctx, sphere, field, out);
  require_equal("to_sphere", out, psi);

  psikern::buffer<double> rho(ctx, {4, 1, 1}, {1, 1, 1, 1});
  accumulate_density(ctx, sphere, psi, std::vector{0.5}, rho);
  require_equal("accumulate_density", rho.download(ctx), {5.5, 3.5, 1.5, 3.5});

  const psikern::buffer<double> v(ctx, {4, 1, 1}, {5, 3, 1, 3});
  const std::vector kinetic = {0.0, 0.5};
  psikern::apply_potential(ctx, sphere, v, psi, out, {kinetic, Complex(0, 1)});
  require_equal("apply_potential", out, {{5, 1}, {8, 2}});
  psikern::apply_potential(ctx, sphere, v, psi, out, {std::nullopt, 0.0, sphere});
  ctx.synchronize();
  require_equal("apply_potential onto a sphere", out, {5, 7});

  try {
    psikern::accumulate_density(ctx, sphere, psi, kinetic, rho);
  } catch (const psikern::error& error) {
    if (error.status() == PSIKERN_INVALID_ARGUMENT) return;
  }
  throw std::logic_error("two weights for one band were not refused");
}

}  // namespace

int main() try {
  run();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
