"""Matrix products, through BLAS on the CPU and cuBLAS on a GPU."""

from psikern._arguments import require_out
from psikern._core import run
from psikern._frameworks import A, new_array, shape_of


def gemm(a: A, b: A, *, alpha: complex = 1.0, beta: complex = 0.0, out: A | None = None) -> A:
    """``out = alpha * a @ b + beta * out``, for matrices of one type, through BLAS or cuBLAS.

    Transposed and `conjugated` views need no copy. ``beta=0`` never reads `out`, which overlaps no input.
    """
    if out is None:
        require_out("gemm", beta)
        out = new_array(a, shape_of(a)[:1] + shape_of(b)[-1:])
    run("gemm", alpha, a, b, beta, out)
    return out
