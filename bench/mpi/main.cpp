// Usage: mpiexec -n RANKS psikern-bench-mpi [BANDS [EXTENT...]]
// Times libpsikern_mpi beside SpFFT on cubes, with one thread a rank, and prints the rows of a table.
// docs/performance/mpi.md has the method.
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>

#include "median.hpp"
#include "mpi/spfft_ranks.hpp"
#include "psikern/mpi.hpp"

namespace bench::mpi {
namespace {

constexpr int samples = 5;
constexpr Index trial_bands = 8;

int rank = 0, ranks = 1;

double largest_of_all(double own) {
  double all = 0;
  MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return all;
}

double seconds_of(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  return largest_of_all(MPI_Wtime() - start);
}

// The sphere spans half of each axis. Its columns go to the ranks, the longest first, as hosts deal them out.
Part part_of(Index extent) {
  const planewave::Problem whole = planewave::ellipsoid_in({extent, extent, extent});
  std::map<std::pair<int, int>, std::vector<int>> by_place;
  for (auto h = whole.miller.begin(); h != whole.miller.end(); h += 3) {
    std::vector<int>& column = by_place[{h[1], h[2]}];
    column.insert(column.end(), h, h + 3);
  }
  std::vector<std::vector<int>> columns;
  for (const auto& [place, column] : by_place) columns.push_back(column);
  std::stable_sort(columns.begin(), columns.end(),
                   [](const auto& a, const auto& b) { return a.size() > b.size(); });
  Part part = {whole.extents, {}, extent * rank / ranks, extent * (rank + 1) / ranks - extent * rank / ranks};
  std::vector<std::size_t> loads(ranks);
  for (const std::vector<int>& column : columns) {
    const auto lightest = std::min_element(loads.begin(), loads.end());
    *lightest += column.size();
    if (lightest - loads.begin() == rank) part.miller.insert(part.miller.end(), column.begin(), column.end());
  }
  return part;
}

std::vector<double> random_numbers(Index count, int seed) {
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) values[i] = random_real(seed, i);
  return values;
}

void require_agreement(const double* ours, const double* theirs, Index count) {
  double error = 0, scale = 0;
  for (Index i = 0; i < count; ++i) {
    error = std::isnan(ours[i]) ? HUGE_VAL : std::max(error, std::abs(ours[i] - theirs[i]));
    scale = std::max(scale, std::abs(theirs[i]));
  }
  if (largest_of_all(error) > 1e-13 * largest_of_all(scale))
    throw std::runtime_error("psikern and SpFFT disagree");
}

using Baseline = std::function<void(SpfftRanks&, Index bands)>;

SpfftRanks fastest_setting(const Part& part, Index bands, const Baseline& run) {
  std::pair<SpfftExchangeType, int> best;
  double least = HUGE_VAL;
  for (const auto exchange : {SPFFT_EXCH_BUFFERED, SPFFT_EXCH_COMPACT_BUFFERED, SPFFT_EXCH_UNBUFFERED}) {
    for (const int batch : {1, 2}) {
      SpfftRanks candidate(part, exchange, batch);
      run(candidate, std::min<Index>(batch, bands));
      const double seconds = seconds_of([&] { run(candidate, std::min(trial_bands, bands)); });
      if (seconds < least) best = {exchange, batch};
      least = std::min(least, seconds);
    }
  }
  return {part, best.first, best.second};
}

// The two take turns. The first turn is not counted.
void compare(const char* name, const Part& part, Index bands, const std::function<void()>& ours,
             const Baseline& theirs, const std::function<void()>& check) {
  SpfftRanks spfft = fastest_setting(part, bands, theirs);
  std::vector<double> our_times, their_times;
  for (int sample = -1; sample < samples; ++sample) {
    const double mine = seconds_of(ours), other = seconds_of([&] { theirs(spfft, bands); });
    check();
    if (sample < 0) continue;
    our_times.push_back(1e3 * mine);
    their_times.push_back(1e3 * other);
  }
  if (rank != 0) return;
  std::printf("| %s | %d³ | %d | %d | %.2f | %.2f | %.2f |\n", name, static_cast<int>(part.extents[0]),
              static_cast<int>(bands), ranks, median(our_times), median(their_times),
              median(their_times) / median(our_times));
}

void measure(const psikern::context& local, const psikern::mpi::context& all, Index bands, Index extent) {
  const Part part = part_of(extent);
  const psikern::grid grid(local, part.extents);
  const psikern::mpi::sphere sphere(all, grid, psikern::view(part.miller.data(), {part.waves(), 3}));
  const Index points = extent * extent * extent, own_points = part.planes * part.plane_points();
  const Index own_start = part.first_plane * part.plane_points();
  const std::vector<double> parts = random_numbers(2 * bands * part.waves(), 3 + rank);
  const std::vector<double> v = random_numbers(points, 1), weights = random_numbers(bands, 2);
  const psikern::view psi(reinterpret_cast<const Complex*>(parts.data()), {bands, part.waves()});

  std::vector<double> ours(parts.size()), theirs(parts.size());
  const psikern::view out(reinterpret_cast<Complex*>(ours.data()), {bands, part.waves()});
  compare(
      "potential", part, bands, [&] { psikern::mpi::apply_potential(all, sphere, v, psi, out); },
      [&](SpfftRanks& spfft, Index count) {
        spfft.apply_potential(count, psi.data(), v.data() + own_start,
                              reinterpret_cast<Complex*>(theirs.data()));
      },
      [&] { require_agreement(ours.data(), theirs.data(), 2 * bands * part.waves()); });

  std::vector<double> rho(points), planes(own_points);
  compare(
      "density", part, bands,
      [&] {
        std::fill(rho.begin(), rho.end(), 0);
        psikern::mpi::accumulate_density(all, sphere, psi, weights, rho);
        psikern::mpi::sum(all, rho);
      },
      [&](SpfftRanks& spfft, Index count) {
        std::fill(planes.begin(), planes.end(), 0);
        spfft.add_density(count, psi.data(), weights.data(), planes.data());
      },
      [&] { require_agreement(rho.data() + own_start, planes.data(), own_points); });
}

}  // namespace
}  // namespace bench::mpi

int main(int argc, char** argv) {
  using namespace bench::mpi;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    std::vector<bench::Index> numbers;
    for (int i = 1; i < argc; ++i) {
      char* end = nullptr;
      numbers.push_back(std::strtol(argv[i], &end, 10));
      if (*end != 0 || numbers.back() < 1 || numbers.back() > 4096)
        throw std::runtime_error("usage: psikern-bench-mpi [BANDS [EXTENT...]], each from 1 to 4096");
    }
    if (numbers.empty()) numbers = {64};
    if (numbers.size() == 1) numbers.insert(numbers.end(), {48, 72, 108});
    const psikern::context local = psikern::context::cpu(1);
    const psikern::mpi::context all = psikern::mpi::make_context(local, MPI_COMM_WORLD);
    if (rank == 0)
      std::puts(
          "| Operator | Box | Bands | Ranks | psikern, ms | SpFFT, ms | Speed-up "
          "|\n|---|---|---|---|---|---|---|");
    for (std::size_t i = 1; i < numbers.size(); ++i) measure(local, all, numbers[0], numbers[i]);
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "psikern-bench-mpi: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
