// The C interface of tensor permutation.
#include "context/arguments.hpp"
#include "permute/gpu/launch.hpp"
#include "permute/group.hpp"

using namespace psk;
using namespace psk::permute;

namespace {

// The checks that concern a pointer come when the plan is run.
Array unplaced(const psikern_array* descriptor, const char* name) {
  alignas(16) static char anywhere;
  psikern_array copy = dereference(descriptor, name);
  copy.data = &anywhere;
  return checked_array(&copy, name);
}

void run(const Context& context, const Plan& plan, const void* x, psikern_scalar alpha, psikern_scalar beta,
         void* out) {
  if (plan.empty()) return;
  const Move move = plan.move(x, alpha, beta, out);
  if constexpr (gpu::built) {
    if (context.on_gpu()) return move_on_gpu(context.queue(), move);
  }
  move_on_cpu(context, move);
}

}  // namespace

psikern_status psikern_permute(psikern_context* context, const psikern_array* x, int32_t rank,
                               const int64_t* axes, psikern_scalar alpha, psikern_scalar beta,
                               const psikern_array* out) {
  return call(__func__, context, [&](const Context& ctx) {
    const Array from = input(ctx, x, "x");
    const Array to = output(ctx, out, "out");
    const Plan plan(from, rank, axes, to);
    plan.require_factors(alpha, beta);
    require_disjoint(to, from);
    run(ctx, plan, from.data, alpha, beta, to.data);
  });
}

psikern_status psikern_permutation_create(const psikern_array* x, int32_t rank, const int64_t* axes,
                                          const psikern_array* out, psikern_permutation** permutation) {
  return guard(__func__, [&] {
    psikern_permutation*& result = dereference(permutation, "permutation");
    const Array from = unplaced(x, "x");
    const Array to = unplaced(out, "out");
    require_writable(to, *out);
    result = new psikern_permutation(from, rank, axes, to);
  });
}

void psikern_permutation_destroy(psikern_permutation* permutation) { delete permutation; }

psikern_status psikern_permute_planned(psikern_context* context, const psikern_permutation* permutation,
                                       const void* x, psikern_scalar alpha, psikern_scalar beta, void* out) {
  return call(__func__, context, [&](const Context& ctx) {
    dereference(permutation, "permutation").require_factors(alpha, beta);
    permutation->require_pointers(ctx, x, out);
    run(ctx, *permutation, x, alpha, beta, out);
  });
}

psikern_status psikern_permute_grouped(psikern_context* context, int64_t count,
                                       const psikern_permute_item* items, psikern_scalar alpha,
                                       psikern_scalar beta) {
  return call(__func__, context, [&](const Context& ctx) {
    require_group(ctx, count, items, alpha, beta);
    const auto move_of = [&](Index i) {
      return items[i].permutation->move(items[i].x, alpha, beta, items[i].out);
    };
    if constexpr (gpu::built) {
      if (ctx.on_gpu()) return move_group_on_gpu(ctx.queue(), count, move_of);
    }
    move_group_on_cpu(ctx, count, move_of);
  });
}
