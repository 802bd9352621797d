"""The loops over pairs of bands in the new path's hybrids. Symmetry, kernels and messages stay GPAW's."""

from typing import Any

import numpy as np

import psikern
from psikern.gpaw._centred import centred
from psikern.gpaw._pairs import Orbitals, Pairs, Plans, by_atom, occupied, plans_for
from psikern.gpaw._seams import Step, Values, require, require_arrays
from psikern.gpaw._waves import new_waves


def _pairs(hamiltonian: Any, pw: Any, kernel: Values, charges: Any = None) -> Pairs:
    require(pw.comm.size == 1, "the pair densities are spread over ranks")

    def make() -> Plans:
        sphere = new_waves(pw, hamiltonian.grid_local).sphere
        functions = charges or hamiltonian.setups.create_compensation_charges(pw, hamiltonian.relpos_ac)
        functions._lazy_init()
        return sphere, centred(functions._lfc, 0)

    if charges:
        return Pairs(make(), kernel, pw.dv, hamiltonian.delta_aiiL)
    geometry = pw.cell_cv, pw.ecut, hamiltonian.grid_local.size_c, hamiltonian.relpos_ac
    return Pairs(plans_for(hamiltonian, geometry, pw.kpt_c, make), kernel, pw.dv, hamiltonian.delta_aiiL)


def _step(
    hamiltonian: Any,
    pairs: Pairs,
    targets: Orbitals,
    target_occupations: Any,
    sources: Orbitals,
    occupations: Values,
    factor: float,
    out: Any,
    table: Any,
) -> Step:
    """Subtracts `factor` times the exchange. With the targets' occupations, returns sum f_i f_j (ij|ji)."""
    pairs.require_fields(targets.fields, sources.fields)
    require_arrays(out.data)
    count = len(targets.fields)
    matched = len(out.data) == count and (target_occupations is None or len(target_occupations) == count)
    require(matched and out.desc.comm.size == 1, "the result is spread over ranks unlike the bands")
    sphere = new_waves(out.desc, hamiltonian.grid_local).sphere
    coefficients = by_atom(table, hamiltonian.delta_aiiL)
    weights = -factor * np.asarray(occupations, float)

    def run() -> float:
        energy = 0.0
        for block in pairs.blocks(targets, sources[occupied(weights)], target_occupations is not None):
            i, j = block.targets, block.sources
            pairs.add_to_bands(block.potentials, sources.fields[j], weights[j], sphere, out.data[i])
            rows = [values[i] for values in coefficients]
            pairs.add_to_coefficients(pairs.charge_integrals(block), sources[j], weights[j], rows)
            if target_occupations is not None:
                energy += target_occupations[i] @ block.energies @ occupations[j]
        return energy

    return Step(run, lambda: [out.data, *coefficients])


def exchange(
    hamiltonian: Any,
    pw: Any,
    kernel: Values,
    source: Any,
    fields: Any,
    projections: Any,
    out: Any,
    table: Any,
    occupations: Any,
    with_energy: bool,
    forces: Any = None,
    weight: float = 1.0,
) -> Step:
    """One block of sources from the whole zone acts on the bands of one k-point."""
    require(forces is None, "the call is for forces")
    deltas = hamiltonian.delta_aiiL
    return _step(
        hamiltonian,
        _pairs(hamiltonian, pw, kernel),
        Orbitals(fields.data, by_atom(projections, deltas)),
        occupations if with_energy else None,
        Orbitals(source.ut_nR.data, by_atom(source.P_ani, deltas)),
        source.f_n,
        hamiltonian.exx_fraction / hamiltonian.nbzk,
        out,
        table,
    )


def exchange_25(hamiltonian: Any, kernel: Any, *rest: Any) -> Step:
    """In 25.7, the kernel is an array that knows its plane waves."""
    return exchange(hamiltonian, kernel.desc, kernel.data, *rest)


def gamma_exchange_25(hamiltonian: Any, source: Any, target: Any, *rest: Any) -> Step:
    """25.7 has a routine of its own for real bands, whose kernel holds the fraction of exchange."""
    *_, out, table = rest
    require(not hamiltonian.comp_charge_in_real_space, "the compensation charges are in real space")
    require(hamiltonian.pw.dtype == np.float64, "the bands are not real and in double precision")
    pairs = _pairs(hamiltonian, hamiltonian.pw, hamiltonian.v_G.data, hamiltonian.ghat_aLX)
    deltas = hamiltonian.delta_aiiL
    targets = Orbitals(target.psit_nR.data, by_atom(target.P_ani, deltas))
    sources = targets
    if source is not target:
        sphere = new_waves(source.psit_nG.desc, hamiltonian.grid_local).sphere
        fields = psikern.to_grid(sphere, source.psit_nG.data[occupied(source.f_n)])
        sources = Orbitals(fields, by_atom(source.P_ani, deltas))
    return _step(hamiltonian, pairs, targets, target.f_n, sources, source.f_n, 1.0, out, table)
