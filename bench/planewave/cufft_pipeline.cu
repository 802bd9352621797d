#include <optional>

#include "planewave/batches.cuh"
#include "planewave/corner.hpp"

namespace bench::planewave {
namespace {

using Boxes = DeviceArray<double2>;

// Boxes are (slice, band, point of the slice), and a grid has a row of blocks for each slice.
__global__ void accumulate(const double2* boxes, const double* weights, Index bands, Index points,
                           double* rho) {
  const Index i = thread_index();
  if (i >= points) return;
  double sum = rho[blockIdx.y * points + i];
  for (Index band = 0; band < bands; ++band) {
    const double2 value = boxes[(blockIdx.y * bands + band) * points + i];
    sum += weights[band] * (value.x * value.x + value.y * value.y);
  }
  rho[blockIdx.y * points + i] = sum;
}

__global__ void multiply(const double* v, Index bands, Index points, double2* boxes) {
  const Index i = thread_index();
  if (i >= points) return;
  const double factor = v[blockIdx.y * points + i];
  for (Index band = 0; band < bands; ++band) {
    double2& at = boxes[(blockIdx.y * bands + band) * points + i];
    const double2 value = at;
    at = {factor * value.x, factor * value.y};
  }
}

constexpr Index most_cufft_points = Index{1} << 28;

// A box is one slice.
class CufftPipeline : public CudaPipeline {
 public:
  explicit CufftPipeline(const Problem& problem) : CudaPipeline(problem), slots_(p_.slots) {}

  Index most_points() const override { return most_cufft_points; }

  void set_batch(int batch) override {
    batch_ = batch;
    plan_.reset();
    boxes_.emplace(batch * p_.points());
    plan_.emplace(p_.extents, batch);
  }

 private:
  void add_batch(const double2* psi, const double* weights, double* rho) override {
    to_grid(psi);
    accumulate<<<blocks(p_.points()), threads, 0, stream_>>>(*boxes_, weights, batch_, p_.points(), rho);
  }

  void apply_to_batch(const double2* psi, double2* out) override {
    to_grid(psi);
    multiply<<<blocks(p_.points()), threads, 0, stream_>>>(p_.v, batch_, p_.points(), *boxes_);
    plan_->run(*boxes_, *boxes_, CUFFT_FORWARD, stream_);
    gather<<<blocks(p_.plane_waves(), batch_), threads, 0, stream_>>>(*boxes_, slots_, p_.plane_waves(),
                                                                      p_.points(), 1.0 / p_.points(), out);
  }

  void to_grid(const double2* psi) {
    cudaMemsetAsync(*boxes_, 0, batch_ * p_.points() * sizeof(double2), stream_);
    scatter<<<blocks(p_.plane_waves(), batch_), threads, 0, stream_>>>(psi, slots_, p_.plane_waves(),
                                                                       p_.points(), *boxes_);
    plan_->run(*boxes_, *boxes_, CUFFT_INVERSE, stream_);
  }

  DeviceArray<int> slots_;
  std::optional<Boxes> boxes_;
  std::optional<CufftPlan> plan_;
};

// A warp moves four points of eight columns, so that it reads and writes whole sectors.
constexpr int tile_columns = 8;
constexpr int tile_rows = threads / tile_columns;

// Between columns (band, column, b) and planes (a, band, b, c). A place is a column's (a, c).
template <bool ToPlanes>
__global__ void move_columns(double2* columns, const int2* places, int count, int nb, int nc,
                             double2* planes) {
  const int column = blockIdx.x * tile_columns + threadIdx.x;
  const int b = blockIdx.y * tile_rows + threadIdx.y;
  if (column >= count || b >= nb) return;
  const int2 place = places[column];
  double2& in_column = columns[(Index{blockIdx.z} * count + column) * nb + b];
  double2& in_plane = planes[((Index{gridDim.z} * place.x + blockIdx.z) * nb + b) * nc + place.y];
  (ToPlanes ? in_plane : in_column) = ToPlanes ? in_column : in_plane;
}

std::vector<int> slots_in_columns(const Corner& corner) {
  std::vector<int> slots(corner.waves.size());
  int origin = 0;
  for (const Span& column : corner.columns) {
    for (int i = 0; i < column.count; ++i) slots[corner.waves[column.start + i]] = origin + column.first + i;
    origin += corner.lengths[0];
  }
  return slots;
}

std::vector<int2> places_of_columns(const Corner& corner) {
  std::vector<int2> places;
  for (int a = 0; a < corner.widths[2]; ++a) {
    for (int i = 0; i < corner.lines[a].count; ++i) places.push_back({a, corner.lines[a].first + i});
  }
  return places;
}

// The axes (a, b, c) are transformed in the order b, c, a, and the occupied planes of all bands lie together.
// So each pass is one plan, of contiguous or of interleaved lines. On the way in they are out of place, and
// the zeros stay.
class PrunedCufftPipeline : public CudaPipeline {
 public:
  PrunedCufftPipeline(const Problem& problem, const Corner& corner)
      : CudaPipeline(problem),
        nb_(corner.lengths[0]),
        nc_(corner.lengths[1]),
        na_(corner.lengths[2]),
        planes_(corner.widths[2]),
        columns_(static_cast<int>(corner.columns.size())),
        slots_(slots_in_columns(corner)),
        places_(places_of_columns(corner)) {}

