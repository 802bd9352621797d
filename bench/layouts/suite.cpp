// Band-wise steps and grid densities with bands as the fastest axis, beside the same call with bands as the
// slowest.
#include <algorithm>

#include "harness.hpp"
#include "psikern/bands.hpp"
#include "psikern/density.hpp"
#include "psikern/elementwise.hpp"

namespace bench::layouts {
namespace {

using psikern::context;

// Only z, per_band and rho are written. The spinors are x and y.
struct Arrays {
  psikern_array x, y, z, spinors, factors, kinetic, per_band, rho, spinor_rho;
};

struct Step {
  const char* group;
  const char* name;
  psikern_array Arrays::*result;
  void (*run)(const context& ctx, const Arrays& a);
};

#define BENCH_STEP(group, name, result, ...)                                         \
  Step {                                                                             \
    group, #name, &Arrays::result,                                                   \
        [](const context& ctx, const Arrays& a) { psikern::name(ctx, __VA_ARGS__); } \
  }

constexpr Step steps[] = {BENCH_STEP("maps", band_axpby, z, a.factors, a.x, a.factors, a.z),
                          BENCH_STEP("maps", band_apply_kinetic, z, a.kinetic, a.x, 0.5, a.z),
                          BENCH_STEP("maps", band_precondition_teter, z, a.z, a.kinetic, a.factors),
                          BENCH_STEP("maps", band_precondition_kinetic, z, a.z, a.kinetic, a.factors),
                          BENCH_STEP("maps", band_precondition_diagonal, z, a.z, a.kinetic, a.factors),
                          BENCH_STEP("sums", band_dot, per_band, a.x, a.y, a.per_band),
                          BENCH_STEP("sums", band_norm, per_band, a.x, a.per_band),
                          BENCH_STEP("sums", band_kinetic_energy, per_band, a.kinetic, a.x, a.per_band),
                          BENCH_STEP("sums", band_residual, per_band, a.x, a.y, a.factors, a.z, a.per_band),
                          BENCH_STEP("sums", band_normalize, z, a.z, a.per_band),
                          BENCH_STEP("densities", accumulate_grid_density, rho, a.x, a.factors, 1, a.rho),
                          BENCH_STEP("densities", accumulate_grid_spinor_density, spinor_rho, a.spinors,
                                     a.factors, 1, a.spinor_rho)};

struct Type {
  const char* name;
  int dtype, real_dtype;
  Index bytes;
};

struct Shape {
  Index bands, gap;  // a gap follows the bands of each point, as in a slice of more bands
};

// The arrays of one layout.
class Side {
 public:
  Side(context& ctx, const Type& type, Index bands, Index points, Index band_stride, Index point_stride)
      : ctx_(&ctx) {
    const Index span = std::max(bands * band_stride, points * point_stride);
    arrays.spinors = make(type, type.dtype, {bands, 2, points}, {band_stride, span, point_stride}, 2 * span);
    arrays.x = arrays.y = arrays.z =
        make(type, type.dtype, {bands, points}, {band_stride, point_stride}, span);
    arrays.x.data = arrays.spinors.data;
    arrays.y.data = static_cast<char*>(arrays.spinors.data) + span * type.bytes;
    arrays.factors = make(type, type.real_dtype, bands, 1, bands);
    arrays.per_band = make(type, type.real_dtype, bands, 1, bands);
    arrays.kinetic = make(type, type.real_dtype, points, 1, points);
    arrays.rho = make(type, type.real_dtype, points, 1, points);
    arrays.spinor_rho = make(type, type.real_dtype, {4, points}, {points, 1}, 4 * points);
  }

  void reset() const {
    psikern::copy(*ctx_, arrays.y, arrays.z);
    for (const psikern_array* sums : {&arrays.rho, &arrays.spinor_rho}) psikern::fill(*ctx_, *sums, 0);
  }

  Arrays arrays = {};

