"""PAW's exact exchange between two sets of orbitals, a block of pairs at a time.

The pair density of the target i and the source j is conj(phi_j) psi_i, plus the compensation charges
g_aL sum_pq conj(P_j^ap) Delta^a_pqL P_i^aq. Its potential V_ij acts on the target through phi_j V_ij, and
through the projectors.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

import psikern
from psikern.gpaw._centred import Centred
from psikern.gpaw._seams import Values, require_arrays

# Of one block of pair densities, which passes through five steps and so should stay in the cache.
_BLOCK_BYTES = 2**23
# Each block takes its targets back to their sphere, which fewer pairs would not pay for.
_FEWEST_PAIRS = 32
# Of the plans kept for one calculation. With few bands, making them costs as much as using them.
_KEPT_BYTES = 2**27

Plans = tuple[psikern.Sphere, Centred]
_kept: WeakKeyDictionary[Any, tuple[bytes, dict[bytes, Plans]]] = WeakKeyDictionary()


def plans_for(calculation: Any, geometry: Sequence[Any], q: Values, make: Callable[[], Plans]) -> Plans:
    """The sphere and the compensation charges at the difference q of two k-points."""
    state = b"".join(np.asarray(numbers, float).tobytes() for numbers in geometry)
    if calculation not in _kept or _kept[calculation][0] != state:
        _kept[calculation] = state, {}
    known = _kept[calculation][1]
    plans = known.get(q.tobytes()) or make()
    if (len(known) + 1) * plans[1].nbytes <= _KEPT_BYTES:
        known[q.tobytes()] = plans
    return plans


@dataclass
class Orbitals:
    """The periodic parts on the grid, and the projections (band, channel) of each atom."""

    fields: Values
    projections: Sequence[Values]

    def __getitem__(self, bands: slice) -> "Orbitals":
        return Orbitals(self.fields[bands], [values[bands] for values in self.projections])


def by_atom(table: Any, deltas: Sequence[Values]) -> list[Values]:
    """GPAW's tables by atom differ in all but their indexing."""
    return [table[atom] for atom in range(len(deltas))]


def occupied(weights: Values) -> slice:
    """The bands up to the last whose weight is not zero."""
    return slice(0, int(np.flatnonzero(weights).max(initial=-1)) + 1)


@dataclass
class Block:
    """Arrays are (target, source, ...)."""

    targets: slice
    sources: slice
    potentials: Values
    energies: Values


class Pairs:
    """The plane waves of the pair densities, with the Coulomb kernel and the compensation charges on them."""

    def __init__(self, plans: Plans, kernel: Values, volume: float, deltas: Sequence[Values]) -> None:
        self.sphere, self._charges = plans
        self._volume, self._deltas = volume, deltas
        # A kernel that is cut off in real space may be complex. Its real part gives the energy.
        self._kernel, self._energy_kernel = kernel.astype(complex), kernel.real.astype(float)
        self._edges = np.cumsum([delta.shape[2] for delta in deltas])[:-1]

    def require_fields(self, *fields: Any) -> None:
        require_arrays(*fields, dtype=np.float64 if self.sphere.gamma else np.complex128)

    def _half_moments(self, sources: Orbitals) -> list[Values]:
        """sum_p conj(P_jp) Delta_pqL for each atom, as (q, j, L)."""
        return [
            values.conj() @ delta for values, delta in zip(sources.projections, self._deltas, strict=True)
        ]

    def blocks(self, targets: Orbitals, sources: Orbitals, energies: bool) -> Iterator[Block]:
        """V_ij for all pairs and, if asked for, the integral of V_ij with its pair density."""
        count = max(_FEWEST_PAIRS, _BLOCK_BYTES // (16 * self.sphere.npw))
        width = max(1, min(len(sources.fields), max(math.isqrt(count), count // max(1, len(targets.fields)))))
        height = max(1, count // width)
        for j in range(0, len(sources.fields), width):
            columns = slice(j, min(j + width, len(sources.fields)))
            halves = self._half_moments(sources[columns])
            for i in range(0, len(targets.fields), height):
                rows = slice(i, min(i + height, len(targets.fields)))
                pairs = psikern.to_pair_densities(
                    None, targets.fields[rows], None, sources.fields[columns], self.sphere
                )
                moments = [
                    (values[rows] @ half.reshape(len(half), -1)).reshape(*pairs.shape[:2], -1)
                    for values, half in zip(targets.projections, halves, strict=True)
                ]
                flat = pairs.reshape(-1, self.sphere.npw)
                self._charges.add(
                    np.concatenate(moments, axis=-1).reshape(len(flat), -1), 1 / self._volume, flat
                )
                integrals = np.zeros(len(flat))
                if energies:
                    origin = 0 if self.sphere.gamma else None
                    integrals = self._volume * psikern.band_kinetic_energy(
                        self._energy_kernel, flat, gamma_origin=origin
                    )
                flat *= self._kernel
                yield Block(rows, columns, pairs, integrals.reshape(pairs.shape[:2]))

    def charge_integrals(self, block: Block) -> list[Values]:
        """The integrals of V_ij with each atom's compensation charges, as (i, j, L)."""
        sums = self._charges.project(block.potentials.reshape(-1, self.sphere.npw))
        return np.split(sums.reshape(*block.potentials.shape[:2], -1), self._edges, axis=-1)

    def add_to_coefficients(
        self, integrals: list[Values], sources: Orbitals, weights: Values, out: Sequence[Values]
    ) -> None:
        """The projectors' coefficients: out[a][i, q] += sum w_j integrals[a][i, j, L] Delta^a_pqL P_j^ap."""
        for values, half, sums in zip(out, self._half_moments(sources), integrals, strict=True):
            weighted = (sums * weights[:, None]).reshape(len(sums), -1)
            values += weighted @ half.reshape(len(half), -1).conj().T

    def add_to_bands(
        self, potentials: Values, fields: Values, weights: Values, sphere: psikern.Sphere | None, out: Values
    ) -> None:
        """out[i] += sum_j w_j fields[j] potentials[i, j], on `sphere` or else on the grid."""
        psikern.apply_pair_potentials(
            self.sphere, potentials, None, fields, weights, sphere, beta=1.0, out=out
        )
