"""Scatter, gather and symmetrisation against NumPy."""

import itertools

import numpy as np

import psikern
from draws import COMPLEX, drawn, real_of


@drawn
def test_scatter_and_gather(d):
    dtype, bands, length = d.dtype(), d.shape(0, 1), d.extent() + 1
    if d.one_of(True, False):
        indices = d.rng.integers(length, size=d.extent())
        table = psikern.IndexMap(d.one_of(indices, indices.tolist()), length, device=d.backend.device)
        assert (table.count, table.length, table.device) == (len(indices), length, d.backend.device)
        scatter, gather = psikern.scatter_add, psikern.gather_add
    else:
        indices = d.rng.permutation(length)[: d.extent()]
        table = d.place(indices.astype(d.one_of(np.int32, np.int64)))
        scatter, gather = psikern.scatter_add_unchecked, psikern.gather_add_unchecked
    weights, alpha = d.one_of(d.input(indices.shape, d.or_real(dtype)), None), d.factor(dtype)
    matrix = alpha * (indices == np.arange(length)[:, None]) * (1 if weights is None else d[weights])
    for function, product in [(scatter, matrix.T), (gather, matrix)]:
        x, y = d.input(bands + product.shape[:1], dtype), d.updated(bands + product.shape[1:], dtype)
        function(table, x, y, alpha=alpha, weights=weights)
        d.check(y, d[y] + d[x] @ product, 8)


TO_PAULI = np.array([[1, 1, 0, 0], [0, 0, 2, 0], [0, 0, 0, -2], [1, -1, 0, 0]])


def in_pauli_basis(values, basis, function):
    if basis == "pauli" or len(values) == 1:
        return function(values)
    change = TO_PAULI if len(values) == 4 else TO_PAULI[::3, :2]
    return np.linalg.solve(change, function(change @ values))


@drawn
def test_symmetrize(d):
    """A fourfold screw axis, whose odd powers may reverse time."""
    turn = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
    rotations = [np.linalg.matrix_power(turn, power) for power in range(4)]
    translations = [[0, 0, power / 4] for power in range(4)]
    reversal = d.one_of(None, [False, True, False, True])
    miller = d.rng.permutation(list(itertools.product(range(-1, 2), range(-1, 2), range(d.integer(1, 3)))))
    cell = [[2, 0, 0], [0, 2, 0], [0, 0, 3]]
    plan = psikern.Symmetry(
        cell, rotations, translations, miller, time_reversal=reversal, device=d.backend.device
    )
    assert (plan.npw, plan.device) == (len(miller), d.backend.device)

    def average(values):
        total = 0
        for rotation, translation, flag in zip(rotations, translations, reversal or [False] * 4, strict=True):
            spin = np.eye(len(values))
            spin[1:, 1:] = (-1) ** flag * (rotation if len(values) == 4 else 1)
            images = [miller.tolist().index(h) for h in (miller @ rotation).tolist()]
            total = total + np.exp(-2j * np.pi * miller @ translation) * (spin @ values[:, images])
        return total / 4

    shape, basis = (*d.one_of((4,), (2,), (1,), ()), len(miller)), d.one_of("pauli", "up_down")
    f = d.updated(shape, d.dtype(COMPLEX))
    psikern.symmetrize(plan, f, spin_basis=basis)
    d.check(f, in_pauli_basis(np.atleast_2d(d[f]), basis, average).reshape(shape), 4)


def draw_classes(d):
    """Disjoint classes, with repeats inside them, that leave the last position out."""
    classes, slots = d.extent(), d.integer(1, 6)
    positions = d.rng.permutation(classes * slots).reshape(classes, slots)
    indices = np.take_along_axis(positions, d.rng.integers(slots, size=positions.shape), 1)
    return indices, d.place(indices.astype(np.int32)), indices.size + 1


@drawn
def test_symmetrize_classes(d):
    indices, table, length = draw_classes(d)
    x = d.updated((length,), d.dtype())
    psikern.symmetrize_classes(table, x)
    d[x][indices] = d[x][indices].mean(axis=1, keepdims=True)
    d.check(x, d[x])


@drawn
def test_symmetrize_classes_with_phases(d):
    (indices, table, length), dtype = draw_classes(d), d.dtype(COMPLEX)
    counts = d.place(d.rng.integers(1, 4, len(indices), dtype=np.int32))
    phases, spins = d.input(indices.shape, dtype), d.input((indices.shape[1], 3, 3), real_of(dtype))

    def average(values):
        matrices = np.tile(np.eye(len(values)), (indices.shape[1], 1, 1))
        matrices[:, 1:, 1:] = d[spins] if len(values) == 4 else 0
        sums = np.einsum("cj,jst,tcj->sc", d[phases], matrices, values[:, indices])
        terms = np.einsum("cj,jts,tc->scj", d[phases].conj(), matrices, sums / (indices.shape[1] * d[counts]))
        result = values.copy()
        result[:, indices] = 0
        np.add.at(result, (slice(None), indices), terms)
        return result

    x = d.updated((length,), dtype)
    psikern.symmetrize_classes_phased(table, counts, phases, x)
    d.check(x, average(d[x][None])[0], 16)
    spinor, basis = d.updated((4, length), dtype), d.one_of("pauli", "up_down")
    psikern.symmetrize_classes_spinor(table, counts, phases, spins, *spinor, spin_basis=basis)
    d.check(spinor, in_pauli_basis(d[spinor], basis, average), 64)
