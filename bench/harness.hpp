// What a suite sees: a context, random data, and side-by-side timing.
#pragma once

#include <complex>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu.hpp"
#include "psikern/buffer.hpp"
#include "random.hpp"
#include "report.hpp"

namespace bench {

using Work = std::function<void()>;

struct Contender {
  std::string name;
  Work work;
};

struct Case {
  std::string group;  // rows that are summarised together
  std::string name;
  Work ours;
  std::vector<Contender> baselines;
  double bytes = 0;  // the fewest that a call must read and write; if given, a copy is timed too
  double units = 1;  // times are divided by this: bands, say
  double error = 0;  // of our result and the baselines' against a reference
  double tolerance = 0;
  std::map<std::string, double> notes;  // figures kept apart from the timing, such as planning time
};

struct Settings {
  std::string filter;  // a regular expression that "group name" must contain
  int samples = 7;
  bool quick = false;  // small sizes: checks the suites and measures nothing worth keeping
  bool alone = false;  // for tuning: the suites of plane-wave operators time no library beside psikern
  std::string
      baselines;  // a regular expression for the libraries that the density and potential are timed beside
  bool cpu_time = false;  // of this process, in place of the wall clock
  int seed = 0;           // of the shapes that are drawn afresh
};

class Harness {
 public:
  Harness(psikern::context context, Settings settings);

  psikern::context& context() { return context_; }
  bool on_gpu() const { return context_.is_cuda(); }
  int threads() const { return context_.info().threads; }
  bool quick() const { return settings_.quick; }
  bool alone() const { return settings_.alone; }
  int seed() const { return settings_.seed; }
  const std::vector<Row>& rows() const { return rows_; }

  // For another thread: a harness on the same GPU that runs the wanted cases quickly, alone and in silence.
  Harness for_rehearsal() const;

  void begin_suite(const std::string& name) { suite_ = name; }

  // Ask before setting a case up.
  bool wants(const std::string& group, const std::string& name) const;
  bool wants_baseline(const std::string& name) const;

  // Element i of a real array is random_real(seed, i); a complex one counts real and imaginary parts.
  template <class T>
  psikern::buffer<T> random(int seed, const psikern::shape& extents) {
    using Real = decltype(std::abs(T{}));
    psikern::buffer<T> values(context_, extents);
    fill_random(seed, values.size() * static_cast<Index>(sizeof(T) / sizeof(Real)),
                reinterpret_cast<Real*>(values.data()));
    return values;
  }

  // Seconds for one run of `work`, waited for.
  double time_once(const Work& work);

  // Median seconds per call after warm-up. The works take turns, so that noise falls on all alike, and
  // short ones are queued many times between waits.
  std::vector<double> time_together(const std::vector<Work>& works);

  // Times a case, prints its row and keeps it.
  void measure(const Case& subject) { keep(time(subject)); }

  // Only times it.
  Row time(const Case& subject);

  // Prints and keeps a row that the suite has timed itself.
  void keep(Row row);

  // |actual - expected| / |expected| in the 2-norm. Overwrites `actual`.
  double distance(const psikern::output& actual, const psikern::input& expected);

 private:
  template <class Real>
  void fill_random(int seed, Index count, Real* values);
  double now() const;
  Index copy_bytes() const;
  void copy();

  psikern::context context_;
  Settings settings_;
  bool silent_ = false;
  std::string suite_;
  std::vector<Row> rows_;
  std::optional<psikern::buffer<double>> copy_space_;
};

// A suite announces itself with a constant of this type.
struct Suite {
  using Body = void (*)(Harness&);
  Suite(const char* name, Body body) noexcept { all()[name] = body; }
  static std::map<std::string, Body>& all();
};

// Element `position` of Harness::random<T>(seed, ...).
template <class T>
T random_element(int seed, Index position) {
  using Real = decltype(std::abs(T{}));
  if constexpr (std::is_same_v<T, Real>) {
    return static_cast<T>(random_real(seed, position));
  } else {
    return {random_element<Real>(seed, 2 * position), random_element<Real>(seed, 2 * position + 1)};
  }
}

}  // namespace bench
