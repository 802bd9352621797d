#include "planewave/cpu/coulomb.hpp"

#include <algorithm>
#include <new>

#include "cpu/threads.hpp"

namespace psk::planewave {
namespace {

// Offsets of the parts of a table, each with room for the whole box.
struct Parts {
  explicit Parts(const Box& box) {
    const Index columns = Index{box.extent[y_axis]} * box.extent[x_axis];
    const auto integers = [&](Index count) { return cursor.take(count * Index{sizeof(int)}); };
    cursor.take(sizeof(CoulombTable));
    values = cursor.take(round_up(columns, max_lanes) * box.extent[z_axis] * box.real_bytes());
    for (Index* part : {&column_at, &slot_at, &y_reads, &y_writes}) *part = integers(columns);
    for (Index* part : {&line_at, &x_reads, &x_writes}) *part = integers(box.extent[x_axis]);
  }

  Cursor cursor;
  Index values = 0;
  Index column_at = 0, slot_at = 0;  // from y nx + x to the column, or -1, and back
  Index y_reads = 0, y_writes = 0;
  Index line_at = 0, x_reads = 0, x_writes = 0;
};

class Builder {
 public:
  Builder(const Context& context, const Box& box, const Stages* stages, const Coulomb& coulomb, char* table)
      : box_(box),
        stages_(stages),
        coulomb_(coulomb),
        table_(table),
        parts_(box),
        threads_(cpu::parts_for(context.threads(), box.points() * 32)),
        lanes_(cpu::vector_bytes(context.isa()) / box.real_bytes()),
        nz_(box.extent[z_axis]),
        ny_(box.extent[y_axis]),
        nx_(box.extent[x_axis]) {}

  void build() const {
    cpu::parallel(threads_, [&](int part) { find_columns(cpu::share(ny_, threads_, part)); });
    const CpuLayout layout = number_columns();
    new (table_) CoulombTable{layout, table_ + parts_.values};
    cpu::parallel(threads_, [&](int part) {
      const cpu::Range groups = cpu::share(ceil_div(layout.columns, lanes_), threads_, part);
      box_.single ? copy_values<float>(layout, groups) : copy_values<double>(layout, groups);
    });
  }

 private:
  int* integers(Index offset) const { return reinterpret_cast<int*>(table_ + offset); }

  void find_columns(cpu::Range rows) const {
    for (auto y = static_cast<int>(rows.begin); y < rows.end; ++y) {
      int* const found = integers(parts_.column_at) + Index{y} * nx_;
      std::fill_n(found, nx_, -1);
      for (int z = 0; z < nz_; ++z) {
        for (int x = 0; x < nx_; ++x) {
          if (found[x] < 0 && coulomb_.at(z, y, x) != 0) found[x] = 0;
        }
      }
    }
  }

  // With x fastest, the inputs of one y transform lie beside those of the last.
  CpuLayout number_columns() const {
    int* const column_at = integers(parts_.column_at);
    int* const line_at = integers(parts_.line_at);
    std::fill_n(line_at, nx_, -1);
    int columns = 0;
    bool narrow[] = {false, true, true};
    for (int slot = 0; slot < ny_ * nx_; ++slot) {
      if (column_at[slot] < 0) continue;
      integers(parts_.slot_at)[columns] = slot;
      column_at[slot] = columns++;
      const int y = slot / nx_;
      const int x = slot % nx_;
      line_at[x] = 0;
      narrow[y_axis] &= in_narrow_line(smaller(y, ny_ - y), ny_);
      narrow[x_axis] &= in_narrow_line(smaller(x, nx_ - x), nx_);
    }

    CpuLayout layout = sized_layout(box_, columns);
    std::copy_n(narrow, 3, layout.narrow);
    layout.y_reads = integers(parts_.y_reads);
    layout.y_writes = integers(parts_.y_writes);
    layout.x_reads = integers(parts_.x_reads);
    layout.x_writes = integers(parts_.x_writes);
    for (int x = 0; x < nx_; ++x) {
      if (line_at[x] < 0) continue;
      const Index first = Index{layout.lines} * ny_;
      fill_tables(
          stages_[y_axis], ny_, [&](int y) { return column_at[y * nx_ + x]; }, layout.slab_elements - 2,
          layout.slab_elements - 1, integers(parts_.y_reads) + first, integers(parts_.y_writes) + first);
      line_at[x] = layout.lines++ * layout.line_pitch;
    }
    const int zeros = layout.lines * layout.line_pitch;
    fill_tables(
        stages_[x_axis], nx_, [&](int x) { return line_at[x]; }, zeros, zeros + layout.line_pitch,
        integers(parts_.x_reads), integers(parts_.x_writes));
    return layout;
  }

  template <class Real>
  void copy_values(const CpuLayout& layout, cpu::Range groups) const {
    for (Index group = groups.begin; group < groups.end; ++group) {
      Real* const to = reinterpret_cast<Real*>(table_ + parts_.values) + group * nz_ * lanes_;
      for (int lane = 0; lane < lanes_; ++lane) {
        const Index column = group * lanes_ + lane;
        const int slot = integers(parts_.slot_at)[smaller<Index>(column, layout.columns - 1)];
        const int y = slot / nx_;
        const int x = slot % nx_;
        for (int i = 0; i < nz_; ++i) {
          const int k = stages_[z_axis].index[i];
          to[Index{i} * lanes_ + lane] = static_cast<Real>(coulomb_.at(k == 0 ? 0 : nz_ - k, y, x));
        }
      }
    }
  }

  const Box& box_;
  const Stages* stages_;
  Coulomb coulomb_;
  char* table_;
  Parts parts_;
  int threads_, lanes_, nz_, ny_, nx_;
};

}  // namespace

Index coulomb_table_bytes(const Box& box) { return Parts(box).cursor.used; }

void fill_coulomb_table(const Context& context, const Box& box, const Stages* stages, const Coulomb& coulomb,
                        char* table) {
  Builder(context, box, stages, coulomb, table).build();
}

}  // namespace psk::planewave
