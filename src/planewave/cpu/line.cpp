#include "planewave/cpu/line.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "planewave/box.hpp"
#include "planewave/butterfly.hpp"
#include "planewave/constants.hpp"

namespace psk::planewave {
namespace {

// Estimated cycles per element of a stage, by radix; the long ones run out of registers.
constexpr double stage_cost[max_cpu_radix + 1] = {0,   0,   2.4, 2.4, 2.4, 2.7, 2.7, 3.8, 2.9,
                                                  3.9, 3.7, 6.0, 3.7, 7.0, 5.6, 4.9, 4.6};
constexpr double twiddle_cost = 0.9;

struct Factoring {
  std::vector<int> radices;
  double cost = 0;
};

// `known` holds the best factoring of each length met so far.
const Factoring& best_factoring(int length, std::map<int, Factoring>& known) {
  if (const auto found = known.find(length); found != known.end()) return found->second;
  Factoring best;
  for (int radix = 2; radix <= length && (radix <= max_cpu_radix || best.radices.empty()); ++radix) {
    if (length % radix != 0) continue;
    Factoring candidate = best_factoring(length / radix, known);
    candidate.radices.insert(candidate.radices.begin(), radix);
    candidate.cost += radix <= max_cpu_radix ? stage_cost[radix] : radix;
    if (Split{radix, length / radix}.twiddled()) candidate.cost += twiddle_cost * (radix - 1) / radix;
    if (best.radices.empty() || candidate.cost < best.cost) best = candidate;
  }
  return known[length] = best;
}

// The length of the transforms that convolve `count` values.
int convolution_length(int count) {
  std::map<int, Factoring> known;
  int best = 0;
  double lowest = HUGE_VAL;
  const auto consider = [&](int length) {
    if (rough_part(length, max_cpu_radix) != 1) return;
    const double cost = length * (best_factoring(length, known).cost + twiddle_cost);
    if (cost < lowest) best = length;
    lowest = smaller(lowest, cost);
  };
  consider(count);
  for (int length = 2 * count; length <= 5 * count / 2; ++length) consider(length);
  return best;
}

// g^0 ... g^(prime - 2), for the smallest g of which these all differ.
std::vector<int> generator_powers(int prime) {
  for (Index g = 2;; ++g) {
    std::vector<int> powers = {1};
    for (Index next = g; next != 1; next = next * g % prime) powers.push_back(static_cast<int>(next));
    if (static_cast<int>(powers.size()) == prime - 1) return powers;
  }
}

// In the order of the results.
std::vector<Complex<double>> transformed(const std::vector<Complex<double>>& values) {
  struct alignas(cpu::vector_bytes(cpu::Isa::baseline)) Element {
    double re, unused_re, im, unused_im;
  };
  static_assert(sizeof(Element) == 2 * alignof(Element));
  const Line line(static_cast<int>(values.size()), false);
  const Stages stages = line.stages();
  std::vector<Element> elements(values.size());
  std::vector<Element> work(stages.work_elements);
  for (std::size_t i = 0; i < values.size(); ++i) elements[i] = {values[i].re, 0, values[i].im, 0};
  run_line<cpu::Isa::baseline, double>(stages, {elements.data(), stages.list[0].reads}, work.data(),
                                       elements.data(), nullptr);
  std::vector<Complex<double>> results(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) results[i] = {elements[i].re, elements[i].im};
  return results;
}

}  // namespace

// X[g^-m] = x[0] + sum_q x[g^q] exp(2 pi i g^(q - m) / p). Both q and m lie around zero, so a padded line is
// narrow.
class Line::Prime {
 public:
  Prime(int prime, bool single)
      : length_(convolution_length(prime - 1)), line_(length_, single), reads_(length_), writes_(length_) {
    const int count = prime - 1;
    const std::vector<int> powers = generator_powers(prime);
    const auto centred = [&](int slot) { return 2 * slot < length_ ? slot : slot - length_; };
    const auto leg_with = [&](int sign) {
      return [&, sign](int slot) {
        const int q = centred(slot);
        return -count <= 2 * q && 2 * q < count ? powers[slot_of(Index{sign} * q, count)] : -1;
      };
    };
    std::vector<int> unused(length_);
    fill_tables(line_.stages(), length_, leg_with(1), prime, prime + 1, reads_.data(), unused.data());
    fill_tables(line_.stages(), length_, leg_with(-1), prime, prime + 1, unused.data(), writes_.data());
    std::vector<Complex<double>> kernel(length_);
    for (int slot = 0; slot < length_; ++slot)
      kernel[slot] = 1.0 / length_ * unit_root(powers[slot_of(-centred(slot), count)], prime);
    spectrum_ = in_precision(transformed(kernel), single);
    convolution_ = {line_.stages(), length_, reads_.data(), writes_.data(), spectrum_.data()};
  }

