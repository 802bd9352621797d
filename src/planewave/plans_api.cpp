// The C interface of grids and spheres.
#include "context/arguments.hpp"
#include "core/sized_struct.hpp"
#include "planewave/plans.hpp"

using namespace psk;
using namespace psk::planewave;

namespace {

#define PSK_CHECK(name, suffix, ...) static_assert(static_cast<int>(Kernel::name) == PSIKERN_KERNEL_##suffix);
PSK_KERNELS(PSK_CHECK)
#undef PSK_CHECK

// The switch is over the public type, so a public value that the list lacks does not compile.
using PublicKernel = decltype(PSIKERN_KERNEL_TO_GRID);
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
Kernel kernel_of(PublicKernel value) {
#define PSK_CASE(name, suffix, ...) \
  case PSIKERN_KERNEL_##suffix:     \
    return Kernel::name;
  switch (value) { PSK_KERNELS(PSK_CASE) }
#undef PSK_CASE
  __builtin_unreachable();
}
#pragma GCC diagnostic pop

Kernel checked_kernel(int32_t kernel) {
  if (kernel < 0 || kernel >= kernel_count)
    refuse(piece::name("kernel"), " is ", kernel, ", expected a PSIKERN_KERNEL_* value");
  return kernel_of(static_cast<PublicKernel>(kernel));
}

void prepare(const Grid& grid, int32_t kernel, const Sphere* sphere, int32_t* path) {
  const int taken = grid.prepare_kernel(checked_kernel(kernel), sphere);
  if (path != nullptr) *path = taken;
}

std::shared_ptr<Grid> make_grid(const Context& context, const Box& box, [[maybe_unused]] bool never_compile) {
  if constexpr (gpu::built) {
    if (context.on_gpu()) return make_gpu_grid(box, context, never_compile);
  }
  return make_cpu_grid(box);
}

}  // namespace

psikern_status psikern_grid_create(psikern_context* context, const int64_t extents[3],
                                   const psikern_grid_options* options, psikern_grid** grid) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    psikern_grid*& result = dereference(grid, "grid");
    const psikern_grid_options given = read_options(options);
    result = new psikern_grid{make_grid(ctx, checked_box(extents, given), given.never_compile != 0)};
  });
}

void psikern_grid_destroy(psikern_grid* grid) { delete grid; }

psikern_status psikern_sphere_create(const psikern_grid* grid, const psikern_array* miller,
                                     const psikern_sphere_options* options, psikern_sphere** sphere) {
  return guard(__func__, [&] {
    psikern_sphere*& result = dereference(sphere, "sphere");
    const auto& plan = dereference(grid, "grid").plan;
    Sites sites = checked_sites(plan->box, host_input(miller, "miller"), read_options(options).gamma != 0);
    result = new psikern_sphere{plan, plan->make_sphere(std::move(sites))};
  });
}

psikern_status psikern_sphere_create_from_offsets(const psikern_grid* grid, const psikern_array* offsets,
                                                  int32_t base, const psikern_sphere_options* options,
                                                  psikern_sphere** sphere) {
  return guard(__func__, [&] {
    psikern_sphere*& result = dereference(sphere, "sphere");
    const auto& plan = dereference(grid, "grid").plan;
    Sites sites =
        sites_at_offsets(plan->box, host_input(offsets, "offsets"), base, read_options(options).gamma != 0);
    result = new psikern_sphere{plan, plan->make_sphere(std::move(sites))};
  });
}

void psikern_sphere_destroy(psikern_sphere* sphere) { delete sphere; }

psikern_status psikern_grid_prepare(const psikern_grid* grid, int32_t kernel, int32_t* path) {
  return guard(__func__, [&] { prepare(*dereference(grid, "grid").plan, kernel, nullptr, path); });
}

psikern_status psikern_sphere_prepare(const psikern_sphere* sphere, int32_t kernel, int32_t* path) {
  return guard(__func__, [&] {
    const psikern_sphere& given = dereference(sphere, "sphere");
    prepare(*given.grid, kernel, given.plan.get(), path);
  });
}

psikern_status psikern_grid_prepare_in_background(const psikern_grid* grid, int32_t kernel) {
  return guard(__func__, [&] {
    dereference(grid, "grid").plan->prepare_in_background(checked_kernel(kernel), nullptr);
  });
}

psikern_status psikern_sphere_prepare_in_background(const psikern_sphere* sphere, int32_t kernel) {
  return guard(__func__, [&] {
    const psikern_sphere& given = dereference(sphere, "sphere");
    given.grid->prepare_in_background(checked_kernel(kernel), given.plan.get());
  });
}
