#include <algorithm>

#include "cpu/threads.hpp"
#include "planewave/cpu/coulomb.hpp"
#include "planewave/cpu/path.hpp"
#include "planewave/cpu/sphere.hpp"

namespace psk::planewave {
namespace {

class CpuGrid : public Grid {
 public:
  explicit CpuGrid(const Box& geometry)
      : Grid(geometry, {PSIKERN_DEVICE_CPU, 0}),
        lines_{{box.extent[z_axis], box.single},
               {box.extent[y_axis], box.single},
               {box.extent[x_axis], box.single}} {
    for (int axis = 0; axis < 3; ++axis) {
      geometry_.extent[axis] = box.extent[axis];
      geometry_.stages[axis] = lines_[axis].stages();
    }
  }

  std::unique_ptr<Sphere> make_sphere(Sites sites) const override {
    return std::make_unique<CpuSphere>(box, sites, geometry_.stages[y_axis], geometry_.stages[x_axis]);
  }

  std::vector<std::unique_ptr<const Sphere>> make_spheres(std::vector<Sites> lists,
                                                          int /*count*/) const override {
    std::vector<std::unique_ptr<const Sphere>> spheres;
    spheres.reserve(lists.size());
    for (Sites& sites : lists) spheres.push_back(make_sphere(std::move(sites)));
    return spheres;
  }

  // The tables follow each sphere's own outline, so the bound plays no part.
  int prepare_kernel(Kernel /*kernel*/, const Sphere* /*sphere*/) const override {
    return box.smooth() ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_GENERAL;
  }

  StackFormat stack_format(const Context& context, Kernel kernel, bool /*general*/) const override {
    const int lanes = cpu::vector_bytes(context.isa()) / box.real_bytes();
    const Index points = box.points() / box.extent[z_axis] * round_up(box.extent[z_axis], lanes);
    // Layers that are read side by side should not share the sets of the caches.
    const Index layer_points = round_up(points, 1024) + 11 * max_lanes;
    // A job's sources and their slabs should stay in the cache. Where not even one does, more of them share
    // each visit to a target.
    const Index cached = (Index{7} << 20) / (4 * points * box.real_bytes());
    return {kernel,
            false,
            layer_points,
            coulomb_table_bytes(box),
            context.threads(),
            cached == 0 ? 4 : std::clamp<Index>(cached, 2, 8)};
  }

  void lay_out(const Context& context, const StackFormat& /*format*/, const Coulomb& coulomb,
               char* table) const override {
    fill_coulomb_table(context, box, geometry_.stages, coulomb, table);
  }

  void restack(const Context& context, const StackFormat& /*format*/, const Restacking& work) const override {
    CpuPass pass = geometry_;
    pass.parts = cpu::parts_for(context.threads(), work.units.count() * box.points() * 16);
    with_types(context, box, [&](auto isa, auto real, auto /*stored*/) {
      cpu::parallel(pass.parts,
                    [&](int part) { restack_rows<decltype(isa)::value, decltype(real)>(pass, work, part); });
    });
  }

 private:
  Needs carry_out(Context& context, const Job& job, Intent intent) const override {
    CpuPath path(context, box, geometry_, job);
    return Pipeline(box, job, path).carry_out(context, intent);
  }

  Line lines_[3];
  CpuPass geometry_ = {};
};

}  // namespace

std::shared_ptr<Grid> make_cpu_grid(const Box& box) { return std::make_shared<CpuGrid>(box); }

}  // namespace psk::planewave