 private:
  psikern_array make(const Type& type, int dtype, const psikern::shape& extents,
                     const psikern::shape& strides, Index elements) {
    char* const data = memory_.emplace_back(*ctx_, elements * type.bytes).data();
    return psikern_make_array(data, dtype, extents.size(), extents.data(), strides.data());
  }

  context* ctx_;
  std::vector<psikern::buffer<char>> memory_;
};

// Factors near 1 and small kinetic energies keep z far from underflow, however often a step is repeated.
void fill_alike(Harness& harness, const Type& type, const Side& first, const Side& second) {
  const auto fill = [&](psikern_array Arrays::*array, int dtype, double middle, double spread) {
    const psikern_array& model = first.arrays.*array;
    Index count = 2;
    for (int axis = 0; axis < model.rank; ++axis) count *= model.extents[axis];
    psikern::buffer<double> random = harness.random<double>(model.rank, count);
    psikern::buffer<double> values(harness.context(), count);
    psikern::fill(harness.context(), values, middle);
    psikern::axpy(harness.context(), spread, random, values);
    for (const Side* side : {&first, &second}) {
      psikern::copy(harness.context(),
                    psikern_make_array(values.data(), dtype, model.rank, model.extents, nullptr),
                    side->arrays.*array);
    }
  };
  fill(&Arrays::spinors, type.dtype == type.real_dtype ? PSIKERN_FLOAT64 : PSIKERN_COMPLEX128, 0, 1);
  fill(&Arrays::factors, PSIKERN_FLOAT64, 0.9, 0.1);
  fill(&Arrays::kinetic, PSIKERN_FLOAT64, 0.01, 0.01);
}

void measure(Harness& harness, const Type& type, const Shape& shape) {
  const std::string suffix = std::string(" ") + type.name + " x " + std::to_string(shape.bands) +
                             (shape.gap > 0 ? " of " + std::to_string(shape.bands + shape.gap) : "");
  const auto wanted = [&](const Step& step) {
    return (step.result != &Arrays::spinor_rho || type.dtype != type.real_dtype) &&
           harness.wants(step.group, step.name + suffix);
  };
  if (std::none_of(std::begin(steps), std::end(steps), wanted)) return;
  context& ctx = harness.context();
  const Index points = (Index{1} << (harness.quick() ? 16 : 26)) / type.bytes / shape.bands | 1;
  const Side fastest(ctx, type, shape.bands, points, 1, shape.bands + shape.gap);
  const Side slowest(ctx, type, shape.bands, points, points, 1);
  fill_alike(harness, type, fastest, slowest);
  for (const Step& step : steps) {
    if (!wanted(step)) continue;
    Case subject;
    subject.group = step.group;
    subject.name = step.name + suffix;
    subject.ours = [&] { step.run(ctx, fastest.arrays); };
    subject.baselines = {{"bands slowest", [&] { step.run(ctx, slowest.arrays); }}};
    for (const Side* side : {&fastest, &slowest}) {
      side->reset();
      step.run(ctx, side->arrays);
    }
    subject.error = harness.distance(fastest.arrays.*step.result, slowest.arrays.*step.result);
    subject.tolerance = type.real_dtype == PSIKERN_FLOAT32 ? 1e-5 : 1e-12;
    fastest.reset();
    harness.measure(subject);
  }
}

void run_suite(Harness& harness) {
  constexpr Type types[] = {{"f32", PSIKERN_FLOAT32, PSIKERN_FLOAT32, 4},
                            {"f64", PSIKERN_FLOAT64, PSIKERN_FLOAT64, 8},
                            {"c64", PSIKERN_COMPLEX64, PSIKERN_FLOAT32, 8},
                            {"c128", PSIKERN_COMPLEX128, PSIKERN_FLOAT64, 16}};
  using Shapes = std::vector<Shape>;
  for (const Type& type : types) {
    for (const Shape& shape :
         harness.quick() ? Shapes{{21, 3}} : Shapes{{3, 0}, {8, 0}, {37, 0}, {37, 3}, {256, 0}, {1201, 0}})
      measure(harness, type, shape);
  }
}

const Suite suite("layouts", run_suite);

}  // namespace
}  // namespace bench::layouts
