#include "permute/problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace bench::permute {

extern const char* const case_list;

namespace {

constexpr int random_problems = 24;
constexpr int fresh_problems = 44;

std::string joined(const std::vector<int>& values, const char* separator) {
  std::string text;
  for (const int value : values) text += (text.empty() ? "" : separator) + std::to_string(value);
  return text;
}

Problem parsed(const std::string& line) {
  std::istringstream words(line);
  Problem problem;
  int rank = 0;
  words >> problem.set >> problem.element_bytes >> rank;
  for (std::vector<int>* list : {&problem.extents, &problem.axes}) {
    list->resize(rank);
    for (int& value : *list) words >> value;
  }
  return problem;
}

// Numbers in [0, 1).
struct Uniform {
  int seed;
  Index draws;

  double operator()() { return (random_real(seed, draws++) + 1) / 2; }
};

// About `elements`, shared unevenly among the axes.
Problem drawn(const char* set, int element_bytes, int rank, double elements, bool odd, Uniform uniform) {
  Problem problem = {set, element_bytes, {}, std::vector<int>(rank)};
  std::vector<double> shares(rank);
  for (double& share : shares) share = 0.25 + uniform();
  double shares_left = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (const double share : shares) {
    const double elements_left = elements / static_cast<double>(problem.size());
    problem.extents.push_back(std::max(2, static_cast<int>(std::pow(elements_left, share / shares_left))) |
                              (odd ? 1 : 0));
    shares_left -= share;
  }
  std::iota(problem.axes.begin(), problem.axes.end(), 0);
  while (std::is_sorted(problem.axes.begin(), problem.axes.end())) {
    for (int k = 1; k < rank; ++k)
      std::swap(problem.axes[k], problem.axes[static_cast<int>(uniform() * (k + 1))]);
  }
  return problem;
}

Problem random_problem(int seed) {
  return drawn("random", 4 << (seed % 3), 2 + seed % 11, 0x1p26, false, {seed, 0});
}

// Each rank in turn, with 2^25 to 2^27 elements. Every other shape has only odd extents, and so no aligned
// rows.
Problem fresh_problem(int seed, int number) {
  Uniform uniform = {random_problems + seed, Index{number} << 20};
  const double elements = std::exp2(25 + 2 * uniform());
  return drawn("fresh", 4, 2 + number % 11, elements, number % 2 == 1, uniform);
}

Problem shrunk(Problem problem) {
  while (problem.size() > 1 << 14) *std::max_element(problem.extents.begin(), problem.extents.end()) /= 2;
  return problem;
}

}  // namespace

Index Problem::size() const {
  Index product = 1;
  for (const int extent : extents) product *= extent;
  return product;
}

std::string Problem::name() const {
  return std::to_string(element_bytes) + "B " + joined(extents, "x") + " " + joined(axes, ",");
}

Index Problem::source_of(Index position) const {
  std::vector<Index> index(axes.size());
  for (const int axis : axes) {
    index[axis] = position % extents[axis];
    position /= extents[axis];
  }
  Index source = 0;
  for (std::size_t axis = index.size(); axis-- > 0;) source = source * extents[axis] + index[axis];
  return source;
}

std::vector<Problem> problems(bool quick, int seed) {
  std::vector<Problem> all;
  std::istringstream lines(case_list);
  for (std::string line; std::getline(lines, line);) {
    if (line[0] != '#') all.push_back(parsed(line));
  }
  for (int number = 0; number < random_problems; ++number) all.push_back(random_problem(number));
  for (int number = 0; number < fresh_problems; ++number) all.push_back(fresh_problem(seed, number));
  if (!quick) return all;
  std::vector<Problem> few;
  for (std::size_t i = 0; i < all.size(); i += 7) few.push_back(shrunk(all[i]));
  return few;
}

}  // namespace bench::permute
