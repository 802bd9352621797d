"""The steps of an eigensolver, each for all bands in one call."""

from typing import Any, Literal

from psikern._arguments import require_out
from psikern._core import run
from psikern._frameworks import A, Array, new_array, shape_of

Origin = int | Literal["absent"] | None


def _position(function: str, gamma_origin: Origin) -> int:
    if gamma_origin is None:
        return -2
    if gamma_origin == "absent":
        return -1
    # True and False would pass for the positions 1 and 0.
    if isinstance(gamma_origin, bool) or not hasattr(gamma_origin, "__index__") or gamma_origin < 0:
        expected = "the position of G = 0, 'absent' or None"
        raise ValueError(f"{function}: gamma_origin is {gamma_origin!r}, expected {expected}")
    return gamma_origin


def _per_band(psi: Array) -> Any:
    return new_array(psi, shape_of(psi)[:1], "real")


def band_dot(x: A, y: A, *, gamma_origin: Origin = None, out: A | None = None) -> A:
    """``out[b] = sum(conj(x[b]) * y[b])``, for wavefunctions (bands, npw) or (bands, spins, npw).

    A real `out` receives the real part. Give `gamma_origin` where the bands hold one of each pair G, -G: it
    is the position of G = 0, or "absent" if another process holds that. The sum is then twice the real part
    of the stored terms, less the term of G = 0.
    """
    if out is None:
        out = new_array(x, shape_of(x)[:1])
    run("band_dot", x, y, _position("band_dot", gamma_origin), out)
    return out


def band_norm(psi: Array, *, gamma_origin: Origin = None, out: Array | None = None) -> Any:
    """``out[b] = sqrt(sum(abs(psi[b])**2))``. `gamma_origin` is as for `band_dot`."""
    if out is None:
        out = _per_band(psi)
    run("band_norm", psi, _position("band_norm", gamma_origin), out)
    return out


def band_normalize(psi: Array, *, gamma_origin: Origin = None, norms: Array | None = None) -> Any:
    """In place: ``psi[b] /= norms[b]``. Returns the `band_norm` that `psi` had, in `norms` if given.

    A band of norm zero stays as it is.
    """
    if norms is None:
        norms = _per_band(psi)
    run("band_normalize", psi, _position("band_normalize", gamma_origin), norms)
    return norms


def band_axpby(alpha: Array, x: Array, beta: Array, y: Array) -> None:
    """In place: ``y[b] = alpha[b] * x[b] + beta[b] * y[b]``.

    `alpha` and `beta` are both real, or both of the type of `y`. Where ``beta[b]`` is zero, the old ``y[b]``
    has no effect, even if it is NaN.
    """
    run("band_axpby", alpha, x, beta, y)


def band_apply_kinetic(kinetic: Array, psi: A, *, beta: float = 0.0, out: A | None = None) -> A:
    """``out[b, G] = kinetic[G] * psi[b, G] + beta * out[b, G]``. ``beta=0`` never reads `out`."""
    if out is None:
        require_out("band_apply_kinetic", beta)
        out = new_array(psi)
    run("band_apply_kinetic", kinetic, psi, beta, out)
    return out


def band_kinetic_energy(
    kinetic: Array, psi: Array, *, gamma_origin: Origin = None, out: Array | None = None
) -> Any:
    """``out[b] = sum(kinetic * abs(psi[b])**2)``. `gamma_origin` is as for `band_dot`."""
    if out is None:
        out = _per_band(psi)
    run("band_kinetic_energy", kinetic, psi, _position("band_kinetic_energy", gamma_origin), out)
    return out


def band_residual(
    hpsi: A,
    spsi: A,
    energies: Array,
    *,
    gamma_origin: Origin = None,
    out: A | None = None,
    norms: Array | None = None,
) -> tuple[A, Any]:
    """``out[b] = hpsi[b] - energies[b] * spsi[b]`` and its `band_norm`, in one pass. Returns (out, norms).

    With no overlap operator, `spsi` is psi. `out` may be `hpsi` or `spsi`.
    """
    if out is None:
        out = new_array(hpsi)
    if norms is None:
        norms = _per_band(hpsi)
    run("band_residual", hpsi, spsi, energies, _position("band_residual", gamma_origin), out, norms)
    return out, norms


def band_precondition_teter(residuals: Array, kinetic: Array, energies: Array) -> None:
    """In place: ``residuals[b, G] *= p / (p + 16 x**4)``, with ``p = 27 + 18 x + 12 x**2 + 8 x**3``.

    ``x = kinetic[G] / energies[b]``, where `energies` holds the kinetic energies of the bands.
    """
    run("band_precondition_teter", residuals, kinetic, energies)


def band_precondition_kinetic(residuals: Array, kinetic: Array, energies: Array) -> None:
    """In place: ``residuals[b, G] /= 1 + kinetic[G] / energies[b]``, with the bands' kinetic `energies`."""
    run("band_precondition_kinetic", residuals, kinetic, energies)


def band_precondition_diagonal(
    residuals: Array, h_diagonal: Array, energies: Array, *, s_diagonal: Array | None = None
) -> None:
    """In place: ``residuals[b, G] /= (1 + x + sqrt(1 + (x - 1)**2)) / 2``.

    ``x = h_diagonal[G] - energies[b] * s_diagonal[G]``, with the eigenvalues as `energies`, and ones as the
    default `s_diagonal`. For spinors a diagonal may also be (spins, npw).
    """
    run("band_precondition_diagonal", residuals, h_diagonal, s_diagonal, energies)
