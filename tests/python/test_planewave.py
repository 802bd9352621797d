"""The plane-wave operators against NumPy's FFT."""

import functools

import numpy as np
import pytest

import psikern
from draws import COMPLEX, PAULI, drawn, real_of

GRID_AXES = (-3, -2, -1)


@functools.cache
def grid_for(shape, device, dtype, first_axis_fastest):
    """Few and cached, since a GPU compiles kernels for each."""
    general = 17 in shape
    return psikern.Grid(
        shape, device=device, dtype=dtype, first_axis_fastest=first_axis_fastest, never_compile=general
    )


class Waves:
    def __init__(self, d, grid, gamma):
        self.shape, self.gamma = grid.shape, gamma
        box = np.stack(np.meshgrid(*(np.arange(-(n // 4), n // 4 + 1) for n in grid.shape)), -1).reshape(
            -1, 3
        )
        if gamma:
            box = box[box @ [10000, 100, 1] >= 0]
        self.miller = d.rng.permutation(box)[: d.one_of(11, len(box), 1, 0)]
        self.sphere = psikern.Sphere(grid, d.one_of(self.miller, self.miller.tolist()), gamma=gamma)
        self.npw = len(self.miller)

    def to_grid(self, psi):
        box = np.zeros(psi.shape[:-1] + self.shape, complex)
        box[(..., *self.miller.T)] = psi * np.where(self.gamma & self.miller.any(axis=1), 2, 1)
        field = np.fft.ifftn(box, axes=GRID_AXES, norm="forward")
        return field.real if self.gamma else field

    def to_sphere(self, field):
        return np.fft.fftn(field, axes=GRID_AXES, norm="forward")[(..., *self.miller.T)]


def draw_problem(d, gamma=(False, True)):
    """The complex type, the grid, plane waves on it, and the leading axes of bands."""
    dtype = d.dtype(COMPLEX)
    shape, first_axis_fastest = d.one_of(((6, 8, 5), False), ((4, 17, 3), False), ((4, 17, 3), True))
    grid = grid_for(shape, d.backend.device, dtype, first_axis_fastest)
    waves, bands = Waves(d, grid, d.one_of(*gamma)), d.one_of(3, 2, 1, 0)
    return dtype, grid, waves, (bands,) if waves.gamma else d.one_of((bands,), (bands, 2), ())


@drawn
def test_transforms(d):
    dtype, grid, waves, leading = draw_problem(d)
    field_type = real_of(dtype) if waves.gamma else dtype
    psi, out = d.input((*leading, waves.npw), dtype), d.out(leading + grid.shape, field_type)
    d.check_result(psikern.to_grid(waves.sphere, psi, out=out), out, field_type, waves.to_grid(d[psi]))
    field, out = d.input(leading + grid.shape, d.or_real(field_type)), d.out((*leading, waves.npw), dtype)
    d.check_result(psikern.to_sphere(waves.sphere, field, out=out), out, dtype, waves.to_sphere(d[field]))


@drawn
def test_density(d):
    dtype, grid, waves, leading = draw_problem(d)
    psi, weights = d.input((*leading, waves.npw), dtype), d.input(leading[:1] or (1,), real_of(dtype))
    fields = waves.to_grid(d[psi]).reshape((*leading, 1, 1)[:2] + grid.shape)
    if len(leading) == 2 and d.one_of(True, False):
        expected = np.einsum("b,bsxyz,cst,btxyz->cxyz", d[weights], fields.conj(), PAULI, fields).real
    else:
        expected = np.einsum("b,bs...->...", d[weights], abs(fields) ** 2)
    rho = d.updated(expected.shape, d.or_double(real_of(dtype)))
    psikern.accumulate_density(waves.sphere, psi, weights, rho)
    d.check(rho, d[rho] + expected, np.max(abs(fields) ** 2, initial=1))


@drawn
def test_pair_density(d):
    dtype, grid, first, leading = draw_problem(d, gamma=[False])
    second = Waves(d, grid, False)
    a, b = d.input((*leading, first.npw), dtype), d.input((*leading, second.npw), dtype)
    weights, rho = d.input(leading[:1] or (1,), real_of(dtype)), d.updated(grid.shape, d.or_double(dtype))
    psikern.accumulate_pair_density(first.sphere, a, second.sphere, b, weights, rho)
    products = (first.to_grid(d[a]) * second.to_grid(d[b]).conj()).reshape((*leading, 1, 1)[:2] + grid.shape)
    d.check(rho, d[rho] + np.einsum("b,bs...->...", d[weights], products), np.max(abs(products), initial=1))


@drawn
def test_apply_potential(d):
    dtype, grid, waves, leading = draw_problem(d)
    psi = d.input((*leading, waves.npw), dtype)
    allowed = real_of(dtype) if waves.gamma else dtype
    if len(leading) == 2 and d.one_of(True, False):
        v = d.input((4, *grid.shape), real_of(dtype))
        product = np.einsum("cxyz,cst,btxyz->bsxyz", d[v], PAULI, waves.to_grid(d[psi]))
    else:
        v = d.input(grid.shape, d.or_real(allowed))
        product = d[v] * waves.to_grid(d[psi])
    target, options, diagonal = waves, {}, 0
    match d.one_of("kinetic", "out_sphere", None):
        case "kinetic":
            options["kinetic"] = d.input((waves.npw,), real_of(dtype))
            diagonal = d[options["kinetic"]] * d[psi]
        case "out_sphere":
            target = Waves(d, grid, waves.gamma)
            options["out_sphere"] = target.sphere
    out, beta, kept = d.out_and_beta((*leading, target.npw), dtype, allowed)
    result = psikern.apply_potential(waves.sphere, v, psi, beta=beta, out=out, **options)
    expected = target.to_sphere(product) + diagonal + kept
    if target.gamma:
        expected.imag[..., ~target.miller.any(axis=1)] = 0
    d.check_result(result, out, dtype, expected, 4)


def test_plans_describe_themselves(backend):
    array = backend.put(np.ones((2, 1), np.complex64))
    grid = psikern.Grid([12, 15, 20], device=array.device, dtype=array.dtype)
    sphere = psikern.Sphere(grid, [(1, -2, 3)], gamma=True)
    assert (grid.shape, grid.device, grid.dtype) == ((12, 15, 20), backend.device, np.float32)
    assert (sphere.grid, sphere.npw, sphere.gamma) == (grid, 1, True)
    assert "(12, 15, 20) of float32" in repr(sphere)
    assert grid.prepare("density") == sphere.prepare("density") == "pruned"
    assert psikern.Grid((17, 4, 4), device=backend.device).prepare("to_grid") == "general"


def test_a_sphere_outlives_its_grid_and_its_indices():
    miller = np.array([[1, -2, 3]], np.int16)
    sphere = psikern.Sphere(psikern.Grid((12, 15, 20), first_axis_fastest=True), miller)
    miller[:] = 0
    field = psikern.to_grid(sphere, np.ones(1, complex))
    i, j, k = np.indices(field.shape)
    assert field.flags.f_contiguous
    np.testing.assert_allclose(field, np.exp(2j * np.pi * (i / 12 - 2 * j / 15 + 3 * k / 20)), atol=1e-14)


@pytest.mark.parametrize(("at_least", "extent"), [(1, 1), (7, 8), (97, 100), (121, 125)])
def test_good_extent(at_least, extent):
    assert psikern.good_extent(at_least) == extent
