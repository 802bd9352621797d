"""The loops over pairs of bands in the old path's hybrids. Symmetry, kernels and messages stay GPAW's.

Of two k-points, every rank has all bands of the first and its share of the second. If they are one, it has
all bands of both. GPAW sums the results over the ranks, and uses the energies of pairs only times their
occupations.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import psikern
from psikern.gpaw._centred import centred
from psikern.gpaw._pairs import Orbitals, Pairs, Plans, by_atom, occupied, plans_for
from psikern.gpaw._seams import Step, Values, require, require_arrays
from psikern.gpaw._waves import old_waves


def _operands(
    k1: Any, k2: Any, charges: Any, kernel: Values, deltas: Any, wfs: Any = None
) -> tuple[Pairs, Orbitals, Orbitals]:
    pd = charges.pd
    require(pd.gd.comm.size == 1, "the pair densities are spread over ranks")

    def make() -> Plans:
        return old_waves(pd, 0).sphere, centred(charges, 0)

    geometry = pd.gd.cell_cv, pd.ecut, pd.gd.N_c, charges.pos_av, np.dtype(pd.dtype).itemsize
    pairs = Pairs(
        make() if wfs is None else plans_for(wfs.pt, geometry, pd.K_qv, make), kernel, pd.gd.volume, deltas
    )
    pairs.require_fields(k1.u_nR, k2.u_nR)
    return pairs, Orbitals(k1.u_nR, by_atom(k1.proj, deltas)), Orbitals(k2.u_nR, by_atom(k2.proj, deltas))


def _my_sources(k1: Any, k2: Any, comm: Any) -> slice:
    count = occupied(k2.f_n).stop
    if k1 is not k2:
        return slice(0, count)
    return slice(count * comm.rank // comm.size, count * (comm.rank + 1) // comm.size)


def _digest(k1: Any, k2: Any, comm: Any) -> Callable[[list[Values]], list[Values]]:
    def totals(numbers: list[Values]) -> list[Values]:
        # Trial vectors have NaN for occupations.
        sums = [np.array([np.nan_to_num(k1.f_n) @ numbers[0] @ k2.f_n]), *numbers[1:]]
        for array in sums:
            comm.sum(array)
        return sums

    return totals


def energy(k1: Any, k2: Any, charges: Any, kernel: Values, comm: Any, deltas: Any) -> Step:
    """The energy of each pair, for a hybrid that is evaluated on another functional's bands."""
    pairs, targets, sources = _operands(k1, k2, charges, kernel, deltas)

    def run() -> Values:
        energies = np.zeros((len(k1.u_nR), len(k2.u_nR)))
        mine = _my_sources(k1, k2, comm)
        for block in pairs.blocks(targets[occupied(k1.f_n)], sources[mine], energies=True):
            energies[:, mine][block.targets, block.sources] = block.energies
        return energies

    return Step(run, list, digest=_digest(k1, k2, comm))


class _WayBack:
    """What the first k-point's bands do to the second's, which GPAW holds as images under a symmetry."""

    def __init__(
        self, pairs: Pairs, first: Orbitals, weights: Values, second: Orbitals, inverse: Any
    ) -> None:
        self._pairs, self._weights = pairs, weights
        self._move_field, self._atom_moves, self._time_reversal = inverse
        # As in GPAW, the integrals at an atom meet the projections of its image.
        self._first = Orbitals(first.fields, [first.projections[image] for image, _, _ in self._atom_moves])
        self._conjugates = np.zeros_like(second.fields)
        self._coefficients = [np.zeros_like(values) for values in second.projections]

    def add(self, i: slice, j: slice, potentials: Values, integrals: list[Values]) -> None:
        """V_ji is the conjugate of V_ij, so the conjugate of the sum needs no other potentials."""
        first, weights = self._first[i], self._weights[i]
        self._pairs.add_to_bands(
            potentials.swapaxes(0, 1), first.fields.conj(), weights, None, self._conjugates[j]
        )
        mirrored = [sums.swapaxes(0, 1).conj() for sums in integrals]
        self._pairs.add_to_coefficients(mirrored, first, weights, [c[j] for c in self._coefficients])

    def finish(self, k: Values, sphere: psikern.Sphere, out: Values, coefficients: list[Values]) -> None:
        for conjugate, band in zip(self._conjugates, out, strict=True):
            field = self._move_field(conjugate.conj())
            psikern.to_sphere(sphere, field, alpha=field.size, beta=1.0, out=band)
        for values, sums, (_, shift, rotation) in zip(
            coefficients, self._coefficients, self._atom_moves, strict=True
        ):
            moved = sums @ rotation * (1 if sphere.gamma else np.exp(2j * np.pi * (k @ shift)))
            values += moved.conj() if self._time_reversal else moved


def exchange(
    k1: Any,
    k2: Any,
    charges: Any,
    kernel: Values,
    pd1: Any,
    pd2: Any,
    index1: int,
    index2: int,
    occupations1: Values,
    occupations2: Values,
    operation: int,
    count: float,
    out1: Values,
    table1: Any,
    out2: Values | None,
    table2: Any,
    wfs: Any,
    symmetry: Any,
    paw: Any,
) -> Step:
    """The second k-point acts on the first and, if there is `out2`, the first on the second."""
    deltas, comm, zone = paw.Delta_aiiL, wfs.world, wfs.kd.nbzkpts
    pairs, targets, sources = _operands(k1, k2, charges, kernel, deltas, wfs)
    require_arrays(out1)
    sphere1, sphere2 = old_waves(pd1, index1).sphere, old_waves(pd2, index2).sphere
    coefficients1 = by_atom(table1, deltas)
    outputs = [out1, *coefficients1, *([] if out2 is None else [out2, *by_atom(table2, deltas)])]

    def factor(index: int) -> float:
        """The pair stands for `count` pairs of the whole zone, and each direction carries half of them."""
        directions = 1 if k1 is k2 else 2
        return float(-1 / zone if out2 is None else -count / (directions * zone**2 * wfs.kd.weight_k[index]))

    def run() -> Values:
        back, mine = None, _my_sources(k1, k2, comm)
        if out2 is not None and k1 is not k2:
            inverse = symmetry.symmetry_operation(operation, wfs, inverse=True)
            back = _WayBack(pairs, targets, factor(index2) * occupations1, sources, inverse)
            mine = slice(None)
        acting, weights = sources[mine], factor(index1) * occupations2[mine]
        energies = np.zeros((len(k1.u_nR), len(k2.u_nR)))
        points = float(wfs.gd.N_c.prod())
        for block in pairs.blocks(targets, acting, energies=True):
            i, j = block.targets, block.sources
            energies[:, mine][i, j] = block.energies
            integrals = pairs.charge_integrals(block)
            pairs.add_to_bands(block.potentials, acting.fields[j], points * weights[j], sphere1, out1[i])
            pairs.add_to_coefficients(integrals, acting[j], weights[j], [c[i] for c in coefficients1])
            if back:
                back.add(i, j, block.potentials, integrals)
        if back and out2 is not None:
            first = -(-len(out2) // comm.size) * comm.rank
            held = slice(first, first + len(k2.u_nR))
            back.finish(k2.k_c, sphere2, out2[held], [c[held] for c in by_atom(table2, deltas)])
        energies /= zone
        return energies

    return Step(run, lambda: outputs, digest=_digest(k1, k2, comm))
