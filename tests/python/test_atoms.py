"""The functions centred on atoms, against projectors and augmentation functions that are stored whole."""

import itertools

import numpy as np
import pytest
from numpy.polynomial import Legendre

import psikern
import radial
from draws import COMPLEX, PAULI, REAL, complex_of, drawn, real_of

CELL = np.array([[5.0, 0.4, 0], [-0.7, 6, 0.3], [0.2, 0, -7]])


@drawn
def test_spherical_harmonics(d):
    dtype, degree = d.dtype(REAL), d.one_of(2, 8, 0, 5)
    vectors = d.input((d.extent(), 3), dtype)
    expected = np.concatenate([radial.harmonics(each, d[vectors]) for each in range(degree + 1)])
    out = d.out(expected.shape, d.or_double(dtype))
    d.check_result(psikern.spherical_harmonics(degree, vectors, out=out), out, dtype, expected, 4)


@drawn
def test_bessel_transform(d):
    dtype, degree, count, points = d.dtype(REAL), d.one_of(1, 8, 0, 4), d.extent(), d.extent()
    radii, weights = (d.input((count,), d.or_double(dtype), positive=True) for _ in range(2))
    functions = d.input((*d.shape(0, 1), count), dtype)
    expected = d[weights] * d[functions] @ radial.bessel(degree, np.outer(d[radii], 0.25 * np.arange(points)))
    out = d.out(expected.shape, dtype)
    result = psikern.bessel_transform(degree, radii, weights, functions, 0.25, points, out=out)
    d.check_result(result, out, dtype, expected, 4 * count)


@drawn
def test_interpolate(d):
    dtype, kind, points = d.dtype(REAL), d.one_of("cubic", "spline"), d.one_of(7, 4, 5)
    tables, q = d.input((*d.shape(0, 1), points), dtype), d.input((d.extent(),), dtype, positive=True)
    step = 2.125 / (points - 1)
    expected = radial.interpolated(d[tables], step, d[q], kind)
    out = d.out(expected.shape, dtype)
    d.check_result(psikern.interpolate(tables, step, q, interpolation=kind, out=out), out, dtype, expected, 8)


@drawn
def test_form_factors(d):
    dtype, kind, degree = d.dtype(REAL), d.one_of("cubic", "spline"), d.one_of(1, 2, 3, 0)
    tables, vectors = d.input((*d.shape(0, 1), 6), dtype), d.input((d.extent(), 3), dtype)
    values = radial.interpolated(np.atleast_2d(d[tables]), 0.75, np.linalg.norm(d[vectors], axis=1), kind)
    alpha = d.factor(complex)
    expected = alpha * (-1j) ** degree * values[:, None] * radial.harmonics(degree, d[vectors])
    expected = expected.reshape(len(values) * (2 * degree + 1), len(d[vectors]))
    out = d.out(expected.shape, complex_of(dtype))
    result = psikern.form_factors(degree, tables, 0.75, vectors, alpha=alpha, interpolation=kind, out=out)
    d.check_result(result, out, complex_of(dtype), expected, 16)


