// The elementwise, reduction and band-wise operations, beside plain kernels or loops and cuBLAS.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "harness.hpp"
#include "psikern/reduce.hpp"
#include "vector/problem.hpp"

namespace bench::vector {
namespace {

struct Entry {
  Op op;
  const char* name;
  int streams;  // arrays read or written, once each
};

#define BENCH_ENTRY(name, streams, arguments, formula) {Op::name, #name, streams},
constexpr Entry vector_maps[] = {BENCH_VECTOR_MAPS(BENCH_ENTRY)};
constexpr Entry matrix_maps[] = {{Op::scale_rows, "scale_rows", 2}, {Op::scale_columns, "scale_columns", 2}};
constexpr Entry reductions[] = {{Op::min_max, "min_max", 1},
                                {Op::clamp_min_max, "clamp_min_max", 1},
                                {Op::sum, "sum", 1},
                                {Op::dotc, "dotc", 2},
                                {Op::norm, "norm", 1}};
constexpr Entry band_maps[] = {{Op::band_axpby, "axpby", 3},
                               {Op::apply_kinetic, "apply_kinetic", 3},
                               {Op::teter, "precondition_teter", 2},
                               {Op::precondition_kinetic, "precondition_kinetic", 2},
                               {Op::precondition_diagonal, "precondition_diagonal", 2}};
constexpr Entry band_reductions[] = {{Op::band_dot, "dot", 2},
                                     {Op::band_norm, "norm", 1},
                                     {Op::kinetic_energy, "kinetic_energy", 1},
                                     {Op::residual, "residual", 3}};
constexpr Entry normalize = {Op::normalize, "normalize", 2};

// The odd lengths leave most rows misaligned, as the plane-wave counts of real runs do.
constexpr Index matrix_columns = 4099;
constexpr Index long_bands = 64;
constexpr Index short_band = 1001;

// The arrays of one precision, which every case shares.
template <class R>
class Arrays {
 public:
  explicit Arrays(Harness& harness)
      : harness_(&harness),
        reals_((Index{1} << (harness.quick()    ? 17
                             : harness.on_gpu() ? 30
                                                : 28)) /
               Index{sizeof(R)}),
        x_(harness.random<R>(1, reals_)),
        y_(harness.random<R>(2, reals_)),
        z_(harness.context(), reals_),
        per_row_(near_one(3, reals_ / short_band)),
        per_column_(near_one(4, std::max(reals_ / long_bands, matrix_columns))),
        results_(harness.context(), 2 * reals_ / short_band),
        workspace_(harness.context(), 4 * reals_ / plain_block) {}

  void run_large(bool complex) {
    const Index count = reals_ / (complex ? 2 : 1);
    // A copy to double precision needs twice the room.
    for (const Entry& entry : vector_maps)
      large("elementwise", entry, "", complex, 1, entry.op == Op::copy && single ? count / 2 : count);
    for (const Entry& entry : matrix_maps)
      large("elementwise", entry, "", complex, count / matrix_columns, matrix_columns);
    for (const Entry& entry : reductions) {
      if (!complex || entry.op >= Op::sum) large("reduce", entry, "", complex, 1, count);
    }
    for (const bool few : {true, false}) {
      const Index rows = few ? std::min(long_bands, per_row_.size()) : count / short_band;
      const Index columns = few ? count / long_bands - 1 : short_band;
      const char* const kind = few ? " long" : " short";
      for (const Entry& entry : band_maps) large("band-map", entry, kind, complex, rows, columns);
      for (const Entry& entry : band_reductions) large("band-reduce", entry, kind, complex, rows, columns);
      large("band-normalize", normalize, kind, complex, rows, columns);
    }
  }

  // Calls that cost little more than their launch, or than the call itself on the CPU.
  void run_small() {
    for (const Entry& entry :
         {Entry{Op::axpy, "axpy", 0}, Entry{Op::dotc, "dotc", 0}, Entry{Op::residual, "band_residual", 0}}) {
      const Index rows = entry.op == Op::residual ? 4 : 1;
      if (!harness_->wants("small", entry.name)) continue;
      Case subject = checked_case("small", entry.name, problem(entry.op, true, rows, 1024 / rows), 1);
      if constexpr (gpu::built) {
        if (harness_->on_gpu()) subject.baselines.push_back({"empty launch", empty_kernel});
      }
      harness_->measure(subject);
    }
  }

  // Every contender waits for its result and brings it to the host.
  void run_to_host(int bits) {
    const std::string name = "dotc f64 2^" + std::to_string(bits);
    if (!harness_->wants("to-host", name) || Index{1} << bits > reals_) return;
    const Problem p = problem(Op::dotc, false, 1, Index{1} << bits);
    Case subject = checked_case("to-host", name, p, bits > 16 ? harness_->threads() : 1);
    double value = 0;
    for (Contender& baseline : subject.baselines) {
      baseline.work = [&, queue = baseline.work] {
        queue();
        psikern::detail::check(
            psikern_download(harness_->context().handle(), p.results, sizeof value, &value));
      };
    }
    subject.baselines[0].work();
    const double expected = value;
    subject.ours = [&] {
      value = psikern::dotc(harness_->context(), x_.view().slice(0, 0, p.columns),
                            y_.view().slice(0, 0, p.columns))
                  .real();
    };
    subject.ours();
    subject.error = worse(subject.error, difference({value}, {expected}));
    harness_->measure(subject);
  }

