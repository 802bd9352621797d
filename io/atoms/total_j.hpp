#pragma once

#include <complex>

namespace io {

// <l m s| P |l m2 s2>, where P projects on the total angular momentum j = l +- 1/2; for j = 0 it is the
// identity. The harmonics are the library's real ones, and the spins 0 (up) or 1 (down).
std::complex<double> onto_total_j(int l, double j, int m, int s, int m2, int s2);

}  // namespace io
