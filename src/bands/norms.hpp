// Norms of bands that each stay with one CPU thread or one GPU block, where a second pass finds them in
// cache. The two functions for whole bands take as many of the first bands as gain by that, and return their
// number.
#pragma once

#include "context/context.hpp"
#include "core/traversal.hpp"
#include "reduce/functors.hpp"

namespace psk {

enum class Then { stop, normalize };

template <class T>
Index norms_of_whole_bands(Context& context, const Norm<T>& norm, const Array& psi, Then then);

template <class T>
void norms_of_interleaved_bands(const Context& context, const Norm<T>& norm, const Array& psi);

// The arrays are the operands of Residual. Of interleaved bands it takes all.
template <class T>
Index residuals_of_whole_bands(const Context& context, const Norm<T>& norm, const Array& residuals,
                               const Array& hpsi, const Array& spsi, const Array& energies);

template <class T>
void normalize_on_gpu(const gpu::Queue& queue, const Norm<T>& norm, const Traversal& bands);

// For bands of stride 1. False, with nothing done, if their rows are short or the scratch limit is too low.
template <class T>
bool normalize_long_bands(Context& context, const Norm<T>& norm, const Traversal& bands);

}  // namespace psk