class Problem:
    """Atoms of three species, with f(projector, G) and the type of projections, matrices and factors."""

    def __init__(self, d):
        self.d, self.dtype, self.gamma = d, d.dtype(COMPLEX), d.one_of(False, True)
        self.sum_type = real_of(self.dtype) if self.gamma else self.dtype
        self.channels = d.one_of([4, 1, 2], [0, 3, 5])
        self.species = d.rng.integers(3, size=d.one_of(4, 1, 7, 0))
        positions, by_species = d.rng.uniform(-1, 1, (len(self.species), 3)), d.one_of(False, True)
        box = [h for h in itertools.product(range(-2, 3), repeat=3) if h > (0, 0, 0) or not self.gamma]
        miller = np.array([(0, 0, 0), *d.rng.permutation(box)])[d.one_of(0, 1) :][: d.extent()]
        k = np.zeros(3) if self.gamma else d.rng.uniform(-0.5, 0.5, 3)
        options = {"k": k, "gamma": self.gamma, "by_species": by_species, "device": d.backend.device}
        self.atoms = psikern.Atoms(positions, self.species, self.channels, miller, **options)
        self.waves, self.npw = miller + k, len(miller)
        self.phases = np.exp(-2j * np.pi * positions @ self.waves.T)
        self.origin = self.gamma & ~miller.any(axis=1)
        self.first_form = np.cumsum([0, *self.channels])
        order = np.argsort(self.species, kind="stable") if by_species else range(len(self.species))
        pairs = [(a, i) for a in order for i in range(self.channels[self.species[a]])]
        self.atom, self.channel = np.array(pairs, int).reshape(-1, 2).T
        self.count, self.width = len(pairs), self.channel.max(initial=-1) + 1
        self.leading = d.one_of((3,), (2, 2), (), (1, 1), (9,), (0,))
        self.spins = self.leading[1] if len(self.leading) == 2 else 1

    def real_at_origin(self, values):
        return np.where(self.origin, values.real, values)

    def forms(self):
        dtype = self.d.or_real(self.dtype)
        values = self.real_at_origin(self.d.random((sum(self.channels), self.npw), dtype))
        f = values[self.first_form[self.species[self.atom]] + self.channel] * self.phases[self.atom]
        return self.d.place(values), f

    def bands(self, written=False):
        return self.d.place(
            self.real_at_origin(self.d.random((*self.leading, self.npw), self.dtype)), written
        )

    def bands_and_beta(self):
        if self.d.one_of(True, False):
            return self.d.out((*self.leading, self.npw), self.dtype), 0, 0
        out, beta = self.bands(written=True), self.d.factor(self.sum_type)
        return out, beta, beta * self.d[out]

    def summed(self, psi, f):
        """The sum over G of conj(f) psi."""
        return (psi * (2 - self.origin) @ f.conj().T).real if self.gamma else psi @ f.conj().T

    def matrix_shape(self, spins=None):
        for_spinors = [(2, 2)] if self.gamma else [(2, 2), (4,)]
        spins = self.d.one_of(*for_spinors * (self.spins - 1), (), (1,)) if spins is None else spins
        return *spins, len(self.species), *[self.width + self.d.one_of(0, 1)] * 2

    def applied(self, matrices, projections):
        if matrices.ndim < 5:
            parts = matrices if matrices.ndim == 4 else matrices[None]
            matrices = np.einsum("cst,caij->staij", PAULI[: len(parts), : self.spins, : self.spins], parts)
        same_atom = self.atom[:, None] == self.atom
        whole = matrices[:, :, self.atom[:, None], self.channel[:, None], self.channel] * same_atom
        stack = projections.reshape((*self.leading, 1)[0], self.spins, self.count)
        result = np.einsum("stpq,btq->bsp", whole, stack).reshape(projections.shape)
        return result.real if self.gamma else result


@drawn
def test_structure_factors(d):
    p = Problem(d)
    out, like = d.out((3, p.npw), p.dtype), d.input((), d.or_real(p.dtype))
    expected = (np.arange(3)[:, None] == p.species) @ p.phases
    d.check_result(psikern.structure_factors(p.atoms, like=like, out=out), out, p.dtype, expected, 8)
    assert (p.atoms.count, p.atoms.npw, p.atoms.gamma) == (len(p.species), p.npw, p.gamma)
    assert (p.atoms.projector_count, p.atoms.max_channels) == (p.count, p.width)


def test_structure_factors_are_numpys_by_default(backend):
    atoms = psikern.Atoms([[0.25, 0, 0]], [0], [0], [[1, 0, 0]], device=backend.device)
    if backend.device == "cpu":
        np.testing.assert_allclose(psikern.structure_factors(atoms), [[-1j]], atol=1e-15)
    else:
        with pytest.raises(ValueError, match="atoms is on cuda:0, so like or out is needed"):
            psikern.structure_factors(atoms)


@drawn
def test_project(d):
    p = Problem(d)
    (forms, f), psi = p.forms(), p.bands()
    alpha, (out, beta, kept) = d.factor(p.sum_type), d.out_and_beta((*p.leading, p.count), p.sum_type)
    result = psikern.project(p.atoms, forms, psi, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, p.sum_type, alpha * p.summed(d[psi], f) + kept, 8 * p.npw)


@drawn
def test_expand(d):
    p = Problem(d)
    (forms, f), projections = p.forms(), d.input((*p.leading, p.count), p.sum_type)
    alpha, (out, beta, kept) = d.factor(p.sum_type), p.bands_and_beta()
    result = psikern.expand(p.atoms, forms, projections, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, p.dtype, alpha * d[projections] @ f + kept, 8 * p.count)


@drawn
def test_apply_atom_matrices(d):
    p = Problem(d)
    matrices = d.input(p.matrix_shape(), d.or_real(p.sum_type))
    projections = d.input((*p.leading, p.count), p.sum_type)
    alpha, (out, beta, kept) = d.factor(p.sum_type), d.out_and_beta(d[projections].shape, p.sum_type)
    result = psikern.apply_atom_matrices(p.atoms, matrices, projections, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, p.sum_type, alpha * p.applied(d[matrices], d[projections]) + kept, 16)


