"""The density and the local potential for many k-points in one call."""

import numpy as np
from numpy.typing import ArrayLike

from psikern import _core
from psikern._arguments import host_table, require_out
from psikern._core import run
from psikern._frameworks import A, Array, new_zeros, shape_of
from psikern._pickling import copyable, narrowed
from psikern._planewave import Grid


@copyable
class SphereSet:
    """The plane waves of several k-points on a grid. Immutable, and shareable between threads and streams.

    Bands are (k, band, npw) or (k, band, spin, npw). What lies beyond a k-point's own plane waves is neither
    read nor written.

    Args:
        miller: a host array (k, npw, 3) of signed integers. It is copied.
        counts: how many of those rows each k-point has.
    """

    __slots__ = ("_counts", "_grid", "_miller", "_plan")

    def __init__(self, grid: Grid, miller: ArrayLike, counts: ArrayLike) -> None:
        table = host_table("SphereSet", "miller", miller, np.int64, (0, 3))
        self._counts = host_table("SphereSet", "counts", counts, np.int64)
        self._plan = _core.create_sphere_set(grid, table, self._counts)
        self._grid, self._miller = grid, narrowed(table)

    @property
    def grid(self) -> Grid:
        """The grid that it was made on, which gives its device and precision."""
        return self._grid

    @property
    def counts(self) -> tuple[int, ...]:
        """The number of plane waves of each k-point."""
        return tuple(self._counts.tolist())

    @property
    def npw(self) -> int:
        """The length of the bands' last axis."""
        return int(self._miller.shape[1])

    def _constructor_arguments(self) -> dict[str, object]:
        return {"grid": self._grid, "miller": self._miller, "counts": self._counts}

    def __repr__(self) -> str:
        return f"<psikern.SphereSet of {len(self._counts)} k-points on {self.grid!r}>"


def accumulate_density_on_set(sphere_set: SphereSet, psi: Array, weights: Array, rho: Array) -> None:
    """`accumulate_density` for every k-point. `weights` is (k, band)."""
    run("accumulate_density_on_set", sphere_set, psi, weights, rho)


def apply_potential_on_set(
    sphere_set: SphereSet,
    v: Array,
    psi: A,
    *,
    kinetic: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """`apply_potential` for every k-point. `kinetic` is (k, npw), and a new result is zero in its padding."""
    if out is None:
        require_out("apply_potential_on_set", beta)
        out = new_zeros(psi, shape_of(psi), None)
    run("apply_potential_on_set", sphere_set, alpha, v, kinetic, psi, beta, out)
    return out
