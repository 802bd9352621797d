// Usage: jdftx_adoption cpu|cuda
// Compares adoption.hpp with JDFTx's formulas, written out with plain Fourier sums.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

#include "adoption.hpp"

namespace {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Index = std::int64_t;

constexpr Box box = {{6, 8, 10}, 37.0};
constexpr Index bands = 3;
constexpr Number imaginary = {0, 1};

Basis block_of_waves(const std::array<int, 3>& first, const std::array<int, 3>& last) {
  Basis basis;
  for (int x = first[0]; x <= last[0]; ++x) {
    for (int y = first[1]; y <= last[1]; ++y) {
      for (int z = first[2]; z <= last[2]; ++z) basis.miller.push_back({x, y, z});
    }
  }
  return basis;
}

// exp(i G.r)
Number wave(const std::array<int, 3>& g, Index point) {
  double turns = 0;
  for (int axis = 2; axis >= 0; point /= box.extents[axis--]) {
    turns +=
        static_cast<double>(g[axis] * (point % box.extents[axis])) / static_cast<double>(box.extents[axis]);
  }
  return std::polar(1.0, 2 * M_PI * turns);
}

// Like JDFTx's transforms, these two have no factor.
Numbers inverse(const Basis& basis, const Number* c) {
  Numbers x(box.points());
  for (Index r = 0; r < box.points(); ++r) {
    for (Index g = 0; g < basis.size(); ++g) x[r] += c[g] * wave(basis.miller[g], r);
  }
  return x;
}

void append_forward(const Basis& basis, const Numbers& x, Numbers& c) {
  for (const auto& g : basis.miller) {
    Number& sum = c.emplace_back();
    for (Index r = 0; r < box.points(); ++r) sum += x[r] * std::conj(wave(g, r));
  }
}

// Random numbers, on the host and on the device.
template <class T>
struct Mirrored {
  explicit Mirrored(Index size) : host(size), device(psikern::drop_in_context(), size) {
    static std::mt19937 engine(1);
    std::normal_distribution<double> normal;
    std::generate_n(reinterpret_cast<double*>(host.data()), size * sizeof(T) / sizeof(double),
                    [&] { return normal(engine); });
    device.upload(psikern::drop_in_context(), host.data(), size);
  }
  Numbers read() const {
    const std::vector<T> values = device.download(psikern::drop_in_context());
    return {values.begin(), values.end()};
  }

  std::vector<T> host;
  psikern::buffer<T> device;
};

struct Bands : Mirrored<Number> {
  Bands(const Basis& basis, Index spins)
      : Mirrored(bands * spins * basis.size()),
        bundle{&basis, bands, spins, reinterpret_cast<complex*>(device.data())} {}
  Numbers on_grid(Index band, Index spin) const {
    return inverse(*bundle.basis, &host[(band * bundle.spins + spin) * bundle.basis->size()]);
  }

  Bundle bundle;
};

struct Components {
  explicit Components(int count) {
    for (int i = 0; i < count; ++i) pointers.push_back(arrays.emplace_back(box.points()).device.data());
  }

  std::vector<Mirrored<double>> arrays;
  Fields pointers;
};

void expect_equal(const std::string& what, const Numbers& found, const Numbers& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(found.at(i) - expected[i]);
    size += std::norm(expected[i]);
  }
  if (!(std::sqrt(error / size) < 1e-13)) throw std::runtime_error(what + " differs from the plain sums");
}

void check_density(Adoption& adoption, const Bands& c, const std::vector<double>& f, int count) {
  const Components n(count);
  adoption.add_density(f, c.bundle, n.pointers, 1);
  std::vector<Numbers> expected;
  for (const auto& array : n.arrays) expected.emplace_back(array.host.begin(), array.host.end());
  for (Index b = 0; b < bands; ++b) {
    const Numbers up = c.on_grid(b, 0);
    const Numbers down = c.bundle.spins == 2 ? c.on_grid(b, 1) : Numbers(up.size());
    for (Index r = 0; r < box.points(); ++r) {
      expected[count == 2 ? 1 : 0][r] += f[b] * std::norm(up[r]);
      expected[count == 1 ? 0 : 1][r] += f[b] * std::norm(down[r]);
      if (count < 4) continue;
      expected[2][r] += f[b] * (up[r] * std::conj(down[r])).real();
      expected[3][r] += f[b] * (up[r] * std::conj(down[r])).imag();
    }
  }
  for (int i = 0; i < count; ++i) expect_equal("the density", n.arrays[i].read(), expected[i]);
}

