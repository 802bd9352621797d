/* Statuses, array descriptors, contexts and memory: what every operation takes. */
#ifndef PSIKERN_C_CORE_H
#define PSIKERN_C_CORE_H

#include <stdint.h>

/* The version of these headers. psikern_version() gives that of the library. */
#define PSIKERN_VERSION_MAJOR 0
#define PSIKERN_VERSION_MINOR 1
#define PSIKERN_VERSION_PATCH 0

#define PSIKERN_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

/* Arguments are checked before anything is written. */
typedef int32_t psikern_status;
enum {
  PSIKERN_SUCCESS = 0,
  PSIKERN_INVALID_ARGUMENT = 1,
  PSIKERN_OUT_OF_MEMORY = 2, /* an allocation failed, or the scratch limit is too small */
  PSIKERN_UNAVAILABLE = 3,   /* no driver, GPU, instruction set or library for what was asked */
  PSIKERN_CAPTURING = 4,     /* the call would allocate, compile or wait while a graph is captured */
  PSIKERN_DEVICE_ERROR = 5,  /* CUDA or one of its libraries reported a failure */
  PSIKERN_INTERNAL_ERROR = 6
};

/* The message of the calling thread's last failure, valid until its next one. */
PSIKERN_API const char* psikern_last_error(void);

/* ---- Arrays ---- */

#define PSIKERN_MAX_RANK 32

/* Element types. A complex number needs only the alignment of its real part. */
enum {
  PSIKERN_FLOAT32 = 1,
  PSIKERN_FLOAT64 = 2,
  PSIKERN_COMPLEX64 = 3,
  PSIKERN_COMPLEX128 = 4,
  PSIKERN_INT32 = 5,
  PSIKERN_INT64 = 6,
  /* Elements that can only be moved, by their size. They are aligned to 1, 2, 4, 4 and 8 bytes. */
  PSIKERN_BYTES1 = 7,
  PSIKERN_BYTES2 = 8,
  PSIKERN_BYTES4 = 9,
  PSIKERN_BYTES8 = 10,
  PSIKERN_BYTES16 = 11
};

enum {
  PSIKERN_DEVICE_OF_CALL = 0, /* in an array: wherever the call expects it */
  PSIKERN_DEVICE_CPU = 1,
  PSIKERN_DEVICE_CUDA = 2
};

typedef struct psikern_device {
  int32_t type;
  int32_t index; /* the CUDA device number; 0 on the CPU */
} psikern_device;

enum {
  PSIKERN_CONJUGATED = 1, /* inputs only: the array stands for its complex conjugate */
  PSIKERN_READ_ONLY = 2   /* refused as an output */
};

/* Element (i0, i1, ...) is data[i0 * strides[0] + i1 * strides[1] + ...]. Strides count elements and may
 * be negative; on an input, a stride of zero repeats a value. Entries beyond `rank` are never read. */
typedef struct psikern_array {
  void* data;
  int32_t dtype;
  int32_t rank;
  uint32_t flags;
  uint32_t reserved; /* zero */
  psikern_device device;
  int64_t extents[PSIKERN_MAX_RANK];
  int64_t strides[PSIKERN_MAX_RANK];
} psikern_array;

/* A descriptor on PSIKERN_DEVICE_OF_CALL with no flags. `strides` may be NULL: dense, last axis fastest.
 * Nothing is checked until the descriptor is used. */
PSIKERN_API psikern_array psikern_make_array(const void* data, int32_t dtype, int32_t rank,
                                             const int64_t* extents, const int64_t* strides);

/* A factor given by value. It is rounded to the precision of the arrays that it multiplies. */
typedef struct psikern_scalar {
  double re;
  double im;
} psikern_scalar;

/* ---- Contexts ---- */

enum {
  PSIKERN_ISA_AUTO = 0, /* the one named by the environment variable PSIKERN_ISA, or else the best */
  PSIKERN_ISA_BASELINE = 1,
  PSIKERN_ISA_AVX2 = 2,
  PSIKERN_ISA_AVX512 = 3
};

