#include "gpu/blas.hpp"

#include <cublas_v2.h>

#include <mutex>

#include "core/error.hpp"
#include "gpu/driver.hpp"
#include "gpu/library.hpp"
#include "gpu/shortage.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

struct Functions {
  Library library{"libcublas.so." + to_text(CUBLAS_VER_MAJOR)};
  decltype(&cublasCreate_v2) create = PSK_LOAD(library, cublasCreate_v2);
  decltype(&cublasSetStream_v2) set_stream = PSK_LOAD(library, cublasSetStream_v2);
  decltype(&cublasSetWorkspace_v2) set_workspace = PSK_LOAD(library, cublasSetWorkspace_v2);
  decltype(&cublasGetStatusString) status_text = PSK_LOAD(library, cublasGetStatusString);
  decltype(&cublasSgemm_v2) sgemm = PSK_LOAD(library, cublasSgemm_v2);
  decltype(&cublasDgemm_v2) dgemm = PSK_LOAD(library, cublasDgemm_v2);
  decltype(&cublasCgemm_v2) cgemm = PSK_LOAD(library, cublasCgemm_v2);
  decltype(&cublasZgemm_v2) zgemm = PSK_LOAD(library, cublasZgemm_v2);
};

const Functions& cublas() {
  // Never destroyed: contexts may outlive static objects.
  static const auto& functions = *new Functions;
  return functions;
}

Shortage shortage_of(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_ALLOC_FAILED:
      return Shortage::certain;
    case CUBLAS_STATUS_NOT_INITIALIZED:
    case CUBLAS_STATUS_EXECUTION_FAILED:
    case CUBLAS_STATUS_INTERNAL_ERROR:
    case CUBLAS_STATUS_NOT_SUPPORTED:  // if none of the kernels that suit the product could be loaded
      return Shortage::possible;
    default:
      return Shortage::unrelated;
  }
}

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fail_in(shortage_of(status), "cuBLAS", action, cublas().status_text(status));
}

using Handles = Blas::Handles;

// The handles of contexts that have ended. None is destroyed: that waits for the whole device, and so ruins a
// graph that any thread is capturing.
std::mutex spares_mutex;

Handles& spares() {
  static auto& handles = *new Handles;
  return handles;
}

Handles::node_type spare_or_new_handle() {
  unsigned long long id = 0;
  if (driver().context_id(nullptr, &id) != CUDA_SUCCESS) {
    fail(PSIKERN_DEVICE_ERROR, "CUDA failed while identifying its context");
  }
  {
    const std::lock_guard<std::mutex> lock(spares_mutex);
    if (Handles::node_type spare = spares().extract(id)) return spare;
  }
  Handles::node_type made = Handles{{id, nullptr}}.extract(id);
  const RelaxedCapture relaxed;
  cublasHandle_t handle = nullptr;
  check(cublas().create(&handle), "starting");
  made.mapped() = handle;
  return made;
}

cublasHandle_t handle_in(const Handles::node_type& node) {
  return static_cast<cublasHandle_t>(node.mapped());
}

cublasOperation_t operation_of(const blas::Operand& operand) {
  return operand.operation == 'N' ? CUBLAS_OP_N : operand.operation == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

template <class T, class Gemm>
void multiply(Gemm gemm, cublasHandle_t handle, const blas::Product& p, T alpha, T beta) {
  check(gemm(handle, operation_of(p.a), operation_of(p.b), p.m, p.n, p.k, &alpha,
             reinterpret_cast<T*>(p.a.data), p.a.leading, reinterpret_cast<T*>(p.b.data), p.b.leading, &beta,
             reinterpret_cast<T*>(p.c.data), p.c.leading),
        "multiplying matrices");
}

}  // namespace

Blas::Blas(const Queue& queue) {
  require_not_capturing(queue, "start cuBLAS; run it once before the capture");
  node_ = spare_or_new_handle();
  // Once only, since this also resets the workspace.
  check(cublas().set_stream(handle_in(node_), stream_of(queue)), "taking the stream");
}

Blas::~Blas() {
  const std::lock_guard<std::mutex> lock(spares_mutex);
  spares().insert(std::move(node_));
}

void Blas::set_workspace(void* workspace, Index bytes) const {
  check(cublas().set_workspace(handle_in(node_), workspace, bytes), "taking its workspace");
}

void Blas::gemm(const blas::Product& p) const {
  cublasHandle_t handle = handle_in(node_);
  const cuDoubleComplex alpha = {p.alpha.re, p.alpha.im};
  const cuDoubleComplex beta = {p.beta.re, p.beta.im};
  const cuComplex single_alpha = cuComplexDoubleToFloat(alpha);
  const cuComplex single_beta = cuComplexDoubleToFloat(beta);
  if (p.dtype == Dtype::f32) return multiply(cublas().sgemm, handle, p, single_alpha.x, single_beta.x);
  if (p.dtype == Dtype::f64) return multiply(cublas().dgemm, handle, p, alpha.x, beta.x);
  if (p.dtype == Dtype::c64) return multiply(cublas().cgemm, handle, p, single_alpha, single_beta);
  multiply(cublas().zgemm, handle, p, alpha, beta);
}

}  // namespace psk::gpu
