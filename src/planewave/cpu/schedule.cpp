#include "planewave/cpu/schedule.hpp"

#include <algorithm>
#include <cstring>

#include "context/memory.hpp"
#include "cpu/threads.hpp"
#include "planewave/cpu/sphere.hpp"

namespace psk::planewave {
namespace {

// Threads that share a batch hand its slabs from one core's cache to another's. On a box with a field up to
// this size it is up to 25% faster for each to take bands of its own, with its own copy of a density.
constexpr Index small_field_bytes = Index{4} << 20;

// Small batches stay in the caches between the passes, which gains up to 20% on small boxes. Large ones read
// and write the field less often, which counts for more once four units overflow the caches anyway.
Index best_batch(Index unit_bytes, Index parts) {
  constexpr Index mebibyte = Index{1} << 20;
  return larger<Index>(parts * mebibyte / unit_bytes, 4 * unit_bytes <= 6 * mebibyte ? 4 : 8);
}

// Hands out consecutive pieces of a block whose address is not known yet.
struct Cursor {
  Index used = 0;
  Index take(Index bytes) { return std::exchange(used, used + round_up(bytes, memory_alignment)); }
};

class Schedule {
 public:
  Schedule(Context& context, const Box& box, const std::array<Stages, 3>& stages, const Job& job)
      : context_(context), box_(box), job_(job), traits_(traits_of(job.kernel)) {
    std::copy(box.extent.begin(), box.extent.end(), model_.extent);
    std::copy(stages.begin(), stages.end(), model_.stages);
    element_bytes_ = Index{2} * cpu::vector_bytes(context.isa());
    runs_ = ceil_div(box.extent[z_axis], cpu::vector_bytes(context.isa()) / box.real_bytes());
    lay_out_workspace();
    const int threads =
        cpu::parts_for(context.threads(), smaller(job.units.count(), max_batch) * box.points() * 16);
    if (!choose_team_per_thread(threads)) choose_one_team(threads);
    scratch_ = static_cast<char*>(context.scratch(scratch_bytes()));
  }

  void run() const {
    cpu::parallel(teams_, [&](int team) { run_team(team); });
    if (!traits_.accumulates() || teams_ == 1) return;
    cpu::parallel(teams_,
                  [&](int part) { job_.field.wide ? add_copies<double>(part) : add_copies<float>(part); });
  }

 private:
  bool unpacks() const { return traits_.back && job_.units.paired; }
  bool in_place() const { return traits_.forward && job_.out_sphere == job_.in_sphere[0]; }
  Index slab_bytes(const Side& side) const { return runs_ * side.layout.slab_elements * element_bytes_; }
  Index field_bytes() const { return traits_.components * box_.points() * (job_.field.wide ? 8 : 4); }
  Index copy_bytes() const { return traits_.accumulates() ? round_up(field_bytes(), memory_alignment) : 0; }
  Index team_bytes() const { return model_.parts * model_.workspace_bytes + batch_ * unit_bytes_; }
  Index scratch_bytes() const { return teams_ * team_bytes() + (teams_ - 1) * copy_bytes(); }

  // visit(side, sphere) for each side that has memory of its own.
  template <class Visit>
  void for_sides(CpuPass& pass, Visit visit) const {
    for (int wave = 0; wave < traits_.waves; ++wave) {
      if (traits_.forward) visit(pass.in[wave], *job_.in_sphere[wave]);
      if (in_place()) {
        pass.out[wave] = pass.in[wave];
      } else if (traits_.back) {
        visit(pass.out[wave], *job_.out_sphere);
      }
    }
  }

  void lay_out_workspace() {
    Cursor workspace;
    model_.line_elements = round_up(*std::max_element(box_.extent.begin(), box_.extent.end()), max_lanes) + 1;
    workspace.take(5 * model_.line_elements * element_bytes_);
    const Index rows = traits_.per_unit || job_.units.count() == 1 ? 1 : box_.extent[y_axis];
    model_.field = workspace.take(rows * traits_.components * box_.extent[x_axis] * element_bytes_ / 2);
    for_sides(model_, [&](Side& side, const Sphere& sphere) {
      side.layout = static_cast<const CpuSphere&>(sphere).layout();
      side.plane = workspace.take(side.layout.plane_elements() * element_bytes_);
      unit_bytes_ += round_up(slab_bytes(side), memory_alignment);
    });
    model_.workspace_bytes = workspace.used;
    if (unpacks())
      unit_bytes_ += round_up(Index{4} * job_.out_sphere->count * box_.real_bytes(), memory_alignment);
  }