  Index most_points() const override { return most_cufft_points; }

  void set_batch(int batch) override {
    batch_ = batch;
    work_.emplace(*this);
  }

 private:
  struct Workspace {
    explicit Workspace(const PrunedCufftPipeline& of)
        : sparse_columns(of.batch_ * of.column_points()),
          columns(of.batch_ * of.column_points()),
          sparse_planes(of.batch_ * of.plane_points() * of.planes_),
          sparse_boxes(of.batch_ * of.p_.points()),
          boxes(of.batch_ * of.p_.points()),
          along_b(of.nb_, of.batch_ * of.columns_, CufftPlan::Lines::contiguous),
          along_c(of.nc_, of.batch_ * of.planes_ * of.nb_, CufftPlan::Lines::contiguous),
          along_a(of.na_, of.batch_ * of.nb_ * of.nc_, CufftPlan::Lines::interleaved) {}

    Boxes sparse_columns, columns, sparse_planes, sparse_boxes, boxes;
    CufftPlan along_b, along_c, along_a;
  };

  Index column_points() const { return Index{columns_} * nb_; }
  Index plane_points() const { return Index{nb_} * nc_; }

  void add_batch(const double2* psi, const double* weights, double* rho) override {
    to_grid(psi);
    accumulate<<<blocks(plane_points(), na_), threads, 0, stream_>>>(work_->boxes, weights, batch_,
                                                                     plane_points(), rho);
  }

  void apply_to_batch(const double2* psi, double2* out) override {
    const Workspace& w = *work_;
    to_grid(psi);
    multiply<<<blocks(plane_points(), na_), threads, 0, stream_>>>(p_.v, batch_, plane_points(), w.boxes);
    w.along_a.run(w.boxes, w.boxes, CUFFT_FORWARD, stream_);
    w.along_c.run(w.boxes, w.boxes, CUFFT_FORWARD, stream_);
    move<false>(w.boxes);
    w.along_b.run(w.columns, w.columns, CUFFT_FORWARD, stream_);
    gather<<<blocks(p_.plane_waves(), batch_), threads, 0, stream_>>>(
        w.columns, slots_, p_.plane_waves(), column_points(), 1.0 / p_.points(), out);
  }

  void to_grid(const double2* psi) const {
    const Workspace& w = *work_;
    scatter<<<blocks(p_.plane_waves(), batch_), threads, 0, stream_>>>(psi, slots_, p_.plane_waves(),
                                                                       column_points(), w.sparse_columns);
    w.along_b.run(w.sparse_columns, w.columns, CUFFT_INVERSE, stream_);
    move<true>(w.sparse_planes);
    w.along_c.run(w.sparse_planes, w.sparse_boxes, CUFFT_INVERSE, stream_);
    w.along_a.run(w.sparse_boxes, w.boxes, CUFFT_INVERSE, stream_);
  }

  template <bool ToPlanes>
  void move(double2* planes) const {
    const dim3 grid((columns_ + tile_columns - 1) / tile_columns, (nb_ + tile_rows - 1) / tile_rows, batch_);
    move_columns<ToPlanes><<<grid, dim3(tile_columns, tile_rows), 0, stream_>>>(work_->columns, places_,
                                                                                columns_, nb_, nc_, planes);
  }

  int nb_, nc_, na_, planes_, columns_;
  DeviceArray<int> slots_;
  DeviceArray<int2> places_;
  std::optional<Workspace> work_;
};

}  // namespace

std::unique_ptr<Pipeline> cufft_pipeline(const Problem& problem) {
  return std::make_unique<CufftPipeline>(problem);
}

std::unique_ptr<Pipeline> pruned_cufft_pipeline(const Problem& problem) {
  return std::make_unique<PrunedCufftPipeline>(problem, Corner(problem, {1, 2, 0}));
}

}  // namespace bench::planewave
