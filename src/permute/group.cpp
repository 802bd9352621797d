#include "permute/group.hpp"

#include <algorithm>
#include <vector>

namespace psk::permute {
namespace {

// One array of one item.
struct Claim {
  Span span;
  Index item;
  bool written;

  Array array(const psikern_permute_item* items) const {
    const psikern_permute_item& owner = items[item];
    return written ? owner.permutation->out_at(owner.out) : owner.permutation->in_at(owner.x);
  }
  Piece name() const { return piece::item(item, written ? "out" : "x"); }
};

// Sweeps through the addresses, so that only arrays whose spans meet are compared.
void require_apart(std::vector<Claim>& claims, const psikern_permute_item* items) {
  std::sort(claims.begin(), claims.end(),
            [](const Claim& a, const Claim& b) { return a.span.first < b.span.first; });
  std::vector<Claim> open_inputs;
  std::vector<Claim> open_outputs;
  const auto compare = [&](const Claim& claim, std::vector<Claim>& open) {
    const auto ended = [&](const Claim& earlier) { return !earlier.span.meets(claim.span); };
    open.erase(std::remove_if(open.begin(), open.end(), ended), open.end());
    for (const Claim& earlier : open) {
      if (overlap(claim.array(items), earlier.array(items)))
        refuse(Fault::overlap, claim.name(), " overlaps ", earlier.name());
    }
  };
  for (const Claim& claim : claims) {
    compare(claim, open_outputs);
    if (claim.written) compare(claim, open_inputs);
    (claim.written ? open_outputs : open_inputs).push_back(claim);
  }
}

}  // namespace

void require_group(const Context& context, Index count, const psikern_permute_item* items,
                   psikern_scalar alpha, psikern_scalar beta) {
  if (count < 0) refuse(piece::name("count"), " is ", count);
  if (count > 0 && items == nullptr) refuse_null("items");
  std::vector<Claim> claims;
  claims.reserve(2 * count);
  for (Index i = 0; i < count; ++i) {
    const auto& [plan, in, out] = items[i];
    try {
      dereference(plan, "permutation").require_factors(alpha, beta);
      plan->require_pointers(context, in, out);
    } catch (const Failure& failure) {
      fail(failure.status, piece::item(i), ": ", *failure.message);
    }
    if (plan->empty()) continue;
    claims.push_back({plan->in_span(in), i, false});
    claims.push_back({plan->out_span(out), i, true});
  }
  require_apart(claims, items);
}

}  // namespace psk::permute
