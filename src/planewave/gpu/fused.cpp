#include "planewave/gpu/fused.hpp"

#include <algorithm>

#include "planewave/butterfly.hpp"
#include "planewave/constants.hpp"
#include "planewave/gpu/sphere.hpp"

namespace psk::planewave {
namespace {

// In the order that GpuLine::twiddle_start describes.
void add_twiddles(const GpuLine& line, int fold, std::vector<Complex<double>>& table) {
  for (int stage = 0; stage < line.stages; ++stage) {
    const Index span = line.span(stage);
    const Index folds = stage == 0 ? line.folds : 1;
    for (Index k = 0; k < span && span > 1; ++k) {
      for (Index a = 0; a < line.radix[stage]; ++a) {
        table.push_back(unit_root((line.origin % span + k) * (fold % folds + folds * a),
                                  folds * line.radix[stage] * span));
      }
    }
  }
  for (Index j = 0; j < line.inputs(0) && line.folds > 1; ++j) {
    table.push_back(unit_root((line.origin / line.span(0) + j) * fold, Index{line.folds} * line.radix[0]));
  }
}

std::vector<char> twiddles_of(const Shape& shape) {
  std::vector<Complex<double>> table;
  for (const int axis : {z_axis, x_axis, y_axis}) {
    for (int fold = 0; fold < shape.line[axis].folds; ++fold) add_twiddles(shape.line[axis], fold, table);
  }
  return in_precision(table, shape.real_bytes == 4);
}

}  // namespace

class FusedKernels::Schedule {
 public:
  Schedule(const FusedKernels& kernels, Context& context, const Job& job)
      : kernels_(kernels),
        shape_(kernels.shape),
        context_(context),
        job_(job),
        traits_(traits_of(job.kernel)),
        extents_{shape_.line[z_axis].extent(), shape_.line[y_axis].extent(), shape_.line[x_axis].extent()} {
    for (int wave = 0; wave < traits_.waves && traits_.forward; ++wave)
      in_[wave] = &tables_of(job.in_sphere[wave]);
    if (traits_.back) out_ = &tables_of(job.out_sphere);
    choose_batch_and_groups();
    lay_out(static_cast<char*>(context.scratch(batch_ * unit_bytes() + (groups_ - 1) * group_bytes())));
  }

  void run() {
    const Index units = job_.units.count();
    for (Index first = 0; first < units; first += batch_) {
      const Batch batch = {first, smaller(batch_, units - first)};
      for (int wave = 0; wave < traits_.waves && traits_.forward; ++wave) columns_forward(batch, wave);
      planes(batch);
      for (int wave = 0; wave < traits_.waves && traits_.back; ++wave) columns_back(batch, wave);
    }
    if (traits_.accumulates() && groups_ > 1) {
      kernels_.launch(context_, AddPartialSums{planes_.partial_sums, groups_ - 1, job_.field, extents_});
    }
  }

 private:
  const WindowTables& tables_of(const Sphere* sphere) const {
    return static_cast<const GpuSphere*>(sphere)->tables(context_, kernels_.pruned_);
  }

  Index bytes_of(Index elements) const {
    return round_up(2 * elements * shape_.real_bytes, memory_alignment);
  }
  Index in_bytes() const { return traits_.forward ? bytes_of(Index{extents_.z} * shape_.in_slab()) : 0; }
  Index out_bytes() const { return traits_.back ? bytes_of(Index{extents_.z} * shape_.out_slab()) : 0; }
  bool unpacks() const { return traits_.back && job_.units.paired; }
  Index unit_bytes() const {
    return traits_.waves * (in_bytes() + out_bytes()) +
           (unpacks() ? bytes_of(Index{2} * job_.out_sphere->count) : 0);
  }
  Index group_bytes() const {
    return traits_.accumulates() ? traits_.components * extents_.points() * (job_.field.wide ? 8 : 4) : 0;
  }

