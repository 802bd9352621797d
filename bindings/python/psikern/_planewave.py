"""Plane-wave operators: scatter, Fourier transform and a step in real space, fused."""

import math
import operator
from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from psikern import _core
from psikern._arguments import (
    as_tuple,
    choice,
    cuda_index,
    device_name,
    dtype_name,
    host_table,
    real_table,
    require_out,
)
from psikern._core import run
from psikern._frameworks import A, Array, Retype, new_array, new_reversed_field, shape_of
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
    "exchange",
    "gamma_exchange",
    "spinor_exchange",
]
Path = Literal["pruned", "unpruned", "general"]


def _prepare(plan: object, kernel: Kernel) -> Path:
    number = choice("prepare", "kernel", kernel, get_args(Kernel))
    path: Path = get_args(Path)[_core.prepare(plan, isinstance(plan, Sphere), number) - 1]
    return path


def _prepare_in_background(plan: object, kernel: Kernel) -> None:
    number = choice("prepare_in_background", "kernel", kernel, get_args(Kernel))
    _core.prepare_in_background(plan, isinstance(plan, Sphere), number)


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

    A field ends in the axes `shape` or `padded_shape`, or in one flat axis over all the padded points.

    Args:
        device: where its arrays are: "cpu", "cuda" (the current GPU), "cuda:N", or an array's `device`.
        dtype: a real or complex type, of any framework, that gives the precision of its bands.
        first_axis_fastest: tunes for fields in Fortran's order, and lays flat fields and new ones out so.
        miller_bound: the largest ``abs(h)`` on each axis to specialise GPU kernels for; by default n / 4 + 1.
        never_compile: on a GPU, takes the general path, through cuFFT.
        single_transforms: transforms double-precision bands in single precision. Sums over bands stay in
            double precision, and results are good to about 1e-7 of their norm.
        padded_shape: that of a larger box in which fields may be kept. The padding is never touched.
    """

    __slots__ = (
        "_bound",
        "_device",
        "_first_axis_fastest",
        "_never_compile",
        "_padded_shape",
        "_plan",
        "_shape",
        "_single",
        "_single_transforms",
    )

    def __init__(
        self,
        shape: Iterable[int],
        *,
        device: object = "cpu",
        dtype: object = np.float64,
        first_axis_fastest: bool = False,
        miller_bound: Iterable[int] | None = None,
        never_compile: bool = False,
        single_transforms: bool = False,
        padded_shape: Iterable[int] | None = None,
    ) -> None:
        shape = _triple("shape", shape)
        bound = (0, 0, 0) if miller_bound is None else _triple("miller_bound", miller_bound)
        padded = shape if padded_shape is None else _triple("padded_shape", padded_shape)
        self._device = cuda_index("Grid", device)
        self._single = _is_single(dtype)
        self._first_axis_fastest, self._never_compile = bool(first_axis_fastest), bool(never_compile)
        self._single_transforms = bool(single_transforms)
        flags = self._single, self._first_axis_fastest, self._never_compile, self._single_transforms
        self._plan = _core.create_grid(self._device, shape, *flags, bound, padded)
        self._shape = int(shape[0]), int(shape[1]), int(shape[2])
        p1, p2, p3 = (int(p or n) for p, n in zip(padded, shape, strict=True))
        self._padded_shape = p1, p2, p3
        self._bound = None if miller_bound is None else tuple(map(operator.index, bound))

    @property
    def shape(self) -> tuple[int, int, int]:
        """(n1, n2, n3)."""
        return self._shape

    @property
    def padded_shape(self) -> tuple[int, int, int]:
        """That of the box in which fields may be kept; by default `shape`."""
        return self._padded_shape

    @property
    def single_transforms(self) -> bool:
        """Whether it was asked to transform in single precision, whatever the precision of its bands."""
        return self._single_transforms

    @property
    def device(self) -> str:
        """Either ``cpu`` or ``cuda:N``, as a string."""
        return device_name(self._device)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The real type of its precision."""
        return np.dtype(np.float32 if self._single else np.float64)

    def prepare(self, kernel: Kernel) -> Path:
        """Compiles or loads a kernel now, for the spheres within the bound, and says which path they take."""
        return _prepare(self, kernel)

    def prepare_in_background(self, kernel: Kernel) -> None:
        """Starts to compile it on other threads, and returns at once."""
        _prepare_in_background(self, kernel)

    def _new_fields(self, like: Array, axes: tuple[int, ...], retype: Retype | None) -> Any:
        new = new_reversed_field if self._first_axis_fastest else new_array
        return new(like, (*axes, *self._shape), retype)

    def _band_axes(self, field: Array) -> tuple[int, ...]:
        """Those before the axes of the box, or before the flat one."""
        shape = shape_of(field)
        if shape[-3:] == self._shape or shape[-3:] == self._padded_shape:
            return shape[:-3]
        flat = len(shape) < 3 or (len(shape) == 3 and shape[-1] == math.prod(self._padded_shape))
        return shape[: -1 if flat else -3]

    def _miller_at(self, offsets: NDArray[Any]) -> NDArray[Any]:
        """The indices nearest to zero whose slots are these places of a flat field."""
        slots = np.unravel_index(offsets, self._padded_shape, "F" if self._first_axis_fastest else "C")
        extents = np.array(self._shape)
        miller: NDArray[Any] = (np.stack(slots, axis=-1) + extents // 2) % extents - extents // 2
        return miller

    def _constructor_arguments(self) -> dict[str, object]:
        return {
            "shape": self._shape,
            "device": self.device,
            "dtype": self.dtype.name,
            "first_axis_fastest": self._first_axis_fastest,
            "miller_bound": self._bound,
            "never_compile": self._never_compile,
            "single_transforms": self._single_transforms,
            "padded_shape": self._padded_shape,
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
        self._keep(_core.create_sphere(grid, table, bool(gamma)), grid, table, bool(gamma))

    @classmethod
    def from_offsets(cls, grid: Grid, offsets: ArrayLike, *, base: int = 0, gamma: bool = False) -> "Sphere":
        """From the place of each plane wave in a flat field, counted from `base`, which is 0 or 1."""
        table = host_table("Sphere.from_offsets", "offsets", offsets, np.int64)
        plan = _core.create_sphere_from_offsets(grid, table, base, bool(gamma))
        sphere = cls.__new__(cls)
        sphere._keep(plan, grid, grid._miller_at(table - operator.index(base)), bool(gamma))
        return sphere

    def _keep(self, plan: object, grid: Grid, miller: NDArray[Any], gamma: bool) -> None:
        self._plan, self._grid, self._npw, self._gamma = plan, grid, len(miller), gamma
        self._miller = narrowed(miller)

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

    def prepare_in_background(self, kernel: Kernel) -> None:
        """Starts to compile it on other threads, and returns at once."""
        _prepare_in_background(self, kernel)

    def _new_bands(self, like: Array, axes: tuple[int, ...]) -> Any:
        return new_array(like, (*axes, self._npw), "complex64" if self._grid._single else "complex128")

    def _constructor_arguments(self) -> dict[str, object]:
        return {"grid": self._grid, "miller": self._miller, "gamma": self._gamma}

    def __repr__(self) -> str:
        return f"<psikern.Sphere of {self.npw} plane waves, gamma={self.gamma}, on {self.grid!r}>"


def good_extent(at_least: int) -> int:
    """The smallest extent from `at_least` on that has no prime factor above 5."""
    return _core.good_extent(at_least)


def good_box(cell: ArrayLike, cutoff: float, *, ratio: float = 4.0) -> tuple[int, int, int]:
    """The smallest good extents that give every G with ``|G|**2 / 2 <= ratio * cutoff`` a slot of its own.

    Args:
        cell: (3, 3), whose rows are the lattice vectors, in Bohr.
        cutoff: that of the bands, in Hartree.
        ratio: 4 holds the product of two bands without aliasing.
    """
    return _core.good_box(real_table("good_box", "cell", cell, (3, 3)), cutoff, ratio)


def list_plane_waves(
    cell: ArrayLike, cutoff: float, *, k: ArrayLike = (0, 0, 0), gamma: bool = False
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The Miller indices and the Cartesian k + G, each (npw, 3), of those with ``|k + G|**2 / 2 <= cutoff``.

    They come by rising ``|k + G|``, and then by Miller index. `cell` and `cutoff` are as for `good_box`.

    Args:
        k: in units of the reciprocal lattice vectors.
        gamma: k is zero, and of G and -G the one is listed whose first nonzero index is positive.
    """
    vectors = real_table("list_plane_waves", "cell", cell, (3, 3))
    point = real_table("list_plane_waves", "k", k, (3,))
    npw = _core.list_plane_waves(vectors, point, cutoff, bool(gamma), None, None)
    miller, wavevectors = np.empty((npw, 3), np.int64), np.empty((npw, 3))
    _core.list_plane_waves(vectors, point, cutoff, bool(gamma), miller, wavevectors)
    return miller, wavevectors


def to_grid(
    sphere: Sphere,
    psi: Array,
    *,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    diagonal: Array | None = None,
) -> Any:
    """``out[b, r] = beta * out[b, r] + alpha * sum_G diagonal[G] psi[b, G] exp(+i G.r)``.

    `psi` is complex (npw,), (bands, npw) or (bands, 2, npw), and `out` has the grid's axes in place of npw. A
    new result has the grid's `shape`; it is real for a gamma sphere, and otherwise complex. `diagonal` is
    real or complex (npw,), and by default ones. A `beta` of zero never reads `out`.
    """
    if out is None and isinstance(sphere, Sphere):
        require_out("to_grid", beta)
        out = sphere._grid._new_fields(psi, shape_of(psi)[:-1], "real" if sphere._gamma else None)
    run("to_grid_scaled", sphere, alpha, diagonal, psi, beta, out)
    return out


def to_sphere(
    sphere: Sphere,
    field: Array,
    *,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    diagonal: Array | None = None,
) -> Any:
    """``out[b, G] = beta * out[b, G] + alpha * diagonal[G] * sum_r field[b, r] exp(-i G.r) / (n1 n2 n3)``.

    `field` is real or complex, and the factors are as for `to_grid`.
    """
    if out is None and isinstance(sphere, Sphere):
        require_out("to_sphere", beta)
        out = sphere._new_bands(field, sphere._grid._band_axes(field))
    run("to_sphere_scaled", sphere, alpha, diagonal, field, beta, out)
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


def accumulate_kinetic_density(
    sphere: Sphere, psi: Array, wavevectors: Array, weights: Array, tau: Array
) -> None:
    """``tau[r] += sum_b weights[b] * |grad psi[b](r)|**2``, with no factor 1/2.

    `wavevectors` is real (npw, 3), the Cartesian k + G. `weights` and `tau` are as for `accumulate_density`.
    """
    run("accumulate_kinetic_density", sphere, psi, wavevectors, weights, tau)


def apply_potential(
    sphere: Sphere,
    v: Array,
    psi: A,
    *,
    kinetic: Array | None = None,
    beta: complex = 0.0,
    out_sphere: Sphere | None = None,
    out: A | None = None,
    alpha: complex = 1.0,
) -> A:
    """``out = beta * out + alpha * (kinetic * psi + to_sphere(sphere, v * to_grid(sphere, psi)))``.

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
    run("apply_potential_scaled", sphere, alpha, v, kinetic, psi, beta, out_sphere, out)
    return out


def apply_kinetic_potential(
    sphere: Sphere,
    v: Array,
    wavevectors: Array,
    psi: A,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """``out = beta * out - alpha * div(v * grad(psi))``, the term of a meta-GGA.

    `wavevectors` is real (npw, 3), the Cartesian k + G. The rest is as for `apply_potential`, and `out` may
    be `psi` itself.
    """
    if out is None:
        require_out("apply_kinetic_potential", beta)
        out = new_array(psi, shape_of(psi))
    run("apply_kinetic_potential", sphere, alpha, v, wavevectors, psi, beta, out)
    return out
