"""Copies and pickles of plans."""

import copy
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest

import psikern

SAMPLES = Path(__file__).parents[1] / "data/pickles"
MILLER = [[0, 0, 0], [1, -2, 3], [0, 1, 0]]


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=[copy.copy, copy.deepcopy, pickled])
def duplicate(request):
    return request.param


def tile():
    """Its strides are neither dense nor all positive."""
    return (np.arange(24.0).reshape(2, 3, 4) * (1 + 2j))[:, ::-1, ::2]


def make_plans(device):
    """What tests/data/pickles holds, for the CPU."""
    grid = psikern.Grid(
        (6, 8, 10), device=device, dtype="float32", first_axis_fastest=True, miller_bound=(2, 3, 4)
    )
    inversion = [np.eye(3, dtype=int), -np.eye(3, dtype=int)]
    return {
        "grid": grid,
        "sphere": psikern.Sphere(grid, MILLER, gamma=True),
        "map": psikern.IndexMap([70000, 2, 70000], 70001, device=device),
        "symmetry": psikern.Symmetry(
            np.eye(3), inversion, [[0, 0, 0], [0.25, 0, 0]], [[1, 0, 0], [-1, 0, 0]], device=device
        ),
        "permutation": psikern.Permutation(
            psikern.conjugated(tile()), (2, 0, 1), out=np.empty((2, 2, 3), complex, order="F")
        ),
    }


def check_plans(plans, put=np.array, get=np.array):
    grid, sphere = plans["grid"], plans["sphere"]
    assert (grid.shape, sphere.grid.shape, sphere.npw, sphere.gamma) == ((6, 8, 10), (6, 8, 10), 3, True)
    field = psikern.to_grid(sphere, put(np.array([[1, 2, 0]], np.complex64)))
    i, j, k = np.indices(grid.shape)
    expected = 1 + 4 * np.cos(2 * np.pi * (i / 6 - 2 * j / 8 + 3 * k / 10))
    assert get(field).dtype == np.float32
    np.testing.assert_allclose(get(field)[0], expected, atol=1e-5)
    if isinstance(field, np.ndarray):
        assert field[0].flags.f_contiguous

    y = put(np.zeros(70001))
    psikern.scatter_add(plans["map"], put(np.array([1.0, 2.0, 4.0])), y)
    assert get(y)[[2, 70000]].tolist() == [2, 5]

    coefficients = put(np.array([2, 0], complex))
    psikern.symmetrize(plans["symmetry"], coefficients)
    np.testing.assert_allclose(get(coefficients), [1, 1j], atol=1e-15)

    out = np.empty((2, 2, 3), complex, order="F")
    psikern.permute_planned(plans["permutation"], psikern.conjugated(tile()), out=out)
    assert (out == tile().conj().transpose(2, 0, 1)).all()


def make_atoms(device):
    """What tests/data/pickles/format-1-atoms.pickle holds, for the CPU."""
    positions, miller = [[0.25, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]]
    atoms = psikern.Atoms(positions, [1, 0], [1, 2], miller, k=(0.5, 0, 0), by_species=True, device=device)
    tables = np.zeros((2, 1, 3, 5))
    tables[1, 0, 1, 4] = 64
    labels, options = [[0, 0, 0], [0, 0, 0], [1, 0, 0]], {"signs": [1, 1, -1], "interpolation": "spline"}
    return {
        "atoms": atoms,
        "gamma_atoms": psikern.Atoms(positions, [0, 0], [1], miller, gamma=True, device=device),
        "augmentation": psikern.Augmentation(atoms, np.pi * np.eye(3), labels, tables, 2, **options),
    }


def check_atoms(plans, put=np.array, get=np.array):
    phases = np.exp(-0.5j * np.pi * np.array([0.5, 1.5]))
    forms, psi = put(np.array([[1.0, 1], [2, 0], [0, 3]])), put(np.ones(2, complex))
    np.testing.assert_allclose(get(psikern.project(plans["atoms"], forms, psi)), [2, *([2, 3] / phases)])
    np.testing.assert_allclose(get(psikern.project(plans["gamma_atoms"], forms[:1], psi)), [1, 3])
    # At the first two half steps, the spline through (0, 0, 0, 0, 64) is (-1, 1), and the cubic is zero.
    rho = put(np.zeros(2, complex))
    psikern.accumulate_augmentation(plans["augmentation"], put(np.ones((2, 2, 2))), rho, alpha=2 * np.pi)
    np.testing.assert_allclose(get(rho), [1, -1] * phases)


def make_set(device):
    """What tests/data/pickles/format-1-set.pickle holds, for the CPU."""
    grid = psikern.Grid((4, 5, 6), device=device)
    return {"set": psikern.SphereSet(grid, [[[0, 0, 0], [1, 0, 0]]] * 2, [2, 1])}


def check_set(plans, put=np.array, get=np.array):
    assert (plans["set"].counts, plans["set"].npw) == ((2, 1), 2)
    rho = put(np.zeros((4, 5, 6)))
    psikern.accumulate_density_on_set(
        plans["set"], put(np.ones((2, 1, 2), complex)), put(np.ones((2, 1))), rho
    )
    np.testing.assert_allclose(get(rho)[:, 0, 0], [5, 3, 1, 3], atol=1e-14)


