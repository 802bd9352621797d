// Projecting and expanding with a GPU's BLAS, for some of the plane waves at a time. With real projections,
// the complex numbers count as pairs of real ones.
#pragma once

#include <cstdint>

#include "atoms/written.hpp"
#include "blas/tiles.hpp"

namespace psk::atoms {

template <class R>
void multiply(Context& context, const Factors<R>& by, const blas::Matrix& a, const blas::Matrix& b,
              const blas::Matrix& c) {
  const bool turn = blas::as_operand(c).value().operation != 'N';
  const blas::Matrix sum = turn ? c.transposed() : c;
  const blas::Product product = {c.dtype,
                                 static_cast<int>(sum.rows),
                                 static_cast<int>(sum.columns),
                                 static_cast<int>(a.columns),
                                 {by.alpha.re, by.alpha.im},
                                 {by.beta.re, by.beta.im},
                                 blas::as_operand(turn ? b.transposed() : a).value(),
                                 blas::as_operand(turn ? a.transposed() : b).value(),
                                 blas::as_operand(sum).value()};
  if constexpr (gpu::built) {
    if (context.on_gpu()) return blas::gpu_gemm(context, product);
  }
  blas::system_gemm(product);
}

// One block of plane waves, and its scratch memory.
template <class R>
struct WaveBlock {
  Transfer<R> job;
  bool first, last;
  char* kept;  // from block to block
  char* memory;

  // `count` functions of these plane waves, from the one at `start` in memory.
  blas::Matrix functions(Index start, Index count) const {
    const Index numbers = job.waves * (job.gamma ? 2 : 1);
    return {reinterpret_cast<char*>(at(start)), job.projections.dtype, false, numbers, count, 1, numbers};
  }
  Complex<R>* at(Index function) const {
    return reinterpret_cast<Complex<R>*>(memory) + function * job.waves;
  }
};

// Writes the projectors, and multiplies the caller's arrays by them.
template <class R>
class WholeProjectors {
 public:
  explicit WholeProjectors(const Transfer<R>& transfer) : job_(transfer), real_(transfer.gamma) {}

  bool serves() const {
    if (real_ && (job_.bands.stride[2] != 2 || job_.waves > blas::longest_side / 2)) return false;
    if (!addressable(job_.bands, job_.waves, real_ ? 2 : 1) || !addressable(job_.projections, functions(), 1))
      return false;
    // BLAS conjugates only what it also transposes, which fixes the order of this product.
    return real_ || job_.direction == Direction::expand ||
           blas::as_operand(matrix_of(job_.projections, functions(), 1, 0)).value().operation == 'N';
  }
  Index functions() const { return job_.layout.projectors; }
  Index kept_bytes() const { return 0; }

  void run(Context& context, const WaveBlock<R>& block) const {
    const Transfer<R>& job = block.job;
    const bool projects = job.direction == Direction::project;
    each_item(context, WriteProjectors<R>{job, block.at(0)}, job.waves * job.layout.strip_count,
              Strip::most_channels);
    blas::Matrix written = block.functions(0, functions());
    written.conjugated = projects && !real_;
    for (int spin = 0; spin < (merged() ? 1 : job.bands.spins); ++spin) {
      const blas::Matrix bands = matrix_of(job.bands, job.waves, real_ ? 2 : 1, spin);
      const blas::Matrix projections = matrix_of(job.projections, functions(), 1, spin);
      if (projects) {
        multiply<R>(context, {job.weight() * job.by.alpha, block.first ? job.by.beta : Complex<R>{1, 0}},
                    written.transposed(), bands, projections);
      } else {
        multiply(context, job.by, written, projections, bands);
      }
    }
  }

 private:
  // Whether the rows of both stacks have one stride each, so that one product serves both spins.
  bool merged() const {
    const auto even = [](const Stack& stack) {
      return stack.spins == 1 || stack.stride[0] == 2 * stack.stride[1];
    };
    return even(job_.bands) && even(job_.projections);
  }

  // (column, row), of one spin or of all.
  blas::Matrix matrix_of(const Stack& stack, Index columns, int numbers, int spin) const {
    const Index parts = real_ ? 1 : 2;
    const bool all = stack.spins == 2 && merged();
    return {stack.from(spin * stack.stride[1]).data,
            real_ ? real_of(stack.dtype) : stack.dtype,
            stack.conjugated,
            columns * numbers,
            all ? stack.rows() : stack.bands,
            stack.stride[2] / parts / numbers,
            stack.stride[all ? 1 : 0] / parts};
  }

  // In either order of the product.
  bool addressable(const Stack& stack, Index columns, int numbers) const {
    const blas::Matrix matrix = matrix_of(stack, columns, numbers, 0);
    return !stack.conjugated &&
           reinterpret_cast<std::uintptr_t>(stack.data) % facts(matrix.dtype).size == 0 &&
           blas::as_operand(matrix) && blas::as_operand(matrix.transposed());
  }

