"""The local potential, the density and the meta-GGA terms on GPAW's new code path.

Arguments bear GPAW's names, since its callers may pass them by keyword.
"""

from typing import Any

import numpy as np

from psikern.gpaw._seams import Step, Values, require, require_arrays
from psikern.gpaw._waves import Waves, new_waves


def _waves(bands: Any, field: Any, *outputs: Any) -> Waves:
    require_arrays(bands.data, *(out.data for out in outputs))
    require_arrays(field.data, dtype=np.float64)
    require(bands.desc.comm.size == field.desc.comm.size, "bands and fields are spread over different ranks")
    # One field goes with plain bands, and four go with spinors.
    axes = bands.data.shape[1:-1], field.data.shape[:-3]
    require(bands.data.ndim > 1 and axes in (((), ()), ((2,), (4,))), "the arrays have unusual axes")
    return new_waves(bands.desc, field.desc)


def _whole(field: Any) -> Values:
    if field.dims and field.desc.comm.size > 1:
        return np.array([_whole(component) for component in field])
    return np.asarray(field.gather(broadcast=True).data)


def _sum_bands(bands: Any, weights: Any, field: Any, kinetic: bool = False) -> Step:
    waves = _waves(bands, field)
    factors = np.asarray(weights, float)
    require(factors.shape == bands.data.shape[:1], "there is not one weight for each band")

    def run() -> None:
        if waves.comm.size == 1:
            waves.sum_bands(bands.data, factors, field.data, kinetic)
            return
        whole = np.zeros(field.dims + waves.shape)
        waves.sum_bands(bands.data, factors, whole, kinetic)
        waves.comm.sum(whole, 0)
        mine = field.new()
        mine.scatter_from(whole)
        field.data += mine.data

    return Step(run, lambda: [field.data])


def local_potential(hamiltonian: Any, vt_R: Any, psit_nG: Any, out: Any) -> Step:
    waves = _waves(psit_nG, vt_R, out)
    return Step(
        lambda: waves.apply_hamiltonian(psit_nG.desc.ekin_G, _whole(vt_R), psit_nG.data, out.data),
        lambda: [out.data],
    )


def spinor_potential(
    hamiltonian: Any,
    vt_xR: Any,
    dedtaut_xR: Any,
    ibzwfs: Any,
    D_asii: Any,
    psit_nsG: Any,
    out: Any,
    spin: int,
    calculate_energy: bool = False,
) -> Step:
    require(dedtaut_xR is None, "a meta-GGA acts on spinors")
    waves = _waves(psit_nsG, vt_xR, out)
    kinetic = psit_nsG.desc.ekin_G
    if hamiltonian.qspiral_v is not None:
        # The two components of a spin spiral lie at k + q / 2 and k - q / 2.
        shifts = np.multiply.outer([[0.5], [-0.5]], hamiltonian.qspiral_v)
        kinetic = np.square(psit_nsG.desc.G_plus_k_Gv + shifts).sum(axis=-1) / 2

    def run() -> Any:
        waves.apply_hamiltonian(kinetic, _whole(vt_xR), psit_nsG.data, out.data)
        return out

    return Step(run, lambda: [out.data])


def meta_gga_potential(hamiltonian: Any, dedtaut_R: Any, psit_nG: Any, vt_nG: Any) -> Step:
    waves = _waves(psit_nG, dedtaut_R, vt_nG)
    return Step(lambda: waves.add_meta_gga(_whole(dedtaut_R), psit_nG.data, vt_nG.data), lambda: [vt_nG.data])


def density(bands: Any, weights: Any, out: Any, _slow: bool = False) -> Step:
    return _sum_bands(bands, weights, out)


def kinetic_density(bands: Any, occ_n: Any, taut_R: Any) -> Step:
    return _sum_bands(bands, occ_n, taut_R, kinetic=True)


def spinor_density(wfs: Any, nt_sR: Any, D_asii: Any) -> Step:
    # Other plane-wave bands reach `density` from GPAW's routine.
    require(wfs.ncomponents == 4 and hasattr(wfs.psit_nX.desc, "indices_cG"))
    weights = wfs.myocc_n * (wfs.weight * wfs.spin_degeneracy)
    smooth = _sum_bands(wfs.psit_nX, weights, nt_sR)

    def run() -> None:
        wfs.add_to_atomic_density_matrices(weights, D_asii)
        smooth.run()

    return Step(run, lambda: [nt_sR.data, D_asii.data])
