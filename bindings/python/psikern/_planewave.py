"""Plane-wave operators: scatter, Fourier transform and a step in real space, fused."""

import operator
from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from psikern import _core
from psikern._arguments import as_tuple, choice, cuda_index, device_name, dtype_name, host_table, require_out
from psikern._core import run
from psikern._frameworks import A, Array, new_array, new_reversed_field, shape_of
from psikern._pickling import copyable, narrowed

# In the order of the constants of psikern/c/planewave.h.
Kernel = Literal[
    "to_grid",
    "to_sphere",
    "density",
    "spinor_density",
    "pair_density",
    "potential",
    "complex_potential",
    "spinor_potential",
]
Path = Literal["pruned", "unpruned", "general"]


def _prepare(plan: object, kernel: Kernel) -> Path:
    number = choice("prepare", "kernel", kernel, get_args(Kernel))
    path: Path = get_args(Path)[_core.prepare(plan, isinstance(plan, Sphere), number) - 1]
    return path


def _triple(name: str, values: Iterable[int]) -> tuple[int, ...]:
    values = as_tuple("Grid", name, values)
    if len(values) != 3:
        raise ValueError(f"Grid: {name} is {values}, expected three numbers")
    return values


def _is_single(dtype: Any) -> bool:
    try:
        name = np.dtype(dtype).name
    except TypeError:
        name = dtype_name(dtype)
    if name not in ("float32", "float64", "complex64", "complex128"):
        raise TypeError(f"Grid: dtype is {name}, expected float32, float64, complex64 or complex128")
    return name in ("float32", "complex64")


