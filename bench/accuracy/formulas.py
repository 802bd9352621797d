"""Random inputs, and each operation written out in NumPy in any precision. Nothing here uses psikern."""

import itertools
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
AXES = (-3, -2, -1)
ATOMS, CHANNELS, SOURCES = 8, 4, 4
TABLE_STEP = 1 / 64


def draw(shape: tuple[int, int, int], bands: int) -> dict[str, Values]:
    """Double-precision inputs. The cell is a cube of side 2 pi, so wavevectors are Miller indices."""
    random = np.random.default_rng(0)
    reach = min(shape) // 4
    cube = np.indices([2 * reach + 1] * 3).reshape(3, -1).T - reach
    miller = cube[(cube**2).sum(axis=1) <= reach**2]

    def complex_noise(*extents: int) -> Values:
        return random.normal(size=extents) + 1j * random.normal(size=extents)

    orders, signs = itertools.permutations(range(3)), list(itertools.product((1, -1), repeat=3))
    rotations = np.array([np.diag(sign)[list(order)] for order in orders for sign in signs])
    origin = np.array([1, 2, 5]) / 16
    return {
        "miller": miller,
        "psi": complex_noise(bands, len(miller)),
        "phi": complex_noise(SOURCES, len(miller)),
        "field": complex_noise(bands, *shape),
        "weights": random.random(bands),
        "source_weights": random.random(SOURCES),
        "v": random.normal(size=shape),
        "kernel": random.random(shape),
        "positions": random.random((ATOMS, 3)),
        "forms": complex_noise(CHANNELS, len(miller)),
        "matrices": random.normal(size=(ATOMS, CHANNELS, CHANNELS)),
        "rotations": rotations,
        "translations": origin - rotations @ origin,
    }


def radial(degree: int, q: Values) -> Values:
    """The augmentation table of one L. It is a cubic, which interpolation reproduces exactly."""
    return (q / 32) ** degree * (1 - q / 64)


class Formulas:
    def __init__(self, inputs: dict[str, Values], real: type[np.floating[Any]]) -> None:
        self.real = real
        self.x: dict[str, Values] = {
            name: values if values.dtype.kind == "i" else values.astype(np.result_type(values, real))
            for name, values in inputs.items()
        }
        self.pi = 4 * np.arctan(real(1))
        self.shape = self.x["v"].shape
        self.slots = (..., *(self.x["miller"] % self.shape).T)

    def on_grid(self, psi: Values) -> Values:
        boxes = np.zeros((len(psi), *self.shape), psi.dtype)
        boxes[self.slots] = psi
        return np.fft.ifftn(boxes, axes=AXES, norm="forward")

    def on_sphere(self, fields: Values) -> Values:
        return np.fft.fftn(fields, axes=AXES, norm="forward")[self.slots]

    def weighted_squares(self, fields: Values) -> Values:
        return np.tensordot(self.x["weights"], fields.real**2 + fields.imag**2, 1)

    @cached_property
    def bands(self) -> Values:
        return self.on_grid(self.x["psi"])

    @cached_property
    def gradients(self) -> list[Values]:
        return [self.on_grid(1j * (g * self.x["psi"])) for g in self.x["miller"].T]

    @cached_property
    def phases(self) -> Values:
        phases: Values = np.exp(-2j * self.pi * (self.x["positions"] @ self.x["miller"].T))
        return phases

    @cached_property
    def projectors(self) -> Values:
        """(atom, channel, G)"""
        projectors: Values = self.phases[:, None] * self.x["forms"]
        return projectors

    def to_grid(self) -> Any:
        return self.bands

    def to_sphere(self) -> Any:
        return self.on_sphere(self.x["field"])

    def accumulate_density(self) -> Any:
        return self.weighted_squares(self.bands)

    def apply_potential(self) -> Any:
        return self.on_sphere(self.x["v"] * self.bands)

    def accumulate_kinetic_density(self) -> Any:
        return sum(map(self.weighted_squares, self.gradients))

    def apply_kinetic_potential(self) -> Any:
        pairs = zip(self.x["miller"].T, self.gradients, strict=True)
        return sum(-1j * (g * self.on_sphere(self.x["v"] * gradient)) for g, gradient in pairs)

    def apply_exchange(self) -> Any:
        total = np.zeros_like(self.bands)
        for weight, phi in zip(self.x["source_weights"], self.on_grid(self.x["phi"]), strict=True):
            pairs = np.fft.fftn(phi.conj() * self.bands, axes=AXES)
            total += weight * phi * np.fft.ifftn(self.x["kernel"] * pairs, axes=AXES)
        return self.on_sphere(total)

    def project(self) -> Any:
        return self.x["psi"] @ self.projectors.reshape(ATOMS * CHANNELS, -1).conj().T

    def apply_nonlocal(self) -> Any:
        projections = self.project().reshape(-1, ATOMS, CHANNELS)
        return np.tensordot(np.einsum("aij,baj->bai", self.x["matrices"], projections), self.projectors, 2)

    def accumulate_augmentation(self) -> Any:
        """For the channels s, y, z, x, whose products split into the degrees 0, 1 and 2 by hand."""
        g = self.x["miller"].T[[1, 2, 0]].astype(self.real)
        q = np.sqrt((g**2).sum(axis=0))
        unit, same = g / np.maximum(q, 1), np.eye(3)[..., None]
        functions = np.empty((CHANNELS, CHANNELS, len(q)), self.phases.dtype)
        functions[0, 0] = radial(0, q)
        functions[0, 1:] = functions[1:, 0] = -1j * np.sqrt(self.real(3)) * unit * radial(1, q)
        functions[1:, 1:] = same * radial(0, q) - (3 * unit[:, None] * unit - same) * radial(2, q)
        return (np.tensordot(self.x["matrices"], functions, 2) * self.phases).sum(axis=0) / (4 * self.pi)

    def symmetrize(self) -> Any:
        box, miller = np.zeros(self.shape, self.x["psi"].dtype), self.x["miller"]
        box[self.slots] = self.x["psi"][0]
        terms = [
            np.exp(-2j * self.pi * (miller @ shift)) * box[tuple((miller @ rotation % self.shape).T)]
            for rotation, shift in zip(self.x["rotations"], self.x["translations"], strict=True)
        ]
        return np.mean(terms, axis=0)

    def accumulate_grid_density(self) -> Any:
        return self.weighted_squares(self.x["field"])

    def band_norm(self) -> Any:
        return np.sqrt((self.x["psi"].real ** 2 + self.x["psi"].imag ** 2).sum(axis=1))