  const Convolution& convolution() const { return convolution_; }

 private:
  int length_;
  Line line_;
  std::vector<int> reads_, writes_;
  std::vector<char> spectrum_;
  Convolution convolution_ = {};
};

Line::~Line() = default;

Line::Line(int length, bool single) : work_elements_(Index{2} * length) {
  std::map<int, Factoring> known;
  for (const int radix : length == 1 ? std::vector{1} : best_factoring(length, known).radices) {
    tables_.push_back({radix, {}, {}});
  }
  std::vector<int> identity(length);
  std::iota(identity.begin(), identity.end(), 0);
  position_.resize(round_up(length, max_lanes));
  std::iota(position_.begin(), position_.end(), 0);
  plan(0, identity, identity);
  for (int i = 0; i < length; ++i) {
    position_[index_[i]] = i;
    in_order_.push_back(i * steps_per_element);
    back_writes_.push_back((length - index_[i]) % length * steps_per_element);
  }
  for (const int dense : tables_[0].reads)
    back_reads_.push_back(position_[dense / steps_per_element] * steps_per_element);

  for (Tables& tables : tables_) {
    const Convolution* convolution = nullptr;
    if (tables.radix > max_cpu_radix) {
      convolution = &primes_.emplace_back(std::make_unique<Prime>(tables.radix, single))->convolution();
      work_elements_ = larger(work_elements_, Index{2} * length + tables.radix + 2 + convolution->length +
                                                  convolution->stages.work_elements);
    }
    stages_.push_back({tables.radix, length / tables.radix, tables.reads.data(),
                       keep(tables.twiddles, single), convolution});
    tables.twiddles = {};
  }
}

// Plans the transform whose element i is at `at[i]` and whose result k is `outputs[k]` of the
// line.
void Line::plan(std::size_t stage, const std::vector<int>& at, const std::vector<int>& outputs) {
  Tables& tables = tables_[stage];
  const auto length = static_cast<int>(at.size());
  const Split split = {tables.radix, length / tables.radix};
  const auto start = static_cast<int>(tables.reads.size());  // of its results
  for (int k = 0; k < split.rest; ++k) {
    for (int j = 0; j < split.first; ++j) {
      tables.reads.push_back(at[split.input(k, j)] * steps_per_element);
      if (split.twiddled() && j > 0) tables.twiddles.push_back(unit_root(Index{j} * k, length));
    }
  }
  if (split.rest == 1) {
    index_.insert(index_.end(), outputs.begin(), outputs.end());
    return;
  }
  for (int a = 0; a < split.first; ++a) {
    std::vector<int> part_at(split.rest);
    std::vector<int> part_outputs(split.rest);
    for (int k = 0; k < split.rest; ++k) {
      part_at[k] = start + k * split.first + a;
      part_outputs[k] = outputs[split.output(a, k)];
    }
    plan(stage + 1, part_at, part_outputs);
  }
}

const void* Line::keep(const std::vector<Complex<double>>& values, bool single) {
  return values.empty() ? nullptr : constants_.emplace_back(in_precision(values, single)).data();
}

Stages Line::stages() const {
  return {stages_.data(),     static_cast<int>(stages_.size()),
          position_.data(),   index_.data(),
          back_reads_.data(), back_writes_.data(),
          in_order_.data(),   work_elements_};
}

}  // namespace psk::planewave
