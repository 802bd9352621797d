// The interface of LibreTT, served by libpsikern_cutt. The functions have C++ linkage, as LibreTT's do.
#pragma once

#if defined(LIBRETT_USES_HIP) || defined(LIBRETT_USES_SYCL)
#error "psikern's LibreTT interface takes CUDA streams only"
#endif
#ifndef LIBRETT_USES_CUDA
#define LIBRETT_USES_CUDA 1
#endif

#include "cutt.h"

typedef cudaStream_t librett_gpuStream_t;
typedef unsigned int librettHandle;

typedef enum librettResult_t {
  LIBRETT_SUCCESS,
  LIBRETT_INVALID_PLAN,
  LIBRETT_INVALID_PARAMETER,
  LIBRETT_INVALID_DEVICE,
  LIBRETT_INTERNAL_ERROR,
  LIBRETT_UNDEFINED_ERROR
} librettResult;

#pragma GCC visibility push(default)

// Each is its namesake in cutt.h, except that librettExecute runs on the plan's device whichever is current.
void librettInitialize();
void librettFinalize();
librettResult librettPlan(librettHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                          librett_gpuStream_t& stream);
librettResult librettPlanMeasure(librettHandle* handle, int rank, int* dim, int* permutation,
                                 size_t sizeofType, librett_gpuStream_t& stream, void* idata, void* odata);
librettResult librettExecute(librettHandle handle, void* idata, void* odata);
librettResult librettDestroy(librettHandle handle);

#pragma GCC visibility pop
