#include "core/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace psk {
namespace {

// The sums of step * k over some terms, each with 0 <= k <= most.
class Sums {
 public:
  // The offsets of an array's bytes from either end of its span.
  void add_offsets(const Array& array) {
    add(1, array.element_size() - 1);
    for (int axis = 0; axis < array.rank; ++axis) {
      add(magnitude(array.stride[axis]) * array.element_size(), array.extent[axis] - 1);
    }
  }

  bool may_reach(Index target) {
    std::sort(terms_, terms_ + count_, [](const Term& a, const Term& b) { return a.step < b.step; });
    Index total = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].smaller_total = total;
      total += terms_[i].step * terms_[i].most;
    }
    return search(count_ - 1, target);
  }

 private:
  struct Term {
    Index step, most, smaller_total;
  };

  void add(Index step, Index most) {
    if (step == 0 || most == 0) return;
    Term* term = std::find_if(terms_, terms_ + count_, [&](const Term& t) { return t.step == step; });
    if (term == terms_ + count_) terms_[count_++] = {step, 0, 0};
    term->most += most;
  }

  // Tries each multiple of the largest step that the smaller ones could complete.
  bool search(int top, Index target) {
    if (top < 0) return target == 0;
    const Term& term = terms_[top];
    const Index fewest = ceil_div(larger<Index>(target - term.smaller_total, 0), term.step);
    for (Index k = fewest; k <= smaller(term.most, target / term.step); ++k) {
      if (--tries_left_ < 0 || search(top - 1, target - k * term.step)) return true;
    }
    return false;
  }

  Term terms_[2 * max_rank + 1];
  int count_ = 0;
  int tries_left_ = 1 << 16;
};

}  // namespace

Span span_of(const Array& array) {
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(array.data));
  Span span = {address, address + array.element_size() - 1};
  for (int axis = 0; axis < array.rank; ++axis) {
    const Index reach = (array.extent[axis] - 1) * array.stride[axis] * array.element_size();
    (reach < 0 ? span.first : span.last) += reach;
  }
  return span;
}

bool overlap(const Array& a, const Array& b) {
  if (a.empty() || b.empty()) return false;
  const Span in_a = span_of(a);
  const Span in_b = span_of(b);
  if (!in_a.meets(in_b)) return false;
  // A shared byte is in_a.first + (an offset in a) = in_b.last - (an offset in b).
  Sums sums;
  sums.add_offsets(a);
  sums.add_offsets(b);
  return sums.may_reach(in_b.last - in_a.first);
}

bool same_elements(const Array& a, const Array& b) {
  return a.data == b.data && a.dtype == b.dtype &&
         std::equal(a.extent, a.extent + a.rank, b.extent, b.extent + b.rank) &&
         std::equal(a.stride, a.stride + a.rank, b.stride);
}

void require_distinct_elements(const Array& output) {
  if (output.empty()) return;
  for (int axis = 0; axis < output.rank; ++axis) {
    if (output.extent[axis] == 1) continue;
    const Index step = magnitude(output.stride[axis]);
    Index inner_span = 0;
    for (int other = 0; other < output.rank; ++other) {
      const Index other_step = magnitude(output.stride[other]);
      if (other != axis && other_step <= step) inner_span += other_step * (output.extent[other] - 1);
    }
    if (step <= inner_span) {
      refuse(Fault::overlap, "the output ", output, " overlaps itself: extents ", piece::shape(output),
             ", strides ", piece::strides(output));
    }
  }
}

void require_disjoint(const Array& output, const Array& other) {
  if (overlap(output, other)) refuse(Fault::overlap, output, " overlaps ", other);
}

void require_same_or_disjoint(const Array& output, const Array& other) {
  if (!same_elements(output, other) && overlap(output, other)) {
    refuse(Fault::overlap, output, " overlaps ", other, " without being the same array");
  }
}

}  // namespace psk
