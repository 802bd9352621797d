/* Contexts that belong to the calling thread, for bindings and drop-ins, whose callers pass none. */
#ifndef PSIKERN_C_THREAD_H
#define PSIKERN_C_THREAD_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's current CUDA device. Fails with PSIKERN_UNAVAILABLE where there is no GPU. */
PSIKERN_API psikern_status psikern_cuda_current_device(int32_t* device);

/* Waits for every stream of the context's device. */
PSIKERN_API psikern_status psikern_synchronize_device(psikern_context* context);

/* The calling thread's context for a device and a stream (NULL on the CPU), made with default options on
 * first use. Do not destroy it: it ends with the thread, or at psikern_release_thread_contexts.
 *
 * The thread keeps the scratch memory of the four streams of a device that it asked for last, or of up to
 * eight that it keeps returning to, and 256 MiB for all others. This function frees the rest, and then waits
 * for the device. Those contexts stay valid and fit for capture, and what a graph has captured is kept. */
PSIKERN_API psikern_status psikern_thread_context(psikern_device device, void* stream,
                                                  psikern_context** context);

/* Destroys the calling thread's contexts, which frees their scratch memory and invalidates graphs captured
 * from them. Call it before cudaDeviceReset. */
PSIKERN_API void psikern_release_thread_contexts(void);

/* Sends the calling thread's calls of the SIRIUS, JDFTx and QMCPACK drop-ins to `context`, which must live
 * until the route is changed. NULL restores the default. Returns the previous route. */
PSIKERN_API psikern_context* psikern_route_drop_ins(psikern_context* context);

/* Where those calls run: the routed context, or else the thread's context for its current CUDA device and
 * the default stream. */
PSIKERN_API psikern_status psikern_drop_in_context(psikern_context** context);

#ifdef __cplusplus
}
#endif

#endif
