"""Densities from bands that are already on a grid."""

from psikern._core import run
from psikern._frameworks import Array


def accumulate_grid_density(psi: Array, weights: Array | None, rho: Array, *, factor: float = 1.0) -> None:
    """``rho += factor * sum_b weights[b] * abs(psi[b])**2``.

    `psi` is ``(bands, *rho.shape)``, or one band of the shape of `rho`. `weights` is real, or None for ones.
    `rho` is real, in the precision of `psi` or in double.
    """
    run("accumulate_grid_density", psi, weights, factor, rho)


def accumulate_grid_off_diagonal(
    up: Array,
    down: Array,
    weights: Array | None,
    p: Array,
    q: Array,
    *,
    re_factor: float = 1.0,
    im_factor: float = 1.0,
) -> None:
    """``p += re_factor * z.real`` and ``q += im_factor * z.imag``.

    ``z = sum_b weights[b] up[b] conj(down[b])``. `up` and `down` are complex; shapes and precisions are as
    for `accumulate_grid_density`.
    """
    run("accumulate_grid_off_diagonal", up, down, weights, re_factor, im_factor, p, q)


def accumulate_grid_off_diagonal_complex(
    up: Array,
    down: Array,
    weights: Array | None,
    pq: Array,
    *,
    re_factor: float = 1.0,
    im_factor: float = 1.0,
) -> None:
    """``pq += re_factor * z.real + 1j * im_factor * z.imag``.

    z is as for `accumulate_grid_off_diagonal`.
    """
    run("accumulate_grid_off_diagonal_complex", up, down, weights, re_factor, im_factor, pq)


def accumulate_grid_spinor_density(
    psi: Array, weights: Array | None, rho: Array, *, factor: float = 1.0
) -> None:
    """``rho += factor * sum_b weights[b] * (n, mx, my, mz)``: the charge and the Pauli expectation.

    These are ``|up|**2 + |down|**2``, ``2 z.real``, ``-2 z.imag`` and ``|up|**2 - |down|**2``, with
    ``z = up * conj(down)``. `psi` is complex (bands, 2, ...), up before down, and `rho` real (4, ...).
    """
    run("accumulate_grid_spinor_density", psi, weights, factor, rho)
