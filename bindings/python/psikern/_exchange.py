"""Exact exchange, fused."""

from typing import Any

from psikern._arguments import require_out
from psikern._core import run
from psikern._frameworks import A, Array, new_array, shape_of
from psikern._planewave import Sphere


def _band_axes(sphere: Sphere | None, bands: Array) -> tuple[int, ...]:
    """(bands,) or (bands, 2), also for a single band that has no such axis."""
    shape = shape_of(bands)
    in_boxes = sphere is None and len(shape) > 3
    return shape[: -3 if in_boxes else -1] or (1,)


def apply_exchange(
    sphere: Sphere,
    psi: A,
    source_sphere: Sphere | None,
    phi: Array,
    weights: Array,
    kernel: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """``out[i] = beta * out[i] + alpha * to_sphere(sphere, X[i])``, where, on the grid,
    ``X[i] = sum_j weights[j] * phi[j] * ifftn(kernel * fftn(conj(phi[j]) * psi[i]))``.

    For spinors the product ``conj(phi[j]) * psi[i]`` is summed over spin. A result on a gamma sphere needs
    real sources and factors, and only the kernel's even part acts on it.

    Args:
        psi: the targets: (npw,), (bands, npw) or (bands, 2, npw).
        source_sphere: that of `phi`, on the same grid; or None if `phi` is fields, real or complex, which
            always have an axis of bands.
        weights: real (sources,); a source of weight zero is not read.
        kernel: a real field, in the order of ``fftn``. Sign, volume, k - q, screening and the singularity are
            the caller's, here and in `alpha`.
        beta: zero never reads `out`.
    """
    if out is None:
        require_out("apply_exchange", beta)
        out = new_array(psi, shape_of(psi))
    run("apply_exchange", sphere, psi, source_sphere, phi, weights, kernel, alpha, beta, out)
    return out


def accumulate_exchange(
    sphere: Sphere,
    psi: Array,
    source_sphere: Sphere | None,
    phi: Array,
    weights: Array,
    kernel: Array,
    field: Array,
    *,
    alpha: complex = 1.0,
) -> None:
    """``field[i] += alpha * X[i]``, with the X of `apply_exchange`: a sum over q needs one `to_sphere`.

    `field` has the axes of `psi`, with the grid's in place of npw. It may be real if all the bands are.
    """
    run("accumulate_exchange", sphere, psi, source_sphere, phi, weights, kernel, alpha, field)


def apply_symmetric_exchange(
    sphere: Sphere,
    psi: A,
    weights: Array,
    kernel: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """`apply_exchange` with the bands as their own sources and the kernel's even part, as in building ACE.

    Each pair is transformed once, for both of its bands.
    """
    if out is None:
        require_out("apply_symmetric_exchange", beta)
        out = new_array(psi, shape_of(psi))
    run("apply_symmetric_exchange", sphere, psi, weights, kernel, alpha, beta, out)
    return out


def apply_mutual_exchange(
    sphere_a: Sphere,
    psi_a: A,
    weights_a: Array,
    sphere_b: Sphere,
    psi_b: A,
    weights_b: Array,
    kernel: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out_a: A | None = None,
    out_b: A | None = None,
) -> tuple[A, A]:
    """`apply_exchange` for two sets of bands, each the source of the other, with each pair transformed once.

    `out_a` is for the targets a and the sources b. `out_b` is for the targets b and the sources a, with the
    kernel at -G, which is that of q - k.
    """
    if out_a is None:
        require_out("apply_mutual_exchange", beta, "out_a")
        out_a = new_array(psi_a, shape_of(psi_a))
    if out_b is None:
        require_out("apply_mutual_exchange", beta, "out_b")
        out_b = new_array(psi_b, shape_of(psi_b))
    bands = sphere_a, psi_a, weights_a, sphere_b, psi_b, weights_b
    run("apply_mutual_exchange", *bands, kernel, alpha, beta, out_a, out_b)
    return out_a, out_b


def to_pair_densities(
    sphere: Sphere | None,
    psi: Array,
    source_sphere: Sphere | None,
    phi: Array,
    pair_sphere: Sphere,
    *,
    out: Array | None = None,
) -> Any:
    """``out[i, j] = to_sphere(pair_sphere, conj(phi[j]) * psi[i])``, with the product taken on the grid.

    This is the first half of `apply_exchange`. Bands whose sphere is None are fields, with an axis of bands.
    """
    if out is None and isinstance(pair_sphere, Sphere):
        counts = _band_axes(sphere, psi)[0], _band_axes(source_sphere, phi)[0]
        out = pair_sphere._new_bands(psi, counts)
    run("to_pair_densities", sphere, psi, source_sphere, phi, pair_sphere, out)
    return out


def apply_pair_potentials(
    pair_sphere: Sphere,
    pairs: Array,
    source_sphere: Sphere | None,
    phi: Array,
    weights: Array,
    sphere: Sphere | None,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: Array | None = None,
) -> Any:
    """``out[i] = beta * out[i] + alpha * to_sphere(sphere, X[i])``, where, on the grid,
    ``X[i] = sum_j weights[j] * phi[j] * to_grid(pair_sphere, pairs[i, j])``.

    This is the second half of `apply_exchange`, for pair densities that have been multiplied by the kernel.
    Without `source_sphere`, `phi` is fields. Without `sphere`, `out` is fields, and new ones are complex.
    """
    if out is None and isinstance(pair_sphere, Sphere):
        require_out("apply_pair_potentials", beta)
        axes = shape_of(pairs)[:1] + _band_axes(source_sphere, phi)[1:]
        if isinstance(sphere, Sphere):
            out = sphere._new_bands(pairs, axes)
        else:
            out = pair_sphere._grid._new_fields(pairs, axes, None)
    run("apply_pair_potentials", pair_sphere, pairs, source_sphere, phi, weights, alpha, beta, sphere, out)
    return out
