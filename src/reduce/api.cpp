#include "context/arguments.hpp"
#include "context/launch.hpp"
#include "psikern/c/reduce.h"
#include "reduce/functors.hpp"

using namespace psk;

namespace {

constexpr int host_doubles = 4;  // two complex results

// Host memory that a kernel writes directly, which spares a copy after it.
class Mailbox {
 public:
  explicit Mailbox(const Context& context)
      : values_(static_cast<double*>(gpu::allocate_mapped(context.queue(), host_doubles * sizeof(double)))) {}
  ~Mailbox() { gpu::release_mapped(values_); }
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  double* values() const { return values_; }

 private:
  double* values_;
};

// One or two results on their way to the host.
class ToHost {
 public:
  explicit ToHost(Context& context) : context_(&context) {
    if (!context.on_gpu()) return;
    gpu::require_not_capturing(context.queue(), "wait for its result");
    values_ = context.state<Mailbox>().values();
  }
  ~ToHost() = default;
  ToHost(const ToHost&) = delete;
  ToHost& operator=(const ToHost&) = delete;

  Results results() const { return {reinterpret_cast<char*>(values_), 2 * sizeof(double), Dtype::c128}; }

  psikern_scalar wait() const {
    if (context_->on_gpu()) gpu::synchronize(context_->queue());
    return {values_[0], values_[1]};
  }

  void wait(double& first, double& second) const {
    first = wait().re;
    second = values_[2];
  }

 private:
  const Context* context_;
  double own_[host_doubles] = {};
  double* values_ = own_;
};

Array floating_input(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array x = input(context, descriptor, name);
  require_floating(x);
  return x;
}

Array real(const Array& array) {
  require_dtype(array, {Dtype::f32, Dtype::f64});
  return array;
}

Results extremes_of(const Context& context, const psikern_array* descriptor, const Array& x) {
  const Array extremes = real(output(context, descriptor, "extremes"));
  require_rank(extremes, 1);
  require_extent(extremes, 0, 2, "the minimum and the maximum");
  require_disjoint(extremes, x);
  return Results::of(extremes);
}

Results one_result(const Context& context, const psikern_array* descriptor, bool complex,
                   std::initializer_list<const Array*> inputs) {
  const Array result = output(context, descriptor, "result");
  if (result.size() != 1)
    refuse(Fault::shape, result, " has shape ", piece::shape(result), ", expected one element");
  require_floating(result);
  if (complex) require_dtype(result, {Dtype::c64, Dtype::c128});
  for (const Array* x : inputs) require_disjoint(result, *x);
  return Results::of(result);
}

void min_max(Context& context, const Array& x, Results results) {
  with_precision(x.dtype, [&](auto type) { reduce(context, Over::all, MinMax<decltype(type)>{results}, x); });
}

void clamp_min_max(Context& context, const Array& x, double lower, double upper, Results results) {
  with_precision(x.dtype, [&](auto type) {
    using R = decltype(type);
    reduce(context, Over::all, ClampMinMax<R>{{results}, static_cast<R>(lower), static_cast<R>(upper)}, x);
  });
}

template <template <class> class Reduction, class... Arrays>
void reduce_all(Context& context, Results results, const Array& x, const Arrays&... others) {
  with_floating(x.dtype, [&](auto type) {
    reduce(context, Over::all, Reduction<decltype(type)>{results}, x, others...);
  });
}

struct DotOperands {
  DotOperands(const Context& context, const psikern_array* left, const psikern_array* right, bool conjugate)
      : x(floating_input(context, left, "x")), y(input(context, right, "y")) {
    require_same_dtype(y, x);
    require_same_shape(y, x);
    if (conjugate && is_complex(x.dtype)) x.conjugated = !x.conjugated;
  }
  Array x, y;
};

void dot(Context& context, const DotOperands& given, const psikern_array* result) {
  const Results results = one_result(context, result, is_complex(given.x.dtype), {&given.x, &given.y});
  reduce_all<Dot>(context, results, given.x, given.y);
}

void dot_to_host(Context& context, const DotOperands& given, psikern_scalar* result) {
  psikern_scalar& value = dereference(result, "result");
  ToHost host(context);
  reduce_all<Dot>(context, host.results(), given.x, given.y);
  value = host.wait();
}

}  // namespace

