// The C interface of the operators: bands become whole, go through the main library, and are spread again.
#include "passage.hpp"
#include "psikern/c/exchange.h"

using namespace psk;
using namespace psk::mpi;

namespace {

Array checked_weights(const Local& local, const psikern_array* descriptor, Index bands) {
  const Array weights = local.input(descriptor, "weights");
  require_rank(weights, 1);
  require_extent(weights, 0, bands, "the number of bands");
  return weights;
}

// On a single rank the caller's arrays are whole already.
const psikern_sphere* sole_sphere(const psikern_mpi_sphere* sphere, const char* name) {
  const std::size_t ranks = dereference(sphere, name).waves.size();
  if (ranks != 1) refuse(piece::name(name), " was made by ", ranks, " ranks, but the context has one");
  return sphere->whole.get();
}

void accumulate(Collective& all, psikern_mpi_context& context, const psikern_mpi_sphere* sphere,
                const psikern_array* psi, const std::optional<Table>& wavevectors,
                const psikern_array* weights, const psikern_array* field) {
  const Local& local = context.local;
  const auto run = [&](const psikern_sphere* waves, const psikern_array* bands, const psikern_array* vectors,
                       const psikern_array* factors) {
    check(wavevectors
              ? psikern_accumulate_kinetic_density(local.context, waves, bands, vectors, factors, field)
              : psikern_accumulate_density(local.context, waves, bands, factors, field));
  };
  if (all.ranks() == 1)
    return run(sole_sphere(sphere, "sphere"), psi, wavevectors ? wavevectors->descriptor : nullptr, weights);

  Passage passage(all, context);
  Array factors = {};
  const auto add = [&](const Array& bands, const Array& own_factors) {
    const std::optional<Described> vectors = passage.whole_table();
    run(sphere->whole.get(), Described(bands),
        vectors ? *vectors : static_cast<const psikern_array*>(nullptr), Described(own_factors));
  };
  all.attempt([&] {
    passage.check(sphere, psi, wavevectors);
    factors = checked_weights(local, weights, passage.psi().bands());
    const Array written = local.output(field, wavevectors ? "tau" : "rho");
    passage.require_disjoint_inputs(written, false);
    require_disjoint(written, factors);
    passage.reserve(1);
    // No rank may add to its field if another will fail. Without bands the call checks its arguments, and
    // with weights of zero it takes its scratch memory.
    const Array bands = passage.largest_round();
    add(bands.slice(0, 0, 0), factors.slice(0, 0, 0));
    add(bands, local.zero().broadcast(0, bands.extent[0]));
  });
  passage.start();
  passage.in_rounds([&](const Array& bands, Range own) {
    if (own.count > 0) all.attempt([&] { add(bands, factors.slice(0, own.first, own.count)); });
  });
}

void apply(Collective& all, psikern_mpi_context& context, const psikern_mpi_sphere* sphere,
           psikern_scalar alpha, const psikern_array* v, const std::optional<Table>& table,
           const psikern_array* psi, psikern_scalar beta, const psikern_array* out) {
  const Local& local = context.local;
  const auto run = [&](const psikern_sphere* waves, const psikern_array* rows, const psikern_array* bands,
                       psikern_scalar kept, const psikern_array* results) {
    check(table && table->vectors
              ? psikern_apply_kinetic_potential(local.context, waves, alpha, v, rows, bands, kept, results)
              : psikern_apply_potential_scaled(local.context, waves, alpha, v, rows, bands, kept, nullptr,
                                               results));
  };
  if (all.ranks() == 1)
    return run(sole_sphere(sphere, "sphere"), table ? table->descriptor : nullptr, psi, beta, out);

  Passage passage(all, context);
  Spread results = {};
  all.attempt([&] {
    passage.check(sphere, psi, table);
    results = passage.checked_out(out, beta);
    const Array written = checked_array(out, "out");
    passage.require_disjoint_inputs(written, true);
    require_disjoint(written, checked_array(v, "v"));
    passage.reserve(1);
  });
  passage.start();
  const std::optional<Described> rows = passage.whole_table();
  passage.in_rounds([&](const Array& whole, Range) {
    const Described bands = whole;
    all.attempt([&] {
      run(sphere->whole.get(), rows ? *rows : static_cast<const psikern_array*>(nullptr), bands, {0, 0},
          bands);
    });
    passage.deliver(whole, beta, results);
  });
}

}  // namespace

