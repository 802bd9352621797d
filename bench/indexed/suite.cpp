// Bands between their plane-wave list and the FFT box.
#include <algorithm>
#include <cmath>

#include "harness.hpp"
#include "indexed/baseline.hpp"
#include "psikern/indexed.hpp"

namespace bench::indexed {
namespace {

constexpr double alpha = 0.75;

// The places of a sphere whose diameter is half the box, in lexicographic order of the signed indices.
std::vector<int> sphere(int edge) {
  const int radius = edge / 4;
  std::vector<int> places;
  for (int h = -radius; h <= radius; ++h) {
    for (int k = -radius; k <= radius; ++k) {
      for (int l = -radius; l <= radius; ++l) {
        if (h * h + k * k + l * l > radius * radius) continue;
        places.push_back(((h + edge) % edge * edge + (k + edge) % edge) * edge + (l + edge) % edge);
      }
    }
  }
  return places;
}

struct Problem {
  bool scatter;
  Index bands, box;
  std::vector<int> places;

  Index count() const { return static_cast<Index>(places.size()); }
  Index x_length() const { return scatter ? count() : box; }
  Index y_length() const { return scatter ? box : count(); }
};

template <bool Scatter, class Real, int Parts>
void plain_loop(int threads, const Problem& p, const Element<Real, Parts>* x, Element<Real, Parts>* y) {
  const int count = static_cast<int>(p.count());
  const int* const index = p.places.data();
#pragma omp parallel num_threads(threads)
  for (Index band = 0; band < p.bands; ++band) {
    const auto* const from = x + band * p.x_length();
    auto* const to = y + band * p.y_length();
#pragma omp for nowait
    for (int i = 0; i < count; ++i) add_element<Scatter>(i, Real{alpha}, index, from, to);
  }
}

template <class Real, int Parts>
void baseline(Harness& harness, const Problem& p, const int* index, const void* from, void* to) {
  const auto* const x = static_cast<const Element<Real, Parts>*>(from);
  auto* const y = static_cast<Element<Real, Parts>*>(to);
  if constexpr (gpu::built) {
    if (harness.on_gpu()) {
      for (Index band = 0; band < p.bands; ++band) {
        launch(p.scatter, static_cast<int>(p.count()), Real{alpha}, index, x + band * p.x_length(),
               y + band * p.y_length());
      }
      return;
    }
  }
  (p.scatter ? plain_loop<true, Real, Parts> : plain_loop<false, Real, Parts>)(harness.threads(), p, x, y);
}

// Of the first and the last band, after one call on a cleared y.
template <class T>
double error_of(Harness& harness, const Problem& p, psikern::buffer<T>& y, const Work& work) {
  y.clear(harness.context());
  work();
  double error = 0;
  std::vector<T> row(p.y_length());
  for (const Index band : {Index{0}, p.bands - 1}) {
    psikern::detail::check(psikern_download(harness.context().handle(), y.data() + band * p.y_length(),
                                            p.y_length() * Index{sizeof(T)}, row.data()));
    for (Index i = 0; i < p.count(); ++i) {
      row[p.scatter ? p.places[i] : i] -=
          T(alpha) * random_element<T>(1, band * p.x_length() + (p.scatter ? i : p.places[i]));
    }
    for (const T& rest : row) error += std::abs(std::real(rest)) + std::abs(std::imag(rest));
  }
  return error / static_cast<double>(p.count());
}

template <class T>
void measure(Harness& harness, const char* type, int edge, Index bands) {
  using Real = decltype(std::abs(T{}));
  for (const bool scatter : {true, false}) {
    Case subject;
    subject.group = std::string(scatter ? "scatter" : "gather") + (bands == 1 ? " one band" : " batch");
    subject.name = std::string(type) + " " + std::to_string(edge) + "^3 x " + std::to_string(bands);
    if (!harness.wants(subject.group, subject.name)) continue;
    psikern::context& ctx = harness.context();
    const Problem p = {scatter, bands, Index{edge} * edge * edge, sphere(edge)};
    const psikern::index_map map(ctx, p.places, p.box);
    const psikern::buffer<int> index(ctx, p.count(), p.places);
    const psikern::buffer<T> x = harness.random<T>(1, {bands, p.x_length()});
    psikern::buffer<T> y(ctx, {bands, p.y_length()});
    subject.ours = [&] {
      scatter ? psikern::scatter_add(ctx, map, alpha, x, y) : psikern::gather_add(ctx, map, alpha, x, y);
    };
    const Work theirs = [&] {
      baseline<Real, std::is_same_v<T, Real> ? 1 : 2>(harness, p, index.data(), x.data(), y.data());
    };
    subject.baselines = {{harness.on_gpu() ? "band by band" : "plain loop", theirs}};
    if (bands > 1) subject.bytes = static_cast<double>(3 * bands * p.count() * sizeof(T));
    subject.error = error_of(harness, p, y, subject.ours) + error_of(harness, p, y, theirs);
    subject.tolerance = 4 * std::numeric_limits<Real>::epsilon();
    harness.measure(subject);
  }
}

// A list whose indices repeat. place(u, i) is that of term i, for a random u in [0, 1).
struct Repeats {
  const char* name;
  double (*place)(double u, double i);  // as a share of the length
};

constexpr double in_2_to_20 = 0x1p-20;
constexpr Repeats repeats[] = {
    {"uniform, all places", [](double u, double /*i*/) { return u; }},
    {"uniform, 1/8 of the places", [](double u, double /*i*/) { return u / 8; }},
    {"uniform, 1/32 of the places", [](double u, double /*i*/) { return u / 32; }},
    {"uniform, 1/1024 of the places", [](double u, double /*i*/) { return u / 1024; }},
    {"in turn, 1/8 of the places", [](double /*u*/, double i) { return std::fmod(i * in_2_to_20, 0x1p-3); }},
    {"in turn, 1/32 of the places", [](double /*u*/, double i) { return std::fmod(i * in_2_to_20, 0x1p-5); }},
    {"power law", [](double u, double /*i*/) { return std::pow(in_2_to_20, 1 - u) - in_2_to_20; }},
    {"a tenth in one place", [](double u, double /*i*/) { return std::max(u - 0.1, 0.0) / 0.9; }},
    {"all in one place", [](double /*u*/, double /*i*/) { return 0.0; }}};

void measure_repeats(Harness& harness, const Repeats& kind) {
  Case subject;
  subject.group = "scatter repeated";
  subject.name = std::string("float64 ") + kind.name;
  if (!harness.wants(subject.group, subject.name)) return;
  const Index length = harness.quick() ? 1 << 10 : 1 << 20;
  const Index count = 8 * length;
  std::vector<int> places(count);
  std::vector<double> expected(length);
  for (Index i = 0; i < count; ++i) {
    const double share = kind.place((random_real(2, i) + 1) / 2, static_cast<double>(i));
    places[i] = static_cast<int>(share * static_cast<double>(length));
    expected.at(places[i]) += alpha * random_real(1, i);
  }
  psikern::context& ctx = harness.context();
  const psikern::index_map map(ctx, places, length);
  const psikern::buffer<double> x = harness.random<double>(1, count);
  psikern::buffer<double> y(ctx, length);
  subject.ours = [&] { psikern::scatter_add(ctx, map, alpha, x, y); };
  subject.ours();
  subject.error = harness.distance(y, psikern::buffer<double>(ctx, length, expected));
  subject.tolerance = 1e-11;
  harness.measure(subject);
}

void run_suite(Harness& harness) {
  using Sizes = std::vector<std::pair<int, Index>>;
  const Index many = harness.on_gpu() ? 4 : 1;
  const Sizes sizes =
      harness.quick() ? Sizes{{24, 3}} : Sizes{{48, 1}, {128, 1}, {48, 256 * many}, {128, 16 * many}};
  for (const auto& [edge, bands] : sizes) {
    measure<std::complex<double>>(harness, "complex128", edge, bands);
    if (bands == 1) continue;
    measure<std::complex<float>>(harness, "complex64", edge, bands);
    measure<double>(harness, "float64", edge, bands);
    measure<float>(harness, "float32", edge, bands);
  }
  for (const Repeats& kind : repeats) measure_repeats(harness, kind);
}

const Suite suite("indexed", run_suite);

}  // namespace
}  // namespace bench::indexed
