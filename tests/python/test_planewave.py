"""The plane-wave operators against NumPy's FFT."""

import numpy as np
import pytest

import psikern
from draws import PAULI, drawn, real_of
from waves import Waves, draw_problem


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
    if d.one_of(False, True):
        options["alpha"] = d.factor(allowed)
    result = psikern.apply_potential(waves.sphere, v, psi, beta=beta, out=out, **options)
    expected = options.get("alpha", 1) * (target.to_sphere(product) + diagonal) + kept
    d.check_result(result, out, dtype, target.real_at_origin(expected), 4)


@drawn
def test_transforms_with_factors(d):
    dtype, grid, waves, leading = draw_problem(d)
    field_type = real_of(dtype) if waves.gamma else dtype
    alpha, diagonal = d.factor(field_type), d.input((waves.npw,), d.or_double(d.or_real(field_type)))
    psi, (out, beta, kept) = (
        d.input((*leading, waves.npw), dtype),
        d.out_and_beta(leading + grid.shape, field_type),
    )
    result = psikern.to_grid(waves.sphere, psi, alpha=alpha, diagonal=diagonal, beta=beta, out=out)
    d.check_result(result, out, field_type, alpha * waves.to_grid(d[diagonal] * d[psi]) + kept)
    field = d.input(leading + grid.shape, d.or_real(field_type))
    out, beta, kept = d.out_and_beta((*leading, waves.npw), dtype, field_type)
    result = psikern.to_sphere(waves.sphere, field, alpha=alpha, diagonal=diagonal, beta=beta, out=out)
    d.check_result(
        result, out, dtype, waves.real_at_origin(alpha * d[diagonal] * waves.to_sphere(d[field]) + kept)
    )


def draw_gradients(d, dtype, waves, psi):
    """The wavevectors of a skew cell, and the gradient of each band on the grid, (3, ...)."""
    values = (waves.miller + (0 if waves.gamma else d.random((3,), float))) @ d.random((3, 3), float) / 4
    wavevectors = d.place(values.astype(d.or_double(real_of(dtype))))
    return wavevectors, np.array([waves.to_grid(1j * q * d[psi]) for q in d[wavevectors].T])


@drawn
def test_kinetic_density(d):
    dtype, grid, waves, leading = draw_problem(d)
    psi, weights = d.input((*leading, waves.npw), dtype), d.input(leading[:1] or (1,), real_of(dtype))
    wavevectors, gradients = draw_gradients(d, dtype, waves, psi)
    squares = (abs(gradients) ** 2).sum(0).reshape((*leading, 1, 1)[:2] + grid.shape)
    tau = d.updated(grid.shape, d.or_double(real_of(dtype)))
    psikern.accumulate_kinetic_density(waves.sphere, psi, wavevectors, weights, tau)
    d.check(tau, d[tau] + np.einsum("b,bs...->...", d[weights], squares), np.max(squares, initial=1))


@drawn
def test_kinetic_potential(d):
    dtype, grid, waves, leading = draw_problem(d)
    allowed = real_of(dtype) if waves.gamma else dtype
    psi, v, alpha = (
        d.input((*leading, waves.npw), dtype),
        d.input(grid.shape, real_of(dtype)),
        d.factor(allowed),
    )
    wavevectors, gradients = draw_gradients(d, dtype, waves, psi)
    out, beta, kept = d.out_and_beta((*leading, waves.npw), dtype, allowed)
    result = psikern.apply_kinetic_potential(
        waves.sphere, v, wavevectors, psi, alpha=alpha, beta=beta, out=out
    )
    divergence = np.einsum("gc,c...g->...g", 1j * d[wavevectors], waves.to_sphere(d[v] * gradients))
    d.check_result(result, out, dtype, waves.real_at_origin(kept - alpha * divergence), 12)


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
