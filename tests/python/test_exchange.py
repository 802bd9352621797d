"""Exact exchange against NumPy's FFT of every pair."""

import numpy as np
import pytest

import psikern
from draws import complex_of, drawn, real_of
from waves import GRID_AXES, Waves, draw_problem


class Bands:
    """An argument with its sphere, or with None if it is fields, and its values (band, spin, n1, n2, n3)."""

    def __init__(self, d, waves, leading, dtype, as_fields=False):
        self.waves, self.leading, self.count = waves, leading, (*leading, 1)[0]
        if as_fields:
            self.sphere, self.leading = None, leading or (1,)
            values = d.random(self.leading + waves.shape, real_of(dtype) if waves.gamma else dtype)
            self.array, fields = d.place(waves.flat(values) if d.one_of(False, True) else values), values
        else:
            self.sphere, self.array = waves.sphere, d.input((*leading, waves.npw), dtype)
            fields = waves.to_grid(d[self.array])
        self.fields = fields.astype(complex).reshape((*leading, 1, 1)[:2] + waves.shape)
        self.largest = np.max(abs(self.fields), initial=1)
        self.weights = d.input((self.count,), d.or_double(real_of(dtype)))

    def on_sphere(self, fields):
        return self.waves.to_sphere(fields).reshape((*self.leading, self.waves.npw))


def draw_exchange(d, fields_too=True):
    """The complex type, the type of factors, targets, sources on other plane waves, and a kernel."""
    dtype, grid, waves, leading = draw_problem(d)
    others = (d.one_of(2, 3, 1, 0), *leading[1:])
    targets = Bands(d, waves, leading, dtype)
    sources = Bands(d, Waves(d, grid, waves.gamma), others, dtype, fields_too and d.one_of(False, True))
    kernel = d.input(grid.shape, d.or_double(real_of(dtype)))
    return dtype, real_of(dtype) if waves.gamma else dtype, targets, sources, kernel


def pair_densities(targets, sources):
    return np.einsum("jsxyz,isxyz->ijxyz", sources.fields.conj(), targets.fields)


def summed(d, sources, potentials):
    return np.einsum("j,jsxyz,ijxyz->isxyz", d[sources.weights], sources.fields, potentials)


def exchange(d, targets, sources, kernel):
    spectra = np.fft.fftn(pair_densities(targets, sources), axes=GRID_AXES)
    fields = summed(d, sources, np.fft.ifftn(kernel * spectra, axes=GRID_AXES))
    return fields.real if targets.waves.gamma else fields


def at_minus_g(kernel):
    return np.roll(np.flip(kernel), 1, GRID_AXES)


def check_bands(d, result, out, dtype, targets, sources, fields, kept):
    expected = targets.waves.real_at_origin(targets.on_sphere(fields) + kept)
    d.check_result(result, out, dtype, expected, np.max(abs(fields), initial=sources.largest))


@drawn
def test_apply_exchange(d):
    dtype, allowed, psi, phi, kernel = draw_exchange(d)
    alpha, (out, beta, kept) = d.factor(allowed), d.out_and_beta(d[psi.array].shape, dtype, allowed)
    result = psikern.apply_exchange(
        psi.sphere, psi.array, phi.sphere, phi.array, phi.weights, kernel, alpha=alpha, beta=beta, out=out
    )
    check_bands(d, result, out, dtype, psi, phi, alpha * exchange(d, psi, phi, d[kernel]), kept)


@drawn
def test_accumulate_exchange(d):
    _, allowed, psi, phi, kernel = draw_exchange(d)
    alpha = d.factor(allowed)
    field = d.updated(psi.leading + psi.waves.shape, d.one_of(allowed, complex_of(allowed)))
    psikern.accumulate_exchange(
        psi.sphere, psi.array, phi.sphere, phi.array, phi.weights, kernel, field, alpha=alpha
    )
    spectra = np.fft.fftn(pair_densities(psi, phi), axes=GRID_AXES)
    added = alpha * summed(d, phi, np.fft.ifftn(d[kernel] * spectra, axes=GRID_AXES)).reshape(d[field].shape)
    d.check(
        field, d[field] + (added if np.iscomplexobj(d[field]) else added.real), psi.largest * phi.largest**2
    )


