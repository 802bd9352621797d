// The GPU's functors (items.hpp) for projecting and expanding directly, with the projectors in registers.
#pragma once

#include "atoms/transfer.hpp"

namespace psk::atoms {

// sum += a b, as four fused operations.
template <class R>
PSK_FN void add_product(Complex<R>& sum, Complex<R> a, Complex<R> b) {
  sum.re += a.re * b.re;
  sum.im += a.re * b.im;
  sum.re -= a.im * b.im;
  sum.im += a.im * b.re;
}

// An item is a strip, for `Rows` rows and a slice of the plane waves, which its team shares. Rows beyond the
// last repeat it, and are not stored.
template <class R, int Rows>
struct ProjectDirectly {
  using Total = Sums<Complex<R>, Rows * Strip::most_channels>;

  Transfer<R> job;
  Index slice_waves;
  Complex<R>* sums;  // for AddSlices

  struct Task {
    Strip strip;
    Index first_row, slice;
  };

  PSK_FN Index row_groups() const { return ceil_div(job.bands.rows(), Rows); }

  PSK_FN Task task_of(Index item) const {
    const Index rest = item / job.layout.strip_count;
    return {job.layout.strips[item % job.layout.strip_count], rest % row_groups() * Rows,
            rest / row_groups()};
  }

  PSK_FN Total part(Index item, int member, int team) const {
    const Task task = task_of(item);
    const R* bands[Rows];
    PSK_UNROLL
    for (int r = 0; r < Rows; ++r)
      bands[r] =
          job.bands.template address<R>(job.bands.at(smaller(task.first_row + r, job.bands.rows() - 1), 0));
    const R* const forms = job.forms.template address<R>(task.strip.first_form * job.forms.stride[0]);
    Total total = {};
    const Index end = smaller(job.waves, (task.slice + 1) * slice_waves);
    for (Index g = task.slice * slice_waves + member; g < end; g += team) {
      const Steps steps = job.phases.steps[g];
      Complex<R> form[Strip::most_channels];
      PSK_UNROLL
      for (int i = 0; i < Strip::most_channels; ++i)
        form[i] = job.forms.read(forms + smaller(i, task.strip.channels - 1) * job.forms.stride[0] +
                                 g * job.forms.stride[1]);
      const Complex<R> phase = conj(job.phases.across(task.strip.atom, steps));
      PSK_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const Complex<R> product = phase * job.counted(job.bands.read(bands[r] + g * job.bands.stride[2]), g);
        PSK_UNROLL
        for (int i = 0; i < Strip::most_channels; ++i)
          add_product(total.of[r * Strip::most_channels + i], conj(form[i]), product);
      }
    }
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    const Task task = task_of(item);
    const Index rows = job.bands.rows();
    PSK_UNROLL
    for (int r = 0; r < Rows; ++r) {
      if (task.first_row + r >= rows) break;
      Complex<R>* const to = sums + (task.slice * rows + task.first_row + r) * job.layout.projectors +
                             task.strip.first_projector;
      PSK_UNROLL
      for (int i = 0; i < Strip::most_channels; ++i) {
        if (i < task.strip.channels) store_natural(to + i, total.of[r * Strip::most_channels + i]);
      }
    }
  }
};

// An item is a plane wave, for `Rows` rows. Its team shares the strips.
template <class R, int Rows>
struct ExpandDirectly {
  using Total = Sums<Complex<R>, Rows>;

  Transfer<R> job;

  PSK_FN Total part(Index item, int member, int team) const {
    const Index g = item % job.waves;
    const Stack& projections = job.projections;
    const R* rows[Rows];
    PSK_UNROLL
    for (int r = 0; r < Rows; ++r)
      rows[r] = projections.address<R>(
          projections.at(smaller(item / job.waves * Rows + r, projections.rows() - 1), 0));
    const Steps steps = job.phases.steps[g];
    Total total = {};
    Complex<R> form[Strip::most_channels] = {};
    int loaded = -1;
    for (int s = member; s < job.layout.strip_count; s += team) {
      const Strip strip = job.layout.strips[s];
      if (strip.first_form != loaded) {
        loaded = strip.first_form;
        PSK_UNROLL
        for (int i = 0; i < Strip::most_channels; ++i) {
          form[i] =
              i < strip.channels
                  ? job.forms.template get<R>((loaded + i) * job.forms.stride[0] + g * job.forms.stride[1])
                  : Complex<R>{};
        }
      }
      const Complex<R> phase = job.phases.of(strip.atom, steps);
      Complex<R> sum[Rows] = {};
      PSK_UNROLL
      for (int i = 0; i < Strip::most_channels; ++i) {
        const Index offset = (strip.first_projector + smaller(i, strip.channels - 1)) * projections.stride[2];
        PSK_UNROLL
        for (int r = 0; r < Rows; ++r) add_product(sum[r], form[i], projections.read(rows[r] + offset));
      }
      PSK_UNROLL
      for (int r = 0; r < Rows; ++r) add_product(total.of[r], phase, sum[r]);
    }
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    PSK_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Index row = item / job.waves * Rows + r;
      if (row < job.bands.rows()) job.bands.update(job.bands.at(row, item % job.waves), job.by, total.of[r]);
    }
  }
};

}  // namespace psk::atoms
