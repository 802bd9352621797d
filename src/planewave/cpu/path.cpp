#include "planewave/cpu/path.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "cpu/threads.hpp"
#include "planewave/cpu/coulomb.hpp"
#include "planewave/cpu/sphere.hpp"

namespace psk::planewave {
namespace {

constexpr Index mebibyte = Index{1} << 20;

// Threads that share a batch hand its slabs from one core's cache to another's. On a box with a field up to
// this size it is up to 25% faster for each to take bands of its own. Not so for a density: a copy for each
// thread costs more than that, by 4 to 100% on 2 and on 16 threads.
constexpr Index small_field_bytes = 4 * mebibyte;

Index progress_bytes(Index parts) { return parts > 1 ? parts * Index{sizeof(cpu::Progress)} : 0; }

const CpuLayout& layout_of(const Sphere* sphere) { return static_cast<const CpuSphere*>(sphere)->layout(); }

}  // namespace

CpuPath::CpuPath(const Context& context, const Box& box, const CpuPass& geometry, const Job& job)
    : context_(context),
      box_(box),
      job_(job),
      traits_(traits_of(job.kernel)),
      model_(geometry),
      element_bytes_(Index{2} * cpu::vector_bytes(context.isa())),
      bundles_(ceil_div(box.extent[z_axis], cpu::vector_bytes(context.isa()) / box.real_bytes())),
      threads_(
          cpu::parts_for(context.threads(),
                         smaller(job.units.count() * job.slabs_per_unit(), max_batch) * box.points() * 16)) {
  model_.job = &job;
  model_.source_sums = job.pairs.source_sums;
  lay_out_workspace();
}

void CpuPath::lay_out_workspace() {
  Cursor workspace;
  model_.line_elements = round_up(*std::max_element(box_.extent.begin(), box_.extent.end()), max_lanes) + 1;
  for (const Stages& stages : model_.stages)
    model_.work_elements = larger(model_.work_elements, stages.work_elements | 1);
  workspace.take((model_.work_elements + workspace_lines * model_.line_elements) * element_bytes_);
  const bool keeps_rows = traits_.use == FieldUse::shared && job_.units.count() * job_.units.directions > 1;
  model_.compensated = traits_.accumulates() && box_.mixed();
  model_.values = workspace.take((keeps_rows ? box_.extent[y_axis] : 1) * Index{model_.compensated ? 2 : 1} *
                                 traits_.components * box_.extent[x_axis] * element_bytes_ / 2);
  const auto side_for = [&](const CpuLayout& layout) {
    return CpuSide{layout, nullptr, workspace.take(layout.plane_elements() * element_bytes_)};
  };
  for (int f = 0; f < traits_.functions; ++f) {
    if (job_.passes.has(Pass::columns_in)) model_.in[f] = side_for(layout_of(job_.in_sphere[f]));
    if (job_.passes.has(Pass::columns_out))
      model_.out[f] = in_place() ? model_.in[f] : side_for(layout_of(job_.out_sphere));
  }
  // Memory is laid out for the whole box, since the kernel's columns are found only once it has been taken.
  if (job_.passes.has(Pass::turn)) {
    CpuLayout whole = sized_layout(box_, box_.extent[y_axis] * box_.extent[x_axis]);
    whole.lines = box_.extent[x_axis];
    model_.in[0] = model_.out[0] = side_for(whole);
  }
  model_.workspace_bytes = workspace.used;
}

Index CpuPath::slab_bytes(Side side, int function) const {
  return bundles_ * (side == Side::in ? model_.in : model_.out)[function].layout.slab_elements *
         element_bytes_;
}

Index CpuPath::bytes_for(Index parts) const { return parts * model_.workspace_bytes + progress_bytes(parts); }

Index CpuPath::field_bytes() const { return traits_.components * box_.points() * (job_.field.wide ? 8 : 4); }

// Each team adds to a copy of the sources' sums, which in the symmetric form are also the targets' of some
// team.
Index CpuPath::copy_bytes() const {
  if (!job_.pairs.mutual) return 0;
  return job_.pairs.sources.count() * larger(traits_.components, 2) * job_.pairs.layer_points *
         box_.stored_bytes();
}

char* CpuPath::copy_of_team(char* shared, int team) const {
  return teams_ == 1 || copy_bytes() == 0 ? nullptr : shared + team * copy_bytes();
}

// Small batches stay in the caches between the passes, which gains up to 20% on small boxes. Large ones read
// and write a shared field less often, which counts for more once four units overflow the caches anyway. Each
// thread visits the field at least once for a batch, so more threads need more slabs.
Index CpuPath::best_batch(Index unit_bytes, Index parts) const {
  const Index cached = parts * mebibyte / unit_bytes;
  const Index slabs = job_.slabs_per_unit();
  const Index least_slabs = larger<Index>(4 * unit_bytes / slabs <= 6 * mebibyte ? 4 : 8, 2 * parts);
  const Index least = traits_.use == FieldUse::shared ? ceil_div(least_slabs, slabs) : 1;
  return smaller(std::max({cached, least, ceil_div(parts, bundles_)}), max_batch);
}

// Worth it if the units divide nearly evenly, and are enough to pay for adding up the copies.
bool CpuPath::suits_team_per_thread() const {
  const Index units = job_.units.count();
  const Index each = ceil_div(units, threads_);
  return !traits_.accumulates() && (traits_.use != FieldUse::shared || field_bytes() <= small_field_bytes) &&
         4 * each * threads_ <= 5 * units && (copy_bytes() == 0 || each >= 2);
}

// A limit that the caller set can cost threads; the default one gives way to as many as one band keeps busy.
Needs CpuPath::needs(Index unit_bytes) const {
  const Index parts = context_.scratch().limit_is_default() ? smaller<Index>(threads_, bundles_) : 1;
  const Index threads = context_.threads();
  return {unit_bytes, bytes_for(parts), bytes_for(threads) + threads * copy_bytes(),
          threads * best_batch(unit_bytes, 1)};
}

Batching CpuPath::choose_batching(Index unit_bytes, Index budget) {
  const Index units = job_.units.count();
  if (suits_team_per_thread()) {
    const Index batch =
        job_.pairs.triangular ? 1 : even_batch(ceil_div(units, threads_), best_batch(unit_bytes, 1));
    const Index copies = threads_ == 1 ? 0 : threads_ * copy_bytes();
    if (threads_ * (model_.workspace_bytes + batch * unit_bytes) + copies <= budget) {
      model_.parts = 1;
      teams_ = threads_;
      return {batch, teams_, model_.workspace_bytes, copies};
    }
  }
  // Each thread needs a workspace, and a bundle of some unit to work on.
  Index parts = threads_;
  while (bytes_for(parts) + smaller(units, ceil_div(parts, bundles_)) * unit_bytes > budget) --parts;
  model_.parts = static_cast<int>(parts);
  const Index fitting = (budget - bytes_for(parts)) / unit_bytes;
  return {even_batch(units, smaller(fitting, best_batch(unit_bytes, parts))), 1,
          parts * model_.workspace_bytes, progress_bytes(parts)};
}

void CpuPath::begin(const Team& team) const {
  if (char* const copy = copy_of_team(team.shared, team.index)) std::memset(copy, 0, copy_bytes());
}

CpuPass CpuPath::pass_of(const Team& team) const {
  CpuPass pass = model_;
  pass.batch = team.batch;
  pass.workspaces = team.own;
  const Index bytes = job_.slabs_per_unit() * larger(slab_bytes(Side::in, 0), slab_bytes(Side::out, 0));
  pass.cached = pass.parts == 1 && team.batch.count * bytes <= 3 * mebibyte / 2;
  if (pass.parts > 1) {
    pass.progress = reinterpret_cast<cpu::Progress*>(team.shared);
    std::uninitialized_default_construct_n(pass.progress, pass.parts);
  }
  for (int f = 0; f < traits_.functions; ++f) {
    pass.in[f].slabs = team.in[f];
    pass.out[f].slabs = team.out[f];
  }
  if (const auto* table = static_cast<const CoulombTable*>(job_.coulomb)) {
    pass.in[0].layout = pass.out[0].layout = table->layout;
    pass.coulomb = table->values;
  }
  if (char* const copy = copy_of_team(team.shared, team.index)) pass.source_sums = copy;
  return pass;
}

void CpuPath::run(const Team& team, const ColumnWork& work, ColumnPhase phase) const {
  const CpuPass pass = pass_of(team);
  with_types(context_, box_, [&](auto isa, auto real, auto stored) {
    cpu::parallel(pass.parts, [&](int part) {
      run_column_phase<decltype(isa)::value, decltype(real), decltype(stored)>(pass, work, phase, part);
    });
  });
}

void CpuPath::run(const Team& team, PairPhase phase) const {
  const CpuPass pass = pass_of(team);
  with_types(context_, box_, [&](auto isa, auto real, auto stored) {
    cpu::parallel(pass.parts, [&](int part) {
      run_pair_phase<decltype(isa)::value, decltype(real), decltype(stored)>(pass, phase, part);
    });
  });
}

void CpuPath::planes(const Team& team) const {
  const CpuPass pass = pass_of(team);
  with_types(context_, box_, [&](auto isa, auto real, auto /*stored*/) {
    cpu::parallel(pass.parts,
                  [&](int part) { run_planes<decltype(isa)::value, decltype(real)>(pass, part); });
  });
}

void CpuPath::end(char* shared) const {
  if (teams_ == 1 || copy_bytes() == 0) return;
  cpu::parallel(teams_, [&](int part) {
    box_.stored_single ? add_source_copies<float>(shared, part) : add_source_copies<double>(shared, part);
  });
}

template <class Stored>
void CpuPath::add_source_copies(char* shared, int part) const {
  constexpr Index piece = 1024;  // stays in the cache while all teams add to it
  auto* const to = static_cast<Stored*>(job_.pairs.source_sums);
  const cpu::Range own = cpu::share(copy_bytes() / Index{sizeof(Stored)}, teams_, part, piece);
  for (Index first = own.begin; first < own.end; first += piece) {
    for (int team = 0; team < teams_; ++team) {
      const auto* const from = reinterpret_cast<const Stored*>(copy_of_team(shared, team));
      for (Index i = first, end = smaller(first + piece, own.end); i < end; ++i) to[i] += from[i];
    }
  }
}

}  // namespace psk::planewave
