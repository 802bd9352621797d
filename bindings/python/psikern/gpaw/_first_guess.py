"""Real bands on the grid from atomic orbitals, with which GPAW starts a run. It takes them one at a time."""

from typing import Any

import numpy as np

import psikern
from psikern.gpaw._seams import Step, Values, require, require_arrays

# With fewer bands, listing an orbital's points costs more than it saves.
_FEWEST_BANDS = 8


def _points(edges: Any) -> Values:
    """The flat places of the runs from edges[0] to edges[1], from edges[2] to edges[3], and so on."""
    starts, ends = np.reshape(edges, (-1, 2)).T
    counts = ends - starts
    points: Values = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return points


def to_grid(basis: Any, C_xM: Any, psit_xG: Any, q: int, block_size: int = 10) -> Step:
    """psi[b, r] += sum_M C[b, M] phi_M(r). GPAW holds the orbitals in pieces: one shell of one image each."""
    require(basis.gamma and np.dtype(basis.dtype) == np.float64 and getattr(basis, "xp", np) is np)
    require(C_xM.ndim == 2 and len(C_xM) >= _FEWEST_BANDS and C_xM.shape[1] == basis.Mmax)
    require_arrays(C_xM, psit_xG, dtype=np.float64)
    require(psit_xG.shape == (len(C_xM), *basis.gd.n_c) and psit_xG.flags.c_contiguous)

    def run() -> None:
        fields = psit_xG.reshape(len(C_xM), -1)
        runs = (edges for atom in basis.atom_indices for edges in basis.sphere_a[atom].G_wb)
        for edges, values, first in zip(runs, basis.A_Wgm, basis.M_W, strict=True):
            terms = C_xM[:, first : first + values.shape[1]] @ values.T
            psikern.scatter_add_unchecked(_points(edges), terms, fields)

    return Step(run, lambda: [psit_xG])
