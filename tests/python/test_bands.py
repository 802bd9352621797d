"""Band-wise steps, and densities from bands on a grid, against NumPy."""

import numpy as np

import psikern
from draws import COMPLEX, PAULI, drawn, real_of


def draw_bands(d):
    """The type and shape of wavefunctions, and a `gamma_origin` that suits them."""
    dtype, (bands, npw) = d.dtype(), d.shape(2, 2)
    if d.one_of(False, False, True):
        return dtype, (bands, 2, npw), None
    return dtype, (bands, npw), d.one_of(None, "absent", npw // 2 if npw else None)


def band_sum(terms, gamma):
    total = terms.sum(axis=tuple(range(1, terms.ndim)))
    if gamma is None:
        return total
    return 2 * total.real - (0 if gamma == "absent" else terms[:, gamma].real)


def per_band(values, shape):
    return values.reshape(shape[:1] + (1,) * (len(shape) - 1))


@drawn
def test_band_sums(d):
    dtype, shape, gamma = draw_bands(d)
    real = real_of(dtype)
    x, y, kinetic = d.input(shape, dtype), d.input(shape, dtype), d.input(shape[-1:], real, positive=True)
    for function, arrays, result_type, expected in [
        (psikern.band_dot, [x, y], dtype, band_sum(d[x].conj() * d[y], gamma)),
        (psikern.band_norm, [x], real, np.sqrt(band_sum(abs(d[x]) ** 2, gamma))),
        (psikern.band_kinetic_energy, [kinetic, x], real, band_sum(d[kinetic] * abs(d[x]) ** 2, gamma)),
    ]:
        out = d.out(shape[:1], result_type)
        d.check_result(function(*arrays, gamma_origin=gamma, out=out), out, result_type, expected, shape[-1])


@drawn
def test_band_normalize(d):
    dtype, shape, gamma = draw_bands(d)
    d.backend = d.backend.writer
    psi, norms = d.updated(shape, dtype), d.out(shape[:1], real_of(dtype))
    expected = np.sqrt(band_sum(abs(d[psi]) ** 2, gamma))
    d.check_result(
        psikern.band_normalize(psi, gamma_origin=gamma, norms=norms), norms, real_of(dtype), expected
    )
    d.check(psi, d[psi] / per_band(expected, shape))


@drawn
def test_band_axpby(d):
    dtype, shape, _ = draw_bands(d)
    factor_type = d.or_real(dtype)
    alpha, beta = d.input(shape[:1], factor_type), d.input(shape[:1], factor_type)
    x, y = d.input(shape, dtype), d.updated(shape, dtype)
    psikern.band_axpby(alpha, x, beta, y)
    d.check(y, per_band(d[alpha], shape) * d[x] + per_band(d[beta], shape) * d[y], 4)


@drawn
def test_band_apply_kinetic(d):
    dtype, shape, _ = draw_bands(d)
    kinetic, psi = d.input(shape[-1:], real_of(dtype)), d.input(shape, dtype)
    out, beta, kept = d.out_and_beta(shape, dtype, real_of(dtype))
    result = psikern.band_apply_kinetic(kinetic, psi, beta=beta, out=out)
    d.check_result(result, out, dtype, d[kinetic] * d[psi] + kept, 4)


@drawn
def test_band_residual(d):
    dtype, shape, gamma = draw_bands(d)
    real = real_of(dtype)
    hpsi, spsi, energies = d.input(shape, dtype), d.input(shape, dtype), d.input(shape[:1], real)
    out, norms = d.out(shape, dtype), d.out(shape[:1], real)
    residuals, lengths = psikern.band_residual(hpsi, spsi, energies, gamma_origin=gamma, out=out, norms=norms)
    expected = d[hpsi] - per_band(d[energies], shape) * d[spsi]
    d.check_result(residuals, out, dtype, expected, 4)
    d.check_result(lengths, norms, real, np.sqrt(band_sum(abs(expected) ** 2, gamma)), 4)


@drawn
def test_preconditioners(d):
    dtype, shape, _ = draw_bands(d)
    kinetic, overlap, energies = (
        d.input(s, real_of(dtype), True) for s in (shape[-1:], shape[-1:], shape[:1])
    )
    first, second, third = (d.updated(shape, dtype) for _ in range(3))
    x = d[kinetic] / per_band(d[energies], shape)
    psikern.band_precondition_teter(first, kinetic, energies)
    d.check(first, d[first] * np.polyval([8, 12, 18, 27], x) / np.polyval([16, 8, 12, 18, 27], x))
    psikern.band_precondition_kinetic(second, kinetic, energies)
    d.check(second, d[second] / (1 + x))
    overlap = d.one_of(overlap, None)
    psikern.band_precondition_diagonal(third, kinetic, energies, s_diagonal=overlap)
    x = d[kinetic] - per_band(d[energies], shape) * (1 if overlap is None else d[overlap])
    d.check(third, d[third] * 2 / (1 + x + np.hypot(1, x - 1)))


def draw_weights(d, bands):
    """Weights or None, and the weighted sum over the first axis."""
    weights = d.one_of(d.input((bands,), np.float64), None)
    return weights, lambda terms: np.tensordot(np.ones(bands) if weights is None else d[weights], terms, 1)


@drawn
def test_grid_density(d):
    dtype, bands, grid = d.dtype(), d.extent(), d.shape(1, 2)
    psi, rho = d.input((bands, *grid), dtype), d.updated(grid, d.or_double(real_of(dtype)))
    (weights, total), factor = draw_weights(d, bands), d.factor(float)
    psikern.accumulate_grid_density(psi, weights, rho, factor=factor)
    d.check(rho, d[rho] + factor * total(abs(d[psi]) ** 2), 4 * bands + 1)


@drawn
def test_grid_off_diagonal(d):
    dtype, bands, grid = d.dtype(COMPLEX), d.extent(), d.shape(1, 2)
    up, down = d.input((bands, *grid), dtype), d.input((bands, *grid), dtype)
    (weights, total), alpha, beta = draw_weights(d, bands), d.factor(float), d.factor(float)
    wide = d.or_double(dtype)
    p, q, pq = d.updated(grid, real_of(wide)), d.updated(grid, real_of(wide)), d.updated(grid, wide)
    z = total(d[up] * d[down].conj())
    psikern.accumulate_grid_off_diagonal(up, down, weights, p, q, re_factor=alpha, im_factor=beta)
    d.check(p, d[p] + alpha * z.real, 4 * bands + 1)
    d.check(q, d[q] + beta * z.imag, 4 * bands + 1)
    psikern.accumulate_grid_off_diagonal_complex(up, down, weights, pq, re_factor=alpha, im_factor=beta)
    d.check(pq, d[pq] + alpha * z.real + 1j * beta * z.imag, 4 * bands + 1)


@drawn
def test_grid_spinor_density(d):
    dtype, bands, grid = d.dtype(COMPLEX), d.extent(), d.shape(1, 2)
    psi, rho = d.input((bands, 2, *grid), dtype), d.updated((4, *grid), d.or_double(real_of(dtype)))
    (weights, total), factor = draw_weights(d, bands), d.factor(float)
    psikern.accumulate_grid_spinor_density(psi, weights, rho, factor=factor)
    expectation = np.einsum("bs...,cst,bt...->bc...", d[psi].conj(), PAULI, d[psi]).real
    d.check(rho, d[rho] + factor * total(expectation), 8 * bands + 1)
