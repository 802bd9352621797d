// The C interface of exchange.
#include "planewave/arguments.hpp"
#include "planewave/exchange.hpp"
#include "psikern/c/exchange.h"

using namespace psk;
using namespace psk::planewave;

namespace {

// Gathers the arguments of a call, and checks each against those before it.
class Arguments {
 public:
  Arguments(Context& context, const psikern_sphere* sphere, const char* name)
      : context_(context),
        first_(checked_sphere(context, sphere, name)),
        first_name_(name),
        box_(first_.grid->box) {}

  // Without a sphere they are fields.
  BandSet bands(const psikern_sphere* sphere, const char* sphere_name, const Array& array) {
    if (sphere == nullptr) require_axis_of_bands(array);
    const BandSet set =
        sphere == nullptr
            ? fields(array, with_band_and_spin(checked_field(array, box_, 1, 2), 3))
            : BandSet{sphere->plan.get(),
                      checked_bands(array, second_sphere(first_, sphere, sphere_name, first_name_))};
    if (set.spins() != 1) require_extent(set.array, 1, 2, "the components of a spinor");
    if (spin_model_ != nullptr && set.spins() != spins_) {
      refuse(Fault::shape, array, set.spins() == 2 ? " holds spinors, but " : " holds no spinors, but ",
             piece::name(spin_model_), spins_ == 2 ? " does" : " does not");
    }
    spin_model_ = array.name;
    spins_ = set.spins();
    return set;
  }

  // `boxed` is (band, spin, n1, n2, n3).
  BandSet fields(const Array& given, const Array& boxed) const {
    require_dtype(given, {complex_of(box_.stored_type()), box_.stored_type()});
    return {nullptr, boxed};
  }

  Array read(const psikern_array* descriptor, const char* name) {
    return inputs_[input_count_++] = input(context_, descriptor, name);
  }

  Party party(const psikern_sphere* sphere, const char* sphere_name, const Array& array) {
    const BandSet set = bands(sphere, sphere_name, array);
    return {set.count(), set, {}, {}};
  }

  void weigh(Party& party, const psikern_array* weights, const char* name) {
    party.weights = checked_weights(read(weights, name), box_, party.count);
  }

  // Like `psi`.
  BandSet results(const psikern_sphere& sphere, const Array& psi, const psikern_array* out,
                  const char* name) const {
    return {sphere.plan.get(), checked_results(output(context_, out, name), psi, sphere)};
  }

  Coulomb coulomb(const psikern_array* kernel) {
    const Array given = read(kernel, "kernel");
    require_dtype(given, {box_.stored_type(), Dtype::f64});
    return {shared_field(checked_field(given, box_, 0, 0).broadcast(0, 1), box_),
            {box_.extent[z_axis], box_.extent[y_axis], box_.extent[x_axis]},
            1 / static_cast<double>(box_.points()),
            false};
  }

  BandSet pairs(const Array& array) const {
    require_dtype(array, {complex_of(box_.stored_type())});
    require_rank(array, 3);
    require_extent(array, 2, first_.plan->count, "the number of plane waves in its sphere");
    return {first_.plan.get(), array};
  }

  void run(Exchange exchange, psikern_scalar alpha, psikern_scalar beta) const {
    const BandSet& written = exchange.targets.results ? *exchange.targets.results : exchange.pairs;
    const BandSet* const second = exchange.sources.results ? &*exchange.sources.results : nullptr;
    for (const BandSet* result : {&written, second}) {
      if (result == nullptr) continue;
      for (int i = 0; i < input_count_; ++i) require_disjoint(result->array, inputs_[i]);
      if (result->real()) require_real_operands(exchange, *result, alpha, beta);
    }
    if (second != nullptr && !exchange.triangular) require_disjoint(second->array, written.array);

    exchange.kernel = spins_ == 2      ? Kernel::spinor_exchange
                      : written.real() ? Kernel::gamma_exchange
                                       : Kernel::exchange;
    if (exchange.coulomb) exchange.coulomb->even = written.real() || exchange.triangular;
    exchange.alpha = factor_of(alpha);
    exchange.beta = factor_of(beta);
    run_exchange(context_, *first_.grid, exchange);
  }

  const Box& box() const { return box_; }

 private:
  void require_axis_of_bands(const Array& fields) const {
    const auto spans = [&](int axis) { return fields.extent[axis] >= box_.caller_extent(axis); };
    const bool one_box =
        fields.rank == 3 && fields.extent[2] != box_.padded_points() && spans(0) && spans(1) && spans(2);
    if (fields.rank == 1 || one_box)
      refuse(Fault::shape, fields, " has the shape ", piece::shape(fields),
             ", but fields need an axis of bands, even for one band");
  }

  static void require_real_operands(const Exchange& exchange, const BandSet& result, psikern_scalar alpha,
                                    psikern_scalar beta) {
    const char* const why =
        result.sphere != nullptr ? " is on a gamma sphere, which holds real functions only" : " is real";
    for (const BandSet& operand :
         {exchange.targets.bands.value_or(exchange.pairs), *exchange.sources.bands}) {
      if (!operand.real()) refuse(result.array, why, ", but ", operand.array, " holds complex functions");
    }
    require_real_factor(alpha, "alpha", result.array, why);
    require_real_factor(beta, "beta", result.array, why);
  }

  Context& context_;
  const psikern_sphere& first_;
  const char* first_name_;
  const Box& box_;
  Array inputs_[5] = {};
  int input_count_ = 0;
  const char* spin_model_ = nullptr;
  Index spins_ = 1;
};

// All but the results of the plain form.
Exchange plain_exchange(Arguments& given, const psikern_sphere* sphere, const Array& psi,
                        const psikern_sphere* source_sphere, const psikern_array* phi,
                        const psikern_array* weights, const psikern_array* kernel) {
  Exchange exchange;
  exchange.targets = given.party(sphere, "sphere", psi);
  exchange.sources = given.party(source_sphere, "source_sphere", given.read(phi, "phi"));
  given.weigh(exchange.sources, weights, "weights");
  exchange.coulomb = given.coulomb(kernel);
  return exchange;
}

}  // namespace

