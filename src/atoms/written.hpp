// The GPU's functors (items.hpp) that write the operands of a matrix product, and read its result.
#pragma once

#include "atoms/transfer.hpp"

namespace psk::atoms {

// Writes the projectors (projector, G). An item is a strip at one plane wave.
template <class R>
struct WriteProjectors {
  Transfer<R> job;
  Complex<R>* projectors;

  PSK_FN void operator()(Index item) const {
    const Index g = item % job.waves;
    const Strip strip = job.layout.strips[item / job.waves];
    const Complex<R> phase = job.phases.of(strip.atom, job.phases.steps[g]);
    Complex<R> form[Strip::most_channels];
    PSK_UNROLL
    for (int i = 0; i < Strip::most_channels; ++i)
      form[i] = job.forms.template get<R>((strip.first_form + smaller(i, strip.channels - 1)) *
                                              job.forms.stride[0] +
                                          g * job.forms.stride[1]);
    PSK_UNROLL
    for (int i = 0; i < Strip::most_channels; ++i) {
      Complex<R> value = form[i] * phase;
      if (job.direction == Direction::project) value = job.counted(value, g);
      if (i < strip.channels) store_natural(projectors + (strip.first_projector + i) * job.waves + g, value);
    }
  }
};

// So many values share the arithmetic on their indices.
constexpr int written_together = 6;

// Writes the phases (atom, G). An item is some atoms at one plane wave.
template <class R>
struct WritePhases {
  Transfer<R> job;
  Complex<R>* phases;

  PSK_FN Index items() const { return job.waves * ceil_div(job.layout.atom_count, written_together); }

  PSK_FN void operator()(Index item) const {
    const Index g = item % job.waves;
    const int first = static_cast<int>(item / job.waves) * written_together;
    const Steps steps = job.phases.steps[g];
    Complex<R> phase[written_together];
    PSK_UNROLL
    for (int n = 0; n < written_together; ++n)
      phase[n] = job.phases.of(smaller(first + n, job.layout.atom_count - 1), steps);
    PSK_UNROLL
    for (int n = 0; n < written_together; ++n) {
      if (first + n < job.layout.atom_count) store_natural(phases + (first + n) * job.waves + g, phase[n]);
    }
  }
};

// Writes the terms (form, row, G): conj(form) times the band. An item is some forms of one coefficient.
template <class R>
struct MultiplyForms {
  Transfer<R> job;
  Complex<R>* terms;

  PSK_FN int groups() const { return ceil_div(job.layout.forms, written_together); }
  PSK_FN Index items() const { return job.waves * groups() * job.bands.rows(); }

  PSK_FN void operator()(Index item) const {
    const Index g = item % job.waves;
    const Index row = item / job.waves / groups();
    const int first = static_cast<int>(item / job.waves - row * groups()) * written_together;
    const Complex<R> psi = job.counted(job.bands.template get<R>(job.bands.at(row, g)), g);
    Complex<R> form[written_together];
    PSK_UNROLL
    for (int n = 0; n < written_together; ++n)
      form[n] = job.forms.template get<R>(smaller(first + n, job.layout.forms - 1) * job.forms.stride[0] +
                                          g * job.forms.stride[1]);
    PSK_UNROLL
    for (int n = 0; n < written_together; ++n) {
      if (first + n < job.layout.forms)
        store_natural(terms + ((first + n) * job.bands.rows() + row) * job.waves + g, conj(form[n]) * psi);
    }
  }
};

// Its adjoint: gives the bands the sum of forms times terms. An item is a coefficient.
template <class R>
struct AddForms {
  using Total = Sums<Complex<R>, 1>;

  Transfer<R> job;
  const Complex<R>* terms;

  PSK_FN Index items() const { return job.waves * job.bands.rows(); }

  PSK_FN Total part(Index item, int member, int team) const {
    const Index g = item % job.waves;
    Total total = {};
    for (int s = 0; s < job.layout.species_count; ++s) {
      const Species species = job.layout.species[s];
      const int end = species.atoms == 0 ? 0 : species.first_form + species.channels;
      for (int form = species.first_form + member; form < end; form += team) {
        total.of[0] += job.forms.template get<R>(form * job.forms.stride[0] + g * job.forms.stride[1]) *
                       load_natural(terms + form * items() + item);
      }
    }
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    job.bands.update(job.bands.at(item / job.waves, item % job.waves), job.by, total.of[0]);
  }
};

// Between the projections and a copy (channel, row, atom) for each species in turn. An item is one of them.
template <class R>
struct SortProjections {
  Transfer<R> job;
  Values sorted;

  PSK_FN Index items() const { return job.layout.projectors * job.projections.rows(); }

  PSK_FN void operator()(Index item) const {
    const Stack& projections = job.projections;
    const Index rows = projections.rows();
    const Species* species = job.layout.species;
    Index rest = item;
    for (; rest >= rows * species->channels * species->atoms; ++species)
      rest -= rows * species->channels * species->atoms;
    const Atom& atom = job.layout.atoms[species->first_atom + rest % species->atoms];
    rest /= species->atoms;
    const Index at = projections.at(rest % rows, atom.first_projector + rest / rows);
    if (job.direction == Direction::expand) return sorted.set(item * sorted.parts(), projections.get<R>(at));
    projections.update<R>(at, {job.weight() * job.by.alpha, job.by.beta},
                          sorted.get<R>(item * sorted.parts()));
  }
};

}  // namespace psk::atoms