void check_potential(Adoption& adoption, const Bands& c, const Basis& out_basis, int count) {
  const Components v(count);
  const Bands out(out_basis, c.bundle.spins);
  adoption.apply_potential(v.pointers, 1, c.bundle, out.bundle);
  Numbers expected;
  for (Index row = 0; row < bands * c.bundle.spins; ++row) {
    const Index s = row % c.bundle.spins;
    Numbers x = c.on_grid(row / c.bundle.spins, s);
    const Numbers other = count == 4 ? c.on_grid(row / 2, 1 - s) : Numbers();
    for (Index r = 0; r < box.points(); ++r) {
      x[r] *= v.arrays[count == 4 ? s : count - 1].host[r];
      if (count < 4) continue;
      const Number w = (v.arrays[2].host[r] + imaginary * v.arrays[3].host[r]) / 2.0;
      x[r] += (s == 0 ? w : std::conj(w)) * other[r];
    }
    append_forward(out_basis, x, expected);
  }
  expect_equal("the potential", out.read(), expected);
}

// The potential of conj(source j) target i, summed over spin, times the volume of one point.
Numbers pair_potential(const Bands& c, Index i, const Bands& sources, Index j,
                       const std::vector<double>& kernel) {
  Numbers pair(box.points());
  for (Index s = 0; s < c.bundle.spins; ++s) {
    const Numbers psi = c.on_grid(i, s);
    const Numbers phi = sources.on_grid(j, s);
    for (Index r = 0; r < box.points(); ++r) pair[r] += std::conj(phi[r]) * psi[r];
  }
  const Basis slots = block_of_waves({0, 0, 0}, {5, 7, 9});
  const auto points = static_cast<double>(box.points());
  Numbers spectrum;
  append_forward(slots, pair, spectrum);
  for (Index g = 0; g < box.points(); ++g) spectrum[g] *= kernel[g] / points * (box.volume / points);
  return inverse(slots, spectrum.data());
}

void check_exchange(Adoption& adoption, const Bands& c, const Bands& sources, const std::vector<double>& f) {
  Mirrored<double> kernel(box.points());
  const Bands out(*c.bundle.basis, c.bundle.spins);
  adoption.add_exchange(0.25, f, sources.bundle, kernel.device.data(), c.bundle, out.bundle);
  Numbers expected;
  for (Index i = 0; i < bands; ++i) {
    std::vector<Numbers> sums(c.bundle.spins, Numbers(box.points()));
    for (Index j = 0; j < bands; ++j) {
      const Numbers v = pair_potential(c, i, sources, j, kernel.host);
      for (Index s = 0; s < c.bundle.spins; ++s) {
        const Numbers phi = sources.on_grid(j, s);
        for (Index r = 0; r < box.points(); ++r) sums[s][r] -= 0.25 * f[j] * v[r] * phi[r];
      }
    }
    for (const Numbers& x : sums) append_forward(*c.bundle.basis, x, expected);
  }
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += out.host[i];
  expect_equal("exchange", out.read(), expected);
}

void check_diagonal(Adoption& adoption, const Bands& x) {
  const Bands y(*x.bundle.basis, x.bundle.spins);
  Numbers expected(bands);
  for (std::size_t i = 0; i < x.host.size(); ++i) {
    expected[i * bands / x.host.size()] += std::conj(x.host[i]) * y.host[i];
  }
  Numbers found;
  for (const complex& dot : adoption.diagonal(x.bundle, y.bundle)) found.emplace_back(dot.re, dot.im);
  expect_equal("the diagonal", found, expected);
}

void check_all() {
  Adoption adoption(box);
  const std::vector<double> f = {1.0, 0.0, 0.4};
  Basis basis = block_of_waves({-1, -2, -2}, {1, 1, 2});
  const Basis other = block_of_waves({-1, -1, -2}, {0, 2, 1});
  for (const Index spins : {1, 2}) {
    const Bands c(basis, spins);
    for (const int count : {1, spins == 1 ? 2 : 4}) {
      check_density(adoption, c, f, count);
      check_potential(adoption, c, basis, count);
      check_potential(adoption, c, other, count);
    }
    check_exchange(adoption, c, Bands(other, spins), f);
    check_diagonal(adoption, c);
    adoption.forget(basis);
    basis.miller.pop_back();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string device = argc == 2 ? argv[1] : "";
  if (device != "cpu" && device != "cuda") throw std::runtime_error("give cpu or cuda");
  auto ctx = device == "cpu" ? psikern::context::cpu() : psikern::context::cuda();
  const psikern::drop_in_route route(ctx);
  check_all();
  std::cout << "The density, the potential, exchange and the diagonal agree with the plain sums.\n";
} catch (const std::exception& error) {
  std::cerr << "jdftx_adoption: " << error.what() << '\n';
  return EXIT_FAILURE;
}
