#include "qe/upf.hpp"

#include <algorithm>
#include <functional>

#include "common/text.hpp"

namespace io::qe::upf {

std::size_t find_tag(std::string_view content, const std::string& name) {
  const std::string opening = "<" + name;
  for (std::size_t at = 0; (at = content.find(opening, at)) != std::string_view::npos; ++at) {
    const std::size_t next = at + opening.size();
    if (content.substr(next, 1).find_first_of("> \t\r\n") == 0) return at;
  }
  return std::string_view::npos;
}

std::vector<double> read_radii(const Value& values, std::int64_t points) {
  std::vector<double> r = values.reals(points);
  if (r[0] < 0) values.refuse(text("starts at the negative radius {}", r[0]));
  const auto fall = std::adjacent_find(r.begin(), r.end(), std::greater_equal<>());
  if (fall != r.end()) values.refuse(text("does not increase: {} follows {}", fall[1], fall[0]));
  return r;
}

bool is_total_momentum(double j, int l) { return j > 0 && std::abs(std::abs(j - l) - 0.5) < 1e-6; }

void add_for_each_l(Pseudopotential& pseudo, int first, int second, std::int64_t l_count,
                    const std::vector<double>& r2_q, const Series& series) {
  const int l1 = pseudo.projectors[first].l;
  const int l2 = pseudo.projectors[second].l;
  for (int l = std::abs(l1 - l2); l <= l1 + l2 && l < l_count; l += 2) {
    pseudo.augmentation.push_back({first, second, l, r2_q});
    if (series.terms == 0) continue;
    const double* const c = series.coefficients + l * series.terms;
    for (std::size_t i = 0; i < r2_q.size() && pseudo.r[i] < series.inner_radii[l]; ++i) {
      const double r = pseudo.r[i];
      double sum = 0;
      for (std::int64_t term = series.terms - 1; term >= 0; --term) sum = sum * r * r + c[term];
      pseudo.augmentation.back().r2_q[i] = sum * std::pow(r, l + 2);
    }
  }
}

}  // namespace io::qe::upf
