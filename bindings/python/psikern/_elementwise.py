"""Operations that treat each element by itself."""

from psikern._core import run
from psikern._frameworks import A, Array, is_complex, new_array, shape_of


def fill(x: Array, value: complex) -> None:
    """In place: ``x[...] = value``."""
    run("fill", x, value)


def copy(x: A, *, out: A | None = None) -> A:
    """``out = x``. A given `out` may have the other precision, and may be complex for a real `x`."""
    if out is None:
        out = new_array(x)
    run("copy", x, out)
    return out


def scale(x: Array, factor: complex) -> None:
    """In place: ``x *= factor``. Zero is a factor like any other: it leaves NaN as NaN."""
    run("scale", x, factor)


def scale_rows(a: Array, v: Array) -> None:
    """In place: ``a[i, j] *= v[i]``. `v` has the type of `a` or of its real part, and does not overlap it."""
    run("scale_rows", a, v)


def scale_columns(a: Array, v: Array) -> None:
    """In place: ``a[i, j] *= v[j]``. `v` has the type of `a` or of its real part, and does not overlap it."""
    run("scale_columns", a, v)


def get_diagonals(matrices: A, *, out: A | None = None) -> A:
    """``out[..., i] = matrices[..., i, i]``, for i up to the shorter side of the matrices."""
    if out is None:
        shape = shape_of(matrices)
        out = new_array(matrices, (*shape[:-2], min(shape[-2:], default=0)))
    run("get_diagonals", matrices, out)
    return out


def add_to_diagonals(diagonals: Array, matrices: Array) -> None:
    """In place: ``matrices[..., i, i] += diagonals[..., i]``. Real values may go to complex matrices."""
    run("add_to_diagonals", diagonals, matrices)


def multiply(x: A, y: A, *, out: A | None = None) -> A:
    """``out = x * y``, for arrays of one shape and precision, real or complex. `out` may be `x` or `y`."""
    if out is None:
        out = new_array(x, None, "complex" if is_complex(y) else None)
    run("multiply", x, y, out)
    return out


def divide(x: A, y: A, *, out: A | None = None) -> A:
    """``out = x / y``, as `multiply`. A complex quotient overflows only where its value does."""
    if out is None:
        out = new_array(x, None, "complex" if is_complex(y) else None)
    run("divide", x, y, out)
    return out


def linear_combination(x: A, y: A, *, a: complex = 1.0, b: complex = 1.0, out: A | None = None) -> A:
    """``out = a * x + b * y``, all of one shape and type. `out` may be `x` or `y`; both are always read."""
    if out is None:
        out = new_array(x)
    run("linear_combination", a, x, b, y, out)
    return out


def axpy(x: Array, y: Array, *, alpha: complex = 1.0) -> None:
    """In place: ``y += alpha * x``, both of one shape and type."""
    run("axpy", alpha, x, y)


def axpby(x: Array, y: Array, *, alpha: complex = 1.0, beta: complex = 1.0) -> None:
    """In place: ``y = alpha * x + beta * y``, both of one shape and type. ``beta=0`` never reads `y`."""
    run("axpby", alpha, x, beta, y)
