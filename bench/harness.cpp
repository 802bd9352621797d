#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <ctime>
#include <regex>
#include <utility>

#include "median.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"

namespace bench {

std::map<std::string, Suite::Body>& Suite::all() {
  static std::map<std::string, Body> suites;
  return suites;
}

Harness::Harness(psikern::context context, Settings settings)
    : context_(std::move(context)), settings_(std::move(settings)) {}

Harness Harness::for_rehearsal() const {
  Harness other(psikern::context::cuda(context_.info().device.index),
                {settings_.filter, 1, true, true, "", false});
  other.silent_ = true;
  return other;
}

bool Harness::wants(const std::string& group, const std::string& name) const {
  return std::regex_search(group + " " + name, std::regex(settings_.filter));
}

bool Harness::wants_baseline(const std::string& name) const {
  return !alone() && std::regex_search(name, std::regex(settings_.baselines));
}

template <class Real>
void Harness::fill_random(int seed, Index count, Real* values) {
  if constexpr (gpu::built) {
    if (on_gpu()) return gpu::fill_random(seed, count, values);
  }
#pragma omp parallel for num_threads(threads())
  for (Index i = 0; i < count; ++i) values[i] = static_cast<Real>(random_real(seed, i));
}

template void Harness::fill_random(int, Index, float*);
template void Harness::fill_random(int, Index, double*);

double Harness::now() const {
  if (settings_.cpu_time) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double Harness::time_once(const Work& work) {
  context_.synchronize();
  const double start = now();
  work();
  context_.synchronize();
  const double elapsed = now() - start;
  if constexpr (gpu::built) {
    if (on_gpu()) gpu::check_errors();
  }
  return elapsed;
}

std::vector<double> Harness::time_together(const std::vector<Work>& works) {
  const double sample_seconds = quick() ? 0 : 2e-3;  // long against the 10 us that a wait takes
  std::vector<int> repeats;
  for (const Work& work : works) {
    const double first = time_once(work);
    const double warm = first > 0.05 ? first : time_once(work);
    repeats.push_back(static_cast<int>(std::min(1 + sample_seconds / warm, 1000.0)));
  }
  std::vector<std::vector<double>> samples(works.size());
  for (int sample = 0; sample < settings_.samples; ++sample) {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const double seconds = time_once([&] {
        for (int repeat = 0; repeat < repeats[i]; ++repeat) works[i]();
      });
      samples[i].push_back(seconds / repeats[i]);
    }
  }
  std::vector<double> medians(works.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

Index Harness::copy_bytes() const { return Index{1} << (quick() ? 20 : on_gpu() ? 30 : 29); }

void Harness::copy() {
  const Index bytes = copy_bytes();
  if (!copy_space_) copy_space_ = random<double>(0, 2 * bytes / Index{sizeof(double)});
  char* const from = reinterpret_cast<char*>(copy_space_->data());
  if constexpr (gpu::built) {
    if (on_gpu()) return gpu::copy(from, bytes, from + bytes);
  }
  const int parts = threads();
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part) {
    const Index begin = bytes * part / parts;
    std::memcpy(from + bytes + begin, from + begin, bytes * (part + 1) / parts - begin);
  }
}

Row Harness::time(const Case& subject) {
  std::vector<Work> works = {subject.ours};
  for (const Contender& baseline : subject.baselines) works.push_back(baseline.work);
  if (subject.bytes > 0) works.emplace_back([this] { copy(); });
  const std::vector<double> seconds = time_together(works);

  Row row;
  row.group = subject.group;
  row.name = subject.name;
  row.seconds = seconds[0] / subject.units;
  for (std::size_t i = 0; i < subject.baselines.size(); ++i) {
    row.baselines.push_back({subject.baselines[i].name, seconds[i + 1] / subject.units});
  }
  if (subject.bytes > 0) {
    const double copy_rate = 2 * static_cast<double>(copy_bytes()) / seconds.back();
    row.percent_of_copy = 100 * subject.bytes / seconds[0] / copy_rate;
  }
  row.error = subject.error;
  row.correct = subject.error <= subject.tolerance;
  row.notes = subject.notes;
  return row;
}

void Harness::keep(Row row) {
  row.suite = suite_;
  if (!silent_) print_row(row);
  rows_.push_back(std::move(row));
}

double Harness::distance(const psikern::output& actual, const psikern::input& expected) {
  psikern::axpy(context_, -1.0, expected, actual);
  return psikern::norm(context_, *actual.descriptor()) / psikern::norm(context_, expected);
}

}  // namespace bench
