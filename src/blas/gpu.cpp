#include "blas/product.hpp"

namespace psk::blas {
namespace {

struct Handle : gpu::Blas {
  explicit Handle(const Context& context) : Blas(context.queue()) {}
};

}  // namespace

void open_gpu_blas(Context& context, void* workspace, Index bytes) {
  context.state<Handle>().set_workspace(workspace, bytes);
}

void gpu_gemm(Context& context, const Product& product) { context.state<Handle>().gemm(product); }

}  // namespace psk::blas
