// Projecting bands and expanding projections: the work, and the paths that do it.
#pragma once

#include "atoms/items.hpp"
#include "atoms/plan.hpp"
#include "atoms/values.hpp"

namespace psk::atoms {

enum class Direction { project, expand };

// What a kernel needs of either direction, for some of a plan's plane waves. R is the precision.
template <class R>
struct Transfer {
  Direction direction;
  Phases<R> phases;
  Layout layout;
  Index waves;
  bool gamma;
  Index origin;  // of a gamma list: where G = 0 is, if that is from 0 to `waves`
  Values forms;
  Stack bands, projections;
  Factors<R> by;

  static Transfer of(Direction direction, const Plan& plan, const Values& forms, const Stack& bands,
                     const Stack& projections, const Factors<R>& by) {
    return {direction,     plan.phases<R>(),
            plan.layout(), plan.waves(),
            plan.gamma(),  plan.origin(),
            forms,         bands,
            projections,   by};
  }

  PSK_FN Transfer with_bands(Index first, Index count) const {
    Transfer some = *this;
    some.bands = bands.slice(first, count);
    some.projections = projections.slice(first, count);
    return some;
  }

  PSK_FN Transfer with_waves(Index first, Index count) const {
    Transfer some = *this;
    some.phases.steps += first;
    some.waves = smaller(count, waves - first);
    some.origin -= first;
    some.forms = forms.from(first * forms.stride[1]);
    some.bands = bands.from_column(first);
    return some;
  }

  // A band's coefficient as it enters a projection, apart from weight().
  PSK_FN Complex<R> counted(Complex<R> value, Index g) const {
    return g == origin ? Complex<R>{value.re / 2, 0} : value;
  }
  PSK_FN R weight() const { return gamma ? 2 : 1; }
};

// Bytes of scratch memory: what work cannot do without, and what it can use.
struct Need {
  Index least, best;

  Need with(const Need& other) const { return {larger(least, other.least), larger(best, other.best)}; }
};

// Aligned to memory_alignment.
struct Workspace {
  char* data;
  Index bytes;

  // Cuts bytes off the front.
  char* take(Index count) {
    const Index whole = round_up(count, memory_alignment);
    bytes -= whole;
    return std::exchange(data, data + whole);
  }
};

// `own` bytes and as much of `need` as the limit allows.
inline Workspace take_workspace(Context& context, Index own, const Need& need) {
  const Index bytes = smaller(own + need.best, context.scratch_budget(own + need.least));
  return {bytes == 0 ? nullptr : static_cast<char*>(context.scratch(bytes)), bytes};
}

// A transfer with fewer bands or plane waves can do with the same least.
template <class R>
Need need_of(const Context& context, const Transfer<R>& transfer);
template <class R>
void run(Context& context, const Transfer<R>& transfer, Workspace workspace);

// A GPU keeps the projectors in registers, or writes them or their phases for its BLAS.
enum class GpuPath { direct, projectors, phases };

template <class R>
GpuPath quickest_gpu_path(const Transfer<R>& transfer);
// For a device of so many multiprocessors; the tests run them on a CPU context too. The direct path stands in
// for one that cannot address the arrays, or lacks memory.
template <class R>
Need gpu_need(GpuPath path, int multiprocessors, const Transfer<R>& transfer);
template <class R>
void run_gpu_path(Context& context, GpuPath path, int multiprocessors, const Transfer<R>& transfer,
                  Workspace workspace);

// Adds up the sums (slice, row, projector) over slices of the plane waves. An item is a projection.
template <class R>
struct AddSlices {
  using Total = Sums<Complex<R>, 1>;

  const Complex<R>* sums;
  Index slices, projectors;
  Stack projections;
  Factors<R> by;

  static AddSlices of(const Transfer<R>& transfer, const Complex<R>* sums, Index slices) {
    return {sums,
            slices,
            transfer.layout.projectors,
            transfer.projections,
            {transfer.weight() * transfer.by.alpha, transfer.by.beta}};
  }

  PSK_FN Index items() const { return projections.rows() * projectors; }

  PSK_FN Total part(Index item, int member, int team) const {
    Total total = {};
    for (Index slice = member; slice < slices; slice += team)
      total.of[0] += load_natural(sums + slice * items() + item);
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    projections.update(projections.at(item / projectors, item % projectors), by, total.of[0]);
  }
};

}  // namespace psk::atoms
