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

void run(const Context& context, const Plan& plan, const void* in, psikern_scalar alpha, psikern_scalar beta,
         void* out) {
  if (plan.empty()) return;
  const Move move = plan.move(in, alpha, beta, out);
  if constexpr (gpu::built) {
    if (context.on_gpu()) return move_on_gpu(context.queue(), move);
  }
  move_on_cpu(context, move);
}

}  // namespace

psikern_status psikern_permute(psikern_context* context, const psikern_array* in, int32_t rank,
                               const int64_t* axes, psikern_scalar alpha, psikern_scalar beta,
                               const psikern_array* out) {
  return call(__func__, context, [&](const Context& ctx) {
    const Array from = input(ctx, in, "in");
    const Array to = output(ctx, out, "out");
    const Plan plan(from, rank, axes, to);
    plan.require_factors(alpha, beta);
    require_disjoint(to, from);
    run(ctx, plan, from.data, alpha, beta, to.data);
  });
}

psikern_status psikern_permutation_create(const psikern_array* in, int32_t rank, const int64_t* axes,
                                          const psikern_array* out, psikern_permutation** plan) {
  return guard(__func__, [&] {
    psikern_permutation*& result = dereference(plan, "plan");
    const Array from = unplaced(in, "in");
    const Array to = unplaced(out, "out");
    require_writable(to, *out);
    result = new psikern_permutation(from, rank, axes, to);
  });
}

void psikern_permutation_destroy(psikern_permutation* plan) { delete plan; }

psikern_status psikern_permute_planned(psikern_context* context, const psikern_permutation* plan,
                                       const void* in, psikern_scalar alpha, psikern_scalar beta, void* out) {
  return call(__func__, context, [&](const Context& ctx) {
    dereference(plan, "plan").require_factors(alpha, beta);
    plan->require_pointers(ctx, in, out);
    run(ctx, *plan, in, alpha, beta, out);
  });
}

psikern_status psikern_permute_grouped(psikern_context* context, int64_t count,
                                       const psikern_permute_item* items, psikern_scalar alpha,
                                       psikern_scalar beta) {
  return call(__func__, context, [&](const Context& ctx) {
    require_group(ctx, count, items, alpha, beta);
    const auto move_of = [&](Index i) { return items[i].plan->move(items[i].in, alpha, beta, items[i].out); };
    if constexpr (gpu::built) {
      if (ctx.on_gpu()) return move_group_on_gpu(ctx.queue(), count, move_of);
    }
    move_group_on_cpu(ctx, count, move_of);
  });
}