psikern_status psikern_min_max(psikern_context* context, const psikern_array* x,
                               const psikern_array* extremes) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = real(input(ctx, x, "x"));
    min_max(ctx, values, extremes_of(ctx, extremes, values));
  });
}

psikern_status psikern_min_max_to_host(psikern_context* context, const psikern_array* x, double* minimum,
                                       double* maximum) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = real(input(ctx, x, "x"));
    double& least = dereference(minimum, "minimum");
    double& greatest = dereference(maximum, "maximum");
    ToHost host(ctx);
    min_max(ctx, values, host.results());
    host.wait(least, greatest);
  });
}

psikern_status psikern_clamp_min_max(psikern_context* context, const psikern_array* x, double lower,
                                     double upper, const psikern_array* extremes) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = real(output(ctx, x, "x"));
    clamp_min_max(ctx, values, lower, upper, extremes_of(ctx, extremes, values));
  });
}

psikern_status psikern_clamp_min_max_to_host(psikern_context* context, const psikern_array* x, double lower,
                                             double upper, double* minimum, double* maximum) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = real(output(ctx, x, "x"));
    double& least = dereference(minimum, "minimum");
    double& greatest = dereference(maximum, "maximum");
    ToHost host(ctx);
    clamp_min_max(ctx, values, lower, upper, host.results());
    host.wait(least, greatest);
  });
}

psikern_status psikern_sum(psikern_context* context, const psikern_array* x, const psikern_array* result) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = floating_input(ctx, x, "x");
    reduce_all<Sum>(ctx, one_result(ctx, result, is_complex(values.dtype), {&values}), values);
  });
}

psikern_status psikern_sum_to_host(psikern_context* context, const psikern_array* x, psikern_scalar* result) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = floating_input(ctx, x, "x");
    psikern_scalar& value = dereference(result, "result");
    ToHost host(ctx);
    reduce_all<Sum>(ctx, host.results(), values);
    value = host.wait();
  });
}

psikern_status psikern_dot(psikern_context* context, const psikern_array* x, const psikern_array* y,
                           const psikern_array* result) {
  return call(__func__, context, [&](Context& ctx) { dot(ctx, {ctx, x, y, false}, result); });
}

psikern_status psikern_dot_to_host(psikern_context* context, const psikern_array* x, const psikern_array* y,
                                   psikern_scalar* result) {
  return call(__func__, context, [&](Context& ctx) { dot_to_host(ctx, {ctx, x, y, false}, result); });
}

psikern_status psikern_dotc(psikern_context* context, const psikern_array* x, const psikern_array* y,
                            const psikern_array* result) {
  return call(__func__, context, [&](Context& ctx) { dot(ctx, {ctx, x, y, true}, result); });
}

psikern_status psikern_dotc_to_host(psikern_context* context, const psikern_array* x, const psikern_array* y,
                                    psikern_scalar* result) {
  return call(__func__, context, [&](Context& ctx) { dot_to_host(ctx, {ctx, x, y, true}, result); });
}

psikern_status psikern_norm(psikern_context* context, const psikern_array* x, const psikern_array* result) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = floating_input(ctx, x, "x");
    reduce_all<Norm>(ctx, one_result(ctx, result, false, {&values}), values);
  });
}

psikern_status psikern_norm_to_host(psikern_context* context, const psikern_array* x, double* result) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = floating_input(ctx, x, "x");
    double& value = dereference(result, "result");
    ToHost host(ctx);
    reduce_all<Norm>(ctx, host.results(), values);
    value = host.wait().re;
  });
}
