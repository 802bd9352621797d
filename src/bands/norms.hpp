// Norms of bands that each stay with one CPU thread or one GPU block, so that normalising a band finds it in
// cache.
#pragma once

#include "context/context.hpp"
#include "core/traversal.hpp"
#include "reduce/functors.hpp"

namespace psk {

enum class Then { stop, normalize };

// Takes as many of the first bands as gain by it, and returns their number.
template <class T>
Index norms_of_whole_bands(const Context& context, const Norm<T>& norm, const Array& psi, Then then);

template <class T>
void normalize_on_gpu(const gpu::Queue& queue, const Norm<T>& norm, const Traversal& bands);

}  // namespace psk
