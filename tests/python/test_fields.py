"""The forms in which hosts keep fields and plane waves, and those that follow from a cell."""

import functools
import itertools

import numpy as np
import pytest

import psikern
from draws import drawn
from waves import Waves

SHAPE, PADDED = (6, 8, 5), (7, 8, 8)
INSIDE = (..., *map(slice, SHAPE))
CELL = np.array([[5.0, 0.3, 0], [2.5, 7, -1], [0, 1, 11]])
RECIPROCAL = 2 * np.pi * np.linalg.inv(CELL).T
CANDIDATES = np.array(list(itertools.product(range(-12, 13), repeat=3)))


@functools.cache
def padded_grid(device, first_axis_fastest):
    return psikern.Grid(SHAPE, device=device, first_axis_fastest=first_axis_fastest, padded_shape=PADDED)


def draw_padded(d):
    """Plane waves, the same as a sphere from offsets, and a function that puts a field into a host's form."""
    grid = padded_grid(d.backend.device, d.one_of(False, True))
    waves, base, flat = Waves(d, grid, False), d.one_of(0, 1), d.one_of(True, False)
    order = "F" if waves.first_axis_fastest else "C"
    offsets = np.ravel_multi_index((waves.miller % SHAPE).T, PADDED, order=order)

    def stored(field):
        box = np.full(field.shape[:-3] + PADDED, 7, field.dtype)
        box[INSIDE] = field
        return waves.flat(box) if flat else box

    return waves, psikern.Sphere.from_offsets(grid, offsets + base, base=base), stored


@drawn
def test_transforms_of_flat_and_padded_fields(d):
    waves, sphere, stored = draw_padded(d)
    psi = d.input((*d.one_of((3,), (3, 2), ()), waves.npw), complex)
    fields = waves.to_grid(d[psi])
    out = d.place(stored(np.zeros_like(fields)), written=True)
    d.check_result(psikern.to_grid(sphere, psi, out=out), out, complex, stored(fields))
    d.check_result(psikern.to_grid(sphere, psi), None, complex, fields)
    d.check_result(psikern.to_sphere(sphere, d.place(stored(fields))), None, complex, d[psi])


@drawn
def test_flat_and_padded_densities_and_potentials(d):
    waves, sphere, stored = draw_padded(d)
    psi, weights, v = d.input((3, waves.npw), complex), d.input((3,), float), d.random(SHAPE, float)
    fields, rho = waves.to_grid(d[psi]), d.place(stored(v), written=True)
    psikern.accumulate_density(sphere, psi, weights, rho)
    d.check(
        rho, stored(v + np.tensordot(d[weights], abs(fields) ** 2, 1)), np.max(abs(fields) ** 2, initial=1)
    )
    result = psikern.apply_potential(sphere, d.place(stored(v)), psi)
    d.check_result(result, None, complex, waves.to_sphere(v * fields), 4)


def test_single_transforms_take_double_arrays_and_lose_digits(backend):
    grid = psikern.Grid(SHAPE, device=backend.device, single_transforms=True)
    assert (grid.dtype, grid.single_transforms, grid.padded_shape) == (np.float64, True, SHAPE)
    sphere, psi = psikern.Sphere(grid, [[0, 0, 0], [1, -2, 1]]), np.exp([[1j, 2j], [3j, 4j]])
    result = backend.get(psikern.apply_potential(sphere, backend.put(np.ones(SHAPE)), backend.put(psi)))
    assert result.dtype == np.complex128
    assert 1e-10 < abs(result - psi).max() < 1e-6


def within(cutoff, k=(0, 0, 0)):
    return CANDIDATES[(((CANDIDATES + k) @ RECIPROCAL) ** 2).sum(1) <= 2 * cutoff]


@pytest.mark.parametrize("k", [(0, 0, 0), (0.1, -0.25, 1.5)])
def test_list_plane_waves(k):
    miller, wavevectors = psikern.list_plane_waves(np.asfortranarray(CELL), 4, k=k)
    assert sorted(miller.tolist()) == within(4, k).tolist()
    np.testing.assert_allclose(wavevectors, (miller + k) @ RECIPROCAL, atol=1e-14)
    assert (np.diff((wavevectors**2).sum(1)) > -1e-12).all()


def test_half_of_the_plane_waves():
    miller, _ = psikern.list_plane_waves(CELL.tolist(), 4, gamma=True)
    assert sorted(miller.tolist()) == [h for h in within(4).tolist() if h >= [0, 0, 0]]
    assert psikern.Sphere(psikern.Grid(psikern.good_box(CELL, 4, ratio=1)), miller, gamma=True).npw == len(
        miller
    )


def test_no_plane_wave_is_within_a_low_cutoff():
    lists = psikern.list_plane_waves(CELL, 1e-3, k=(0.5, 0, 0))
    assert [each.shape for each in lists] == [(0, 3), (0, 3)]


@pytest.mark.parametrize(("options", "ratio"), [({}, 4), ({"ratio": 1.5}, 1.5)])
def test_good_box(options, ratio):
    smooth = sorted(2**a * 3**b * 5**c for a, b, c in itertools.product(range(6), repeat=3))
    expected = tuple(next(n for n in smooth if n > 2 * h) for h in within(4 * ratio).max(0))
    assert psikern.good_box(CELL, 4, **options) == expected
