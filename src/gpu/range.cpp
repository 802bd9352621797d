#include "gpu/range.hpp"

#include <nvtx3/nvToolsExt.h>

namespace psk::gpu {

// Without a profiler each of these is one test of a pointer.
NamedRange::NamedRange(const char* name) { (void)nvtxRangePushA(name); }
NamedRange::~NamedRange() { (void)nvtxRangePop(); }

}  // namespace psk::gpu
