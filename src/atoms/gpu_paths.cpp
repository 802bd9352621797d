// How a GPU projects and expands: directly for few bands, and through its BLAS for many.
#include <cstdint>

#include "atoms/direct.hpp"
#include "blas/tiles.hpp"

namespace psk::atoms {
namespace {

// visit(tag), where decltype(tag)::value is how many rows a thread takes.
template <class Visit>
void with_thread_rows(Index rows, const Visit& visit) {
  if (rows == 1) return visit(std::integral_constant<int, 1>{});
  if (rows == 2) return visit(std::integral_constant<int, 2>{});
  visit(std::integral_constant<int, 4>{});
}

template <class R>
class DirectPath {
 public:
  DirectPath(int multiprocessors, const Transfer<R>& transfer)
      : multiprocessors_(multiprocessors), job_(transfer) {}

  Need need() const {
    if (job_.direction == Direction::expand) return {};
    return {round_up(band_bytes(), memory_alignment),
            round_up(band_bytes() * job_.bands.bands * best_slices(job_), memory_alignment)};
  }

  void run(const Context& context, Workspace workspace) const {
    if (job_.direction == Direction::expand) return expand(context);
    const Index batch = smaller(job_.bands.bands, workspace.bytes / band_bytes());
    for (Index first = 0; first < job_.bands.bands; first += batch)
      project(context, job_.with_bands(first, batch), workspace);
  }

 private:
  Index band_bytes() const {
    return Index{job_.layout.projectors} * job_.bands.spins * Index{sizeof(Complex<R>)};
  }

  static Index tasks_of(const Transfer<R>& batch) {
    return batch.layout.strip_count * ceil_div(batch.bands.rows(), 4);
  }

  // A warp's lanes take different strips if there are enough, and so share their loads of forms and bands.
  int team_of(const Transfer<R>& batch) const {
    return team_for(1, batch.layout.strip_count * busy_threads(1) / gpu::warp_size, batch.waves);
  }

  Index best_slices(const Transfer<R>& batch) const {
    constexpr Index least_terms = 4;  // for a thread, which then has to hand in its sums
    const Index team = team_of(batch);
    return larger<Index>(1, smaller(busy_threads(multiprocessors_) / (tasks_of(batch) * team),
                                    batch.waves / (least_terms * team)));
  }

  void project(const Context& context, const Transfer<R>& batch, Workspace workspace) const {
    const Index slices = smaller(best_slices(batch), workspace.bytes / (band_bytes() * batch.bands.bands));
    auto* const sums = reinterpret_cast<Complex<R>*>(workspace.data);
    with_thread_rows(batch.bands.rows(), [&](auto rows) {
      const ProjectDirectly<R, decltype(rows)::value> functor = {batch, ceil_div(batch.waves, slices), sums};
      sum_items(context, functor, tasks_of(batch) * slices, functor.slice_waves, team_of(batch));
    });
    const auto finish = AddSlices<R>::of(batch, sums, slices);
    sum_items(context, finish, finish.items(), slices, team_for(multiprocessors_, finish.items(), slices));
  }

  void expand(const Context& context) const {
    const Index items = job_.waves * ceil_div(job_.bands.rows(), 4);
    const Index strips = job_.layout.strip_count;
    with_thread_rows(job_.bands.rows(), [&](auto rows) {
      sum_items(context, ExpandDirectly<R, decltype(rows)::value>{job_}, items, strips,
                team_for(multiprocessors_, items, strips));
    });
  }

  int multiprocessors_;
  const Transfer<R>& job_;
};

// Writes all projectors for some of the plane waves at a time. With real projections, the complex numbers
// count as pairs of real ones.
template <class R>
class BlasPath {
 public:
  explicit BlasPath(const Transfer<R>& transfer)
      : job_(transfer), real_(!is_complex(transfer.projections.dtype)) {}