@drawn
def test_symmetric_exchange(d):
    dtype, allowed, psi, _, kernel = draw_exchange(d)
    alpha, (out, beta, kept) = d.factor(allowed), d.out_and_beta(d[psi.array].shape, dtype, allowed)
    result = psikern.apply_symmetric_exchange(
        psi.sphere, psi.array, psi.weights, kernel, alpha=alpha, beta=beta, out=out
    )
    even = (d[kernel] + at_minus_g(d[kernel])) / 2
    check_bands(d, result, out, dtype, psi, psi, alpha * exchange(d, psi, psi, even), kept)


@drawn
def test_mutual_exchange(d):
    dtype, allowed, a, b, kernel = draw_exchange(d, fields_too=False)
    alpha, (out_a, beta, kept_a) = d.factor(allowed), d.out_and_beta(d[a.array].shape, dtype, allowed)
    out_b = (d.updated if beta else d.out)(d[b.array].shape, dtype)
    bands = a.sphere, a.array, a.weights, b.sphere, b.array, b.weights
    found = psikern.apply_mutual_exchange(*bands, kernel, alpha=alpha, beta=beta, out_a=out_a, out_b=out_b)
    check_bands(d, found[0], out_a, dtype, a, b, alpha * exchange(d, a, b, d[kernel]), kept_a)
    kept_b = beta * d[out_b] if beta else 0
    check_bands(d, found[1], out_b, dtype, b, a, alpha * exchange(d, b, a, at_minus_g(d[kernel])), kept_b)


@drawn
def test_pair_densities(d):
    dtype, _, psi, phi, _ = draw_exchange(d)
    psi = Bands(d, psi.waves, psi.leading, dtype, d.one_of(False, True))
    waves = Waves(d, psi.waves.sphere.grid, psi.waves.gamma and d.one_of(False, True))
    out = d.out((psi.count, phi.count, waves.npw), dtype)
    result = psikern.to_pair_densities(psi.sphere, psi.array, phi.sphere, phi.array, waves.sphere, out=out)
    d.check_result(result, out, dtype, waves.to_sphere(pair_densities(psi, phi)), psi.largest * phi.largest)


@drawn
def test_pair_potentials(d):
    dtype, allowed, psi, phi, _ = draw_exchange(d)
    waves, leading = Waves(d, psi.sphere.grid, psi.waves.gamma), psi.leading or (1,)
    pairs, alpha = d.input((psi.count, phi.count, waves.npw), dtype), d.factor(allowed)
    fields = alpha * summed(d, phi, waves.to_grid(d[pairs])).reshape(leading + waves.shape)
    sphere = d.one_of(psi.sphere, None)
    expected = fields if sphere is None else psi.waves.to_sphere(fields)
    out, beta, kept = d.out_and_beta(expected.shape, dtype, allowed)
    result = psikern.apply_pair_potentials(
        waves.sphere, pairs, phi.sphere, phi.array, phi.weights, sphere, alpha=alpha, beta=beta, out=out
    )
    expected = expected + kept if sphere is None else psi.waves.real_at_origin(expected + kept)
    d.check_result(result, out, dtype, expected, np.max(abs(fields), initial=phi.largest))


@pytest.mark.parametrize("kernel", ["exchange", "gamma_exchange", "spinor_exchange"])
def test_the_kernels_can_be_prepared(kernel):
    assert psikern.Grid((6, 8, 5)).prepare(kernel) == "pruned"


def test_the_defaults_and_a_source_of_weight_zero():
    """With a kernel of ones, the source exp(iG.r) leaves the targets as they are."""
    sphere = psikern.Sphere(psikern.Grid((6, 8, 5)), [[0, 0, 0], [1, -2, 1]])
    psi, phi = np.array([[1, 2j], [3, 4]]), np.array([[np.nan, np.nan], [0, 1j]])
    result = psikern.apply_exchange(sphere, psi, sphere, phi, np.array([0.0, 1.0]), np.ones((6, 8, 5)))
    np.testing.assert_allclose(result, psi, atol=1e-14)