@drawn
def test_density_matrices(d):
    p = Problem(d)
    bands, projections = (*p.leading, 1)[0], d.input((*p.leading, p.count), p.sum_type)
    weights = d.input((bands,), d.or_double(real_of(p.dtype)))
    matrices = d.updated(p.matrix_shape(), d.or_double(d.or_real(p.sum_type)))
    psikern.accumulate_density_matrices(p.atoms, projections, weights, matrices)
    padded = np.zeros((bands, p.spins, *d[matrices].shape[-3:-1]), complex)
    padded[:, :, p.atom, p.channel] = d[projections].reshape(bands, p.spins, p.count)
    added = np.einsum("b,bsai,btaj->staij", d[weights], padded.conj(), padded)
    if d[matrices].ndim < 5:
        parts = 4 if d[matrices].shape[:-3] == (4,) else 1
        added = np.einsum("cst,staij->caij", PAULI[:parts, : p.spins, : p.spins], added)
    added = added if np.iscomplexobj(d[matrices]) else added.real
    d.check(matrices, d[matrices] + added.reshape(d[matrices].shape), 4 * bands)


@drawn
def test_nonlocal_operator_and_overlap(d):
    p = Problem(d)
    (forms, f), matrices = p.forms(), d.input(p.matrix_shape(), d.or_real(p.sum_type))
    alpha, (out, beta, kept) = d.factor(p.sum_type), p.bands_and_beta()
    psi = out if beta and d.one_of(False, True) else p.bands()
    function, identity = d.one_of((psikern.apply_nonlocal, 0), (psikern.apply_overlap, 1))
    expected = identity * d[psi] + p.applied(d[matrices], p.summed(d[psi], f)) @ f
    result = function(p.atoms, forms, matrices, psi, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, p.dtype, alpha * expected + kept, 64 * p.npw * p.count)


def draw_augmentation(d, p, width):
    """The plan and Q(a, i, j, G), whose sum over M is a Legendre polynomial, by the addition theorem."""
    degrees = d.rng.integers(3, size=sum(p.channels))
    labels = np.column_stack(
        [d.rng.integers(2, size=len(degrees)), degrees, d.rng.integers(-degrees, degrees + 1)]
    )
    signs = d.one_of(None, d.rng.choice([-1, 1], len(labels)))
    tables, kind = d.random((3, 5, 3, 6), float), d.one_of("cubic", "spline")
    plan = psikern.Augmentation(p.atoms, CELL, labels, tables, 1.25, signs=signs, interpolation=kind)

    q, (units, weights) = 2 * np.pi * p.waves @ np.linalg.inv(CELL).T, radial.directions()
    lengths = np.linalg.norm(q, axis=1)
    cosines = units @ q.T / np.where(lengths > 0, lengths, 1)
    values = radial.interpolated(tables, 1.25, lengths, kind)
    values[:, 1:, :, lengths == 0] = 0
    y = np.array([radial.harmonic(degree, m, units) for _, degree, m in labels])
    y *= 1 if signs is None else signs[:, None]
    functions = np.zeros((3, width, width, p.npw), complex)
    for s, degree in itertools.product(set(p.species), range(5)):
        own, count = slice(*p.first_form[s : s + 2]), p.channels[s]
        kernel = (-1j) ** degree * (2 * degree + 1) / (4 * np.pi) * Legendre.basis(degree)(cosines)
        pair = np.add.outer(labels[own, 0], labels[own, 0])  # for two radial functions
        angular = y[own, None] * y[own] * weights @ kernel
        functions[s, :count, :count] += angular * values[s, degree, pair]
    return plan, functions[p.species] * p.phases[:, None, None]


@drawn
def test_accumulate_augmentation(d):
    p, components = Problem(d), d.one_of((2,), (), (4,), (0,))
    matrices = d.input(p.matrix_shape(components), d.or_real(p.sum_type))
    plan, functions = draw_augmentation(d, p, d[matrices].shape[-1])
    alpha = d.factor(p.sum_type)
    rho = d.place(p.real_at_origin(d.random((*components, p.npw), p.dtype)), written=True)
    psikern.accumulate_augmentation(plan, matrices, rho, alpha=alpha)
    d.check(rho, d[rho] + alpha * np.tensordot(d[matrices], functions, 3), 8 * p.count)


@drawn
def test_integrate_augmentation(d):
    p, components = Problem(d), d.one_of((2,), (), (4,), (0,))
    v, dtype = d.input((*components, p.npw), p.dtype), d.or_real(p.sum_type)
    out, beta = d.one_of((None, 0), (d.updated(p.matrix_shape(components), dtype), d.factor(dtype)))
    before = np.zeros((*components, len(p.species), p.width, p.width), p.sum_type) if out is None else d[out]
    plan, functions = draw_augmentation(d, p, before.shape[-1])
    alpha = d.factor(dtype)
    sums = p.summed(d[v], functions.reshape(np.prod(before.shape[-3:]), p.npw)).reshape(before.shape)
    sums = sums if np.iscomplexobj(before) else sums.real
    own = np.arange(before.shape[-1]) < np.take(p.channels, p.species)[:, None]
    expected = np.where(own[:, :, None] & own[:, None], beta * before + alpha * sums, before)
    result = psikern.integrate_augmentation(plan, v, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, p.sum_type, expected, 8 * p.npw)
