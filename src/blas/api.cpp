// The C interface of gemm: checks, packing, and the loop over tiles.
#include <cstdint>

#include "blas/tiles.hpp"
#include "context/arguments.hpp"
#include "psikern/c/blas.h"
#include "psikern/c/elementwise.h"

using namespace psk;
using namespace psk::blas;

namespace {

void forward(psikern_status status) {
  if (status != PSIKERN_SUCCESS) fail(status, psikern_last_error());
}

bool is_zero(psikern_scalar value, Dtype dtype) {
  if (is_single(dtype)) return static_cast<float>(value.re) == 0 && static_cast<float>(value.im) == 0;
  return value.re == 0 && value.im == 0;
}

class Multiplier {
 public:
  // Takes all the memory that the product needs.
  Multiplier(psikern_context& context, const Tiles& largest) : context_(context) {
    constexpr Index least_side = 16;  // smaller tiles would be all overhead
    const Index least_tiles = largest.at_most(least_side).bytes();
    const Index least_work = context.on_gpu() ? least_workspace : 0;
    if (least_tiles + least_work == 0) {
      tiles_ = largest;
      return;
    }
    const Index least = least_tiles + least_work + workspace_alignment;
    const Index spare = context.scratch_budget(least) - least;
    const Index work = context.on_gpu() ? smaller(least_work + spare / 2, best_workspace) : 0;
    tiles_ = largest.within(least_tiles + spare - (work - least_work));
    char* const block = static_cast<char*>(context.scratch(workspace_alignment + tiles_.bytes() + work));
    packed_a_ = block + (workspace_alignment - reinterpret_cast<std::uintptr_t>(block) % workspace_alignment);
    packed_b_ = packed_a_ + tiles_.a_bytes();
    packed_c_ = packed_b_ + tiles_.b_bytes();
    if constexpr (gpu::built) {
      if (context.on_gpu()) open_gpu_blas(context, packed_c_ + tiles_.c_bytes(), work);
    }
  }

  void run(psikern_scalar alpha, const Matrix& a, const Matrix& b, psikern_scalar beta, const Matrix& c) {
    for (Index column = 0; column < c.columns; column += tiles_.n) {
      for (Index row = 0; row < c.rows; row += tiles_.m) {
        const Matrix tile = c.tile(row, column, tiles_.m, tiles_.n);
        const Matrix sum = tiles_.pack_c ? tile.dense_at(packed_c_) : tile;
        if (tiles_.pack_c && !is_zero(beta, c.dtype)) copy(tile, sum);
        for (Index inner = 0; inner < a.columns; inner += tiles_.k) {
          const Matrix left = a.tile(row, inner, tiles_.m, tiles_.k);
          const Matrix right = b.tile(inner, column, tiles_.k, tiles_.n);
          multiply(alpha, tiles_.pack_a ? pack(left, packed_a_) : left,
                   tiles_.pack_b ? pack(right, packed_b_) : right, inner == 0 ? beta : psikern_scalar{1, 0},
                   sum);
        }
        if (tiles_.pack_c) copy(sum, tile);
      }
    }
  }

 private:
  void copy(const Matrix& from, const Matrix& to) {
    const psikern_array source = from.descriptor();
    const psikern_array target = to.descriptor();
    // BLAS may have threads of its own, and where both pools spin on the same cores each hand-over costs
    // milliseconds. One core copies this much in about that time.
    constexpr Index serial_bytes = Index{16} << 20;
    if (context_.on_gpu() || from.rows * from.columns * tiles_.element_size > serial_bytes) {
      return forward(psikern_copy(&context_, &source, &target));
    }
    psikern_context serial(1, {sizeof(psikern_context_options), static_cast<int>(context_.isa()), 0, {}});
    forward(psikern_copy(&serial, &source, &target));
  }

  Matrix pack(const Matrix& tile, char* memory) {
    const Matrix packed = tile.dense_at(memory);
    copy(tile, packed);
    return packed;
  }

  void multiply(psikern_scalar alpha, const Matrix& a, const Matrix& b, psikern_scalar beta,
                const Matrix& c) {
    const Product product = {
        c.dtype, static_cast<int>(c.rows), static_cast<int>(c.columns), static_cast<int>(a.columns), alpha,
        beta,    as_operand(a).value(),    as_operand(b).value(),       as_operand(c).value()};
    if constexpr (gpu::built) {
      if (context_.on_gpu()) return gpu_gemm(context_, product);
    }
    system_gemm(product);
  }

  psikern_context& context_;
  Tiles tiles_ = {};
  char* packed_a_ = nullptr;
  char* packed_b_ = nullptr;
  char* packed_c_ = nullptr;
};

void require_product(const Array& a, const Array& b, const Array& c) {
  require_floating(c);
  for (const Array* factor : {&a, &b}) {
    require_same_dtype(*factor, c);
    require_disjoint(c, *factor);
  }
  for (const Array* matrix : {&a, &b, &c}) require_rank(*matrix, 2);
  require_extent(b, 0, a.extent[1], {"the number of columns in ", "a"});
  require_extent(c, 0, a.extent[0], {"the number of rows in ", "a"});
  require_extent(c, 1, b.extent[1], {"the number of columns in ", "b"});
}

}  // namespace

psikern_status psikern_gemm(psikern_context* context, psikern_scalar alpha, const psikern_array* a,
                            const psikern_array* b, psikern_scalar beta, const psikern_array* c) {
  return call(__func__, context, [&](const Context& ctx) {
    const Array left = input(ctx, a, "a");
    const Array right = input(ctx, b, "b");
    const Array result = output(ctx, c, "c");
    require_product(left, right, result);
    require_real(alpha, "alpha", result);
    require_real(beta, "beta", result);
    if (result.empty()) return;
    if (left.empty() || is_zero(alpha, result.dtype)) {
      return forward(is_zero(beta, result.dtype) ? psikern_fill(context, c, {0, 0})
                                                 : psikern_scale(context, c, beta));
    }

    // BLAS writes column-major, so a row-major c is computed as c^T = b^T a^T.
    const bool turn = !Matrix::of(result).rows_are_fastest();
    const Matrix first = turn ? Matrix::of(right).transposed() : Matrix::of(left);
    const Matrix second = turn ? Matrix::of(left).transposed() : Matrix::of(right);
    const Matrix sum = turn ? Matrix::of(result).transposed() : Matrix::of(result);
    const Index alignment = ctx.on_gpu() ? result.element_size() : 1;
    Multiplier(*context, plan_tiles(first, second, sum, alignment)).run(alpha, first, second, beta, sum);
  });
}
