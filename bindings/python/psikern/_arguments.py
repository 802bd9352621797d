"""Arguments that are not arrays of data: devices, choices by name, and small tables."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from psikern import _core
from psikern._frameworks import frameworks

T = TypeVar("T")

INDEX_BASE = 0  # the C interface also counts from 1, for Fortran


def cuda_index(function: str, device: object) -> int:
    """The number of the CUDA device, or -1 for the CPU. Takes the `device` of any framework's array."""
    if hasattr(device, "platform"):  # JAX
        name = "cpu" if device.platform == "cpu" else f"cuda:{getattr(device, 'local_hardware_id', '')}"
    else:
        name = f"cuda:{device.id}" if hasattr(device, "id") else str(device)  # CuPy has an id
    match = re.fullmatch(r"cpu(?::0)?|(cuda)(?::(\d{1,9}))?", name)
    if match is None:
        raise ValueError(f"{function}: device is {device!r}, expected 'cpu', 'cuda' or 'cuda:N'")
    if match[1] is None:
        return -1
    return _core.cuda_current_device(function) if match[2] is None else int(match[2])


def device_name(index: int) -> str:
    return "cpu" if index < 0 else f"cuda:{index}"


def dtype_name(dtype: object) -> str:
    """The same name whichever framework the dtype is from."""
    return str(dtype).removeprefix("torch.")


def choice(function: str, name: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise ValueError(f"{function}: {name} is {value!r}, expected one of {', '.join(map(repr, choices))}")
    return choices.index(value)


def as_tuple(function: str, name: str, values: Iterable[T]) -> tuple[T, ...]:
    try:
        return tuple(values)
    except TypeError:
        raise TypeError(f"{function}: {name} is {values!r}, expected a sequence") from None


def host_table(
    function: str, name: str, values: ArrayLike, dtype: type, row: tuple[int, ...] = (), flags: bool = False
) -> NDArray[Any]:
    """`values` as a NumPy array of `dtype`. An empty list has no rows of the shape `row`.

    Only `flags` may be boolean: a mask would otherwise pass for the indices 0 and 1.
    """
    if isinstance(values, np.ma.MaskedArray):
        raise TypeError(f"{function}: {name} is a masked array, and the mask would be ignored")
    try:
        frameworks[type(values)].require_constant(values, is_factor=False)
        given = np.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"{function}: {name} must be a list or an array on the host: {error}") from error
    if given.shape == (0,):
        return np.empty((0, *row), dtype)
    if not np.can_cast(given.dtype, dtype, "same_kind") or (given.dtype.kind == "b" and not flags):
        raise TypeError(f"{function}: {name} has type {given.dtype}, expected one like {np.dtype(dtype)}")
    if given.dtype.kind == "u" and given.max(initial=0) >= 2**63:
        raise ValueError(f"{function}: {name} holds {given.max()}, which is too large")
    return given.astype(dtype)


def real_table(function: str, name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    table = host_table(function, name, values, np.float64)
    if table.shape != shape:
        raise ValueError(f"{function}: {name} has shape {table.shape}, expected {shape}")
    return np.ascontiguousarray(table)


def require_out(function: str, beta: complex, name: str = "out") -> None:
    """For a call that was given no output."""
    if beta != 0:
        raise ValueError(f"{function}: beta is {beta!r}, but there is no {name} for it to multiply")
