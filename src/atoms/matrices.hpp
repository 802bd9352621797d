// The functors (items.hpp) that work atom by atom.
#pragma once

#include "atoms/items.hpp"
#include "atoms/plan.hpp"
#include "atoms/values.hpp"

namespace psk::atoms {

// What the leading axes of matrices stand for.
enum class SpinForm { scalar, pauli, blocks };

// (component, 1, atom, n, n), or (s, t, atom, n, n) for blocks.
struct Matrices : Values {
  SpinForm form;

  PSK_FN Index at(Index s, Index t, const Atom& atom, Index i, Index j) const {
    return s * stride[0] + t * stride[1] + atom.place * stride[2] + i * stride[3] + j * stride[4];
  }
};

// Row s of the Pauli matrix c, with c = 0 for the unit matrix, has one element that is not zero: (-i)^power,
// in the column t.
struct PauliElement {
  int t, power;

  PSK_FN PauliElement(int c, int s)
      : t(c == 1 || c == 2 ? 1 - s : s),
        power(c == 2   ? 1 + 2 * s
              : c == 3 ? 2 * s
                       : 0) {}
};

// An item is a row, an atom and a channel.
template <class R>
struct ApplyMatrices {
  Layout layout;
  Matrices matrices;
  Stack from, to;
  Factors<R> by;

  PSK_FN Index items() const { return from.rows() * layout.atom_count * layout.most_channels; }

  PSK_FN void operator()(Index item) const {
    const Index i = item % layout.most_channels;
    const Index rest = item / layout.most_channels;
    const Atom atom = layout.atoms[rest % layout.atom_count];
    if (i >= atom.channels) return;
    const Index row = rest / layout.atom_count;
    const int s = static_cast<int>(row & (from.spins - 1));
    Complex<R> sum = {};
    if (matrices.form == SpinForm::scalar) {
      sum = dot(matrices.at(0, 0, atom, i, 0), row, atom);
    } else if (matrices.form == SpinForm::blocks) {
      for (int t = 0; t < 2; ++t) sum += dot(matrices.at(s, t, atom, i, 0), row - s + t, atom);
    } else {
      for (int c = 0; c < 4; ++c) {
        const PauliElement sigma(c, s);
        sum += turned(dot(matrices.at(c, 0, atom, i, 0), row - s + sigma.t, atom), sigma.power);
      }
    }
    to.update(to.at(row, atom.first_projector + i), by, sum);
  }

  // Of a matrix's row with an atom's projections.
  PSK_FN Complex<R> dot(Index offset, Index row, const Atom& atom) const {
    const R* const element = matrices.address<R>(offset);
    const R* const projection = from.address<R>(from.at(row, atom.first_projector));
    Complex<R> sum = {};
    for (int j = 0; j < atom.channels; ++j)
      sum += matrices.read(element + j * matrices.stride[4]) * from.read(projection + j * from.stride[2]);
    return sum;
  }
};

// An item is an element of the matrices, and its terms are the bands.
struct AddDensityMatrices {
  using Total = Sums<Complex<double>, 1>;

  Layout layout;
  Stack projections;
  Values weights;
  Matrices matrices;

  struct Element {
    Atom atom;
    int component, i, j;

    PSK_FN bool exists() const { return i < atom.channels && j < atom.channels; }
  };

  PSK_FN Index items() const {
    return Index{matrices.form == SpinForm::scalar ? 1 : 4} * layout.atom_count * layout.most_channels *
           layout.most_channels;
  }

  PSK_FN Element element_of(Index item) const {
    const Index n = layout.most_channels;
    const Index matrix = item / (n * n);
    return {layout.atoms[matrix % layout.atom_count], static_cast<int>(matrix / layout.atom_count),
            static_cast<int>(item / n % n), static_cast<int>(item % n)};
  }

  PSK_FN Total part(Index item, int member, int team) const {
    const Element e = element_of(item);
    Total total = {};
    if (!e.exists()) return total;
    for (int s = 0; s < projections.spins; ++s) {
      const bool block = matrices.form == SpinForm::blocks;
      if (block && s != e.component / 2) continue;
      const PauliElement sigma(block ? 0 : e.component, s);
      const Index left = projections.at(s, e.atom.first_projector + e.i);
      const Index right = projections.at(block ? e.component % 2 : sigma.t, e.atom.first_projector + e.j);
      Complex<double> sum = {};
      for (Index b = member; b < projections.bands; b += team) {
        const double weight = weights.get_wide(b * weights.stride[0]).re;
        const Index band = b * projections.stride[0];
        if (weight != 0)
          sum += weight * (conj(projections.get_wide(band + left)) * projections.get_wide(band + right));
      }
      total.of[0] += turned(sum, sigma.power);
    }
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    const Element e = element_of(item);
    if (!e.exists()) return;
    const Index at = matrices.form == SpinForm::blocks
                         ? matrices.at(e.component / 2, e.component % 2, e.atom, e.i, e.j)
                         : matrices.at(e.component, 0, e.atom, e.i, e.j);
    matrices.set_wide(at, matrices.get_wide(at) + total.of[0]);
  }
};

// to = beta to + alpha from. An item is an element.
template <class R>
struct AddStack {
  Stack from, to;
  Index columns;
  Factors<R> by;

  PSK_FN void operator()(Index item) const {
    const Index row = item / columns;
    to.update(to.at(row, item % columns), by, from.get<R>(from.at(row, item % columns)));
  }
};

// An item is a species and a plane wave, and its terms are the atoms.
template <class R>
struct StructureFactors {
  using Total = Sums<Complex<R>, 1>;

  Phases<R> phases;
  const Species* species;
  Index waves;
  Values factors;

  PSK_FN Total part(Index item, int member, int team) const {
    const Species kind = species[item / waves];
    const Steps steps = phases.steps[item % waves];
    Total total = {};
    for (int a = member; a < kind.atoms; a += team) total.of[0] += phases.across(kind.first_atom + a, steps);
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    factors.set(item / waves * factors.stride[0] + item % waves * factors.stride[1], total.of[0]);
  }
};

}  // namespace psk::atoms
