#include "planewave/exchange.hpp"

#include "context/memory.hpp"
#include "core/log.hpp"
#include "planewave/arguments.hpp"
#include "planewave/exchange_blocks.hpp"

namespace psk::planewave {
namespace {

// Some bands of a party on the grid, and their sums. Either is null if the call has no use for it.
struct Stacks {
  char* layers;
  char* sums;
  Batch bands;
};

class Driver {
 public:
  Driver(Context& context, const Grid& grid, const Exchange& exchange, bool general)
      : context_(context),
        grid_(grid),
        box_(grid.box),
        call_(exchange),
        format_(grid.stack_format(context, exchange.kernel, general)),
        paired_(exchange.kernel == Kernel::gamma_exchange),
        band_layers_(traits_of(exchange.kernel).components) {}

  // Compiles what all jobs need, and writes nothing.
  BlockProblem prepare() const {
    BlockProblem problem = {};
    problem.bands_per_unit = paired_ ? 2 : 1;
    problem.targets = ceil_div(call_.targets.count, problem.bands_per_unit);
    problem.sources = larger<Index>(ceil_div(call_.sources.count, problem.bands_per_unit), 1);
    problem.target_bytes = layer_bytes(call_.targets, 1) + sum_bytes(call_.targets, 1);
    problem.source_bytes = layer_bytes(call_.sources, 1) + sum_bytes(call_.sources, 1);
    problem.mutual = call_.sources.results.has_value();
    problem.triangular = call_.triangular;
    problem.best_targets = format_.best_targets;
    problem.best_sources = format_.best_sources;
    const auto include = [&](const Job& job) {
      const Needs needs = grid_.prepare(context_, job);
      Needs& all = problem.transforms;
      all = {larger(all.per_unit, needs.per_unit), larger(all.least, needs.least),
             larger(all.best, needs.best), larger(all.best_units, needs.best_units)};
    };
    for (const Party* party : {&call_.targets, &call_.sources}) {
      if (party->count == 0) continue;
      if (party->bands && party->bands->sphere != nullptr) include(filling(*party->bands, {}, nullptr, 0));
      if (party->results && party->results->sphere != nullptr)
        include(emptying(*party->results, {}, nullptr, 0));
    }
    const auto needs_of = [&](Index sources) {
      return grid_.prepare(context_, pair_job({{}, {}, {0, call_.targets.count}},
                                              {{}, {}, {0, sources * problem.bands_per_unit}}, nullptr));
    };
    problem.pairs = needs_of(1);
    problem.best_per_source = needs_of(2).best - problem.pairs.best;
    return problem;
  }

  void run(const BlockProblem& problem) const {
    const Index table_bytes = call_.coulomb ? round_up(format_.coulomb_bytes, memory_alignment) : 0;
    const Blocks blocks =
        choose_blocks(problem, context_.scratch_budget(table_bytes + least_bytes(problem)) - table_bytes);
    const HeldScratch held(
        context_.scratch(),
        table_bytes + blocks.targets * problem.target_bytes + blocks.sources * problem.source_bytes,
        blocks.room);
    Cursor cursor = {table_bytes};
    const auto stacks_for = [&](const Party& party, Index units) {
      const auto piece = [&](Index bytes) { return bytes == 0 ? nullptr : held.data() + cursor.take(bytes); };
      return Stacks{piece(layer_bytes(party, units)),
                    piece(sum_bytes(party, units)),
                    {0, units * problem.bands_per_unit}};
    };
    const Stacks targets = stacks_for(call_.targets, blocks.targets);
    const Stacks sources = stacks_for(call_.sources, blocks.sources);
    log_line(traits_of(call_.kernel).name, " on ", box_.text(), ": ", call_.targets.count,
             " targets in blocks of ", targets.bands.count, ", ", call_.sources.count,
             " sources in blocks of ", sources.bands.count);
    if (call_.coulomb) grid_.lay_out(context_, format_, *call_.coulomb, held.data());
    run_blocks(targets, sources, blocks.job_sources * problem.bands_per_unit, held.data());
  }

