// WriteMultipoles for the CPU, with plane waves in the lanes.
#include "atoms/multipoles.hpp"

#include "cpu/transpose.hpp"

namespace psk::atoms {
namespace {

using Doubles = cpu::Vector<double>;
constexpr int width = cpu::lanes<double>;

// The last plane wave fills any lanes beyond it.
template <class R>
PSK_FN void write_lanes(const WriteMultipoles<R>& job, Index first, Index end) {
  const Multipoles& multipoles = job.multipoles;
  double components[3][width], lengths[width];
  for (int lane = 0; lane < width; ++lane) {
    double q[3];
    multipoles.wavevector(job.steps[smaller(first + lane, end - 1)], q);
    for (int c = 0; c < 3; ++c) components[c][lane] = q[c];
    lengths[lane] = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
  }
  for (double& length : lengths) length = std::sqrt(length);
  const Doubles length = cpu::load(lengths);
  const Doubles one = length == 0 ? Doubles{} : cpu::splat(1.0);
  const Doubles inverse = one / (length + (1 - one));
  Harmonics<Doubles> y;
  y.fill(multipoles.degree, inverse * cpu::load(components[0]), inverse * cpu::load(components[1]),
         inverse * cpu::load(components[2]), one);
  Stencil stencils[width];
  for (int lane = 0; lane < width; ++lane) stencils[lane] = multipoles.mesh.at(lengths[lane]);

  const Index tables = multipoles.tables;
  const Index pitch = job.pitch;
  R* to = job.forms + first;
  for (Index group = 0; group < tables; group += width) {
    Doubles radial[width] = {};  // with tables in the lanes, until it is transposed
    for (int lane = 0; lane < width; ++lane) {
      const double* const near = multipoles.coefficients + stencils[lane].first * tables + group;
      for (int j = 0; j < 4; ++j) radial[lane] += stencils[lane].weight[j] * cpu::load(near + j * tables);
    }
    cpu::transpose(radial);
    for (Index t = group; t < smaller(group + width, tables); ++t) {
      const int l = multipoles.degrees[t];
      for (int m = -l; m <= l; ++m, to += pitch) {
        using Stored = cpu::VectorOf<R, width * sizeof(R)>;
        *reinterpret_cast<typename Stored::Unaligned*>(to) =
            __builtin_convertvector(radial[t - group] * y.of[harmonic_index(l, m)], typename Stored::Aligned);
      }
    }
  }
}

}  // namespace

template <cpu::Isa Set, class R>
void write_multipoles(const WriteMultipoles<R>& job, cpu::Range waves) {
  for (Index first = waves.begin; first < waves.end; first += width) write_lanes(job, first, waves.end);
}

template void write_multipoles<cpu::this_isa>(const WriteMultipoles<float>&, cpu::Range);
template void write_multipoles<cpu::this_isa>(const WriteMultipoles<double>&, cpu::Range);

}  // namespace psk::atoms