  bool serves() const {
    constexpr Index least_rows =
        16;  // with fewer, writing and reading the projectors takes longer than their arithmetic
    if (job_.bands.rows() < least_rows || job_.waves == 0 || job_.layout.projectors == 0) return false;
    if (job_.bands.rows() > blas::longest_side || job_.gamma != real_) return false;
    if (real_ && (job_.bands.stride[2] != 2 || job_.waves > blas::longest_side / 2)) return false;
    return addressable(job_.bands, job_.waves, real_ ? 2 : 1) &&
           addressable(job_.projections, job_.layout.projectors, 1);
  }

  // With less, the products would be too thin to pay.
  Index least_bytes() const { return bytes_for(smaller<Index>(job_.waves, 64), blas::least_workspace); }
  Index best_bytes() const {
    return bytes_for(smaller(job_.waves, blas::longest_side / 2), blas::best_workspace);
  }

  void run(Context& context, Workspace workspace) const {
    const Index spare = workspace.bytes - least_bytes();
    const Index work = smaller(blas::least_workspace + spare / 2 / memory_alignment * memory_alignment,
                               blas::best_workspace);
    workspace.take(-reinterpret_cast<std::uintptr_t>(workspace.data) % blas::workspace_alignment);
    char* const work_memory = workspace.take(work);
    if constexpr (gpu::built) {
      if (context.on_gpu()) blas::open_gpu_blas(context, work_memory, work);
    }
    const Index most = smaller(workspace.bytes / wave_bytes(), blas::longest_side / 2);
    const Index block = smaller(most, round_up(ceil_div(job_.waves, ceil_div(job_.waves, most)), 64));
    for (Index first = 0; first < job_.waves; first += block)
      run_block(context, job_.with_waves(first, block), first == 0, workspace.data);
  }

 private:
  Index wave_bytes() const { return job_.layout.projectors * Index{sizeof(Complex<R>)}; }
  Index bytes_for(Index waves, Index work) const {
    return round_up(waves * wave_bytes(), memory_alignment) + work + blas::workspace_alignment;
  }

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

  void run_block(Context& context, const Transfer<R>& block, bool first, char* memory) const {
    const bool projects = block.direction == Direction::project;
    const int numbers = real_ ? 2 : 1;
    const Index projectors = block.layout.projectors;
    const WriteProjectors<R> write = {block, projects && !real_, reinterpret_cast<Complex<R>*>(memory)};
    each_item(context, write, block.waves * block.layout.strip_count, Strip::most_channels);
    const blas::Matrix written = {memory, block.projections.dtype, false, block.waves * numbers, projectors,
                                  1,      block.waves * numbers};
    for (int spin = 0; spin < (merged() ? 1 : block.bands.spins); ++spin) {
      const blas::Matrix bands = matrix_of(block.bands, block.waves, numbers, spin);
      const blas::Matrix projections = matrix_of(block.projections, projectors, 1, spin);
      if (projects) {
        multiply(context, {block.weight() * block.by.alpha, first ? block.by.beta : Complex<R>{1, 0}},
                 written.transposed(), bands, projections);
      } else {
        multiply(context, block.by, written, projections, bands);
      }
    }
  }

  static void multiply(Context& context, const Factors<R>& by, const blas::Matrix& a, const blas::Matrix& b,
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

  const Transfer<R>& job_;
  bool real_;
};

}  // namespace

template <class R>
Need gpu_need(int multiprocessors, const Transfer<R>& transfer) {
  const Need direct = DirectPath<R>(multiprocessors, transfer).need();
  const BlasPath<R> path(transfer);
  return path.serves() ? direct.with({0, path.best_bytes()}) : direct;
}

template <class R>
void run_gpu_path(Context& context, int multiprocessors, const Transfer<R>& transfer, Workspace workspace) {
  const BlasPath<R> path(transfer);
  if (path.serves() && workspace.bytes >= path.least_bytes()) return path.run(context, workspace);
  DirectPath<R>(multiprocessors, transfer).run(context, workspace);
}

template Need gpu_need(int, const Transfer<float>&);
template Need gpu_need(int, const Transfer<double>&);
template void run_gpu_path(Context&, int, const Transfer<float>&, Workspace);
template void run_gpu_path(Context&, int, const Transfer<double>&, Workspace);

}  // namespace psk::atoms