 private:
  Index unit_layers() const { return paired_ ? 2 : band_layers_; }
  Index layer_bytes(const Party& party, Index units) const {
    return party.bands ? units * unit_layers() * format_.layer_points * box_.real_bytes() : 0;
  }
  Index sum_bytes(const Party& party, Index units) const {
    return party.results ? units * unit_layers() * format_.layer_points * box_.stored_bytes() : 0;
  }

  // The stacks come with their capacities.
  void run_blocks(Stacks targets, Stacks sources, Index job_sources, const char* table) const {
    const Index target_step = targets.bands.count;
    const Index source_step = sources.bands.count;
    const bool sources_stay = !call_.triangular && source_step >= call_.sources.count;
    for (Index first = 0; first < call_.targets.count; first += target_step) {
      targets.bands = {first, smaller(target_step, call_.targets.count - first)};
      const bool last = first + target_step >= call_.targets.count;
      fill(call_.targets, targets, false);
      const Index source_end = call_.triangular ? first : call_.sources.count;
      for (Index from = 0; from < source_end; from += source_step) {
        sources.bands = {from, smaller(source_step, source_end - from)};
        if (first == 0 || !sources_stay) fill(call_.sources, sources, !call_.sources.results);
        for (Index done = 0; done < sources.bands.count; done += job_sources)
          grid_.run(context_, pair_job(targets, part(sources, done, job_sources), table));
        if (last || !sources_stay)
          empty(call_.sources, sources, first == 0 || sources_stay ? call_.beta : Complex<double>{1, 0});
      }
      for (Index done = 0; call_.triangular && done < targets.bands.count; done += job_sources) {
        Job job = pair_job(part(targets, done, targets.bands.count), part(targets, done, job_sources), table);
        job.pairs.triangular = true;
        grid_.run(context_, job);
      }
      empty(call_.targets, targets, call_.beta);
    }
  }

  // At most `count` bands, after the first `skipped`.
  Stacks part(const Stacks& whole, Index skipped, Index count) const {
    const auto later = [&](char* stack, int bytes) {
      return stack == nullptr ? nullptr : stack + skipped * band_layers_ * format_.layer_points * bytes;
    };
    return {later(whole.layers, box_.real_bytes()),
            later(whole.sums, box_.stored_bytes()),
            {whole.bands.first + skipped, smaller(count, whole.bands.count - skipped)}};
  }

  Job pair_job(const Stacks& targets, const Stacks& sources, const char* table) const {
    const Passes passes = call_.coulomb         ? Passes{Pass::pairs_out, Pass::turn, Pass::pairs_in}
                          : call_.targets.bands ? Passes{Pass::pairs_out, Pass::columns_out}
                                                : Passes{Pass::columns_in, Pass::pairs_in};
    Job job(call_.kernel, passes,
            {targets.bands.count, false, call_.targets.weights.from(targets.bands.first)});
    job.format = &format_;
    job.pairs = {format_.layer_points,
                 targets.layers,
                 sources.layers,
                 targets.sums,
                 sources.sums,
                 job.units,
                 {sources.bands.count, paired_, call_.sources.weights.from(sources.bands.first)},
                 call_.sources.results.has_value(),
                 false};
    if (call_.coulomb) {
      job.coulomb = table;
      return job;
    }
    const Array& all = call_.pairs.array;
    const Sphere& sphere = *call_.pairs.sphere;
    const Index first = targets.bands.first * all.stride[0] + sources.bands.first * all.stride[1];
    job.in[0].psi = {all.data + first * all.element_size(),
                     all.stride[1],
                     all.stride[2],
                     all.conj_sign(),
                     sphere.count,
                     sphere.origin};
    job.out[0] = sink_into(job.in[0].psi, box_, {1, 0}, {0, 0});
    job.target_stride = all.stride[0];
    (call_.targets.bands ? job.out_sphere : job.in_sphere[0]) = &sphere;
    return job;
  }

