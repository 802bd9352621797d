"""Bad arguments raise an exception that names the function and the argument, and nothing is written."""

import re

import numpy as np
import pytest

import psikern

x, y, short = np.arange(4.0), np.ones(4), np.ones(3)
matrix, wide = np.ones((2, 2)), np.ones((2, 3))
frozen = np.frombuffer(bytes(32))
grid = psikern.Grid((4, 4, 4))
sphere = psikern.Sphere(grid, [[0, 0, 0], [1, 0, 0]])
psi, field = np.ones((3, 2), complex), np.ones((4, 4, 4))
plan = psikern.Permutation(matrix, (1, 0))
index_map = psikern.IndexMap([0, 1, 1], 4)
packed = np.zeros(4, "f8,i4")["f0"]
misaligned = np.zeros(33, np.uint8)[1:].view(float)
identity = np.eye(3, dtype=int)
elsewhere = psikern.Sphere(psikern.Grid((4, 4, 4)), [[0, 0, 0], [1, 0, 0]])
half = psikern.Sphere(grid, [[0, 0, 0], [1, 0, 0]], gamma=True)
out, pairs, fields = np.ones((3, 2), complex), np.ones((3, 3, 2), complex), np.ones((3, 64), complex)
both, weighted = (sphere, psi, sphere, psi), (sphere, psi, short)
listed = [[0, 0, 0]], [0], [2], [[0, 0, 0], [1, 0, 0]]
atoms, real_atoms = psikern.Atoms(*listed), psikern.Atoms(*listed, gamma=True)
labels, tables, block = [[0, 0, 0], [0, 1, -1]], np.ones((1, 3, 1, 8)), np.ones((1, 2, 2))
augmentation = psikern.Augmentation(atoms, identity, labels, tables, 1)