 private:
  static constexpr bool single = std::is_same_v<R, float>;

  // Factors that can be applied again and again without reaching zero.
  psikern::buffer<R> near_one(int seed, Index count) {
    std::vector<R> values(count);
    for (Index i = 0; i < count; ++i) values[i] = static_cast<R>(1 + random_real(seed, i) / 2);
    return {harness_->context(), count, values};
  }

  Problem problem(Op op, bool complex, Index rows, Index columns) {
    return {op,
            single,
            complex,
            rows,
            columns,
            x_.data(),
            y_.data(),
            z_.data(),
            per_row_.data(),
            per_column_.data(),
            results_.data(),
            workspace_.data()};
  }

  void large(const char* group, const Entry& entry, const char* kind, bool complex, Index rows,
             Index columns) {
    const char* const type = complex ? (single ? " c64" : " c128") : (single ? " f32" : " f64");
    const std::string name = entry.name + std::string(type) + kind;
    if (!harness_->wants(group, name)) return;
    Case subject = checked_case(group, name, problem(entry.op, complex, rows, columns), harness_->threads());
    const std::size_t bytes_per_real =
        entry.op == Op::copy ? sizeof(float) + sizeof(double) : entry.streams * sizeof(R);
    subject.bytes = static_cast<double>(rows * columns * (complex ? 2 : 1) * bytes_per_real);
    harness_->measure(subject);
  }

  // The plain baseline is the reference for the other contenders.
  Case checked_case(const char* group, const std::string& name, const Problem& p, int threads) {
    Case subject;
    subject.group = group;
    subject.name = name;
    subject.ours = ours(harness_->context(), p);
    subject.baselines = {{"plain", [p, threads] { plain_loop(p, threads); }}};
    if constexpr (gpu::built) {
      if (harness_->on_gpu()) {
        subject.baselines[0].work = [p] { plain_kernel(p); };
        if (const Work vendor = with_cublas(p)) subject.baselines.push_back({"cuBLAS", vendor});
      }
    }
    const Outcome expected = outcome(p, subject.baselines[0].work);
    const auto check = [&](const Work& work) {
      const Outcome actual = outcome(p, work);
      subject.error = worse(subject.error, worse(difference(actual.z, expected.z),
                                                 difference(actual.results, expected.results)));
    };
    check(subject.ours);
    if (subject.baselines.size() > 1) check(subject.baselines[1].work);
    subject.tolerance = single ? 1e-4 : p.op == Op::copy ? 0 : 1e-11;
    return subject;
  }

  struct Outcome {
    std::vector<double> z, results;
  };

  // Starts from z = y. Of z it keeps the start, the middle and the end.
  Outcome outcome(const Problem& p, const Work& work) {
    const Index reals = p.rows * p.columns * (p.complex ? 2 : 1);
    const Index bytes = reals * Index{sizeof(R)};
    if constexpr (gpu::built) {
      if (harness_->on_gpu()) gpu::copy(p.y, bytes, p.z);
    }
    if (!harness_->on_gpu()) std::memcpy(p.z, p.y, bytes);
    results_.clear(harness_->context());
    work();
    Outcome result;
    const Index window = std::min<Index>(reals, 8192);
    for (const Index first : {Index{0}, (reals - window) / 2, reals - window}) {
      if (single != (p.op == Op::copy)) {
        append(static_cast<float*>(p.z) + first, window, result.z);
      } else {
        append(static_cast<double*>(p.z) + first, window, result.z);
      }
    }
    append(results_.data(), p.rows * results_per_row(p.op, p.complex), result.results);
    return result;
  }

  template <class Real>
  void append(const Real* from, Index count, std::vector<double>& to) {
    std::vector<Real> values(count);
    psikern::detail::check(
        psikern_download(harness_->context().handle(), from, count * Index{sizeof(Real)}, values.data()));
    to.insert(to.end(), values.begin(), values.end());
  }

  static double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

  // Relative to the largest expected value.
  static double difference(const std::vector<double>& actual, const std::vector<double>& expected) {
    double error = 0;
    double scale = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      error = worse(error, std::abs(actual[i] - expected[i]));
      scale = std::max(scale, std::abs(expected[i]));
    }
    return expected.empty() ? 0 : error / scale;
  }

  Harness* harness_;
  Index reals_;
  psikern::buffer<R> x_, y_, z_, per_row_, per_column_, results_;
  psikern::buffer<double> workspace_;
};

void run_suite(Harness& harness) {
  {
    Arrays<float> arrays(harness);
    for (const bool complex : {false, true}) arrays.run_large(complex);
  }
  Arrays<double> arrays(harness);
  for (const bool complex : {false, true}) arrays.run_large(complex);
  arrays.run_small();
  for (const int bits : {10, 18, 21}) arrays.run_to_host(bits);
}

const Suite suite("vector", run_suite);

}  // namespace
}  // namespace bench::vector
