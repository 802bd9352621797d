// The checks of a grouped call.
#pragma once

#include "permute/plan.hpp"
#include "psikern/c/permute.h"

namespace psk::permute {

// Each item is fit to run, and no output overlaps an array of another item.
void require_group(const Context& context, Index count, const psikern_permute_item* items,
                   psikern_scalar alpha, psikern_scalar beta);

}  // namespace psk::permute
