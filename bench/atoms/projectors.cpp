// project and expand on silicon, beside a matrix product with stored projectors and with freshly built ones.
#include "baseline.hpp"
#include "clones.hpp"
#include "harness.hpp"
#include "psikern/atoms.hpp"
#include "psikern/elementwise.hpp"

#if BENCH_WITH_CUDA
#include "cublas.hpp"
#endif

namespace bench::atoms {
namespace {

using Z = std::complex<double>;
using psikern::buffer;

extern "C" void zgemm_(const char*, const char*, const int*, const int*, const int*, const void*, const void*,
                       const int*, const void*, const int*, const void*, void*, const int*, std::size_t,
                       std::size_t);

constexpr double lattice_constant = 10.26;
constexpr double cutoff = 12.5;
constexpr int radial_functions = 2;  // of each degree
constexpr int degrees = 3;
constexpr Index channels = Index{radial_functions} * degrees * degrees;

BENCH_FOR_EACH_ISA void build_atom(const Builder& b, Index atom) {
  std::vector<Number> phases(b.waves);
  for (Index g = 0; g < b.waves; ++g) phases[g] = b.phase(atom, g);
  for (Index i = 0; i < b.channels; ++i) {
    const Number* __restrict const form = b.forms + i * b.waves;
    Number* __restrict const to = b.projectors + (atom * b.channels + i) * b.waves;
    for (Index g = 0; g < b.waves; ++g) to[g] = form[g] * phases[g];
  }
}

// Fractional, in a cube of side^3 cells, and a little off the sites.
std::vector<double> diamond(Index side) {
  constexpr int quarters[8][3] = {{0, 0, 0}, {0, 2, 2}, {2, 0, 2}, {2, 2, 0},
                                  {1, 1, 1}, {1, 3, 3}, {3, 1, 3}, {3, 3, 1}};
  std::vector<double> positions;
  for (Index atom = 0; atom < 8 * side * side * side; ++atom) {
    Index cell = atom / 8;
    for (int axis = 0; axis < 3; ++axis, cell /= side) {
      const double site = static_cast<double>(cell % side) + quarters[atom % 8][axis] / 4.0;
      positions.push_back((site + 0.01 * random_real(7, 3 * atom + axis)) / static_cast<double>(side));
    }
  }
  return positions;
}

class Silicon {
 public:
  // Physical forms are real or imaginary; the others are random complex numbers.
  Silicon(Harness& harness, Index side, bool physical)
      : harness_(harness),
        positions_(diamond(side)),
        atoms_(8 * side * side * side),
        list_(plane_waves(side, harness.quick() ? 2 : cutoff)),
        plan_(harness.context(), psikern::view(positions_.data(), {atoms_, 3}), std::vector<int>(atoms_),
              std::vector{channels}, psikern::view(list_.miller.data(), {list_.count, 3}), {k}),
        forms_(harness.random<Z>(1, {channels, list_.count})),
        miller_(harness.context(), list_.miller.size(), list_.miller),
        reach_(1 + *std::max_element(list_.miller.begin(), list_.miller.end())),
        tables_(harness.context(), atoms_ * 3 * (2 * reach_ + 1), phase_tables()),
        stored_(harness.context(), {atoms_ * channels, list_.count}) {
    if (physical) make_forms();
    build();
  }

  void measure(Case subject, bool projects, Index bands) {
    psikern::context& ctx = harness_.context();
    const psikern::shape on_waves = {bands, list_.count};
    const psikern::shape on_atoms = {bands, atoms_ * channels};
    const buffer<Z> in = harness_.random<Z>(2, projects ? on_waves : on_atoms);
    buffer<Z> ours(ctx, projects ? on_atoms : on_waves);
    buffer<Z> theirs(ctx, projects ? on_atoms : on_waves);
    subject.ours = [&] { (projects ? psikern::project : psikern::expand)(ctx, plan_, forms_, in, ours, {}); };
    const Work stored = [&] { multiply(projects, static_cast<int>(bands), in.data(), theirs.data()); };
    subject.baselines = {{"stored", stored}, {"built", [&] { build(), stored(); }}};
    psikern::detail::check(psikern_context_release_scratch(ctx.handle()));
    subject.ours();
    stored();
    subject.notes["scratch MiB"] = static_cast<double>(ctx.info().scratch_bytes) / (1 << 20);
    subject.error = harness_.distance(ours, theirs);
    subject.tolerance = 5e-14;
    harness_.measure(subject);
  }