@copyable
class Grid:
    """A box of (n1, n2, n3) real-space points. Immutable, and shareable between threads and streams.

    Args:
        device: where its arrays are: "cpu", "cuda" (the current GPU), "cuda:N", or an array's `device`.
        dtype: a real or complex type, of any framework, that gives the precision of its bands.
        first_axis_fastest: tunes for fields in Fortran's order, and lays new fields out so.
        miller_bound: the largest ``abs(h)`` on each axis to specialise GPU kernels for; by default n / 4 + 1.
        never_compile: on a GPU, takes the general path, through cuFFT.
    """

    __slots__ = ("_bound", "_device", "_first_axis_fastest", "_never_compile", "_plan", "_shape", "_single")

    def __init__(
        self,
        shape: Iterable[int],
        *,
        device: object = "cpu",
        dtype: object = np.float64,
        first_axis_fastest: bool = False,
        miller_bound: Iterable[int] | None = None,
        never_compile: bool = False,
    ) -> None:
        shape = _triple("shape", shape)
        bound = (0, 0, 0) if miller_bound is None else _triple("miller_bound", miller_bound)
        self._device = cuda_index("Grid", device)
        self._single = _is_single(dtype)
        self._first_axis_fastest, self._never_compile = bool(first_axis_fastest), bool(never_compile)
        self._plan = _core.create_grid(
            self._device, shape, self._single, self._first_axis_fastest, self._never_compile, bound
        )
        self._shape = int(shape[0]), int(shape[1]), int(shape[2])
        self._bound = None if miller_bound is None else tuple(map(operator.index, bound))

    @property
    def shape(self) -> tuple[int, int, int]:
        """(n1, n2, n3)."""
        return self._shape

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return device_name(self._device)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The real type of its precision."""
        return np.dtype(np.float32 if self._single else np.float64)

    def prepare(self, kernel: Kernel) -> Path:
        """Compiles or loads a kernel now, for the spheres within the bound, and says which path they take."""
        return _prepare(self, kernel)

    def _constructor_arguments(self) -> dict[str, object]:
        return {
            "shape": self._shape,
            "device": self.device,
            "dtype": self.dtype.name,
            "first_axis_fastest": self._first_axis_fastest,
            "miller_bound": self._bound,
            "never_compile": self._never_compile,
        }

    def __repr__(self) -> str:
        return f"<psikern.Grid {self.shape} of {self.dtype} on {self.device}>"


@copyable
class Sphere:
    """The plane waves of one k-point on a grid. Immutable, and shareable between threads and streams.

    Args:
        miller: a list or a host array (npw, 3) of signed integers, in any order; index h sits in slot
            ``h % n``, and no two may share a slot. It is copied.
        gamma: the bands are real in real space, and `miller` holds one of each pair G, -G.
    """

    __slots__ = ("_gamma", "_grid", "_miller", "_npw", "_plan")

    def __init__(self, grid: Grid, miller: ArrayLike, *, gamma: bool = False) -> None:
        table = host_table("Sphere", "miller", miller, np.int64, (3,))
        self._plan = _core.create_sphere(grid, table, bool(gamma))
        self._grid, self._npw, self._gamma = grid, len(table), bool(gamma)
        self._miller = narrowed(table)

    @property
    def grid(self) -> Grid:
        """The grid that it was made on, which gives its device and precision."""
        return self._grid

    @property
    def npw(self) -> int:
        """The number of plane waves."""
        return self._npw

    @property
    def gamma(self) -> bool:
        """Whether it holds one of each pair G, -G."""
        return self._gamma

    def prepare(self, kernel: Kernel) -> Path:
        """Compiles or loads a kernel now, instead of at its first use, and says which path it takes."""
        return _prepare(self, kernel)

    def _constructor_arguments(self) -> dict[str, object]:
        return {"grid": self._grid, "miller": self._miller, "gamma": self._gamma}

    def __repr__(self) -> str:
        return f"<psikern.Sphere of {self.npw} plane waves, gamma={self.gamma}, on {self.grid!r}>"


def good_extent(at_least: int) -> int:
    """The smallest extent from `at_least` on that has no prime factor above 5."""
    return _core.good_extent(at_least)


def to_grid(sphere: Sphere, psi: Array, *, out: Array | None = None) -> Any:
    """``out[b, r] = sum_G psi[b, G] exp(+i G.r)``, with no factor.

    `psi` is complex (npw,), (bands, npw) or (bands, 2, npw), and `out` has (n1, n2, n3) in place of npw. A
    new result is real for a gamma sphere, and otherwise complex.
    """
    if out is None and isinstance(sphere, Sphere):
        new = new_reversed_field if sphere._grid._first_axis_fastest else new_array
        out = new(psi, (*shape_of(psi)[:-1], *sphere._grid._shape), "real" if sphere._gamma else None)
    run("to_grid", sphere, psi, out)
    return out


def to_sphere(sphere: Sphere, field: Array, *, out: Array | None = None) -> Any:
    """``out[b, G] = sum_r field[b, r] exp(-i G.r) / (n1 n2 n3)``, for a real or complex `field`."""
    if out is None and isinstance(sphere, Sphere):
        shape = (*shape_of(field)[:-3], sphere._npw)
        out = new_array(field, shape, "complex64" if sphere._grid._single else "complex128")
    run("to_sphere", sphere, field, out)
    return out


def accumulate_density(sphere: Sphere, psi: Array, weights: Array, rho: Array) -> None:
    """``rho[r] += sum_b weights[b] * abs(to_grid(sphere, psi)[b, r])**2``.

    `weights` is real (bands,) and carries any 1 / volume; a band of weight zero is not read. `rho` is real:
    (n1, n2, n3) for the charge or, from spinors, (4, n1, n2, n3) for (n, mx, my, mz). On a single-precision
    grid, `weights` and `rho` may be in either precision.
    """
    run("accumulate_density", sphere, psi, weights, rho)


def accumulate_pair_density(
    sphere_a: Sphere, psi_a: Array, sphere_b: Sphere, psi_b: Array, weights: Array, rho: Array
) -> None:
    """``rho[r] += sum_b weights[b] * psi_a[b](r) * conj(psi_b[b](r))``, summed over spin too for spinors.

    The spheres belong to one grid, and `rho` is complex (n1, n2, n3).
    """
    run("accumulate_pair_density", sphere_a, psi_a, sphere_b, psi_b, weights, rho)


def apply_potential(
    sphere: Sphere,
    v: Array,
    psi: A,
    *,
    kinetic: Array | None = None,
    beta: complex = 0.0,
    out_sphere: Sphere | None = None,
    out: A | None = None,
) -> A:
    """``out = beta * out + kinetic * psi + to_sphere(sphere, v * to_grid(sphere, psi))``.

    Args:
        v: (n1, n2, n3), real or complex; or, for spinors, real (4, n1, n2, n3) holding (v, Bx, By, Bz).
        kinetic: the real diagonal (npw,).
        beta: zero never reads `out`.
        out_sphere: the sphere of the result, on the same grid; it excludes `kinetic`.
        out: may be `psi` itself, on one sphere.
    """
    if out is None:
        require_out("apply_potential", beta)
        npw = getattr(sphere if out_sphere is None else out_sphere, "_npw", 0)
        out = new_array(psi, (*shape_of(psi)[:-1], npw))
    run("apply_potential", sphere, v, kinetic, psi, beta, out_sphere, out)
    return out
