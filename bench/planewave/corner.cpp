#include "planewave/corner.hpp"

#include <algorithm>
#include <stdexcept>

namespace bench::planewave {
namespace {

void widen(Span& span, int index) {
  const int end = span.count == 0 ? index + 1 : std::max(span.first + span.count, index + 1);
  span.first = span.count == 0 ? index : std::min(span.first, index);
  span.count = end - span.first;
}

// Gives the spans their places in a list, and returns its length.
int lay_out(std::vector<Span>& spans) {
  int items = 0;
  for (Span& span : spans) {
    span.start = items;
    items += span.count;
  }
  return items;
}

}  // namespace

Corner::Corner(const Problem& problem, const std::array<int, 3>& axes) : lengths(), widths() {
  const auto for_waves = [&](const std::array<int, 3>& origin, auto visit) {
    for (Index wave = 0; wave < problem.plane_waves(); ++wave) {
      const int* const h = &problem.miller[3 * wave];
      visit(static_cast<int>(wave),
            std::array{h[axes[0]] - origin[0], h[axes[1]] - origin[1], h[axes[2]] - origin[2]});
    }
  };
  std::array<Span, 3> ranges = {};
  for_waves({}, [&](int /*wave*/, const std::array<int, 3>& h) {
    for (int i = 0; i < 3; ++i) widen(ranges[i], h[i]);
  });
  const std::array origin = {ranges[0].first, ranges[1].first, ranges[2].first};
  for (int i = 0; i < 3; ++i) {
    lengths[i] = static_cast<int>(problem.extents[axes[i]]);
    widths[i] = ranges[i].count;
  }

  lines.resize(widths[2]);
  for_waves(origin, [&](int /*wave*/, const std::array<int, 3>& h) { widen(lines[h[2]], h[1]); });
  columns.resize(lay_out(lines));
  const auto column = [&](const std::array<int, 3>& h) -> Span& { return columns[lines[h[2]].item(h[1])]; };
  for_waves(origin, [&](int /*wave*/, const std::array<int, 3>& h) { widen(column(h), h[0]); });
  if (lay_out(columns) != problem.plane_waves()) throw std::runtime_error("a column of the sphere has a gap");
  waves.resize(problem.plane_waves());
  for_waves(origin, [&](int wave, const std::array<int, 3>& h) { waves[column(h).item(h[0])] = wave; });
}

}  // namespace bench::planewave
