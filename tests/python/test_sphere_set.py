"""Sets of spheres, against NumPy's FFT at each k-point."""

import pickle

import numpy as np

import psikern
from draws import drawn, real_of
from waves import Waves, draw_problem


def draw_set(d):
    """The complex type, the grid, each k-point's waves, their set, and the shape of its bands."""
    dtype, grid, first, _ = draw_problem(d, gamma=[False])
    members = [first, Waves(d, grid, False), Waves(d, grid, False)][: d.one_of(3, 1, 0)]
    miller = np.zeros((len(members), max((waves.npw for waves in members), default=0), 3), int)
    for rows, waves in zip(miller, members, strict=True):
        rows[: waves.npw] = waves.miller
    spheres = psikern.SphereSet(grid, miller, [waves.npw for waves in members])
    return dtype, grid, members, spheres, (len(members), d.one_of(2, 1, 0), spheres.npw)


@drawn
def test_density(d):
    dtype, grid, members, spheres, shape = draw_set(d)
    psi, weights = d.input(shape, dtype), d.input(shape[:2], real_of(dtype))
    rho = d.updated(grid.shape, real_of(dtype))
    squares = np.zeros(shape[:2] + grid.shape)
    for k, waves in enumerate(members):
        squares[k] = abs(waves.to_grid(d[psi][k, :, : waves.npw])) ** 2
    psikern.accumulate_density_on_set(spheres, psi, weights, rho)
    d.check(rho, d[rho] + np.einsum("kb,kb...->...", d[weights], squares), np.max(squares, initial=1))


@drawn
def test_potential(d):
    dtype, grid, members, spheres, shape = draw_set(d)
    psi, v = d.input(shape, dtype), d.input(grid.shape, d.or_real(dtype))
    kinetic, alpha = d.input(shape[::2], real_of(dtype)), d.factor(dtype)
    expected = np.zeros(shape, complex)
    for k, waves in enumerate(members):
        own = d[psi][k, :, : waves.npw]
        local = waves.to_sphere(d[v] * waves.to_grid(own))
        expected[k, :, : waves.npw] = alpha * (d[kinetic][k, : waves.npw] * own + local)
    result = psikern.apply_potential_on_set(spheres, v, psi, kinetic=kinetic, alpha=alpha)
    d.check_result(result, None, dtype, expected)


def test_a_set_survives_pickling():
    grid = psikern.Grid((4, 5, 6))
    grid.prepare_in_background("density")
    spheres = pickle.loads(pickle.dumps(psikern.SphereSet(grid, [[[0, 0, 0], [1, 0, 0]]] * 2, [2, 1])))
    rho = np.zeros(grid.shape)
    psikern.accumulate_density_on_set(spheres, np.ones((2, 1, 2), complex), np.ones((2, 1)), rho)
    assert (spheres.counts, spheres.npw) == ((2, 1), 2)
    np.testing.assert_allclose(rho[:, 0, 0], [5, 3, 1, 3], atol=1e-14)