psikern_status psikern_mpi_accumulate_density(psikern_mpi_context* context, const psikern_mpi_sphere* sphere,
                                              const psikern_array* psi, const psikern_array* weights,
                                              const psikern_array* rho) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    accumulate(all, ctx, sphere, psi, std::nullopt, weights, rho);
  });
}

psikern_status psikern_mpi_accumulate_kinetic_density(
    psikern_mpi_context* context, const psikern_mpi_sphere* sphere, const psikern_array* psi,
    const psikern_array* wavevectors, const psikern_array* weights, const psikern_array* tau) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    accumulate(all, ctx, sphere, psi, Table{wavevectors, "wavevectors", true}, weights, tau);
  });
}

psikern_status psikern_mpi_apply_potential(psikern_mpi_context* context, const psikern_mpi_sphere* sphere,
                                           psikern_scalar alpha, const psikern_array* v,
                                           const psikern_array* kinetic, const psikern_array* psi,
                                           psikern_scalar beta, const psikern_array* out) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    std::optional<Table> table;
    if (kinetic != nullptr) table = {kinetic, "kinetic", false};
    apply(all, ctx, sphere, alpha, v, table, psi, beta, out);
  });
}

psikern_status psikern_mpi_apply_kinetic_potential(psikern_mpi_context* context,
                                                   const psikern_mpi_sphere* sphere, psikern_scalar alpha,
                                                   const psikern_array* v, const psikern_array* wavevectors,
                                                   const psikern_array* psi, psikern_scalar beta,
                                                   const psikern_array* out) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    apply(all, ctx, sphere, alpha, v, Table{wavevectors, "wavevectors", true}, psi, beta, out);
  });
}

psikern_status psikern_mpi_apply_exchange(psikern_mpi_context* context, const psikern_mpi_sphere* sphere,
                                          const psikern_array* psi, const psikern_mpi_sphere* source_sphere,
                                          const psikern_array* phi, const psikern_array* weights,
                                          const psikern_array* kernel, psikern_scalar alpha,
                                          psikern_scalar beta, const psikern_array* out) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    const Local& local = ctx.local;
    if (all.ranks() == 1) {
      return check(psikern_apply_exchange(
          local.context, sole_sphere(sphere, "sphere"), psi,
          source_sphere != nullptr ? sole_sphere(source_sphere, "source_sphere") : nullptr, phi, weights,
          kernel, alpha, beta, out));
    }
    Passage passage(all, ctx);
    Spread results = {}, sources = {};
    Array factors = {};
    all.attempt([&] {
      passage.check(sphere, psi, std::nullopt);
      results = passage.checked_out(out, beta);
      const Array written = checked_array(out, "out");
      passage.require_disjoint_inputs(written, false);
      require_disjoint(written, checked_array(phi, "phi"));
      require_disjoint(written, checked_array(weights, "weights"));
      require_disjoint(written, checked_array(kernel, "kernel"));
      if (source_sphere == nullptr) return passage.reserve(2);
      sources = checked_psi(all, source_sphere, "source_sphere", local.input(phi, "phi"));
      require_same_dtype(sources.array, results.array);
      factors = checked_weights(local, weights, sources.bands());
      all.expect(Common::source_sphere, (Digest() << source_sphere->digest << sources.spins()).value());
      all.expect(Common::sources, sources.bands());
      passage.reserve(2, &sources);
    });
    passage.start();
    passage.in_rounds([&](const Array& targets, Range own) {
      const Array sums = passage.second_copy(own.count);
      const auto add = [&](const psikern_sphere* waves, const psikern_array* bands,
                           const psikern_array* shares, double kept) {
        all.attempt([&] {
          check(psikern_apply_exchange(local.context, sphere->whole.get(), Described(targets), waves, bands,
                                       shares, kernel, alpha, {kept, 0}, Described(sums)));
        });
      };
      if (source_sphere == nullptr) {
        add(nullptr, phi, weights, 0);
      } else {
        passage.over_sources(sources, [&](const Array& bands, Range some) {
          add(source_sphere->whole.get(), Described(bands),
              Described(factors.slice(0, some.first, some.count)), some.first == 0 ? 0 : 1);
        });
      }
      passage.deliver(sums, beta, results);
    });
  });
}
