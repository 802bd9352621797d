// What the readers of UPF's two versions share.
#pragma once

#include <cstdint>
#include <string_view>

#include "qe/element.hpp"
#include "qe/pseudopotential.hpp"

namespace io::qe::upf {

// Real files have up to 3000 points and 20 projectors, with l <= 3, and series of up to 10 terms.
constexpr std::int64_t most_mesh_points = 50'000;
constexpr std::int64_t most_projectors = 32;
constexpr std::int64_t most_l = 4;
constexpr std::int64_t most_terms = 100;

// Each leaves the functions as long as the file has them, and D in rydberg, and returns the number of points
// at which the integrals stop.
std::size_t read_version1(std::string_view content, Pseudopotential& pseudo);
std::size_t read_version2(std::string content, Pseudopotential& pseudo);

// Where the first <name> or <name attributes> starts, or npos.
std::size_t find_tag(std::string_view content, const std::string& name);

// Refuses radii that are negative or do not increase.
std::vector<double> read_radii(const Value& values, std::int64_t points);

// Whether j = l - 1/2 or l + 1/2.
bool is_total_momentum(double j, int l);

// Inside inner_radii[l], r^2 Q = r^(l + 2) sum_i c(l, i) r^(2i). It has no terms in most files.
struct Series {
  std::int64_t terms = 0;
  std::vector<double> inner_radii;
  const double* coefficients = nullptr;
};

// Adds, from one function for all l, the parts with l < l_count that the two projectors can couple to.
void add_for_each_l(Pseudopotential& pseudo, int first, int second, std::int64_t l_count,
                    const std::vector<double>& r2_q, const Series& series);

}  // namespace io::qe::upf