  // The layers of one spin.
  Field stack_field(char* stack, const Units& units, Index spin, int bytes) const {
    Field field = {};
    field.data = stack == nullptr ? nullptr : stack + 2 * spin * format_.layer_points * bytes;
    field.component_stride = format_.layer_points;
    field.unit_stride = unit_layers() * format_.layer_points;
    field.per_unit = 2;
    field.total = 2 * units.count();
    field.conj_sign = 1;
    field.wide = bytes == sizeof(double);
    return field;
  }

  Job filling(const BandSet& bands, Reals weights, char* layers, Index spin) const {
    Job job(Kernel::to_grid, {Pass::columns_in, Pass::planes}, {bands.count(), paired_, weights});
    job.format = &format_;
    job.field = stack_field(layers, job.units, spin, box_.real_bytes());
    job.in_sphere[0] = bands.sphere;
    job.in[0].psi = spin_of(bands.array, spin, *bands.sphere);
    return job;
  }

  Job emptying(const BandSet& results, Complex<double> beta, char* sums, Index spin) const {
    Job job(Kernel::to_sphere, {Pass::planes, Pass::columns_out}, {results.count(), paired_, {}});
    job.format = &format_;
    job.field = stack_field(sums, job.units, spin, box_.stored_bytes());
    job.out_sphere = results.sphere;
    job.out[0] = sink_into(spin_of(results.array, spin, *results.sphere), box_, call_.alpha, beta);
    return job;
  }

  Restacking restacking(const BandSet& fields, Reals weights, char* stack, Index spin, int bytes) const {
    const Units units = {fields.count(), paired_, weights};
    return {units, band_fields(fields.array.select(1, spin), box_, paired_),
            stack_field(stack, units, spin, bytes)};
  }

  void fill(const Party& party, const Stacks& stacks, bool skips_unweighted) const {
    if (party.results) {
      const Index units = Units{stacks.bands.count, paired_, {}}.count();
      clear(context_, sum_bytes(party, units), stacks.sums);
    }
    if (!party.bands) return;
    const BandSet bands = party.bands->block(stacks.bands);
    const Reals weights = skips_unweighted ? party.weights.from(stacks.bands.first) : Reals{};
    for (Index spin = 0; spin < bands.spins(); ++spin) {
      if (bands.sphere != nullptr) {
        grid_.run(context_, filling(bands, weights, stacks.layers, spin));
      } else {
        grid_.restack(context_, format_, restacking(bands, weights, stacks.layers, spin, box_.real_bytes()));
      }
    }
  }

  void empty(const Party& party, const Stacks& stacks, Complex<double> beta) const {
    if (!party.results) return;
    const BandSet results = party.results->block(stacks.bands);
    for (Index spin = 0; spin < results.spins(); ++spin) {
      if (results.sphere != nullptr) {
        grid_.run(context_, emptying(results, beta, stacks.sums, spin));
        continue;
      }
      Restacking work = restacking(results, {}, stacks.sums, spin, box_.stored_bytes());
      work.to_stack = false;
      work.alpha = call_.alpha;
      work.beta = beta;
      grid_.restack(context_, format_, work);
    }
  }

  Context& context_;
  const Grid& grid_;
  const Box& box_;
  const Exchange& call_;
  StackFormat format_;
  bool paired_;
  Index band_layers_;
};

}  // namespace

void run_exchange(Context& context, const Grid& grid, const Exchange& exchange) {
  if (exchange.targets.count == 0) {
    if (exchange.sources.count == 0 || !exchange.sources.results) return;
    Exchange swapped = exchange;  // the sources' results still owe beta
    std::swap(swapped.targets, swapped.sources);
    return run_exchange(context, grid, swapped);
  }
  std::optional<Driver> driver(std::in_place, context, grid, exchange, false);
  BlockProblem problem = {};
  try {
    problem = driver->prepare();
  } catch (const FormatUnavailable&) {
    problem = driver.emplace(context, grid, exchange, true).prepare();
  }
  driver->run(problem);
}

}  // namespace psk::planewave
