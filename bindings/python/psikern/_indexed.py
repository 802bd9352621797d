"""Scatter-add and gather-add."""

import numpy as np
from numpy.typing import ArrayLike

from psikern._arguments import INDEX_BASE, cuda_index, device_name, host_table
from psikern._core import create_index_map, run
from psikern._frameworks import Array
from psikern._pickling import copyable, narrowed


@copyable
class IndexMap:
    """Checked indices into an axis of `length` places. Immutable, and shareable between threads and streams.

    `indices` is a list or a host array of integers from 0 to ``length - 1``, which may repeat. It is copied.
    `device` is as for `Grid`.
    """

    __slots__ = ("_device", "_indices", "_length", "_plan")

    def __init__(self, indices: ArrayLike, length: int, *, device: object = "cpu") -> None:
        table = host_table("IndexMap", "indices", indices, np.int64)
        self._device = cuda_index("IndexMap", device)
        self._plan = create_index_map(self._device, table, length)
        self._indices, self._length = narrowed(table), int(length)

    @property
    def count(self) -> int:
        """The number of indices."""
        return len(self._indices)

    @property
    def length(self) -> int:
        """The number of places."""
        return self._length

    @property
    def device(self) -> str:
        """Either ``cpu`` or ``cuda:N``, as a string."""
        return device_name(self._device)

    def _constructor_arguments(self) -> dict[str, object]:
        return {"indices": self._indices, "length": self._length, "device": self.device}

    def __repr__(self) -> str:
        return f"<psikern.IndexMap of {self.count} indices into {self.length} places on {self.device}>"


def scatter_add(
    index_map: IndexMap, x: Array, y: Array, *, alpha: complex = 1.0, weights: Array | None = None
) -> None:
    """``y[b, indices[i]] += alpha * weights[i] * x[b, i]``, with repeated indices added in a fixed order.

    `x` is (bands, count) and `y` (bands, length), or both lack the band axis; they have one type. `weights`
    has that type or its real part's.
    """
    run("scatter_add", index_map, alpha, x, weights, y)


def gather_add(
    index_map: IndexMap, x: Array, y: Array, *, alpha: complex = 1.0, weights: Array | None = None
) -> None:
    """``y[b, i] += alpha * weights[i] * x[b, indices[i]]``, otherwise as `scatter_add`."""
    run("gather_add", index_map, alpha, x, weights, y)


def scatter_add_unchecked(
    indices: Array, x: Array, y: Array, *, alpha: complex = 1.0, weights: Array | None = None
) -> None:
    """`scatter_add` with `indices` an int32 or int64 array on the device of `x`.

    The indices are trusted to be distinct and within `y`. One that is not can crash the process.
    """
    run("scatter_add_unchecked", indices, INDEX_BASE, alpha, x, weights, y)


def gather_add_unchecked(
    indices: Array, x: Array, y: Array, *, alpha: complex = 1.0, weights: Array | None = None
) -> None:
    """`gather_add` with `indices` an int32 or int64 array on the device of `x`.

    The indices are trusted to be within `x`. One that is not can crash the process.
    """
    run("gather_add_unchecked", indices, INDEX_BASE, alpha, x, weights, y)
