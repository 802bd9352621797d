"""Permutation against numpy.transpose."""

import numpy as np
import pytest

import psikern
from draws import drawn


def draw_transposition(d):
    shape = tuple(d.one_of(3, 2, 5, 1, 9, 0) for _ in range(d.integer(0, 5)))
    axes = [axis - len(shape) * d.integer(0, 1) for axis in d.rng.permutation(len(shape)).tolist()]
    return shape, d.one_of(tuple(axes), axes, np.array(axes, int)), tuple(shape[axis] for axis in axes)


@drawn
def test_permute_with_factors(d):
    dtype, (shape, axes, permuted) = d.dtype(), draw_transposition(d)
    a, alpha = d.input(shape, dtype), d.factor(dtype)
    expected = alpha * d[a].transpose(axes)
    out, beta, kept = d.out_and_beta(permuted, dtype)
    d.check_result(psikern.permute(a, axes, out, alpha=alpha, beta=beta), out, dtype, expected + kept, 4)
    out, beta, kept = d.out_and_beta(permuted, dtype)
    plan = psikern.Permutation(a, axes, out=out)
    assert plan.shape == permuted
    result = psikern.permute_planned(plan, a, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, dtype, expected + kept, 4)


@drawn
def test_permute_moves_every_type(d):
    shape, axes, _ = draw_transposition(d)
    for dtype in map(np.dtype, ["?", "i1", "u1", "i2", "f2", "i4", "f4", "i8", "f8", "c8", "c16"]):
        values = np.asarray(d.rng.integers(100, size=shape)).astype(dtype)
        result = d.backend.get(psikern.permute(d.place(values), axes))
        np.testing.assert_array_equal(result, values.transpose(axes), strict=True)
        assert result.flags.c_contiguous


@drawn
def test_permute_grouped(d):
    plans, arrays, outs, expected, types = [], [], [], [], []
    alpha, beta = d.factor(float), d.one_of(0, 2)
    for _ in range(d.integer(0, 4)):
        types.append(d.dtype())
        shape, axes, permuted = draw_transposition(d)
        arrays.append(d.input(shape, types[-1]))
        outs.append(d.updated(permuted, types[-1]) if beta else None)
        plans.append(psikern.Permutation(arrays[-1], axes, out=outs[-1]))
        expected.append(alpha * d[arrays[-1]].transpose(axes) + (beta * d[outs[-1]] if beta else 0))
    results = psikern.permute_grouped(plans, arrays, alpha=alpha, beta=beta, out=outs if beta else None)
    for entry in zip(results, outs, types, expected, strict=True):
        d.check_result(*entry, 4)


@pytest.mark.parametrize("dtype", [">f8", ">c16", "u8", "M8[s]", "S2", "U4", "f4,i4", np.longdouble])
def test_permute_moves_the_types_that_only_numpy_has(dtype):
    size = np.dtype(dtype).itemsize
    a = np.frombuffer(bytes(range(6 * size)), dtype).reshape(2, 3)
    expected = a.view(f"V{size}").T.tobytes()
    result = psikern.permute(a, (1, 0))
    assert (result.dtype, result.tobytes()) == (a.dtype, expected)


def test_permute_reverses_many_axes():
    a = np.arange(2**12, dtype=np.int16).reshape((2,) * 12 + (1,) * 20)
    np.testing.assert_array_equal(psikern.permute(a, reversed(range(32))), a.T)
