// The grid and sphere plans. Each back end derives its own.
#pragma once

#include <memory>
#include <utility>

#include "context/context.hpp"
#include "planewave/box.hpp"
#include "planewave/job.hpp"

namespace psk::planewave {

class Sphere {
 public:
  explicit Sphere(const Sites& sites)
      : count(sites.count), origin(sites.origin), gamma(sites.gamma), within_bound(sites.within_bound) {}
  virtual ~Sphere() = default;

  const int count;
  const int origin;
  const bool gamma;
  const bool within_bound;
};

class Grid {
 public:
  Grid(const Box& geometry, psikern_device place) : box(geometry), device(place) {}
  virtual ~Grid() = default;

  virtual std::unique_ptr<Sphere> make_sphere(Sites sites) const = 0;
  // For one sphere, or if that is null for all within the bound. Returns a PSIKERN_PATH_* value.
  virtual int prepare(Kernel kernel, const Sphere* sphere) const = 0;
  // The job has at least one unit, and its spheres come from this grid.
  virtual void run(Context& context, const Job& job) const = 0;

  const Box box;
  const psikern_device device;
};

inline bool all_within_bound(const Job& job) {
  const auto within = [](const Sphere* sphere) { return sphere == nullptr || sphere->within_bound; };
  return within(job.in_sphere[0]) && within(job.in_sphere[1]) && within(job.out_sphere);
}

std::shared_ptr<Grid> make_cpu_grid(const Box& box);
std::shared_ptr<Grid> make_gpu_grid(const Box& box, const Context& context, bool never_compile);

}  // namespace psk::planewave

struct psikern_grid {
  std::shared_ptr<const psk::planewave::Grid> plan;
};

struct psikern_sphere {
  std::shared_ptr<const psk::planewave::Grid> grid;
  std::unique_ptr<const psk::planewave::Sphere> plan;
};
