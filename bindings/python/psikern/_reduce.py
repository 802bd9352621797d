"""Reductions over every element: to a Python number, or with no wait to an array."""

from typing import Any, overload

from psikern._core import run
from psikern._frameworks import A, Array


@overload
def min_max(x: Array, *, out: None = None) -> tuple[float, float]: ...
@overload
def min_max(x: Array, *, out: A) -> A: ...
def min_max(x: Array, *, out: Array | None = None) -> Any:
    """``(min(x), max(x))`` of a real array. NaN is passed over; with nothing else, ``(inf, -inf)``.

    With `out`, real and of shape (2,), the values go there and the call does not wait for a GPU.
    """
    if out is None:
        return run("min_max_to_host", x)
    run("min_max", x, out)
    return out


@overload
def clamp_min_max(x: Array, lower: float, upper: float, *, out: None = None) -> tuple[float, float]: ...
@overload
def clamp_min_max(x: Array, lower: float, upper: float, *, out: A) -> A: ...
def clamp_min_max(x: Array, lower: float, upper: float, *, out: Array | None = None) -> Any:
    """In place: ``x = minimum(maximum(x, lower), upper)``. Returns the `min_max` of `x` as it was before.

    An element that is NaN stays, and a limit that is NaN limits nothing. `out` is as for `min_max`.
    """
    if out is None:
        return run("clamp_min_max_to_host", x, lower, upper)
    run("clamp_min_max", x, lower, upper, out)
    return out


@overload
def sum(x: Array, *, out: None = None) -> Any: ...
@overload
def sum(x: Array, *, out: A) -> A: ...
def sum(x: Array, *, out: Array | None = None) -> Any:
    """The sum of all elements, a float or a complex, kept in double precision and taken in a fixed order.

    With `out`, an array of one element, the value goes there and the call does not wait for a GPU.
    """
    if out is None:
        return run("sum_to_host", x)
    run("sum", x, out)
    return out


@overload
def dot(x: Array, y: Array, *, out: None = None) -> Any: ...
@overload
def dot(x: Array, y: Array, *, out: A) -> A: ...
def dot(x: Array, y: Array, *, out: Array | None = None) -> Any:
    """``sum(x * y)``, for arrays of one shape and type. `out` is as for `sum`."""
    if out is None:
        return run("dot_to_host", x, y)
    run("dot", x, y, out)
    return out


@overload
def dotc(x: Array, y: Array, *, out: None = None) -> Any: ...
@overload
def dotc(x: Array, y: Array, *, out: A) -> A: ...
def dotc(x: Array, y: Array, *, out: Array | None = None) -> Any:
    """``sum(conj(x) * y)``, for arrays of one shape and type. `out` is as for `sum`."""
    if out is None:
        return run("dotc_to_host", x, y)
    run("dotc", x, y, out)
    return out


@overload
def norm(x: Array, *, out: None = None) -> float: ...
@overload
def norm(x: Array, *, out: A) -> A: ...
def norm(x: Array, *, out: Array | None = None) -> Any:
    """``sqrt(sum(abs(x)**2))``, which overflows only where its value does. `out` is as for `sum`."""
    if out is None:
        return run("norm_to_host", x)
    run("norm", x, out)
    return out