psikern_status psikern_apply_exchange(psikern_context* context, const psikern_sphere* sphere,
                                      const psikern_array* psi, const psikern_sphere* source_sphere,
                                      const psikern_array* phi, const psikern_array* weights,
                                      const psikern_array* kernel, psikern_scalar alpha, psikern_scalar beta,
                                      const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, sphere, "sphere");
    const Array bands = given.read(psi, "psi");
    Exchange exchange = plain_exchange(given, sphere, bands, source_sphere, phi, weights, kernel);
    exchange.targets.results = given.results(*sphere, bands, out, "out");
    given.run(exchange, alpha, beta);
  });
}

psikern_status psikern_accumulate_exchange(psikern_context* context, const psikern_sphere* sphere,
                                           const psikern_array* psi, const psikern_sphere* source_sphere,
                                           const psikern_array* phi, const psikern_array* weights,
                                           const psikern_array* kernel, psikern_scalar alpha,
                                           const psikern_array* field) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, sphere, "sphere");
    const Array bands = given.read(psi, "psi");
    Exchange exchange = plain_exchange(given, sphere, bands, source_sphere, phi, weights, kernel);
    const Array sums = output(ctx, field, "field");
    exchange.targets.results = given.fields(sums, checked_band_fields(sums, given.box(), bands));
    given.run(exchange, alpha, {1, 0});
  });
}

psikern_status psikern_apply_symmetric_exchange(psikern_context* context, const psikern_sphere* sphere,
                                                const psikern_array* psi, const psikern_array* weights,
                                                const psikern_array* kernel, psikern_scalar alpha,
                                                psikern_scalar beta, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, sphere, "sphere");
    const Array bands = given.read(psi, "psi");
    Exchange exchange;
    exchange.targets = given.party(sphere, "sphere", bands);
    given.weigh(exchange.targets, weights, "weights");
    exchange.coulomb = given.coulomb(kernel);
    exchange.targets.results = given.results(*sphere, bands, out, "out");
    exchange.sources = exchange.targets;
    exchange.triangular = true;
    given.run(exchange, alpha, beta);
  });
}

psikern_status psikern_apply_mutual_exchange(psikern_context* context, const psikern_sphere* sphere_a,
                                             const psikern_array* psi_a, const psikern_array* weights_a,
                                             const psikern_sphere* sphere_b, const psikern_array* psi_b,
                                             const psikern_array* weights_b, const psikern_array* kernel,
                                             psikern_scalar alpha, psikern_scalar beta,
                                             const psikern_array* out_a, const psikern_array* out_b) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, sphere_a, "sphere_a");
    const Array bands[] = {given.read(psi_a, "psi_a"), given.read(psi_b, "psi_b")};
    Exchange exchange;
    exchange.targets = given.party(sphere_a, "sphere_a", bands[0]);
    exchange.sources = given.party(&dereference(sphere_b, "sphere_b"), "sphere_b", bands[1]);
    given.weigh(exchange.targets, weights_a, "weights_a");
    given.weigh(exchange.sources, weights_b, "weights_b");
    exchange.coulomb = given.coulomb(kernel);
    exchange.targets.results = given.results(*sphere_a, bands[0], out_a, "out_a");
    exchange.sources.results = given.results(*sphere_b, bands[1], out_b, "out_b");
    given.run(exchange, alpha, beta);
  });
}

psikern_status psikern_to_pair_densities(psikern_context* context, const psikern_sphere* sphere,
                                         const psikern_array* psi, const psikern_sphere* source_sphere,
                                         const psikern_array* phi, const psikern_sphere* pair_sphere,
                                         const psikern_array* pairs) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, pair_sphere, "pair_sphere");
    Exchange exchange;
    exchange.targets = given.party(sphere, "sphere", given.read(psi, "psi"));
    exchange.sources = given.party(source_sphere, "source_sphere", given.read(phi, "phi"));
    exchange.pairs = given.pairs(output(ctx, pairs, "pairs"));
    require_extent(exchange.pairs.array, 0, exchange.targets.count, {"the number of bands in ", "psi"});
    require_extent(exchange.pairs.array, 1, exchange.sources.count, {"the number of bands in ", "phi"});
    given.run(exchange, {1, 0}, {0, 0});
  });
}

psikern_status psikern_apply_pair_potentials(psikern_context* context, const psikern_sphere* pair_sphere,
                                             const psikern_array* pairs, const psikern_sphere* source_sphere,
                                             const psikern_array* phi, const psikern_array* weights,
                                             psikern_scalar alpha, psikern_scalar beta,
                                             const psikern_sphere* sphere, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    Arguments given(ctx, pair_sphere, "pair_sphere");
    Exchange exchange;
    exchange.sources = given.party(source_sphere, "source_sphere", given.read(phi, "phi"));
    given.weigh(exchange.sources, weights, "weights");
    const BandSet results = given.bands(sphere, "sphere", output(ctx, out, "out"));
    exchange.targets = {results.count(), {}, {}, results};
    exchange.pairs = given.pairs(given.read(pairs, "pairs"));
    require_extent(exchange.pairs.array, 0, results.count(), {"the number of bands in ", "out"});
    require_extent(exchange.pairs.array, 1, exchange.sources.count, {"the number of bands in ", "phi"});
    given.run(exchange, alpha, beta);
  });
}
