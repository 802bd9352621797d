"""A Python program of 0.1.0; see CMakeLists.txt."""

import numpy as np
from numpy.testing import assert_allclose, assert_raises

import psikern


def same(found, expected):
    assert np.shape(found) == np.shape(expected)
    assert_allclose(found, expected, rtol=0, atol=1e-13)


psikern.set_num_threads(1)
grid = psikern.Grid((4, 1, 1), device="cpu", dtype=complex, miller_bound=(1, 1, 1), never_compile=True)
sphere = psikern.Sphere(grid, [[0, 0, 0], [1, 0, 0]], gamma=False)
assert (grid.shape, grid.dtype, grid.device, sphere.npw) == ((4, 1, 1), np.float64, "cpu", 2)
assert sphere.prepare("potential") in ("pruned", "unpruned", "general")

psi, kinetic = np.array([1, 2], complex), np.array([0, 0.5])
field = psikern.to_grid(sphere, psi)
same(field, np.reshape([3, 1 + 2j, -1, 1 - 2j], grid.shape))
out = psikern.to_sphere(sphere, field)
same(out, psi)

rho = np.ones(grid.shape)
assert psikern.accumulate_density(sphere, psi[None], np.array([0.5]), rho) is None
same(rho.ravel(), [5.5, 3.5, 1.5, 3.5])

v = np.reshape([5.0, 3, 1, 3], grid.shape)
assert psikern.apply_potential(sphere, v, psi, kinetic=kinetic, beta=1j, out=out) is out
same(out, [5 + 1j, 8 + 2j])
same(psikern.apply_potential(sphere, v, psi, out_sphere=sphere), [5, 7])

matrix = np.array([[1.0, 2, 3], [4, 5, 6]])
assert psikern.min_max(matrix) == (1, 6)
assert psikern.dotc(1j * psi, psi) == -5j
same(psikern.permute(matrix, (1, 0), alpha=np.array(2.0)), 2 * matrix.T)
same(psikern.gemm(matrix, matrix.T), [[14, 32], [32, 77]])
same(psikern.band_kinetic_energy(kinetic, psi[None]), [2])
total = np.zeros(3)
psikern.scatter_add(psikern.IndexMap([2, 0, 2], 3), matrix[0], total)
same(total, [2, 0, 4])

assert_raises(ValueError, psikern.accumulate_density, sphere, psi, kinetic, rho)
assert_raises(TypeError, psikern.to_grid, sphere, psi.astype(np.complex64))
assert_raises(TypeError, psikern.scale, matrix, 1j)
