#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>

#include "band_sum.hpp"
#include "commands.hpp"
#include "density_builder.hpp"
#include "device.hpp"
#include "file_error.hpp"
#include "output/formats.hpp"
#include "text.hpp"

namespace app {
namespace {

// QE stores the band sum of the same wavefunctions, so the two differ by rounding, and by the 13 digits to
// which version 6.7 prints the k-point weights.
constexpr double check_tolerance = 1e-12;

// QE places the Fermi level to 1e-10 electrons; more than this means a run of another kind, or damage.
constexpr double electron_count_tolerance = 1e-6;

double integral(const Density& density, std::int64_t component, double volume) {
  const std::int64_t points = point_count(density.box);
  const auto first = density.values.begin() + component * points;
  return static_cast<double>(std::accumulate(first, first + points, 0.0L) * volume / points);
}

void require_finite(const qe::Run& run, const Density& density) {
  if (!std::all_of(density.values.begin(), density.values.end(), [](double x) { return std::isfinite(x); })) {
    throw FileError(run.xml_file, "the density overflows: the weights or the coefficients are far too large");
  }
}

void print_run(const qe::Run& run) {
  print_field("run", text("atoms: {}, k-points: {}, spins: {}, bands: {}, symmetry operations: {}",
                          run.crystal.atoms.size(), run.k_points.size(), run.spins, run.bands,
                          run.crystal.operations.size()));
  print_field("grid", text("{} x {} x {}", run.dense_box[0], run.dense_box[1], run.dense_box[2]));
}

void print_integrals(const qe::Run& run, const Density& density) {
  const double electrons = integral(density, 0, run.crystal.volume());
  print_field("electrons", text("{:.10f}", electrons));
  if (density.components == 2) {
    print_field("magnetisation", text("{:.10f} Bohr magnetons", integral(density, 1, run.crystal.volume())));
  }
  if (run.augmented) {
    warn("this run is ultrasoft or PAW: the result is the band sum alone, without the augmentation charge");
  } else if (std::abs(electrons - run.electrons) > electron_count_tolerance * run.electrons) {
    warn(text("the bands hold {:.6f} electrons, but the XML says {}", electrons, run.electrons));
  }
}

ExitStatus judge(const qe::Run& run, const qe::StoredDensity& stored, double error) {
  if (error <= check_tolerance && !run.augmented) return success;
  const std::string cause =
      run.augmented
          ? "holds the augmentation charge of an ultrasoft or PAW run, which the wavefunctions do not"
          : text("differs from the band sum by {:.1e}, and the tolerance is {}", error, check_tolerance);
  std::cerr << text("psikern: check failed: {} {}\n", stored.path.string(), cause);
  return check_failed;
}

}  // namespace

ExitStatus run_density(const DensityOptions& options) {
  const auto start = std::chrono::steady_clock::now();

  // Whatever can be refused without computing is refused first.
  std::optional<Output> output;
  if (options.output) output.emplace(*options.output);
  const qe::Run run = qe::read_run(options.save);
  check_wavefunctions(run);
  std::optional<qe::StoredDensity> stored;
  if (options.check) stored = qe::read_stored_density(run);

  psikern::context ctx = open_context(options.device);
  print_run(run);
  print_field("back end", describe(ctx));
  const DensityBuilder builder(ctx, run);
  const Density density = builder.from_band_sum(band_sum(ctx, builder.smooth_grid(), run));
  require_finite(run, density);
  print_integrals(run, density);

  double error = 0;
  if (stored) {
    error = relative_error(density, builder.from_stored(*stored));
    print_field("error", text("{:.1e} (relative L2, against QE's stored density)", error));
  }
  if (output) {
    output->write(run.crystal, density);
    print_field("written", *options.output);
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  print_field("time", text("{:.3f} s", elapsed.count()));
  return stored ? judge(run, *stored, error) : success;
}

}  // namespace app
