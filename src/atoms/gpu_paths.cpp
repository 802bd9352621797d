// How a GPU projects and expands: directly if there is little to do, and otherwise with its BLAS.
#include "atoms/blas_paths.hpp"
#include "atoms/direct.hpp"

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

// visit(the path), if it is one with BLAS that serves the transfer.
template <class R, class Visit>
void with_blas_path(GpuPath path, const Transfer<R>& transfer, const Visit& visit) {
  const auto offer = [&](const auto& chosen) {
    if (chosen.serves()) visit(chosen);
  };
  if (path == GpuPath::projectors) offer(BlasPath<R, WholeProjectors<R>>(transfer));
  if (path == GpuPath::phases) offer(BlasPath<R, PhasesAlone<R>>(transfer));
}

}  // namespace

// Picoseconds on an H200, in double precision.
template <class R>
GpuPath quickest_gpu_path(const Transfer<R>& transfer) {
  constexpr double launch = 3e6;
  constexpr double written = 4.5;  // a number
  constexpr double blas_term = 0.16;
  constexpr Index blas_tile = 32;
  const bool projects = transfer.direction == Direction::project;
  const double direct_term = projects ? 1.1 : 1.8;
  const double moved_term =
      projects ? 6 : 10;  // with the part of its second trip that arithmetic does not hide
  const Layout& layout = transfer.layout;
  const Index rows = transfer.bands.rows();
  const auto over_waves = [&](Index count) {
    return static_cast<double>(transfer.waves) * static_cast<double>(count);
  };
  const auto product = [&](Index functions, Index columns) {
    return launch + blas_term * over_waves(round_up(functions, blas_tile) * round_up(columns, blas_tile));
  };

  // Even in a small job, the first two groups of four rows take a launch's time each.
  const double direct = (rows > 4 ? 3 : 2) * launch + direct_term * over_waves(layout.projectors * rows);
  double projectors = 2 * launch + written * over_waves(layout.projectors) + product(layout.projectors, rows);
  if (!WholeProjectors<R>(transfer).serves()) projectors = direct;
  double phases = 4 * launch + moved_term * over_waves(PhasesAlone<R>(transfer).functions());
  for (int s = 0; s < layout.species_count; ++s)
    phases += product(layout.species_on_host[s].atoms, layout.species_on_host[s].channels * rows);
  if (direct <= smaller(projectors, phases)) return GpuPath::direct;
  return projectors <= phases ? GpuPath::projectors : GpuPath::phases;
}

template <class R>
Need gpu_need(GpuPath path, int multiprocessors, const Transfer<R>& transfer) {
  Need need = DirectPath<R>(multiprocessors, transfer).need();
  with_blas_path(path, transfer, [&](const auto& chosen) { need = need.with({0, chosen.best_bytes()}); });
  return need;
}

template <class R>
void run_gpu_path(Context& context, GpuPath path, int multiprocessors, const Transfer<R>& transfer,
                  Workspace workspace) {
  bool done = false;
  with_blas_path(path, transfer, [&](const auto& chosen) {
    done = workspace.bytes >= chosen.least_bytes();
    if (done) chosen.run(context, workspace);
  });
  if (!done) DirectPath<R>(multiprocessors, transfer).run(context, workspace);
}

template GpuPath quickest_gpu_path(const Transfer<float>&);
template GpuPath quickest_gpu_path(const Transfer<double>&);
template Need gpu_need(GpuPath, int, const Transfer<float>&);
template Need gpu_need(GpuPath, int, const Transfer<double>&);
template void run_gpu_path(Context&, GpuPath, int, const Transfer<float>&, Workspace);
template void run_gpu_path(Context&, GpuPath, int, const Transfer<double>&, Workspace);

}  // namespace psk::atoms
