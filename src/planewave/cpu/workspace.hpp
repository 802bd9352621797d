// One thread's view of a pass, and the transforms that the passes share.
#pragma once

#include <cstring>

#include "cpu/prefetch.hpp"
#include "cpu/threads.hpp"
#include "cpu/transpose.hpp"
#include "planewave/cpu/passes.hpp"

namespace psk::planewave {
namespace {

template <class Real>
struct Workspace {
  using Element = Complex<cpu::Vector<Real>>;
  static constexpr int lanes = cpu::lanes<Real>;

  const CpuPass& pass;
  int part;

  template <class T>
  T* at(Index offset) const {
    return reinterpret_cast<T*>(pass.workspaces + part * pass.workspace_bytes + offset);
  }
  Element* line(int index) const { return work() + pass.work_elements + index * pass.line_elements; }
  Element* work() const { return at<Element>(0); }
  Element* plane(const CpuSide& side) const { return at<Element>(side.plane); }

  int bundles() const { return ceil_div(pass.extent[z_axis], lanes); }
  // `index` counts the slabs of the batch.
  Element* slab(const CpuSide& side, Index index, Index bundle) const {
    return reinterpret_cast<Element*>(side.slabs) + (index * bundles() + bundle) * side.layout.slab_elements;
  }
  // In a layer.
  Index row_start(Index bundle, int row) const {
    return (bundle * pass.extent[y_axis] + row) * pass.extent[x_axis] * lanes;
  }

  void transform(Axis axis, const LineSource& source, Element* out, const int* writes = nullptr) const {
    run_line<cpu::this_isa, Real>(pass.stages[axis], source, work(), out, writes);
  }

  // ---- Between a slab and the plane, and between the plane and a row in real space ----

  void along_y(const CpuSide& side, Index index, Index bundle) const {
    const CpuLayout& layout = side.layout;
    const int rows = pass.extent[y_axis];
    Element* const from = slab(side, index, bundle);
    Element* to = plane(side);
    from[layout.slab_elements - 2] = Element{};
    for (Index x = 0; x < layout.lines; ++x, to += layout.line_pitch)
      transform(y_axis, {from, layout.y_reads + x * rows, layout.narrow[y_axis]}, to);
    std::memset(to, 0, sizeof(Element) * rows);
  }

  void back_along_y(const CpuSide& side, Index index, Index bundle) const {
    const CpuLayout& layout = side.layout;
    Element* const to = slab(side, index, bundle);
    // Stale values in the padding would be transformed too, and subnormal ones slowly.
    std::memset(to + layout.columns, 0, sizeof(Element) * (layout.slab_elements - layout.columns));
    for (Index x = 0; x < layout.lines; ++x) {
      transform(y_axis, {plane(side) + x * layout.line_pitch, pass.stages[y_axis].back_reads}, to,
                layout.y_writes + x * pass.extent[y_axis]);
    }
  }

  LineSource row_of(const CpuSide& side, int row) const {
    return {plane(side) + row, side.layout.x_reads, side.layout.narrow[x_axis]};
  }

  void back_along_x(const CpuSide& side, int row, const Element* values) const {
    transform(x_axis, {values, pass.stages[x_axis].back_reads}, plane(side) + row, side.layout.x_writes);
  }

  // ---- Between a slab and a line that has one of the columns from `first` on in each lane ----

  void take_columns(const CpuSide& side, Index index, int first, Element* columns) const {
    const Element* from = slab(side, index, 0) + first;
    for (int z = 0; z < pass.extent[z_axis]; z += lanes, from += side.layout.slab_elements) {
      prefetch_next_group<false>(from);
      transpose([&](int i) -> const Element& { return from[i]; }, columns + z);
    }
  }

  // element(z) gives the line, up to a whole number of bundles.
  template <class ElementAt>
  PSK_FN void put_columns(const CpuSide& side, Index index, int first, ElementAt element) const {
    Element* to = slab(side, index, 0) + first;
    for (int z = 0; z < pass.extent[z_axis]; z += lanes, to += side.layout.slab_elements) {
      prefetch_next_group<true>(to);
      transpose([&](int i) -> const Element& { return element(z + i); }, to);
    }
  }

  // body(index, first column) for this thread's part of the groups of `lanes` columns among `count` slabs or
  // units.
  template <class Body>
  void for_groups(const CpuSide& side, Index count, Body body) const {
    const Index groups = ceil_div(side.layout.columns, lanes);
    cpu::share_and_help(groups * count, pass.parts, part, pass.progress, [&](Index item) PSK_INLINED {
      body(item / groups, static_cast<int>(item % groups) * lanes);
    });
  }

 private:
  template <bool ToWrite>
  static PSK_FN void prefetch_next_group(const Element* group) {
    cpu::prefetch<lanes * sizeof(Element), ToWrite>(group, lanes * sizeof(Element));
  }

  template <class From>
  static PSK_FN void transpose(From from, Element* to) {
    cpu::Vector<Real> re[lanes];
    cpu::Vector<Real> im[lanes];
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i) {
      re[i] = from(i).re;
      im[i] = from(i).im;
    }
    cpu::transpose(re);
    cpu::transpose(im);
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i) {
      to[i].re = re[i];
      to[i].im = im[i];
    }
  }
};

}  // namespace
}  // namespace psk::planewave
