"""Random plane waves on small grids, with NumPy's transforms as the reference."""

import functools

import numpy as np

import psikern
from draws import COMPLEX

GRID_AXES = (-3, -2, -1)


@functools.cache
def grid_for(shape, device, dtype, first_axis_fastest):
    """Few and cached, since a GPU compiles kernels for each."""
    general = 17 in shape
    return psikern.Grid(
        shape, device=device, dtype=dtype, first_axis_fastest=first_axis_fastest, never_compile=general
    )


class Waves:
    def __init__(self, d, grid, gamma):
        self.shape, self.gamma = grid.shape, gamma
        self.first_axis_fastest = grid._first_axis_fastest
        box = np.stack(np.meshgrid(*(np.arange(-(n // 4), n // 4 + 1) for n in grid.shape)), -1).reshape(
            -1, 3
        )
        if gamma:
            box = box[box @ [10000, 100, 1] >= 0]
        self.miller = d.rng.permutation(box)[: d.one_of(11, len(box), 1, 0)]
        self.sphere = psikern.Sphere(grid, d.one_of(self.miller, self.miller.tolist()), gamma=gamma)
        self.npw = len(self.miller)

    def to_grid(self, psi):
        box = np.zeros(psi.shape[:-1] + self.shape, complex)
        box[(..., *self.miller.T)] = psi * np.where(self.gamma & self.miller.any(axis=1), 2, 1)
        field = np.fft.ifftn(box, axes=GRID_AXES, norm="forward")
        return field.real if self.gamma else field

    def to_sphere(self, field):
        return np.fft.fftn(field, axes=GRID_AXES, norm="forward")[(..., *self.miller.T)]

    def flat(self, field):
        """With one axis for the last three, in the grid's order."""
        ordered = field.swapaxes(-1, -3) if self.first_axis_fastest else field
        return ordered.reshape((*field.shape[:-3], np.prod(field.shape[-3:])))

    def real_at_origin(self, psi):
        """As a result on a gamma sphere is."""
        return np.where(self.gamma & ~self.miller.any(axis=1), psi.real, psi)


def draw_problem(d, gamma=(False, True)):
    """The complex type, the grid, plane waves on it, and the leading axes of bands."""
    dtype = d.dtype(COMPLEX)
    shape, first_axis_fastest = d.one_of(((6, 8, 5), False), ((4, 17, 3), False), ((4, 17, 3), True))
    grid = grid_for(shape, d.backend.device, dtype, first_axis_fastest)
    waves, bands = Waves(d, grid, d.one_of(*gamma)), d.one_of(3, 2, 1, 0)
    return dtype, grid, waves, (bands,) if waves.gamma else d.one_of((bands,), (bands, 2), ())
