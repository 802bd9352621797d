"""Harmonics, Bessel functions and interpolation from their definitions."""

import math

import numpy as np
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import leggauss


def harmonic(degree, m, vectors):
    length = np.linalg.norm(vectors, axis=1)
    x, y, z = vectors.T / np.where(length > 0, length, 1)
    turn, ratio = (x + 1j * y) ** abs(m), math.factorial(degree - abs(m)) / math.factorial(degree + abs(m))
    norm = math.sqrt((2 * degree + 1) / (4 * np.pi) * ratio * (2 if m else 1))
    values = norm * Legendre.basis(degree).deriv(abs(m))(z) * (turn.real if m >= 0 else turn.imag)
    return values * ((length > 0) | (degree == 0))


def harmonics(degree, vectors):
    return np.array([harmonic(degree, m, vectors) for m in range(-degree, degree + 1)])


def bessel(degree, x):
    """From the expansion of a plane wave in Legendre polynomials."""
    t, weights = leggauss(48)
    return (
        (-1j) ** degree / 2 * np.exp(1j * np.multiply.outer(x, t)) @ (weights * Legendre.basis(degree)(t))
    ).real


def cubic_weights(points, x):
    first = min(int(x), points - 4)
    weights, nodes = np.zeros(points), range(first, first + 4)
    for j in nodes:
        weights[j] = math.prod((x - other) / (j - other) for other in nodes if other != j)
    return weights


def spline_weights(points, x):
    """From the second derivatives, which are linear across the second point and the last but one."""
    unit = np.eye(points)
    second = np.diff(unit, 2, axis=0)
    equations = np.vstack([second + 6 * unit[1:-1], second[[0, -1]]])
    curvatures = np.linalg.solve(equations, np.vstack([6 * second, np.zeros((2, points))]))
    first = min(int(x), points - 2)
    ends, shares = [first, first + 1], np.array([first + 1 - x, x - first])
    return shares @ unit[ends] + (shares**3 - shares) / 6 @ curvatures[ends]


def interpolated(tables, step, q, interpolation):
    weights_at, points = {"cubic": cubic_weights, "spline": spline_weights}[interpolation], tables.shape[-1]
    return tables @ np.reshape([weights_at(points, x) for x in q / step], (len(q), points)).T


def directions():
    """Unit vectors and weights that integrate polynomials up to degree 17."""
    z, weights = leggauss(9)
    ring = np.outer(np.sqrt(1 - z**2), np.exp(2j * np.pi * np.arange(18) / 18)).ravel()
    return np.column_stack([ring.real, ring.imag, z.repeat(18)]), weights.repeat(18) * np.pi / 9