 private:
  static constexpr std::array<double, 3> k = {0.25, 0.25, 0.25};

  static psikern::plane_waves plane_waves(Index side, double up_to) {
    const double a = lattice_constant * static_cast<double>(side);
    return psikern::list_plane_waves({a, 0, 0, 0, a, 0, 0, 0, a}, k, up_to);
  }

  std::vector<Z> phase_tables() const {
    std::vector<Z> tables;
    for (Index i = 0; i < 3 * atoms_; ++i) {
      for (Index h = -reach_; h <= reach_; ++h)
        tables.push_back(std::polar(
            1.0, -2 * M_PI * std::remainder((static_cast<double>(h) + k[i % 3]) * positions_[i], 1)));
    }
    return tables;
  }

  void make_forms() {
    psikern::context& ctx = harness_.context();
    const buffer<double> wavevectors(ctx, {list_.count, 3}, list_.wavevectors);
    for (int l = 0; l < degrees; ++l) {
      const auto rows =
          as_view(forms_).slice(0, Index{radial_functions} * l * l, Index{radial_functions} * (2 * l + 1));
      psikern::form_factors(ctx, l, harness_.random<double>(3 + l, {radial_functions, 12}), 0.5, wavevectors,
                            rows);
    }
  }

  void build() {
    const Builder builder = {atoms_,
                             channels,
                             list_.count,
                             reach_,
                             miller_.data(),
                             reinterpret_cast<const Number*>(tables_.data()),
                             reinterpret_cast<const Number*>(forms_.data()),
                             reinterpret_cast<Number*>(stored_.data())};
    if constexpr (gpu::built) {
      if (harness_.on_gpu()) return build_on_gpu(builder);
    }
#pragma omp parallel for num_threads(harness_.threads())
    for (Index atom = 0; atom < atoms_; ++atom) build_atom(builder, atom);
  }

  void multiply(bool projects, int bands, const Z* in, Z* out) {
    alignas(16) const Z factors[] = {1, 0};
    const auto waves = static_cast<int>(list_.count);
    const auto projectors = static_cast<int>(atoms_ * channels);
    const int rows = projects ? projectors : waves;
    const int terms = projects ? waves : projectors;
#if BENCH_WITH_CUDA
    if (harness_.on_gpu()) {
      const auto cast = [](const Z* z) { return reinterpret_cast<cuDoubleComplex*>(const_cast<Z*>(z)); };
      BENCH_CALL(gpu::cublas(), cublasZgemm_v2, gpu::cublas_handle(), projects ? CUBLAS_OP_C : CUBLAS_OP_N,
                 CUBLAS_OP_N, rows, bands, terms, cast(factors), cast(stored_.data()), waves, cast(in), terms,
                 cast(factors + 1), cast(out), rows);
      return;
    }
#endif
    zgemm_(projects ? "C" : "N", "N", &rows, &bands, &terms, factors, stored_.data(), &waves, in, &terms,
           factors + 1, out, &rows, 1, 1);
  }

  Harness& harness_;
  std::vector<double> positions_;
  Index atoms_;
  psikern::plane_waves list_;
  psikern::atoms plan_;
  buffer<Z> forms_;
  buffer<int> miller_;
  Index reach_;
  buffer<Z> tables_, stored_;
};

void run_crystal(Harness& harness, Index side, bool physical) {
  using Counts = std::vector<Index>;
  std::optional<Silicon> silicon;
  for (const bool projects : {true, false}) {
    for (const Index bands : harness.quick() ? Counts{1, 20}
                             : physical      ? Counts{1, 2, 3, 4, 8, 32, 128}
                                             : Counts{1, 4, 128}) {
      Case subject;
      subject.group = std::string(projects ? "project" : "expand") + (physical ? "" : ", complex forms");
      subject.name = std::to_string(8 * side * side * side) + " atoms x " + std::to_string(bands);
      if (!harness.wants(subject.group, subject.name)) continue;
      if (!silicon) silicon.emplace(harness, side, physical);
      silicon->measure(subject, projects, bands);
    }
  }
}

void run_suite(Harness& harness) {
  const Index largest = harness.quick() ? 1 : harness.on_gpu() ? 4 : 2;
  for (Index side = 1; side <= largest; side *= 2) {
    run_crystal(harness, side, true);
    // Only the CPU's kernels tell the two kinds apart.
    if (!harness.on_gpu()) run_crystal(harness, side, false);
  }
}

const Suite suite("projectors", run_suite);

}  // namespace
}  // namespace bench::atoms
