// The functors (items.hpp) of augmentation. A multipole is one table, of a pair of radial functions and a
// degree L, times one Y_LM. The multipoles serve as forms, and an atom's matrix gives their coefficients, so
// that the rest is an expansion or a projection.
#pragma once

#include "atoms/matrices.hpp"
#include "atoms/special.hpp"

namespace psk::atoms {

// <Y_LM Y_i Y_j>, where it is not zero.
struct Coupling {
  int i, j;       // channels of a species
  int multipole;  // of that species
  int degree;
  double value;
};

// The couplings from first[key] to first[key + 1].
struct CouplingLists {
  const int* first;
  const Coupling* couplings;
};

// The multipoles of all species, as functions of a plane wave. A table of degree L gives 2 L + 1 of them.
struct Multipoles {
  Mesh mesh;
  int tables, degree;
  const int* degrees;
  const double* coefficients;  // (point, table)
  double first_wave[3];
  double reciprocal[3][3];  // b1, b2, b3

  PSK_FN void wavevector(Steps steps, double (&q)[3]) const {
    for (int c = 0; c < 3; ++c) {
      q[c] = 0;
      for (int axis = 0; axis < 3; ++axis)
        q[c] += (first_wave[axis] + steps.along[axis]) * reciprocal[axis][c];
    }
  }
};

// Writes the forms (multipole, G). An item is a plane wave.
template <class R>
struct WriteMultipoles {
  Multipoles multipoles;
  const Steps* steps;
  R* forms;
  Index pitch;

  PSK_FN void operator()(Index g) const {
    double q[3];
    multipoles.wavevector(steps[g], q);
    Harmonics<double> y;
    const Stencil stencil = multipoles.mesh.at(harmonics_of(multipoles.degree, q[0], q[1], q[2], y));
    const Index tables = multipoles.tables;
    const double* const near = multipoles.coefficients + stencil.first * tables;
    R* to = forms + g;
    for (Index t = 0; t < tables; ++t) {
      double radial = 0;
      for (int j = 0; j < 4; ++j) radial += stencil.weight[j] * near[j * tables + t];
      const int l = multipoles.degrees[t];
      for (int m = -l; m <= l; ++m, to += pitch) *to = static_cast<R>(radial * y.of[harmonic_index(l, m)]);
    }
  }
};

// The same on the CPU. It reads coefficients and writes forms in whole vectors, which have at most this many
// lanes.
constexpr int most_multipole_lanes = 8;
template <cpu::Isa Set, class R>
void write_multipoles(const WriteMultipoles<R>& job, cpu::Range waves);

// The coefficients of the multipoles from the matrices. An item is a component, an atom and a multipole.
template <class R>
struct ToMultipoles {
  Layout layout;  // of the multipoles
  CouplingLists of_multipole;
  Matrices matrices;
  Stack coefficients;

  PSK_FN Index items() const { return coefficients.bands * layout.atom_count * layout.most_channels; }

  PSK_FN void operator()(Index item) const {
    const Index multipole = item % layout.most_channels;
    const Index rest = item / layout.most_channels;
    const Atom atom = layout.atoms[rest % layout.atom_count];
    if (multipole >= atom.channels) return;
    const Index component = rest / layout.atom_count;
    const int* const range = of_multipole.first + atom.first_form + multipole;
    Complex<R> sum = {};
    for (int at = range[0]; at < range[1]; ++at) {
      const Coupling c = of_multipole.couplings[at];
      sum += turned(static_cast<R>(c.value) * matrices.get<R>(matrices.at(component, 0, atom, c.i, c.j)),
                    c.degree);
    }
    coefficients.set(coefficients.at(component, atom.first_projector + multipole), sum);
  }
};

// The adjoint. An item is an element of the matrices.
template <class R>
struct FromMultipoles {
  Layout layout;  // of the channels
  const Atom* multipole_atoms;
  CouplingLists of_pair;  // the key is (form of i) most_channels + j
  Stack integrals;
  Matrices matrices;
  Factors<R> by;

  PSK_FN Index items() const {
    return integrals.bands * layout.atom_count * layout.most_channels * layout.most_channels;
  }

  PSK_FN void operator()(Index item) const {
    const Index n = layout.most_channels;
    const Index i = item / n % n;
    const Index j = item % n;
    const Index a = item / (n * n) % layout.atom_count;
    const Atom atom = layout.atoms[a];
    if (i >= atom.channels || j >= atom.channels) return;
    const Index component = item / (n * n) / layout.atom_count;
    const int* const range = of_pair.first + (atom.first_form + i) * n + j;
    Complex<R> sum = {};
    for (int at = range[0]; at < range[1]; ++at) {
      const Coupling c = of_pair.couplings[at];
      const Complex<R> integral =
          integrals.get<R>(integrals.at(component, multipole_atoms[a].first_projector + c.multipole));
      sum += turned(static_cast<R>(c.value) * integral, -c.degree);
    }
    matrices.update(matrices.at(component, 0, atom, i, j), by, sum);
  }
};

}  // namespace psk::atoms
