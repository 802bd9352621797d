"""Tensor permutation: one call, a reusable plan, and many planned tiles at once."""

from collections.abc import Iterable, Sequence
from operator import index, itemgetter
from typing import Any

from psikern import _core
from psikern._arguments import as_tuple, dtype_name, require_out
from psikern._frameworks import A, Array, new_array, shape_of
from psikern._pickling import copyable, layout

# NumPy's names for PSIKERN_FLOAT32 to PSIKERN_BYTES16.
_DTYPES = dict(
    enumerate(
        ["float32", "float64", "complex64", "complex128", "int32", "int64", "V1", "V2", "V4", "V8", "V16"], 1
    )
)


def _permuted_shape(a: Array, axes: tuple[int, ...]) -> Sequence[int]:
    shape = shape_of(a)
    try:
        if len(set(axes)) == len(axes) == len(shape) > 1:
            permuted: tuple[int, ...] = itemgetter(*axes)(shape)
            return permuted
    except (IndexError, TypeError):
        pass  # the call says what is wrong with the axes
    return shape


def _require_one_type(function: str, a: object, out: object, names: tuple[str, str] = ("a", "out")) -> None:
    """The library knows the types that it only moves by their size alone."""
    ours, theirs = getattr(a, "dtype", None), getattr(out, "dtype", None)
    if ours is not theirs and ours is not None and theirs is not None:
        ours, theirs = dtype_name(ours), dtype_name(theirs)
        if ours != theirs:
            raise TypeError(f"{function}: {names[1]} has type {theirs}, but {names[0]} has {ours}")


def permute(
    a: A, axes: Iterable[int], out: A | None = None, *, alpha: complex = 1.0, beta: complex = 0.0
) -> A:
    """``out = alpha * transpose(a, axes) + beta * out``, with `axes` as in numpy.transpose.

    A new result is contiguous. With the default factors, elements of any type of 1, 2, 4, 8 or 16 bytes are
    moved bit for bit; other factors need a floating type. `out` has the type of `a` and does not overlap it.
    """
    if type(axes) is not tuple:
        axes = as_tuple("permute", "axes", axes)
    if out is None:
        require_out("permute", beta)
        out = new_array(a, _permuted_shape(a, axes))
    else:
        _require_one_type("permute", a, out)
    _core.permute(a, axes, alpha, beta, out)
    return out


@copyable
class Permutation:
    """A `permute` planned for arrays with the type, shape, strides and conjugation of `a` and `out`.

    Without `out`, it is planned for a contiguous result. The arrays are neither read nor kept. The plan is
    immutable, and serves every thread and device.
    """

    __slots__ = ("_axes", "_plan", "_shape")

    def __init__(self, a: Array, axes: Iterable[int], *, out: Array | None = None) -> None:
        axes = as_tuple("Permutation", "axes", axes)
        _require_one_type("Permutation", a, out)
        self._shape = tuple(_permuted_shape(a, axes))
        self._plan = _core.create_permutation(a, axes, out, self._shape)
        self._axes = tuple(map(index, axes))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the result."""
        return self._shape

    def _constructor_arguments(self) -> dict[str, object]:
        a, out = (layout(_DTYPES[given[0]], *given[1:]) for given in _core.permutation_layouts(self))
        return {"a": a, "axes": self._axes, "out": out}

    def __repr__(self) -> str:
        return f"<psikern.Permutation to the shape {self.shape}>"


def _result_for(permutation: Permutation, a: Array) -> Any:
    return new_array(a, getattr(permutation, "_shape", ()))


def permute_planned(
    permutation: Permutation, a: A, *, alpha: complex = 1.0, beta: complex = 0.0, out: A | None = None
) -> A:
    """``out = alpha * transpose(a, axes) + beta * out``, for arrays laid out as `permutation` expects."""
    if out is None:
        require_out("permute_planned", beta)
        out = _result_for(permutation, a)
    else:
        _require_one_type("permute_planned", a, out)
    _core.permute_planned(permutation, a, alpha, beta, out)
    return out


def permute_grouped(
    permutations: Iterable[Permutation],
    arrays: Iterable[A],
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: Iterable[A] | None = None,
) -> list[A]:
    """``out[i] = permute_planned(permutations[i], arrays[i])`` for every i; on a GPU, in a few launches.

    Shapes and types may differ. No output may overlap another, or any input. If one entry is refused, none
    is written.
    """
    permutations = as_tuple("permute_grouped", "permutations", permutations)
    arrays = as_tuple("permute_grouped", "arrays", arrays)
    if out is None:
        require_out("permute_grouped", beta)
        out = tuple(map(_result_for, permutations, arrays))
    else:
        out = as_tuple("permute_grouped", "out", out)
        for i, (a, result) in enumerate(zip(arrays, out, strict=False)):
            _require_one_type("permute_grouped", a, result, (f"arrays[{i}]", f"out[{i}]"))
    _core.permute_grouped(permutations, arrays, alpha, beta, out)
    return list(out)
