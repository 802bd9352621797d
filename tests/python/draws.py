"""Random arrays in random layouts, on any back end, with their values kept on the host."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

REAL = [np.float64, np.float32]
COMPLEX = [np.complex128, np.complex64]
PAULI = np.array([[[1, 0], [0, 1]], [[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])


def real_of(dtype):
    return np.finfo(dtype).dtype.type


def complex_of(dtype):
    return np.result_type(dtype, np.complex64).type


def is_complex(dtype):
    return np.dtype(dtype).kind == "c"


class Draws:
    """Hypothesis chooses types, shapes and options; a generator that it seeds, the values and layouts."""

    def __init__(self, backend, data):
        self.backend = backend
        self.data = data
        self.rng = np.random.default_rng(self.integer(0, 2**16))
        self.values = {}
        self.guards = []
        self.single = False

    def integer(self, lowest, highest):
        return self.data.draw(st.integers(lowest, highest))

    def one_of(self, *choices):
        return choices[self.integer(0, len(choices) - 1)]

    def dtype(self, choices=COMPLEX + REAL):
        dtype = self.one_of(*choices)
        self.single |= real_of(dtype) == np.float32
        return dtype

    def or_real(self, dtype):
        return self.one_of(dtype, real_of(dtype))

    def or_double(self, dtype):
        return self.one_of(dtype, np.result_type(dtype, np.float64).type)

    def extent(self):
        return self.one_of(3, 5, 2, 1, 17, 4, 0, 33)

    def shape(self, lowest=0, highest=3):
        return tuple(self.extent() for _ in range(self.integer(lowest, highest)))

    def random(self, shape, dtype):
        """From 0.5 to 2 in magnitude, part by part, so that quotients are tame."""
        parts = self.rng.uniform(0.5, 2, (2, *shape)) * self.rng.choice([-1, 1], (2, *shape))
        return np.asarray(parts[0] + 1j * parts[1] if is_complex(dtype) else parts[0]).astype(dtype)

    def factor(self, dtype):
        return self.random((), dtype).item()

    def place(self, values, written=False):
        """`values` in a view of a larger array, whose other elements must stay as they are."""
        backend = self.backend.writer if written else self.backend
        if not backend.steps:
            return self.remember(backend.put(values), values)
        order = self.rng.permutation(values.ndim)
        shape, index = [], []
        for extent in np.array(values.shape, int)[order].tolist():
            step, pad = int(self.rng.choice(backend.steps)), int(self.rng.integers(2))
            shape.append(extent * abs(step) + pad)
            index.append(slice(pad, None, step) if step > 0 else slice(None, 0 if pad else None, -1))
        index, axes = (*index, ...), np.argsort(order).tolist()
        base, free = np.full(shape, 77, values.dtype), np.zeros(shape, bool)
        base[index].transpose(axes)[...] = values
        free[index] = written
        placed = backend.put(base)
        self.guards.append((backend, placed, base, ~free))
        return self.remember(backend.view(placed, index, axes), values)

    def remember(self, array, values):
        wide = np.result_type(values, np.float64) if values.dtype.kind in "fc" else values.dtype
        self.values[id(array)] = array, values.astype(wide)
        return array

    def input(self, shape, dtype, positive=False):
        """May be a broadcast or a conjugated view."""
        values = self.random(shape, dtype)
        values = np.asarray(abs(values)) if positive else values
        if values.ndim > 0 and values.size > 0 and self.backend.steps and self.rng.random() < 0.15:
            array = self.backend.broadcast(self.place(values[:1]), shape)
            return self.remember(array, np.broadcast_to(values[:1], shape))
        if is_complex(dtype) and self.rng.random() < 0.25:
            return self.remember(self.backend.conjugate(self.place(values)), np.asarray(values.conj()))
        return self.place(values)

    def updated(self, shape, dtype):
        return self.place(self.random(shape, dtype), written=True)

    def out(self, shape, dtype):
        """None, or an array of NaN."""
        return self.place(np.full(shape, np.nan, dtype), written=True) if self.one_of(False, True) else None

    def out_and_beta(self, shape, dtype, beta_type=None):
        """Also the term that `beta` adds to the result."""
        if self.one_of(True, False):
            return self.out(shape, dtype), 0, 0
        out, beta = self.updated(shape, dtype), self.factor(beta_type or dtype)
        return out, beta, beta * self[out]

    def __getitem__(self, array):
        """The values that `array` was made with, in double precision."""
        return self.values[id(array)][1]

    def close(self, actual, expected, terms=1):
        """Rounding is relative to the largest value, or to the number of terms of a sum that cancels."""
        assert np.shape(actual) == np.shape(expected)
        scale = max(np.max(abs(expected), initial=0), terms)
        tolerance = 32 * np.finfo(np.float32 if self.single else np.float64).eps
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale, equal_nan=False)

    def check(self, array, expected, terms=1):
        self.close(self.backend.writer.get(array), expected, terms)

    def check_result(self, result, out, dtype, expected, terms=1):
        if out is not None:
            assert result is out
            return self.check(out, expected, terms)
        assert isinstance(result, self.backend.array_type)
        values = self.backend.get(result)
        assert values.dtype == dtype
        return self.close(values, expected, terms)

    def check_guards(self):
        for backend, placed, base, fixed in self.guards:
            assert backend.get(placed)[fixed].tobytes() == base[fixed].tobytes(), "a stray write"


def drawn(body):
    """Turns `body(d: Draws)` into a Hypothesis test on every back end."""

    def test(backend, data):
        draws = Draws(backend, data)
        body(draws)
        draws.check_guards()

    test.__name__ = test.__qualname__ = body.__name__
    return given(data=st.data())(test)
