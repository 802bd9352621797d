// From JDFTx's arguments to psikern's.
#pragma once

#include <cstdlib>

#include "drop_in.hpp"
#include "jdftx/jdftx.hpp"

namespace compat::jdftx {

using psikern::context;
using psikern::view;

// Nothing happens unless n is positive. A failure ends the process, as JDFTx's own error check does.
template <class Body>
void run(const char* routine, int n, const Body& body) {
  if (n > 0)
    compat::run(
        routine, [](const char* /*message*/) { std::exit(EXIT_FAILURE); }, body);
}

inline std::complex<double> value(const complex& z) { return {z.re, z.im}; }

inline double* elements(double* x) { return x; }
inline const double* elements(const double* x) { return x; }
inline std::complex<double>* elements(complex* x) { return reinterpret_cast<std::complex<double>*>(x); }
inline const std::complex<double>* elements(const complex* x) {
  return reinterpret_cast<const std::complex<double>*>(x);
}

// A negative increment steps backwards from x.
template <class T>
auto strided(T* x, int n, int increment = 1) {
  return view(elements(x), n, increment);
}

}  // namespace compat::jdftx
