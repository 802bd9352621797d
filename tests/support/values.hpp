// Random values, and comparison with references.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace test {

using Index = std::int64_t;
using Wide = std::complex<double>;  // references are computed in this type

template <class T>
using RealOf = decltype(std::abs(T{}));

template <class T>
constexpr bool is_complex = !std::is_same_v<T, RealOf<T>>;

template <class T>
constexpr double epsilon = std::numeric_limits<RealOf<T>>::epsilon();

// A real T takes the real part.
template <class T>
T narrow(Wide value) {
  if constexpr (is_complex<T>) {
    return T(value);
  } else {
    return static_cast<T>(value.real());
  }
}

template <class T>
T nan() {
  return narrow<T>({std::nan(""), std::nan("")});
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // From `lowest` to `highest`, both included.
  Index integer(Index lowest, Index highest) {
    return std::uniform_int_distribution<Index>(lowest, highest)(engine_);
  }

  // Each part lies in [-1, 1).
  template <class T>
  T value() {
    std::uniform_real_distribution<double> part(-1, 1);
    return narrow<T>({part(engine_), part(engine_)});
  }

  template <class T>
  std::vector<T> values(Index count) {
    std::vector<T> result(count);
    for (T& element : result) element = value<T>();
    return result;
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    std::shuffle(items.begin(), items.end(), engine_);
  }

 private:
  std::mt19937_64 engine_;
};

// Every element is within `tolerance` times the largest expected magnitude. NaN never passes.
template <class T, class U>
testing::AssertionResult close(const std::vector<T>& actual, const std::vector<U>& expected,
                               double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, expected " << expected.size();
  }
  double scale = 0;
  for (const U& value : expected) scale = std::max(scale, std::abs(Wide(value)));
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double error = std::abs(Wide(actual[i]) - Wide(expected[i]));
    if (!(error <= tolerance * scale)) {
      return testing::AssertionFailure()
             << "element " << i << " is " << actual[i] << ", expected " << expected[i] << ": off by " << error
             << ", allowed " << tolerance * scale;
    }
  }
  return testing::AssertionSuccess();
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

}  // namespace test
