// The grid and sphere plans. Each back end derives its own.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "planewave/pipeline.hpp"

namespace psk::planewave {

class Sphere {
 public:
  explicit Sphere(const Sites& sites) : count(sites.count), origin(sites.origin), gamma(sites.gamma) {}
  explicit Sphere(int room) : count(room), origin(-1), gamma(false) {}
  virtual ~Sphere() = default;

  const int count;
  const int origin;
  const bool gamma;
};

// A job has stacks in a format that is not general, and the kernels for that cannot be had.
struct FormatUnavailable : std::exception {};

class Grid {
 public:
  Grid(const Box& geometry, psikern_device place) : box(geometry), device(place) {}
  virtual ~Grid() = default;

  virtual std::unique_ptr<Sphere> make_sphere(Sites sites) const = 0;
  // A sphere for each list, or one for all that has room for `count` plane waves; see Units::member_of.
  virtual std::vector<std::unique_ptr<const Sphere>> make_spheres(std::vector<Sites> lists,
                                                                  int count) const = 0;
  // For one sphere, or if that is null for all within the bound. Returns a PSIKERN_PATH_* value.
  virtual int prepare_kernel(Kernel kernel, const Sphere* sphere) const = 0;
  virtual void prepare_in_background(Kernel /*kernel*/, const Sphere* /*sphere*/) const {}

  // A job has at least one unit, and its spheres come from this grid.
  void run(Context& context, const Job& job) const { carry_out(context, job, Intent::run); }
  Needs prepare(Context& context, const Job& job) const { return carry_out(context, job, Intent::prepare); }

  // For a kernel with pairs. It is the general format if that is asked for, or the only one.
  virtual StackFormat stack_format(const Context& context, Kernel kernel, bool general) const = 0;
  // Fills `table`, of format.coulomb_bytes, for the turn. The path finds out where the kernel is zero.
  virtual void lay_out(const Context& context, const StackFormat& format, const Coulomb& coulomb,
                       char* table) const = 0;
  virtual void restack(const Context& context, const StackFormat& format, const Restacking& work) const = 0;

  const Box box;
  const psikern_device device;

 private:
  virtual Needs carry_out(Context& context, const Job& job, Intent intent) const = 0;
};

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