  // Worth it if the units divide nearly evenly, and are enough to pay for adding up the copies.
  bool choose_team_per_thread(int threads) {
    const Index units = job_.units.count();
    const Index each = ceil_div(units, threads);
    if (field_bytes() > small_field_bytes || 4 * each * threads > 5 * units ||
        (traits_.accumulates() && each < 2))
      return false;
    teams_ = threads;
    model_.parts = 1;
    batch_ = even_batch(each, smaller(best_batch(unit_bytes_, 1), max_batch));
    return scratch_bytes() <= context_.scratch_budget(0);
  }

  // Each thread needs a workspace, and a run of planes of some unit to work on. A limit that the caller set
  // can cost threads; the default one gives way to as many as one band keeps busy.
  void choose_one_team(Index threads) {
    const auto needs = [&](Index parts) {
      return parts * model_.workspace_bytes +
             smaller(job_.units.count(), ceil_div(parts, runs_)) * unit_bytes_;
    };
    const Index budget =
        context_.scratch_budget(needs(context_.scratch().limit_is_default() ? smaller(threads, runs_) : 1));
    Index parts = threads;
    while (needs(parts) > budget) --parts;
    const Index fitting = (budget - parts * model_.workspace_bytes) / unit_bytes_;
    const Index best = larger(best_batch(unit_bytes_, parts), ceil_div(parts, runs_));
    teams_ = 1;
    model_.parts = static_cast<int>(parts);
    batch_ = even_batch(job_.units.count(), std::min({fitting, best, max_batch}));
  }

  // The first team adds to the caller's density, and each of the others to a copy.
  Field copy_of_team(int team) const {
    char* const data = scratch_ + teams_ * team_bytes() + (team - 1) * copy_bytes();
    return dense_fields(data, box_.extent[z_axis], box_.extent[y_axis], box_.extent[x_axis], job_.field, 1);
  }

  void run_team(int team) const {
    Job job = job_;
    if (traits_.accumulates() && team > 0) {
      job.field = copy_of_team(team);
      std::memset(job.field.data, 0, field_bytes());
    }
    CpuPass pass = model_;
    pass.job = &job;
    Cursor cursor = {team * team_bytes()};
    pass.workspaces = scratch_ + cursor.take(pass.parts * pass.workspace_bytes);
    for_sides(pass, [&](Side& side, const Sphere&) {
      side.slabs = scratch_ + cursor.take(batch_ * slab_bytes(side));
    });
    pass.packed = scratch_ + cursor.used;

    const cpu::Range units = cpu::share(job.units.count(), teams_, team);
    for (Index first = units.begin; first < units.end; first += batch_) {
      pass.batch = {first, smaller(batch_, units.end - first)};
      if (traits_.forward) run(pass, Phase::columns);
      run(pass, Phase::planes);
      if (traits_.accumulates() && pass.batch.count > 1) run(pass, Phase::leftovers);
      if (traits_.back) run(pass, Phase::columns_back);
      if (unpacks()) run(pass, Phase::unpack);
    }
  }

  void run(const CpuPass& pass, Phase phase) const {
    cpu::with_isa(context_.isa(), [&](auto isa) {
      with_precision(box_.single ? Dtype::f32 : Dtype::f64, [&](auto real) {
        constexpr cpu::Isa set = decltype(isa)::value;
        const auto kernel = phase == Phase::planes || phase == Phase::leftovers
                                ? run_plane_phase<set, decltype(real)>
                                : run_column_phase<set, decltype(real)>;
        cpu::parallel(pass.parts, [&](int part) { kernel(pass, phase, part); });
      });
    });
  }

  template <class Stored>
  void add_copies(int part) const {
    const Field& field = job_.field;
    const Index rows = box_.extent[y_axis];
    const Index length = box_.extent[x_axis];
    const Index step = field.stride[x_axis];
    const Index per_component = box_.points() / length;
    const cpu::Range own = cpu::share(traits_.components * per_component, teams_, part);
    for (Index row = own.begin; row < own.end; ++row) {
      Stored* const to =
          static_cast<Stored*>(field.data) + field.offset(0, static_cast<int>(row / per_component),
                                                          static_cast<int>(row % per_component / rows),
                                                          static_cast<int>(row % rows), 0);
      for (int team = 1; team < teams_; ++team) {
        const Stored* const from = static_cast<const Stored*>(copy_of_team(team).data) + row * length;
        for (Index x = 0; x < length; ++x) to[x * step] += from[x];
      }
    }
  }

  Context& context_;
  const Box& box_;
  const Job& job_;
  KernelTraits traits_;
  CpuPass model_ = {};  // what the passes of all teams share
  Index element_bytes_ = 0;
  Index runs_ = 0;
  Index unit_bytes_ = 0;
  Index batch_ = 0;
  int teams_ = 1;
  char* scratch_ = nullptr;
};

}  // namespace

void run_on_cpu(Context& context, const Box& box, const std::array<Stages, 3>& stages, const Job& job) {
  Schedule(context, box, stages, job).run();
}

}  // namespace psk::planewave
