"""The plane waves of one of GPAW's k-points, and the operators on bands that ranks may share."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

import psikern
from psikern.gpaw._seams import Values, require

# Of the whole bands that a rank holds at a time: enough to hide the latency of a message.
_ROUND_BYTES = 2**24

Shape = tuple[int, ...]


@lru_cache(maxsize=8)
def _grid(shape: Shape) -> psikern.Grid:
    grid = psikern.Grid(shape)
    require(grid.prepare("potential") != "general", "an extent of the grid has a prime factor above 13")
    return grid


def _make_sphere(shape: Shape, miller: Values, real: bool) -> psikern.Sphere:
    extents = np.array(shape)
    if real:
        # GPAW mirrors the half sphere only up to these indices.
        fits = abs(miller).max(axis=0, initial=1) <= (extents - [2, 2, 1]) // 2
    else:
        fits = np.ptp(miller, axis=0) < extents
    require(fits.all(), "the plane waves reach the edge of the grid")
    return psikern.Sphere(_grid(shape), miller, gamma=real)


class Waves:
    """Rank r holds the plane waves from r * `share` on. Fields are whole, and the same on every rank."""

    def __init__(
        self, shape: Shape, miller: Values, k: Values, cell: Values, real: bool, comm: Any, share: int
    ) -> None:
        require(len(miller))
        self.sphere = _make_sphere(shape, miller, real)
        self.shape, self.comm = shape, comm
        self._miller, self._k, self._cell = miller.astype(np.int32), k, cell
        self._edges = np.minimum(share * np.arange(comm.size + 1), len(miller))

    def _wavevectors(self) -> Values:
        vectors: Values = (self._miller + self._k) @ (2 * np.pi * np.linalg.inv(self._cell).T)
        return vectors

    def _rounds(self, psi: Values) -> Iterator[slice]:
        spins = int(np.prod(psi.shape[1:-1]))
        # Real bands are transformed in pairs.
        bands = 2 * self.comm.size * max(1, _ROUND_BYTES // (32 * spins * self.sphere.npw))
        return (slice(first, first + bands) for first in range(0, len(psi), bands))

    def _all_to_all(self, blocks: list[Values], shapes: list[Shape]) -> list[Values]:
        """Sends one block to each rank, and returns those that arrive, which have the given shapes."""
        sent = np.array([block.size for block in blocks])
        due = np.array([np.prod(shape) for shape in shapes])
        outgoing, incoming = np.concatenate([block.ravel() for block in blocks]), np.empty(due.sum(), complex)
        self.comm.alltoallv(outgoing, sent, sent.cumsum() - sent, incoming, due, due.cumsum() - due)
        return list(map(np.reshape, np.split(incoming, due.cumsum()[:-1]), shapes))

    def _collect(self, psi: Values) -> Values:
        """Gives band b, whole, to rank b mod size, so that all get a like share of the occupied ones."""
        dealt = [psi[rank :: self.comm.size] for rank in range(self.comm.size)]
        shapes = [(*dealt[self.comm.rank].shape[:-1], count) for count in np.diff(self._edges)]
        return np.concatenate(self._all_to_all(dealt, shapes), axis=-1)

    def _add_spread(self, whole: Values, out: Values) -> None:
        """The way back."""
        dealt = [out[rank :: self.comm.size] for rank in range(self.comm.size)]
        pieces = np.split(whole, self._edges[1:-1], axis=-1)
        for bands, piece in zip(dealt, self._all_to_all(pieces, [d.shape for d in dealt]), strict=True):
            bands += piece

    def _add_operator(self, operator: Callable[..., Values], psi: Values, out: Values) -> None:
        if self.comm.size == 1:
            operator(psi, beta=1.0, out=out)
            return
        for bands in self._rounds(psi):
            whole = self._collect(psi[bands])
            self._add_spread(operator(whole, out=whole), out[bands])

    def apply_hamiltonian(self, kinetic: Values, v: Values, psi: Values, out: Values) -> None:
        """out = (kinetic + v) psi, where `kinetic` is this rank's part, and may have an axis of spin."""
        if self.comm.size == 1 and kinetic.ndim == 1:
            psikern.apply_potential(self.sphere, v, psi, kinetic=kinetic, out=out)
            return
        if np.may_share_memory(psi, out):
            psi = psi.copy()
        np.multiply(kinetic, psi, out=out)
        self._add_operator(lambda x, **to: psikern.apply_potential(self.sphere, v, x, **to), psi, out)

    def add_meta_gga(self, v: Values, psi: Values, out: Values) -> None:
        """out -= div(v grad psi) / 2."""
        vectors = self._wavevectors()
        self._add_operator(
            lambda x, **to: psikern.apply_kinetic_potential(self.sphere, v, vectors, x, alpha=0.5, **to),
            psi,
            out,
        )

    def sum_bands(self, psi: Values, weights: Values, whole: Values, kinetic: bool) -> None:
        """Adds this rank's share of sum w |psi|^2, or of sum w |grad psi|^2 / 2, to a whole field."""
        vectors = self._wavevectors() if kinetic else None
        rank, size = self.comm.rank, self.comm.size
        shares = ((self._collect(psi[b]), weights[b][rank::size]) for b in self._rounds(psi))
        for bands, factors in shares if size > 1 else [(psi, weights)]:
            if vectors is None:
                psikern.accumulate_density(self.sphere, bands, factors, whole)
            else:
                psikern.accumulate_kinetic_density(self.sphere, bands, vectors, factors / 2, whole)


# GPAW's descriptors never change; a new cell or k-point brings a new one.
_known: WeakKeyDictionary[Any, dict[object, Waves]] = WeakKeyDictionary()


def new_waves(pw: Any, grid: Any) -> Waves:
    """For a PWDesc and a UGDesc of the new code path."""
    require(not grid.kpt_c.any() and not grid.zerobc_c.any(), "the grid is not plainly periodic")
    require(pw.dtype in (np.float64, np.complex128), "the precision is single")
    shape = tuple(grid.size_c.tolist())
    known = _known.setdefault(pw, {})
    if shape not in known:
        real = pw.dtype == np.float64
        known[shape] = Waves(shape, pw.indices_cG.T, pw.kpt_c, pw.cell_cv, real, pw.comm, pw.maxmysize)
    return known[shape]


def old_waves(pd: Any, q: int) -> Waves:
    """For the k-point q of a PWDescriptor of the old code path."""
    known = _known.setdefault(pd, {})
    if q not in known:
        cell = pd.gd.cell_cv
        miller = np.rint(pd.G_Qv[pd.Q_qG[q]] @ cell.T / (2 * np.pi)).astype(int)
        k = cell @ pd.K_qv[q] / (2 * np.pi)
        share = pd.maxmyng_q[q] if pd._new else pd.maxmyng
        real = np.dtype(pd.dtype).kind == "f"
        known[q] = Waves(tuple(pd.gd.N_c.tolist()), miller, k, cell, real, pd.gd.comm, share)
    return known[q]