/* Supplies a context's scratch memory, on its device and aligned to 64 bytes. `allocate` returns NULL on
 * failure. `release` is called only when no queued work uses the block. */
typedef struct psikern_allocator {
  void* (*allocate)(void* user, int64_t bytes);
  void (*release)(void* user, void* block, int64_t bytes);
  void* user;
} psikern_allocator;

/* Set `size` to the size of the struct; zero in any other field means its default. */
typedef struct psikern_context_options {
  uint32_t size;
  int32_t isa;
  /* In bytes. Default: 256 MiB on the CPU and 1 GiB on a GPU, or a call's minimum where that is more. */
  int64_t scratch_limit;
  psikern_allocator allocator;
} psikern_context_options;

/* Where calls run, and their scratch memory. One thread uses a context at a time. */
typedef struct psikern_context psikern_context;

/* `threads` of 0 means OpenMP's default. `options` may be NULL. */
PSIKERN_API psikern_status psikern_context_create_cpu(int32_t threads, const psikern_context_options* options,
                                                      psikern_context** context);

/* Borrows `stream`, a cudaStream_t that must outlive the context; NULL is the default stream. Calls on
 * this context queue their work there and, unless they say otherwise, do not wait for it. */
PSIKERN_API psikern_status psikern_context_create_cuda(int32_t device, void* stream,
                                                       const psikern_context_options* options,
                                                       psikern_context** context);

/* Waits for queued work that uses the context's scratch memory. NULL is allowed. */
PSIKERN_API void psikern_context_destroy(psikern_context* context);

/* Waits for the context's stream. */
PSIKERN_API psikern_status psikern_synchronize(psikern_context* context);

/* Set `size` to the size of the struct before asking. */
typedef struct psikern_context_info {
  uint32_t size;
  int32_t threads;  /* 0 on a GPU */
  int32_t isa;      /* 0 on a GPU */
  int32_t reserved; /* zero */
  psikern_device device;
  void* stream;
  int64_t scratch_limit;
  int64_t scratch_bytes; /* held now */
} psikern_context_info;

PSIKERN_API psikern_status psikern_context_get_info(const psikern_context* context,
                                                    psikern_context_info* info);

/* ---- Memory, for programs that do not call CUDA themselves ---- */

/* Uninitialised memory on the context's device, aligned to 64 bytes. It may outlive the context. */
PSIKERN_API psikern_status psikern_allocate(psikern_context* context, int64_t bytes, void** block);

/* Frees a block of psikern_allocate, after the work queued on its device. NULL is allowed. */
PSIKERN_API void psikern_free(psikern_device device, void* block);

/* Copy from and to the host, in the order of the context's stream. Both wait for the copy. */
PSIKERN_API psikern_status psikern_upload(psikern_context* context, const void* host, int64_t bytes,
                                          void* block);
PSIKERN_API psikern_status psikern_download(psikern_context* context, const void* block, int64_t bytes,
                                            void* host);

/* Sets `bytes` bytes to zero. Does not wait. */
PSIKERN_API psikern_status psikern_clear(psikern_context* context, int64_t bytes, void* block);

/* ---- The build and the machine ---- */

/* "MAJOR.MINOR.PATCH" */
PSIKERN_API const char* psikern_version(void);

/* "baseline", "avx2" or "avx512"; NULL for any other value. */
PSIKERN_API const char* psikern_isa_name(int32_t isa);

/* Fails with PSIKERN_UNAVAILABLE, and a message that says why, where there is no GPU. */
PSIKERN_API psikern_status psikern_cuda_device_count(int32_t* count);

/* Set `size` to the size of the struct before asking. */
typedef struct psikern_cuda_device_info {
  uint32_t size;
  int32_t compute_capability; /* 90 for 9.0 */
  int32_t multiprocessors;
  int32_t reserved; /* zero */
  int64_t memory_bytes;
  char name[256];
} psikern_cuda_device_info;

PSIKERN_API psikern_status psikern_cuda_device_get_info(int32_t device, psikern_cuda_device_info* info);

#ifdef __cplusplus
}
#endif

#endif
