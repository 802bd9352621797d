// Between the caller's fields and a stack, with no transform.
#include "planewave/cpu/field_rows.hpp"
#include "planewave/cpu/workspace.hpp"

namespace psk::planewave {
namespace {

// Bands enter a stack in the precision of the transforms, as whole vectors.
template <class Real>
void fill_row(const Workspace<Real>& space, const Restacking& work, Index unit, Index bundle, int row) {
  const int length = space.pass.extent[x_axis];
  const Complex<double> weight = work.units.exact_weight(unit);
  if (is_zero(weight)) return;
  auto* const values = reinterpret_cast<cpu::Vector<Real>*>(
      static_cast<Real*>(work.stack.data) + unit * work.stack.unit_stride + space.row_start(bundle, row));
  const Index pitch = work.stack.component_stride / cpu::lanes<Real>;
  FieldRow<Real>(space.pass, work.field, unit, bundle, row, pitch).read(2, values);
  if (weight.re == 0) std::memset(values, 0, length * sizeof(*values));
  if (weight.im == 0) std::memset(values + pitch, 0, length * sizeof(*values));
}

template <class Real>
void empty_row(const Workspace<Real>& space, const Restacking work, Index unit, Index bundle, int row) {
  constexpr int lanes = cpu::lanes<Real>;
  const CpuPass& pass = space.pass;
  const int* const position = pass.stages[x_axis].position;
  const int y = pass.stages[y_axis].index[row];
  const int first = static_cast<int>(bundle) * lanes;
  for (int z = first; z < smaller(first + lanes, pass.extent[z_axis]); ++z) {
    const Index start = space.row_start(bundle, row) + z - first;
    for (int x = 0; x < pass.extent[x_axis]; ++x)
      work.move(unit, z, y, x, start + Index{position[x]} * lanes);
  }
}

}  // namespace

template <cpu::Isa, class Real>
void restack_rows(const CpuPass& pass, const Restacking& work, int part) {
  const Workspace<Real> space = {pass, part};
  const Index rows = pass.extent[y_axis];
  const Index per_unit = space.bundles() * rows;
  const cpu::Range items = cpu::share(work.units.count() * per_unit, pass.parts, part);
  for (Index item = items.begin; item < items.end; ++item) {
    const Index unit = item / per_unit;
    const Index bundle = item % per_unit / rows;
    const auto row = static_cast<int>(item % rows);
    work.to_stack ? fill_row(space, work, unit, bundle, row) : empty_row(space, work, unit, bundle, row);
  }
}

template void restack_rows<cpu::this_isa, float>(const CpuPass&, const Restacking&, int);
template void restack_rows<cpu::this_isa, double>(const CpuPass&, const Restacking&, int);

}  // namespace psk::planewave
