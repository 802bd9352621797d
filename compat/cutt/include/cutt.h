// The interface of cuTT, served by libpsikern_cutt. The functions have C++ linkage, as cuTT's do.
#pragma once

#include <stddef.h>

#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
typedef struct CUstream_st* cudaStream_t;
#endif

// Every value can be a valid handle, 0 included.
typedef unsigned int cuttHandle;

typedef enum cuttResult_t {
  CUTT_SUCCESS,
  CUTT_INVALID_PLAN,       // the handle is unknown or was destroyed
  CUTT_INVALID_PARAMETER,  // nothing was written; the reason is on standard error
  CUTT_INVALID_DEVICE,     // the plan was made with another device current
  CUTT_INTERNAL_ERROR,     // there is no GPU, or CUDA failed; the reason is on standard error
  CUTT_UNDEFINED_ERROR     // never returned
} cuttResult;

#pragma GCC visibility push(default)

// Neither has anything to do.
void cuttInitialize();
void cuttFinalize();

// Plans the move of a dense tensor with extents `dim`, axis 0 fastest, in which output axis k is input axis
// permutation[k]. Elements have 4, 8 or 16 bytes; the rank and the extents are at least 1.
cuttResult cuttPlan(cuttHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                    cudaStream_t stream);

// As cuttPlan. The buffers must differ, but are not touched.
cuttResult cuttPlanMeasure(cuttHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                           cudaStream_t stream, void* idata, void* odata);

// Queues the move on the plan's stream. The buffers must not overlap.
cuttResult cuttExecute(cuttHandle handle, void* idata, void* odata);

// Does not wait, and may be called while the plan's work is queued.
cuttResult cuttDestroy(cuttHandle handle);

#pragma GCC visibility pop