def test_every_kind_of_plan(backend, duplicate):
    originals = make_plans(backend.device) | make_atoms(backend.device) | make_set(backend.device)
    assert {type(plan) for plan in originals.values()} == {
        value for value in vars(psikern).values() if hasattr(value, "_plan")
    }
    plans = {name: duplicate(plan) for name, plan in originals.items()}
    assert list(map(repr, plans.values())) == list(map(repr, originals.values()))
    assert pickle.dumps(plans["grid"]) == pickle.dumps(originals["grid"])
    del originals
    check_plans(plans, backend.writer.put, backend.writer.get)
    check_atoms(plans, backend.writer.put, backend.writer.get)
    check_set(plans, backend.writer.put, backend.writer.get)


@pytest.mark.parametrize("first_axis_fastest", [False, True])
def test_padding_single_transforms_and_offsets(duplicate, first_axis_fastest):
    options = {"padded_shape": (7, 8, 12), "single_transforms": True}
    grid = psikern.Grid((6, 8, 10), first_axis_fastest=first_axis_fastest, **options)
    order = "F" if first_axis_fastest else "C"
    offsets = np.ravel_multi_index(np.mod(MILLER, grid.shape).T, grid.padded_shape, order=order)
    sphere = duplicate(psikern.Sphere.from_offsets(grid, offsets + 1, base=1, gamma=True))
    assert {name: getattr(sphere.grid, name) for name in options} == options
    flat = psikern.to_grid(sphere, np.array([1, 2, 0j]), out=np.zeros(7 * 8 * 12))
    i, j, k = np.indices(grid.shape)
    expected = 1 + 4 * np.cos(2 * np.pi * (i / 6 - 2 * j / 8 + 3 * k / 10))
    assert 1e-10 < abs(flat.reshape(grid.padded_shape, order=order)[:6, :, :10] - expected).max() < 1e-5


@pytest.mark.parametrize("sample", ["format-1.pickle"])
def test_the_pickles_of_every_release_open(sample):
    plans = pickle.loads((SAMPLES / sample).read_bytes())
    assert plans["sphere"].grid is plans["grid"]
    check_plans(plans)


def test_the_pickles_of_atoms_open():
    plans = pickle.loads((SAMPLES / "format-1-atoms.pickle").read_bytes())
    assert plans["augmentation"].atoms is plans["atoms"]
    check_atoms(plans)


def test_the_pickles_of_sets_open():
    check_set(pickle.loads((SAMPLES / "format-1-set.pickle").read_bytes()))


def test_a_pickle_names_only_what_is_kept():
    data = pickle.dumps(make_plans("cpu") | make_atoms("cpu") | make_set("cpu"), protocol=3)
    names = {argument for code, argument, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    plans = "Grid", "Sphere", "SphereSet", "IndexMap", "Symmetry", "Permutation", "Atoms", "Augmentation"
    assert names == {"psikern._pickling restore", *(f"psikern {name}" for name in plans)}


def test_a_later_format_is_refused():
    restore, (cls, version, arguments), _ = psikern.Grid((4, 4, 4)).__reduce__()
    with pytest.raises(ValueError, match=f"^Grid: the pickle has format {version + 1}"):
        restore(cls, version + 1, arguments)


@pytest.mark.parametrize("deep", [copy.deepcopy, pickled])
def test_an_object_keeps_its_spheres_on_its_grid(deep):
    grid = psikern.Grid((6, 8, 10))
    a, b, grid = deep([psikern.Sphere(grid, MILLER), psikern.Sphere(grid, MILLER[:1]), grid])
    assert a.grid is b.grid is grid
    result = psikern.apply_potential(a, np.full(grid.shape, 2.0), np.ones((1, 3), complex), out_sphere=b)
    np.testing.assert_allclose(result, [[2]], atol=1e-14)


@pytest.mark.parametrize("deep", [copy.deepcopy, pickled])
def test_an_object_keeps_its_augmentation_on_its_atoms(deep):
    plans = deep(make_atoms("cpu"))
    assert plans["augmentation"].atoms is plans["atoms"]


def test_a_table_that_changes_later_does_not_reach_the_pickle():
    indices = np.array([1, 0])
    index_map = psikern.IndexMap(indices, 2)
    indices[:] = 0
    y = np.zeros(2)
    psikern.gather_add(pickled(index_map), np.array([3.0, 4.0]), y)
    assert y.tolist() == [4, 3]


@pytest.mark.parametrize("dtype", ["bool", "float16", "uint32", "int32", "int64", "uint64", "S16", "float32"])
@pytest.mark.parametrize("shape", [(2, 3), (1, 3), (0, 3)])
def test_permutations_of_any_type(dtype, shape):
    a = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
    assert psikern.permute_planned(pickled(psikern.Permutation(a, (1, 0))), a).tolist() == a.T.tolist()


class Labelled(psikern.Grid):
    __slots__ = ("__dict__", "label")

    def __init__(self, side, label):
        super().__init__((side,) * 3)
        self.label, self.notes = label, [side]


def test_a_subclass_keeps_what_it_adds(duplicate):
    original = Labelled(4, "coarse")
    twin = duplicate(original)
    assert (type(twin), twin.shape, twin.label, twin.notes) == (Labelled, (4, 4, 4), "coarse", [4])
    assert (twin.notes is original.notes) == (duplicate is copy.copy)
