#include "planewave/cpu/schedule.hpp"
#include "planewave/cpu/sphere.hpp"

namespace psk::planewave {
namespace {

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
  int prepare(Kernel /*kernel*/, const Sphere* /*sphere*/) const override {
    return box.smooth() ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_GENERAL;
  }

  void run(Context& context, const Job& job) const override {
    run_on_cpu(context, box, {z_.stages(), y_.stages(), x_.stages()}, job);
  }

 private:
  Line z_, y_, x_;
};

}  // namespace

std::shared_ptr<Grid> make_cpu_grid(const Box& box) { return std::make_shared<CpuGrid>(box); }

}  // namespace psk::planewave
