"""Elementwise operations, reductions and gemm against NumPy."""

import numpy as np

import psikern
from draws import COMPLEX, REAL, drawn, is_complex, real_of


@drawn
def test_fill_and_scale(d):
    dtype, shape = d.dtype(), d.shape()
    x, y, value = d.updated(shape, dtype), d.updated(shape, dtype), d.factor(d.or_real(dtype))
    psikern.fill(x, value)
    d.check(x, np.full(shape, value))
    psikern.scale(y, value)
    d.check(y, d[y] * value)


@drawn
def test_copy(d):
    dtype, shape = d.dtype(), d.shape()
    x, out = d.input(shape, dtype), d.out(shape, d.dtype(COMPLEX if is_complex(dtype) else COMPLEX + REAL))
    d.check_result(psikern.copy(x, out=out), out, dtype, d[x])


@drawn
def test_scale_rows_and_columns(d):
    dtype, shape = d.dtype(), d.shape(2, 2)
    a = d.updated(shape, dtype)
    rows, columns = (d.input((extent,), d.or_real(dtype)) for extent in shape)
    psikern.scale_rows(a, rows)
    d.check(a, d[a] * d[rows][:, None])
    psikern.scale_columns(a, columns)
    d.check(a, d[a] * d[rows][:, None] * d[columns])


@drawn
def test_diagonals(d):
    dtype, shape = d.dtype(), d.shape(2, 3)
    i = np.arange(min(shape[-2:]))
    short = (*shape[:-2], len(i))
    matrices, out = d.input(shape, dtype), d.out(short, dtype)
    d.check_result(psikern.get_diagonals(matrices, out=out), out, dtype, d[matrices][..., i, i])
    target, values = d.updated(shape, dtype), d.input(short, d.or_real(dtype))
    psikern.add_to_diagonals(values, target)
    d[target][..., i, i] += d[values]
    d.check(target, d[target])


@drawn
def test_multiply_and_divide(d):
    dtype, shape = d.dtype(), d.shape()
    types = d.one_of((dtype, dtype), (real_of(dtype), dtype), (dtype, real_of(dtype)))
    x, y = (d.input(shape, one) for one in types)
    for ours, theirs in [(psikern.multiply, np.multiply), (psikern.divide, np.divide)]:
        out = d.out(shape, dtype)
        d.check_result(ours(x, y, out=out), out, dtype, theirs(d[x], d[y]))


@drawn
def test_linear_combinations(d):
    dtype, shape = d.dtype(), d.shape()
    x, y, a, b = d.input(shape, dtype), d.input(shape, dtype), d.factor(dtype), d.factor(dtype)
    out = d.out(shape, dtype)
    d.check_result(psikern.linear_combination(x, y, a=a, b=b, out=out), out, dtype, a * d[x] + b * d[y], 4)
    z = d.updated(shape, dtype)
    psikern.axpy(x, z, alpha=a)
    d.check(z, d[z] + a * d[x], 4)
    z = d.updated(shape, dtype)
    psikern.axpby(x, z, alpha=a, beta=b)
    d.check(z, b * d[z] + a * d[x], 4)


@drawn
def test_gemm(d):
    dtype, (m, n, k) = d.dtype(), d.shape(3, 3)
    a, b, alpha = d.input((m, k), dtype), d.input((k, n), dtype), d.factor(dtype)
    out, beta, kept = d.out_and_beta((m, n), dtype)
    result = psikern.gemm(a, b, alpha=alpha, beta=beta, out=out)
    d.check_result(result, out, dtype, alpha * np.einsum("ik,kj", d[a], d[b]) + kept, k + 4)


def check_reduction(d, result, out, expected, terms=1):
    if out is None:
        assert type(result) is (complex if np.iscomplexobj(expected) else float)
        d.close(result, expected, terms)
    else:
        d.check_result(result, out, None, expected, terms)


@drawn
def test_sums(d):
    dtype, shape = d.dtype(), d.shape()
    x, y = d.input(shape, dtype), d.input(shape, dtype)
    for function, arrays, expected in [
        (psikern.sum, [x], d[x].sum()),
        (psikern.dot, [x, y], (d[x] * d[y]).sum()),
        (psikern.dotc, [x, y], np.vdot(d[x], d[y])),
        (psikern.norm, [x], np.sqrt((abs(d[x]) ** 2).sum())),
    ]:
        out = d.out((), dtype if np.iscomplexobj(expected) else real_of(dtype))
        check_reduction(d, function(*arrays, out=out), out, expected, d[x].size)


@drawn
def test_extremes(d):
    dtype, shape = d.dtype(REAL), d.shape()
    x, lower, upper = d.updated(shape, dtype), d.factor(dtype), d.factor(dtype)
    expected = (d[x].min(initial=np.inf), d[x].max(initial=-np.inf))
    for function, limits in [(psikern.min_max, ()), (psikern.clamp_min_max, (lower, upper))]:
        out = d.out((2,), dtype)
        result = function(x, *limits, out=out)
        assert (result if out is None else tuple(d.backend.writer.get(result))) == expected
    d.check(x, np.minimum(np.maximum(d[x], lower), upper))


def test_default_factors(backend):
    x, y = backend.put([1.0, 2.0]), backend.writer.put([10.0, 20.0])
    assert backend.get(psikern.linear_combination(x, y)).tolist() == [11, 22]
    psikern.axpy(x, y)
    psikern.axpby(x, y)
    assert backend.writer.get(y).tolist() == [12, 24]


def test_three_copies_of_one_plus_i(backend):
    x = backend.put(np.full(3, 1 + 1j))
    assert psikern.dotc(x, x) == 6
    assert psikern.dot(x, x) == 6j
    row, column = backend.put(np.full((1, 3), 1 + 1j)), backend.put(np.full((3, 1), 1 + 1j))
    assert backend.get(psikern.gemm(backend.conjugate(row), column)).tolist() == [[6]]


def test_nan_and_range(backend):
    x = backend.writer.put([np.nan, -2, 3])
    assert psikern.clamp_min_max(x, 0, 1) == (-2, 3)
    np.testing.assert_array_equal(backend.writer.get(x), [np.nan, 0, 1])
    np.testing.assert_allclose(psikern.norm(backend.put([3e200, 4e200])), 5e200, rtol=1e-15)