# A call, and how its message goes on after the function's name.
TYPE_ERRORS = {
    "axpy([1.0], y)": "x cannot be used: it is of type list, not an array",
    "multiply(None, y)": "x cannot be used: it is of type NoneType",
    "permute(3, (0,))": "a cannot be used: it is of type int",
    "band_norm('psi')": "psi cannot be used",
    "sum(np.ma.array(x, mask=x > 1))": "x cannot be used: it is a masked array",
    "multiply(x.astype(int), y)": "x has type int64, expected float32, float64, complex64 or complex128",
    "axpy(x.astype('f2'), y)": "x has type float16",
    "axpy(x.astype('>f8'), y)": "x has type >f8",
    "axpy(x.astype('f4'), y)": "x has type float32, but y has float64",
    "axpy(x, y, alpha='1')": "alpha is not a number",
    "axpy(x, y, alpha=1j)": "alpha has the imaginary part 1, but y has type float64",
    "fill(y, 1j)": "value has the imaginary part 1, but x has type float64",
    "copy(x + 1j, out=y)": "out has type float64, expected complex64 or complex128",
    "clamp_min_max(y, np.complex128(1j), 2)": "lower is",
    "scale_rows(matrix, np.ones(2, 'f4'))": "v has type float32",
    "sum(x + 1j, out=y[:1])": "out has type float64",
    "gemm(matrix, matrix.astype('f4'))": "b has type float32",
    "scatter_add([0, 1, 1], short, y)": "index_map is of type list, expected psikern.IndexMap",
    "gather_add_unchecked(x, x, y)": "indices has type float64, expected int32 or int64",
    "IndexMap([0.5], 4)": "indices has type float64",
    "IndexMap(x > 1, 4)": "indices has type bool",
    "IndexMap(np.ma.array([0, 1], mask=[0, 1]), 4)": "indices is a masked array",
    "IndexMap([0], None)": "length is None",
    "permute(matrix, None)": "axes is None",
    "permute(matrix, (0.0, 1))": "an entry of axes is 0.0",
    "permute(matrix.astype(object), (1, 0))": "a has type object, which holds references",
    "permute(np.zeros(2, 'S3'), (0,))": "a has type |S3, whose elements are not of",
    "permute(x.astype('f2'), (0,), np.ones(4, 'i2'))": "out has type int16, but a has float16",
    "permute(x.astype(int), (0,), alpha=2)": "a has type int64",
    "permute_planned(plan, matrix.astype('f4'))": "a has type float32, but its plan",
    "permute_grouped([grid], [matrix])": "permutations[0] is of type Grid",
    "Grid((4, 4, 4), dtype=int)": "dtype is int64",
    "Grid((4, 4, 4.0))": "an entry of shape is 4.0",
    "Sphere(None, [])": "grid is of type NoneType",
    "Sphere(grid, [[0, 0, 0], [1]])": "miller must be a list or an array on the host",
    "to_grid(grid, psi)": "sphere is of type Grid, expected psikern.Sphere",
    "to_grid(sphere, psi.astype('c8'))": "psi has type complex64",
    "to_sphere(sphere, field.astype('f4'))": "field has type float32",
    "apply_potential(sphere, field, psi.real)": "psi has type float64",
    "Grid((4, 4, 4), padded_shape=(4, 4, 4.5))": "an entry of padded_shape is 4.5",
    "Sphere.from_offsets(grid, [0.5])": "offsets has type float64",
    "Sphere.from_offsets(None, [0])": "grid is of type NoneType",
    "Sphere.from_offsets(grid, [0], base=None)": "base is None",
    "good_box(identity * 1j, 1)": "cell has type complex128",
    "good_box(identity, None)": "cutoff is",
    "list_plane_waves(identity, 1, k='X')": "k has type <U1",
    "to_grid(sphere, psi, diagonal=np.ones(2, 'f4'))": "diagonal has type float32",
    "apply_potential(sphere, field, psi, alpha=None)": "alpha is not a number",
    "apply_kinetic_potential(sphere, field, wide + 0j, psi, out=out)": "wavevectors has type complex128",
    "apply_exchange(None, psi, sphere, psi, short, field)": "sphere is of type NoneType",
    "apply_exchange(sphere, psi, grid, psi, short, field)": "source_sphere is of type Grid",
    "apply_exchange(*both, short, field + 0j, out=out)": "kernel has type complex128",
    "apply_exchange(*both, [1, 1, 1], field, out=out)": "weights cannot be used: it is of type list",
    "to_pair_densities(*both, None)": "pair_sphere is of type NoneType",
    "apply_pair_potentials(sphere, pairs, sphere, psi, short, grid)": "sphere is of type Grid",
    "apply_pair_potentials(sphere, None, sphere, psi, short, None)": "pairs cannot be used",
    "spherical_harmonics(1.0, wide)": "degree is 1.0, expected an integer",
    "spherical_harmonics(1, [[0, 0, 1]])": "vectors cannot be used: it is of type list",
    "bessel_transform(0, x, x, x, 1, None)": "points is None, expected an integer",
    "interpolate(x, 1j, x)": "step is 1j, expected a real number",
    "interpolate(x, 1, 0.5)": "q cannot be used: it is of type float",
    "form_factors(0, x, 1, wide, out=matrix[:1])": "out has type float64, expected complex64 or complex128",
    "Atoms([[0, 0, 0]], [0.0], [1], [])": "species has type float64",
    "Augmentation(sphere, identity, labels, tables, 1)": "atoms is of type Sphere, expected psikern.Atoms",
    "Augmentation(atoms, identity, labels, tables + 0j, 1)": "tables has type complex128",
    "Augmentation(atoms, identity, labels, tables, None)": "step is not a number",
    "structure_factors(atoms, like=complex)": "like is of type type",
    "project(sphere, matrix, psi)": "atoms is of type Sphere, expected psikern.Atoms",
    "project(atoms, matrix.astype('f4'), psi)": "forms has type float32",
    "project(real_atoms, matrix, psi, out=out)": "out has type complex128, expected float32 or float64",
    "expand(atoms, matrix, psi.real)": "projections has type float64",
    "expand(real_atoms, matrix, matrix, alpha=1j)": "alpha has the imaginary part 1, but these are gamma",
    "apply_overlap(real_atoms, matrix, block + 0j, psi, out=out)": "matrices has type complex128",
    "accumulate_augmentation(atoms, block, out[0])": "augmentation is of type Atoms",
    "integrate_augmentation(augmentation, None)": "v cannot be used",
}
VALUE_ERRORS = {
    "scale(frozen, 2)": "the output x is read-only",
    "scale_columns(frozen.reshape(2, 2), y[:2])": "the output a is read-only",
    "copy(x, out=np.broadcast_to(1.0, 4))": "the output out is read-only",
    "copy(x, out=np.lib.stride_tricks.as_strided(y, (4,), (0,)))": "the output out overlaps itself",
    "scale(psikern.conjugated(psi), 2)": "the output x is a conjugated view",
    "axpy(y[:3], y[1:])": "y overlaps x without being the same array",
    "axpy(short, y)": "x has shape (3), but y has (4)",
    "sum(packed)": "x has a stride of 12 bytes on axis 0",
    "sum(misaligned)": "x is not aligned to 8 bytes",
    "scale_rows(matrix, short)": "v has extent 3 on axis 0, expected 2 (the rows of a)",
    "get_diagonals(matrix, out=short)": "out has shape (3)",
    "min_max(x, out=short)": "out has extent 3",
    "norm(x, out=short)": "out has shape (3), expected one element",
    "gemm(matrix, matrix, out=matrix)": "out overlaps a",
    "gemm(wide, wide)": "b has extent 2 on axis 0",
    "gemm(matrix, matrix, beta=1)": "beta is 1, but there is no out",
    "band_dot(psi, psi, out=y)": "out has extent 4",
    "band_norm(psi, gamma_origin=True)": "gamma_origin is True, expected the position of G = 0",
    "band_norm(psi, gamma_origin=-1)": "gamma_origin is -1",
    "band_norm(psi, gamma_origin=2)": "gamma_origin is 2, but psi has 2 plane waves",
    "band_residual(matrix, matrix, y[:2], out=frozen.reshape(2, 2))": "the output out is read-only",
    "IndexMap([0, 4], 4)": "indices[1] is 4, expected 0 to 3",
    "IndexMap(np.array([2**64 - 1]), 4)": "indices holds 18446744073709551615",
    "scatter_add(index_map, x, y)": "x has extent 4",
    "permute(matrix, (0, 0))": "axes (0, 0) repeats axis 0",
    "permute(matrix, (0, 2))": "axes (0, 2) names axis 2, but a has rank 2",
    "permute(matrix, range(40))": "axes has 40 entries",
    "permute(matrix, (1, 0), matrix)": "out overlaps a",
    "permute(wide, (1, 0), wide)": "out has shape (2, 3), but the permuted a has (3, 2)",
    "Permutation(matrix, (0,))": "axes has 1 entries, but a has rank 2",
    "permute_planned(plan, wide)": "a has shape (2, 3), but its plan has (2, 2)",
    "permute_planned(plan, wide[:, :2])": "a has the strides (3, 1), in elements, but its plan has (2, 1)",
    "permute_planned(plan, psikern.conjugated(matrix))": "a and its plan differ in conjugation",
    "permute_planned(plan, matrix, out=frozen.reshape(2, 2))": "out is read-only",
    "permute_grouped([plan], [matrix, matrix])": "permutations, arrays and out have 1, 2 and 1 entries",
    "permute_grouped([plan] * 2, [x.reshape(2, 2)] * 2, out=[matrix] * 2)": "out[1] overlaps out[0]",
    "permute_grouped([plan], [matrix], out=[matrix])": "entry 0: out overlaps the input",
    "Grid((4, 4))": "shape is (4, 4), expected three numbers",
    "Grid((4, 0, 4))": "shape[1] is 0",
    "Grid((4, 4, 4), miller_bound=(1, -1, 1))": "miller_bound[1] is -1",
    "Grid((4, 4, 4), device='gpu')": "device is 'gpu'",
    "Sphere(grid, [[0, 0, 0], [4, 0, 0]])": "in miller, ",
    "to_grid(sphere, psi, out=np.ones((3, 4, 4, 5), complex))": "out has extent 5",
    "accumulate_density(sphere, psi, y, field)": "weights has extent 4 on axis 0, expected 3",
    "Grid((4, 4, 4), padded_shape=(4, 3, 4))": "padded_shape[1] is 3",
    "Grid((4, 4, 4), padded_shape=(5, 4))": "padded_shape is (5, 4), expected three numbers",
    "Sphere.from_offsets(grid, [0, 64])": "offsets[1] is 64",
    "Sphere.from_offsets(grid, [1, 0], base=1)": "offsets[1] is 0",
    "Sphere.from_offsets(grid, [2], base=2)": "base is 2",
    "Sphere.from_offsets(grid, [[0]])": "offsets has rank 2",
    "good_box(wide, 1)": "cell has shape (2, 3), expected (3, 3)",
    "good_box(np.ones((3, 3)), 1)": "the vectors of cell",
    "good_box(identity, 1, ratio=0)": "ratio is 0",
    "list_plane_waves(identity, -1)": "cutoff is -1",
    "list_plane_waves(identity, 1, k=[0, 0])": "k has shape (2,), expected (3,)",
    "list_plane_waves(identity, 1, k=[0, 0.5, 0], gamma=True)": "k is not zero, but gamma is set",
    "to_grid(sphere, psi, beta=1)": "beta is 1, but there is no out",
    "to_grid(sphere, psi, out=fields[:, 1:])": "out has extent 63 on axis 1, expected 64",
    "to_sphere(sphere, fields[:, 1:])": "field has extent 63 on axis 1, expected 64",
    "to_sphere(sphere, fields, diagonal=short, out=out)": "diagonal has extent 3 on axis 0, expected 2",
    "accumulate_kinetic_density(sphere, psi, matrix, short, field)": "wavevectors has extent 2 on axis 1",
    "accumulate_kinetic_density(sphere, psi, wide, short, field[1:])": "tau has extent 3 on axis 0",
    "apply_kinetic_potential(sphere, field, wide, psi, beta=2)": "beta is 2, but there is no out",
    "apply_exchange(*both, y, field, out=out)": "weights has extent 4 on axis 0, expected 3",
    "apply_exchange(*both, short, field[:, 1:], out=out)": "kernel has extent 3 on axis 1, expected 4",
    "apply_exchange(*both, short, field, out=psi)": "out overlaps psi",
    "apply_exchange(*both, short, field, beta=1)": "beta is 1, but there is no out",
    "apply_exchange(sphere, psi, elsewhere, psi, short, field)": "source_sphere belongs to another grid",
    "apply_exchange(sphere, psi, None, psi, short, field, out=out)": "phi has extent 2 on axis 1",
    "apply_exchange(sphere, psi, sphere, pairs[:, 1:], short, field)": "phi holds spinors, but psi does not",
    "apply_exchange(half, psi, sphere, psi, short, field, out=out)": "out is on a gamma sphere",
    "accumulate_exchange(*both, short, field, fields[1:])": "field has extent 2 on axis 0, expected 3",
    "apply_symmetric_exchange(half, psi, short, field, alpha=1j, out=out)": "alpha has the imaginary part 1",
    "apply_mutual_exchange(*weighted * 2, field, out_a=out, out_b=out)": "out_b overlaps out_a",
    "apply_mutual_exchange(*weighted * 2, field, beta=1, out_a=out)": "beta is 1, but there is no out_b",
    "to_pair_densities(*both, sphere, out=pairs[1:])": "out has extent 2 on axis 0, expected 3",
    "apply_pair_potentials(sphere, pairs[:, 1:], sphere, psi, short, sphere)": "pairs has extent 2 on axis 1",
    "spherical_harmonics(9, wide)": "degree is 9, expected 0 to 8",
    "spherical_harmonics(1, wide, out=matrix[:1])": "out has extent 1 on axis 0, expected 4",
    "spherical_harmonics(1, matrix)": "vectors has extent 2 on axis 1, expected 3",
    "bessel_transform(2**32, x, x, x, 1, 4)": "degree is 4294967296, expected 0 to 8",
    "bessel_transform(0, x, x, x, 1, -1)": "points is -1, expected 0 or more",
    "bessel_transform(0, x, x, x, 1, 3, out=y)": "out has extent 4 on axis 0, expected 3 (points)",
    "interpolate(x, 0, x, out=y)": "step is 0, expected a positive number",
    "interpolate(x, 1, x, out=short)": "out has extent 3 on axis 0, expected 4",
    "form_factors(0, x, 1, wide, interpolation=1)": "interpolation is 1, expected one of 'cubic', 'spline'",
    "Atoms([[0, 0, 0]], [1], [4], [])": "species[0] is 1, but channels has 1 species, counted from 0",
    "Atoms([[0, np.nan, 0]], [0], [4], [])": "positions[0, 1] is nan",
    "Atoms(*listed, k=[0, 0.5, 0], gamma=True)": "k[1] is 0.5, but gamma atoms need k = 0",
    "Augmentation(atoms, identity, [[0, 0, 0], [0, 1, 2]], tables, 1)": "labels[1, 2] is 2, expected m",
    "Augmentation(atoms, identity, labels, tables, 1, signs=[1, 0])": "signs[1] is 0, expected 1 or -1",
    "Augmentation(atoms, identity, labels, tables[:, :2], 1)": "tables has extent 2 on axis 1",
    "Augmentation(atoms, identity, labels, tables, 0.5)": "tables ends at 3.5 on axis 3",
    "structure_factors(atoms, out=out)": "out has extent 3 on axis 0, expected 1",
    "project(atoms, wide, psi, out=out)": "forms has extent 3 on axis 1, expected 2",
    "project(atoms, matrix, psi, out=psi)": "out overlaps psi",
    "expand(atoms, matrix, psi, beta=1)": "beta is 1, but there is no out",
    "apply_atom_matrices(atoms, block[:, :1, :1], psi, out=out)": "matrices has extent 1 on axis 1",
    "accumulate_density_matrices(atoms, psi, y, block)": "weights has extent 4 on axis 0, expected 3",
    "apply_nonlocal(atoms, matrix, np.ones((4, 1, 2, 2)), psi)": "matrices has shape (4, 1, 2, 2), which is",
    "accumulate_augmentation(augmentation, block, out)": "matrices has rank 3",
    "integrate_augmentation(augmentation, psi, out=block[None])": "out has extent 1 on axis 0, expected 3",
    "Symmetry(identity, [-identity], [[0, 0, 0]], [])": "the operations do not form a group",
    "symmetrize(None, psi, spin_basis='z')": "spin_basis is 'z', expected one of 'pauli', 'up_down'",
    "set_num_threads(0)": "threads is 0",
    "set_num_threads(10**6)": "threads is 1000000",
}


@pytest.mark.parametrize("call", [*TYPE_ERRORS, *VALUE_ERRORS])
def test_refusal(call):
    kind, messages = (TypeError, TYPE_ERRORS) if call in TYPE_ERRORS else (ValueError, VALUE_ERRORS)
    with pytest.raises(kind, match="^" + re.escape(f"{call.partition('(')[0]}: {messages[call]}")):
        eval(f"psikern.{call}")
    assert all(
        (array == 1).all() for array in (y, short, matrix, wide, psi, field, out, pairs, fields, block)
    )


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.0.0", reason="NumPy 1 has no such arrays")
def test_rank_33():
    with pytest.raises(ValueError, match="x has rank 33"):
        psikern.sum(np.ones((1,) * 33))


def test_a_missing_gpu_says_why():
    with pytest.raises(psikern.UnavailableError, match=r"^Grid: .*(CUDA|GPU)"):
        psikern.Grid((4, 4, 4), device="cuda:99")
