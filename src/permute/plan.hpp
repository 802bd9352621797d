// A permutation checked in everything but its pointers and factors.
#pragma once

#include "core/overlap.hpp"
#include "permute/move.hpp"

namespace psk::permute {

class Plan {
 public:
  Plan(const Array& in, int rank, const Index* axes, const Array& out);

  bool empty() const { return layout_.size == 0; }

  // The arrays at other addresses. Both have the shape of out.
  Array in_at(const void* data) const;
  Array out_at(void* data) const;
  Span in_span(const void* data) const { return in_span_.from(data); }
  Span out_span(const void* data) const { return out_span_.from(data); }

  void require_factors(psikern_scalar alpha, psikern_scalar beta) const;
  // Refuses pointers that the context cannot reach, that are misaligned, or whose arrays overlap.
  void require_pointers(const Context& context, const void* in, void* out) const;

  Move move(const void* in, psikern_scalar alpha, psikern_scalar beta, void* out) const;

 private:
  Array in_, out_;
  Layout layout_;
  Span in_span_, out_span_;  // relative to the pointers
};

}  // namespace psk::permute

struct psikern_permutation : psk::permute::Plan {
  using Plan::Plan;
};
