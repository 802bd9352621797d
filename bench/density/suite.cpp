// Densities from bands on a grid, beside band-by-band loops.
#include "baseline.hpp"
#include "clones.hpp"
#include "harness.hpp"
#include "psikern/density.hpp"

namespace bench::density {
namespace {

using Wide = std::complex<double>;

constexpr int band_seed = 1;
constexpr int weight_seed = 2;

struct Problem {
  std::string group;
  std::string name;
  Kind kind;
  Index bands;  // a single band gets its weight by value
  Index points;
};

// The values that point i gains, each with its place in the result.
std::map<Index, double> reference(const Problem& problem, Index i) {
  const Index n = problem.points;
  Wide uu, dd, ud;
  for (Index b = 0; b < problem.bands; ++b) {
    const double weight = random_real(weight_seed, b);
    const Index at = (band_reals(problem.kind) == 4 ? 2 : 1) * b * n + i;
    const Wide u =
        problem.kind == Kind::real ? random_real(band_seed, at) : random_element<Wide>(band_seed, at);
    const Wide d = random_element<Wide>(band_seed, at + n);
    uu += weight * u * conj(u);
    dd += weight * d * conj(d);
    ud += weight * u * conj(d);
  }
  switch (problem.kind) {
    case Kind::off_diagonal:
      return {{i, ud.real()}, {n + i, ud.imag()}};
    case Kind::off_diagonal_complex:
      return {{2 * i, ud.real()}, {2 * i + 1, ud.imag()}};
    case Kind::spinor:
      return {{i, real(uu + dd)},
              {n + i, 2 * ud.real()},
              {2 * n + i, -2 * ud.imag()},
              {3 * n + i, real(uu - dd)}};
    default:
      return {{i, uu.real()}};
  }
}

// The relative error of one run from zero, at points spread from the first to the last.
template <class Sum>
double error_of(psikern::context& ctx, const Problem& problem, const Work& work, psikern::buffer<Sum>& out) {
  constexpr Index samples = 64;
  out.clear(ctx);
  work();
  double error = 0;
  double size = 0;
  for (Index sample = 0; sample < samples; ++sample) {
    for (const auto& [place, expected] : reference(problem, sample * (problem.points - 1) / (samples - 1))) {
      Sum value = 0;
      psikern::detail::check(psikern_download(ctx.handle(), out.data() + place, sizeof value, &value));
      error = std::hypot(error, value - expected);
      size = std::hypot(size, expected);
    }
  }
  return error / size;
}

template <class Real, class Sum>
Work ours(psikern::context& ctx, const Problem& problem, const Real* values, const psikern::input& weights,
          Sum* sums) {
  const Index n = problem.points;
  const auto* complex_values = reinterpret_cast<const std::complex<Real>*>(values);
  const psikern::view<const std::complex<Real>> spinors(complex_values, {problem.bands, 2, n});
  const psikern::input psi =
      problem.kind == Kind::real      ? psikern::input(psikern::view(values, {problem.bands, n}))
      : problem.kind == Kind::complex ? psikern::view(complex_values, {problem.bands, n})
      : problem.kind == Kind::spinor  ? spinors
                                      : spinors.select(1, 0);
  const psikern::input down = spinors.select(1, 1);
  const psikern::output out =
      problem.kind == Kind::off_diagonal_complex
          ? psikern::output(psikern::view(reinterpret_cast<std::complex<Sum>*>(sums), n))
          : psikern::view(sums, problem.kind == Kind::spinor ? psikern::shape(4, n) : n);
  const psikern::output q = psikern::view(sums + n, n);
  const bool by_value = problem.bands == 1;
  const double f = by_value ? random_real(weight_seed, 0) : 1;
  return [=, context = ctx.handle(), kind = problem.kind] {
    const psikern_array* w = by_value ? nullptr : weights.descriptor();
    const psikern_array* in = psi.descriptor();
    const psikern_array* to = out.descriptor();
    using psikern::detail::check;
    switch (kind) {
      case Kind::off_diagonal:
        return check(psikern_accumulate_grid_off_diagonal(context, in, down.descriptor(), w, f, f, to,
                                                          q.descriptor()));
      case Kind::off_diagonal_complex:
        return check(
            psikern_accumulate_grid_off_diagonal_complex(context, in, down.descriptor(), w, f, f, to));
      case Kind::spinor:
        return check(psikern_accumulate_grid_spinor_density(context, in, w, f, to));
      default:
        return check(psikern_accumulate_grid_density(context, in, w, f, to));
    }
  };
}

template <Kind What, class Real, class Sum>
BENCH_FOR_EACH_ISA void add_on_cpu(const Band<Real, Sum> band, int threads) {
#pragma omp parallel for simd num_threads(threads) firstprivate(band)
  for (Index i = 0; i < band.points; ++i) band.template add_point<What>(i);
}

// `threads` is 0 on a GPU.
template <class Real, class Sum>
void add_band(Kind kind, const Band<Real, Sum>& given, int threads) {
  if constexpr (gpu::built) {
    if (threads == 0) return add_on_gpu(kind, given);
  }
  with_kind(kind, [&](auto what) { add_on_cpu<decltype(what)::value>(given, threads); });
}

// A plain loop that only reads the bands. A copy also counts its writes, which cost a core little.
template <class Real>
BENCH_FOR_EACH_ISA void read_only(const psikern::buffer<Real>& psi, int threads) {
  constexpr Index streams = 8;
  const Real* const values = psi.data();
  // An odd number of cache lines keeps the streams aligned, and in different sets of the cache.
  constexpr Index line = 64 / sizeof(Real);
  const Index length = ((psi.size() / streams / line - 1) | 1) * line;
  Real total = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : total)
  for (Index i = 0; i < length; ++i) {
    const Real* const x = values + i;
    total += ((x[0] + x[length]) + (x[2 * length] + x[3 * length])) +
             ((x[4 * length] + x[5 * length]) + (x[6 * length] + x[7 * length]));
  }
  if (std::isnan(total)) throw std::runtime_error("the bands hold NaN");
}

template <class Real, class Sum>
void measure(Harness& harness, const Problem& problem, const std::string& precision) {
  Case subject;
  subject.group = problem.group;
  subject.name = precision + " " + problem.name;
  if (!harness.wants(subject.group, subject.name)) return;
  const Index band_size = band_reals(problem.kind) * problem.points;
  const auto psi = harness.random<Real>(band_seed, {problem.bands, band_size});
  const auto weights = harness.random<Sum>(weight_seed, problem.bands);
  psikern::buffer<Sum> out(harness.context(), sum_reals(problem.kind) * problem.points);

  subject.ours = ours(harness.context(), problem, psi.data(), weights, out.data());
  const Work band_by_band = [&, threads = harness.threads()] {
    for (Index b = 0; b < problem.bands; ++b) {
      const auto weight = random_element<Sum>(weight_seed, b);
      add_band<Real, Sum>(problem.kind, {psi.data() + b * band_size, out.data(), problem.points, weight},
                          threads);
    }
  };
  subject.baselines = {{"band by band", band_by_band}};
  if (!harness.on_gpu() && problem.bands > 100) {
    subject.notes["read-only loop us"] =
        1e6 * harness.time_together({[&] { read_only(psi, harness.threads()); }})[0];
  }
  if (problem.group != "one band") {
    subject.bytes = static_cast<double>(psi.size() * sizeof(Real) + 2 * out.size() * sizeof(Sum));
  } else if constexpr (gpu::built) {
    if (harness.on_gpu() && problem.points <= 1 << 12)
      subject.baselines.push_back({"empty launch", launch_nothing});
  }
  subject.error = error_of(harness.context(), problem, subject.ours, out) +
                  error_of(harness.context(), problem, band_by_band, out);
  subject.tolerance = std::is_same_v<Real, float> ? 1e-5 : 1e-14;
  harness.measure(subject);
}

struct Size {
  const char* name;
  Index bands, points;
};

std::vector<Size> streaming_sizes(const Harness& harness) {
  if (harness.quick()) return {{"9x10^3", 9, 1000}};
  return {harness.on_gpu() ? Size{"1x2^26", 1, 1 << 26} : Size{"1x2^24", 1, 1 << 24},
          {"3x256^3", 3, 1 << 24},
          {"32x128^3", 32, 1 << 21},
          {"606x48^3", 606, 110592},
          {"606x45^3", 606, 91125}};
}

void run_suite(Harness& harness) {
  const std::pair<Kind, const char*> kinds[] = {{Kind::real, "real"},
                                                {Kind::complex, "complex"},
                                                {Kind::off_diagonal, "off-diagonal"},
                                                {Kind::off_diagonal_complex, "off-diagonal complex"},
                                                {Kind::spinor, "spinor"}};
  for (const auto& [kind, title] : kinds) {
    for (const Size& size : streaming_sizes(harness)) {
      const Problem problem = {title, size.name, kind, size.bands, size.points};
      measure<float, float>(harness, problem, "single");
      measure<float, double>(harness, problem, "mixed");
      measure<double, double>(harness, problem, "double");
    }
  }
  // What the drop-ins call. The largest size is among the cases above.
  for (const auto& [kind, title] : kinds) {
    for (int bits = 10; bits <= (harness.quick() ? 10 : 24) && kind != Kind::spinor; bits += 2) {
      const Problem problem = {"one band", title + (" 2^" + std::to_string(bits)), kind, 1, Index{1} << bits};
      measure<float, float>(harness, problem, "single");
      measure<double, double>(harness, problem, "double");
    }
  }
}

const Suite suite("density", run_suite);

}  // namespace
}  // namespace bench::density
