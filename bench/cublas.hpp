// cuBLAS as a baseline, on the default stream.
#pragma once

#include <cublas_v2.h>

#include "toolkit.hpp"

namespace bench::gpu {

inline const Library& cublas() {
  static const Library library("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR));
  return library;
}

// A handle that takes scalars from, and leaves results in, host or device memory.
template <cublasPointerMode_t Mode = CUBLAS_POINTER_MODE_HOST>
cublasHandle_t cublas_handle() {
  static auto* const handle = [] {
    cublasHandle_t created = nullptr;
    BENCH_CALL(cublas(), cublasCreate_v2, &created);
    BENCH_CALL(cublas(), cublasSetPointerMode_v2, created, Mode);
    return created;
  }();
  return handle;
}

}  // namespace bench::gpu