  const Transfer<R>& job_;
  bool real_;
};

// Writes the phases alone, and multiplies the forms into the bands. Each species then has one product, over
// its atoms, with a column for each channel and row.
template <class R>
class PhasesAlone {
 public:
  explicit PhasesAlone(const Transfer<R>& transfer) : job_(transfer) {}

  bool serves() const { return functions() <= blas::longest_side; }
  Index functions() const { return job_.layout.atom_count + job_.layout.forms * job_.bands.rows(); }
  Index kept_bytes() const {
    return job_.layout.projectors * job_.bands.rows() * facts(job_.projections.dtype).size;
  }

  void run(Context& context, const WaveBlock<R>& block) const {
    const Transfer<R>& job = block.job;
    const SortProjections<R> sort = {job, {block.kept, job.projections.dtype, false, {}}};
    const WritePhases<R> phases = {job, block.at(0)};
    Complex<R>* const terms = block.at(job.layout.atom_count);
    each_item(context, phases, phases.items(), written_together);
    if (job.direction == Direction::project) {
      const MultiplyForms<R> forms = {job, terms};
      each_item(context, forms, forms.items(), written_together);
      multiply_each_species(context, block);
      if (block.last) each_item(context, sort, sort.items());
    } else {
      if (block.first) each_item(context, sort, sort.items());
      multiply_each_species(context, block);
      const AddForms<R> forms = {job, terms};
      sum_items(context, forms, forms.items(), job.layout.most_channels);
    }
  }

 private:
  void multiply_each_species(Context& context, const WaveBlock<R>& block) const {
    const Layout& layout = job_.layout;
    const Dtype dtype = job_.projections.dtype;
    const Index rows = job_.bands.rows();
    char* kept = block.kept;
    for (int s = 0; s < layout.species_count; ++s) {
      const Species& species = layout.species_on_host[s];
      const Index columns = species.channels * rows;
      if (species.atoms == 0 || columns == 0) continue;
      const blas::Matrix sorted = {kept, dtype, false, species.atoms, columns, 1, species.atoms};
      const blas::Matrix terms = block.functions(layout.atom_count + species.first_form * rows, columns);
      blas::Matrix phases = block.functions(species.first_atom, species.atoms);
      if (job_.direction == Direction::project) {
        phases.conjugated = is_complex(dtype);
        multiply<R>(context, {{1, 0}, {block.first ? R{0} : R{1}, 0}}, phases.transposed(), terms, sorted);
      } else {
        multiply<R>(context, {{1, 0}, {0, 0}}, phases, sorted, terms);
      }
      kept += species.atoms * columns * facts(dtype).size;
    }
  }

  const Transfer<R>& job_;
};

// Order is one of the two classes above.
template <class R, class Order>
class BlasPath {
 public:
  explicit BlasPath(const Transfer<R>& transfer) : job_(transfer), order_(transfer) {}

  bool serves() const {
    return job_.waves > 0 && job_.layout.projectors > 0 && job_.bands.rows() <= blas::longest_side &&
           job_.gamma != is_complex(job_.projections.dtype) && order_.serves();
  }

  // With less, the products would be too thin to pay.
  Index least_bytes() const { return bytes_for(smaller<Index>(job_.waves, 64), blas::least_workspace); }
  Index best_bytes() const {
    return bytes_for(smaller(job_.waves, blas::longest_side / 2), blas::best_workspace);
  }

  void run(Context& context, Workspace workspace) const {
    const Index spare = workspace.bytes - least_bytes();
    const Index half = blas::least_workspace + spare / 2 / memory_alignment * memory_alignment;
    const Index work =
        workspace.bytes >= best_bytes() ? blas::best_workspace : smaller(half, blas::best_workspace);
    workspace.take(-reinterpret_cast<std::uintptr_t>(workspace.data) % blas::workspace_alignment);
    char* const work_memory = workspace.take(work);
    char* const kept = workspace.take(order_.kept_bytes());
    if constexpr (gpu::built) {
      if (context.on_gpu()) blas::open_gpu_blas(context, work_memory, work);
    }
    const Index most = smaller(workspace.bytes / wave_bytes(), blas::longest_side / 2);
    const Index block = smaller(most, round_up(ceil_div(job_.waves, ceil_div(job_.waves, most)), 64));
    for (Index first = 0; first < job_.waves; first += block) {
      order_.run(context, {job_.with_waves(first, block), first == 0, first + block >= job_.waves, kept,
                           workspace.data});
    }
  }

 private:
  Index wave_bytes() const { return order_.functions() * Index{sizeof(Complex<R>)}; }
  Index bytes_for(Index waves, Index work) const {
    return round_up(waves * wave_bytes(), memory_alignment) +
           round_up(order_.kept_bytes(), memory_alignment) + work + blas::workspace_alignment;
  }

  const Transfer<R>& job_;
  Order order_;
};

}  // namespace psk::atoms
