// Runs a job on the CPU: lays out the scratch memory and takes each batch through the passes.
#include <algorithm>

#include "context/memory.hpp"
#include "cpu/threads.hpp"
#include "planewave/cpu/sphere.hpp"

namespace psk::planewave {
namespace {

// Small batches stay in the caches between the passes, which gains up to 20% on small boxes. Large ones read
// and write the field less often, which counts for more once four units overflow the caches anyway.
Index best_batch(Index unit_bytes, Index parts) {
  constexpr Index mebibyte = Index{1} << 20;
  return larger<Index>(parts * mebibyte / unit_bytes, 4 * unit_bytes <= 6 * mebibyte ? 4 : 8);
}

// Hands out consecutive pieces of a block whose address is not known yet.
struct Cursor {
  Index used = 0;
  Index take(Index bytes) { return std::exchange(used, used + round_up(bytes, memory_alignment)); }
};

class Schedule {
 public:
  Schedule(Context& context, const Box& box, const std::array<Stages, 3>& stages, const Job& job)
      : context_(context), box_(box), job_(job), traits_(traits_of(job.kernel)) {
    pass_.job = &job;
    std::copy(box.extent.begin(), box.extent.end(), pass_.extent);
    std::copy(stages.begin(), stages.end(), pass_.stages);
    element_bytes_ = Index{2} * cpu::vector_bytes(context.isa());
    runs_ = ceil_div(box.extent[z_axis], cpu::vector_bytes(context.isa()) / box.real_bytes());
    lay_out_workspace();
    choose_parts_and_batch();
    lay_out_batch(
        static_cast<char*>(context.scratch(pass_.parts * pass_.workspace_bytes + batch_ * unit_bytes_)));
  }

  void run() {
    const Index units = job_.units.count();
    for (Index first = 0; first < units; first += batch_) {
      pass_.batch = {first, smaller(batch_, units - first)};
      if (traits_.forward) run(Phase::columns);
      run(Phase::planes);
      if (traits_.accumulates() && pass_.batch.count > 1) run(Phase::leftovers);
      if (traits_.back) run(Phase::columns_back);
      if (unpacks()) run(Phase::unpack);
    }
  }

 private:
  bool unpacks() const { return traits_.back && job_.units.paired; }
  bool in_place() const { return traits_.forward && job_.out_sphere == job_.in_sphere[0]; }
  Index slab_bytes(const Side& side) const { return runs_ * side.layout.slab_elements * element_bytes_; }

  // visit(side, sphere) for each side that has memory of its own.
  template <class Visit>
  void for_sides(Visit visit) {
    for (int wave = 0; wave < traits_.waves; ++wave) {
      if (traits_.forward) visit(pass_.in[wave], *job_.in_sphere[wave]);
      if (in_place()) {
        pass_.out[wave] = pass_.in[wave];
      } else if (traits_.back) {
        visit(pass_.out[wave], *job_.out_sphere);
      }
    }
  }

  void lay_out_workspace() {
    Cursor workspace;
    pass_.line_elements = round_up(*std::max_element(box_.extent.begin(), box_.extent.end()), max_lanes) + 1;
    workspace.take(4 * pass_.line_elements * element_bytes_);
    const Index rows = traits_.per_unit || job_.units.count() == 1 ? 1 : box_.extent[y_axis];
    pass_.field = workspace.take(rows * traits_.components * box_.extent[x_axis] * element_bytes_ / 2);
    for_sides([&](Side& side, const Sphere& sphere) {
      side.layout = static_cast<const CpuSphere&>(sphere).layout();
      side.plane = workspace.take(side.layout.plane_elements() * element_bytes_);
      unit_bytes_ += round_up(slab_bytes(side), memory_alignment);
    });
    pass_.workspace_bytes = workspace.used;
    if (unpacks()) unit_bytes_ += Index{4} * job_.out_sphere->count * box_.real_bytes();
  }

  // A limit that the caller set can cost threads; the default one gives way to them.
  void choose_parts_and_batch() {
    const Index units = job_.units.count();
    const Index wanted = cpu::parts_for(context_.threads(), smaller(units, max_batch) * box_.points() * 16);
    const Index needed = context_.scratch_limit_is_default() ? wanted : 1;
    const Index budget = context_.scratch_budget(needed * pass_.workspace_bytes + unit_bytes_);
    pass_.parts = static_cast<int>(smaller(wanted, (budget - unit_bytes_) / pass_.workspace_bytes));
    const Index fitting = (budget - pass_.parts * pass_.workspace_bytes) / unit_bytes_;
    const Index best = larger(best_batch(unit_bytes_, pass_.parts), ceil_div(Index{pass_.parts}, runs_));
    batch_ = even_batch(units, std::min({fitting, best, max_batch}));
  }

  void lay_out_batch(char* scratch) {
    Cursor cursor;
    pass_.workspaces = scratch + cursor.take(pass_.parts * pass_.workspace_bytes);
    for_sides(
        [&](Side& side, const Sphere&) { side.slabs = scratch + cursor.take(batch_ * slab_bytes(side)); });
    pass_.packed = scratch + cursor.used;
  }

  void run(Phase phase) const {
    cpu::with_isa(context_.isa(), [&](auto isa) {
      with_precision(box_.single ? Dtype::f32 : Dtype::f64, [&](auto real) {
        constexpr cpu::Isa set = decltype(isa)::value;
        const auto kernel = phase == Phase::planes || phase == Phase::leftovers
                                ? run_plane_phase<set, decltype(real)>
                                : run_column_phase<set, decltype(real)>;
        cpu::parallel(pass_.parts, [&](int part) { kernel(pass_, phase, part); });
      });
    });
  }

  Context& context_;
  const Box& box_;
  const Job& job_;
  KernelTraits traits_;
  Pass pass_ = {};
  Index element_bytes_ = 0;
  Index runs_ = 0;
  Index unit_bytes_ = 0;
  Index batch_ = 0;
};

class CpuGrid : public Grid {
 public:
  explicit CpuGrid(const Box& geometry)
      : Grid(geometry, {PSIKERN_DEVICE_CPU, 0}),
        z_(box.extent[z_axis], box.single),
        y_(box.extent[y_axis], box.single),
        x_(box.extent[x_axis], box.single) {}

  std::unique_ptr<Sphere> make_sphere(Sites sites) const override {
    return std::make_unique<CpuSphere>(box, sites, y_, x_);
  }

  // The tables follow each sphere's own outline, so the bound plays no part.
  int prepare(Kernel /*kernel*/, bool /*within_bound*/) const override {
    return box.smooth() ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_GENERAL;
  }

  void run(Context& context, const Job& job) const override {
    Schedule(context, box, {z_.stages(), y_.stages(), x_.stages()}, job).run();
  }

 private:
  Line z_, y_, x_;
};

}  // namespace

std::shared_ptr<Grid> make_cpu_grid(const Box& box) { return std::make_shared<CpuGrid>(box); }

}  // namespace psk::planewave
