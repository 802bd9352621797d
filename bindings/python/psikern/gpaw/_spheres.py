"""The angular quadrature of exchange and correlation inside PAW's spheres, for all directions at once.

The functional, the directions and the radial stencils stay GPAW's. In the direction d the density is
n = sum_L Y_dL n_L(r), so each expansion and its transpose are one product of matrices.
"""

from collections import deque
from collections.abc import Callable
from copy import copy
from importlib import import_module
from typing import Any

import numpy as np

from psikern.gpaw._seams import Step, Values, require, require_arrays


class _Functional:
    """GPAW's kernel, whose arrays are results and arguments in turn: e, n, de/dn, sigma, de/dsigma.

    In the checking mode it runs only for GPAW's routine; ours gets the same answers, and its arguments are
    compared. A meta-GGA counts its calls, and at a negative density it magnifies rounding a million times.
    """

    def __init__(self, expansion: Any) -> None:
        self._expansion = expansion
        self._arguments: list[list[Values]] = []
        self._answers: deque[list[Values]] = deque()

    def calculate(self, *arrays: Values) -> None:
        """For GPAW's routine."""
        self._arguments.append([array.copy() for array in arrays[1::2]])
        self._expansion.rcalc.kernel.calculate(*arrays)
        self._answers.append([array.copy() for array in arrays[::2]])

    def evaluate(self, *by_direction: Values) -> None:
        for arrays in zip(*by_direction, strict=True):
            if not self._answers:
                self._expansion.rcalc.kernel.calculate(*arrays)
                continue
            self._arguments.append(list(arrays[1::2]))
            for array, answer in zip(arrays[::2], self._answers.popleft(), strict=True):
                array[...] = answer

    def _with_arguments(self, numbers: list[Values]) -> list[Values]:
        """On a scale on which the huge values at the nucleus do not hide the others."""
        arguments, self._arguments = self._arguments, []
        return numbers + [np.arcsinh(values) for values in zip(*arguments, strict=True)]

    def step(self, run: Callable[[], Any], *arguments: Any) -> Step:
        watched = copy(self._expansion)
        watched.rcalc = type(watched.rcalc)(self)
        return Step(run, list, stock_arguments=(watched, *arguments), digest=self._with_arguments)


def _in_directions(basis: Values, multipoles: Values) -> Values:
    """(..., L) and (spin, L, r) give (..., spin, r)."""
    return np.tensordot(basis, multipoles, axes=(-1, 1))


def _to_multipoles(basis: Values, values: Values) -> Values:
    """The transpose, as (spin, L, r)."""
    summed = list(range(basis.ndim - 1))
    return np.tensordot(basis, values, axes=(summed, summed)).swapaxes(0, 1)


def _quadrature(harmonics: int) -> tuple[Values, Values, Values]:
    """The weights, Y (direction, L) and r grad Y (direction, 3, L)."""
    tables = import_module("gpaw.xc.gga")
    return tables.weight_n, tables.Y_nL[:, :harmonics], tables.rnablaY_nLv[:, :harmonics].swapaxes(1, 2)


def _require_plain(expansion: Any, calculator: str, *arrays: Any) -> None:
    tables = import_module("gpaw.xc.gga" if calculator.startswith("GGA") else "gpaw.xc.lda")
    plain = type(expansion.rcalc) is getattr(tables, calculator) and not getattr(expansion, "args", ())
    require(plain, "the functional has a radial calculator of its own")
    require_arrays(*arrays, dtype=np.float64)


def local(expansion: Any, grid: Any, moments: Values, products: Values, core: Any) -> Step:
    """The energy and its derivative by `moments` (spin, L, pair). `products` are of the partial waves."""
    _require_plain(expansion, "LDARadialCalculator", moments, products)
    weights, harmonics, _ = _quadrature(moments.shape[1])
    functional = _Functional(expansion)

    def run() -> tuple[float, Values]:
        multipoles = moments @ products
        if expansion.collinear:
            multipoles[:, 0] += core
        else:
            # The core comes in equal shares for the four components, and belongs to the first.
            multipoles[0, 0] += core.sum(axis=0)
        density = _in_directions(harmonics, multipoles)
        energy, potential = np.empty_like(density[:, 0]), np.zeros_like(density)
        functional.evaluate(energy, density, potential)
        slope = _to_multipoles(weights[:, None] * harmonics, potential) * grid.dv_g
        return grid.integrate(weights @ energy), products @ slope.swapaxes(1, 2)

    return functional.step(run, grid, moments, products, core)


def _spin_products(x: Values) -> Values:
    """Up with up, up with down and down with down, for an array (..., spin, r)."""
    return x * x if x.shape[-2] == 1 else x[..., [0, 0, 1], :] * x[..., [0, 1, 1], :]


def _through_products(slopes: Values, x: Values) -> Values:
    """The derivative by x of sum(slopes * _spin_products(x))."""
    result: Values = 2 * slopes[..., ::2, :] * x
    if x.shape[-2] == 2:
        result += slopes[..., 1:2, :] * x[..., ::-1, :]
    return result


def semilocal(expansion: Any, grid: Any, moments: Values, products: Values, core: Any) -> Step:
    """As `local`, for a functional of sigma = |grad n|^2 = (dn/dr)^2 + |r grad_angles n|^2 / r^2 too."""
    _require_plain(expansion, "GGARadialCalculator", moments, products)
    require(len(moments) <= 2, "a gradient functional acts on spinors")
    weights, harmonics, tangents = _quadrature(moments.shape[1])
    functional = _Functional(expansion)

    def run() -> tuple[float, Values]:
        multipoles = moments @ products
        multipoles[:, 0] += core
        rising = np.array([[grid.derivative(curve) for curve in spin] for spin in multipoles])
        density, outward = _in_directions(harmonics, multipoles), _in_directions(harmonics, rising)
        sideways = _in_directions(tangents, multipoles)
        sigma = np.ascontiguousarray(_spin_products(sideways).sum(axis=1))
        # The innermost point may be r = 0, and takes its neighbour's value.
        sigma[..., 1:] /= grid.r_g[1:] ** 2
        sigma[..., 0] = sigma[..., 1]
        sigma += _spin_products(outward)

        energy, potential, slopes = np.empty_like(density[:, 0]), np.zeros_like(density), np.zeros_like(sigma)
        functional.evaluate(energy, density, potential, sigma, slopes)

        weighted = weights[:, None] * harmonics
        flux = _to_multipoles(weighted, _through_products(slopes, outward)) * grid.dv_g
        divergence = np.empty_like(flux)
        for index in np.ndindex(flux.shape[:2]):
            grid.derivative2(flux[index], divergence[index])
        divergence[..., 0] = divergence[..., 1] * (grid.dv_g[0] / grid.dv_g[1])
        turning = _to_multipoles(
            weights[:, None, None] * tangents, _through_products(slopes[:, None], sideways)
        )
        slope = (
            _to_multipoles(weighted, potential) * grid.dv_g - divergence + turning * (4 * np.pi * grid.dr_g)
        )
        return grid.integrate(weights @ energy), products @ slope.swapaxes(1, 2)

    return functional.step(run, grid, moments, products, core)
