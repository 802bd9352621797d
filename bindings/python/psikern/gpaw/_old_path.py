"""The local potential, the density and the meta-GGA terms on GPAW's old code path.

Its coefficients are those of the new path times the number of grid points. Arguments bear GPAW's names, since
its callers may pass them by keyword.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np

from psikern.gpaw._seams import Step, Values, require, require_arrays
from psikern.gpaw._waves import Waves, old_waves


def _waves(wfs: Any, kpt: Any, field: Any, *bands: Any) -> Waves:
    require_arrays(*bands)
    require_arrays(field, dtype=np.float64)
    spins, components = ((), ()) if wfs.collinear else ((2,), (4,))
    usual = all(array.shape[1:] == (*spins, wfs.pd.myng_q[kpt.q]) for array in bands)
    require(usual and field.shape[:-3] == components, "the arrays have unusual axes")
    return old_waves(wfs.pd, kpt.q)


def _whole(wfs: Any, field: Values) -> Values:
    return field if wfs.gd.comm.size == 1 else wfs.gd.collect(field, broadcast=True)


def _sum_bands(wfs: Any, kpt: Any, psi: Any, occupations: Any, field: Values, kinetic: bool = False) -> Step:
    waves = _waves(wfs, kpt, field, psi)
    require(len(psi) == len(occupations) == wfs.bd.mynbands, "there is not one weight for each band")
    weights = np.asarray(occupations, float) / float(wfs.gd.N_c.prod()) ** 2

    def run() -> None:
        if waves.comm.size == 1:
            waves.sum_bands(psi, weights, field, kinetic)
            return
        whole = np.zeros(field.shape[:-3] + waves.shape)
        waves.sum_bands(psi, weights, whole, kinetic)
        waves.comm.sum(whole, 0)
        field[...] += wfs.gd.distribute(whole)

    return Step(run, lambda: [field])


def local_potential(wfs: Any, kpt: Any, ham: Any, psit_xG: Any, Htpsit_xG: Any) -> Step:
    v = ham.vt_sG[kpt.s] if wfs.collinear else ham.vt_xG
    waves = _waves(wfs, kpt, v, psit_xG, Htpsit_xG)

    def run() -> None:
        with wfs.timer("Apply H"):
            waves.apply_hamiltonian(wfs.pd.G2_qG[kpt.q] / 2, _whole(wfs, v), psit_xG, Htpsit_xG)

    def add_orbital_dependent_terms() -> None:
        with wfs.timer("Apply H"):
            ham.xc.apply_orbital_dependent_hamiltonian(kpt, psit_xG, Htpsit_xG, ham.dH_asp)

    if not wfs.collinear:
        return Step(run, lambda: [Htpsit_xG])
    # A hybrid functional hands out its term only once, so the checking mode must not ask twice.
    semilocal = SimpleNamespace(apply_orbital_dependent_hamiltonian=lambda *arguments: None)
    local = SimpleNamespace(vt_sG=ham.vt_sG, dH_asp=None, xc=semilocal)
    return Step(run, lambda: [Htpsit_xG], add_orbital_dependent_terms, (wfs, kpt, local, psit_xG, Htpsit_xG))


def meta_gga_potential(wfs: Any, kpt: Any, psit_xG: Any, Htpsit_xG: Any, dH_asp: Any, dedtaut_R: Any) -> Step:
    waves = _waves(wfs, kpt, dedtaut_R, psit_xG, Htpsit_xG)
    return Step(lambda: waves.add_meta_gga(_whole(wfs, dedtaut_R), psit_xG, Htpsit_xG), lambda: [Htpsit_xG])


def density(wfs: Any, nt_xR: Any, kpt: Any, f_n: Any) -> Step:
    return _sum_bands(wfs, kpt, kpt.psit.array, f_n, nt_xR[kpt.s] if wfs.collinear else nt_xR)


def kinetic_density(wfs: Any, kpt: Any, psit_xG: Any, taut_xR: Any) -> Step:
    require(wfs.collinear, "a meta-GGA acts on spinors")
    return _sum_bands(wfs, kpt, psit_xG, kpt.f_n, taut_xR[kpt.s], kinetic=True)