  // Few groups leave multiprocessors idle in the last wave of blocks; each group moves the field once more.
  void choose_batch_and_groups() {
    constexpr int max_groups = 64;
    const double field_cost = traits_.per_unit ? 0.2 : traits_.accumulates() ? 2.0 : 0.6;  // in units
    const Index units = job_.units.count();
    const Index budget = context_.scratch_budget(unit_bytes());
    const Index blocks = Index{extents_.z} * shape_.line[y_axis].folds;
    const Index resident = Index{kernels_.multiprocessors_} * shape_.plane_blocks;
    double best = 0;
    for (int groups = 1; groups <= smaller<Index>(units, max_groups); ++groups) {
      const Index fitting = (budget - (groups - 1) * group_bytes()) / unit_bytes();
      if (fitting < groups) break;
      const Index batch = even_batch(units, smaller(fitting, max_batch * groups));
      const Index waves = ceil_div(units, batch) * ceil_div(blocks * groups, resident);
      const double cost =
          static_cast<double>(waves) * (static_cast<double>(ceil_div(batch, groups)) + field_cost);
      if (groups > 1 && cost >= best) continue;
      best = cost;
      groups_ = groups;
      batch_ = batch;
    }
  }

  void lay_out(char* next) {
    const auto take = [&](Index bytes) { return std::exchange(next, next + batch_ * bytes); };
    planes_.units = job_.units;
    planes_.groups = groups_;
    planes_.twiddles = kernels_.twiddles_.data();
    planes_.field = job_.field;
    for (int wave = 0; wave < traits_.waves; ++wave) {
      planes_.in[wave] = in_slabs_[wave] = take(in_bytes());
      planes_.out[wave] = take(out_bytes());
      if (traits_.forward) planes_.in_runs[wave] = in_[wave]->runs.data();
    }
    if (traits_.back) planes_.out_runs = out_->runs.data();
    packed_ = next;
    planes_.partial_sums = dense_fields(next, extents_.z, extents_.y, extents_.x, job_.field, groups_ - 1);
  }

  ColumnArguments column_arguments(Batch batch, const WindowTables& tables, void* slabs) const {
    return {job_.units,
            batch.first,
            tables.tiles,
            tables.places.data(),
            tables.strips.data(),
            tables.entries.data(),
            planes_.twiddles,
            slabs,
            {},
            {},
            0};
  }

  void columns_forward(Batch batch, int wave) const {
    ColumnArguments arguments = column_arguments(batch, *in_[wave], in_slabs_[wave]);
    arguments.in = job_.in[wave];
    if (arguments.tiles > 0)
      kernels_.launch_columns(context_, false, arguments.tiles * batch.count, arguments);
  }

  void planes(Batch batch) {
    planes_.first_unit = batch.first;
    planes_.unit_count = static_cast<int>(batch.count);
    planes_.partial_sums_started = batch.first > 0;
    kernels_.launch_planes(context_, Index{extents_.z} * shape_.line[y_axis].folds * groups_, planes_);
  }

  void columns_back(Batch batch, int wave) const {
    ColumnArguments arguments = column_arguments(batch, *out_, planes_.out[wave]);
    arguments.out = unpacks() ? job_.out[wave].packing_into(packed_) : job_.out[wave];
    arguments.first_band = unpacks() ? 0 : batch.first;
    if (arguments.tiles > 0)
      kernels_.launch_columns(context_, true, arguments.tiles * batch.count, arguments);
    if (unpacks()) kernels_.launch(context_, Unpack{job_.out[wave], job_.units, batch, packed_});
  }

  const FusedKernels& kernels_;
  const Shape& shape_;
  Context& context_;
  const Job& job_;
  KernelTraits traits_;
  Extents extents_;
  const WindowTables* in_[2] = {};
  const WindowTables* out_ = nullptr;
  Index batch_ = 1;
  int groups_ = 1;
  void* in_slabs_[2] = {};
  void* packed_ = nullptr;
  PlaneArguments planes_ = {};
};

FusedKernels::FusedKernels(const Context& context, const Shape& chosen, bool pruned, int multiprocessors)
    : shape(chosen),
      pruned_(pruned),
      multiprocessors_(multiprocessors),
      twiddles_(context, twiddles_of(chosen)) {}

void FusedKernels::run(Context& context, const Job& job) const { Schedule(*this, context, job).run(); }

}  // namespace psk::planewave
