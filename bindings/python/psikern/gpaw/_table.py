"""Which of GPAW's routines are replaced, in each version.

A replacement may decline before it has written or sent anything, and a decision that changes the messages
depends only on what all ranks know. Messages use GPAW's communicator, which keeps the package free of MPI.
Plans are kept in weak dictionaries, so GPAW's objects can still be pickled.

To admit a new version, compare the replaced routines with the last one's, add it to `VERSIONS`, and run
tests/gpaw/compare.py.
"""

from importlib import import_module

from psikern.gpaw import _first_guess, _functions, _new_hybrids, _new_path, _old_hybrids, _old_path, _spheres
from psikern.gpaw._seams import Seam

_POTENTIAL, _DENSITY, _META_GGA, _EXCHANGE = "local potential", "density", "meta-GGA", "exchange"
_FUNCTIONS = "projectors and compensation charges"
_SPHERES = "quadrature in the atomic spheres"


def seams(version: str) -> list[Seam]:
    first = version == "25.7.0"
    old = "gpaw" if first else "gpaw.old"
    hamiltonians = import_module("gpaw.new.pw.hamiltonian")
    bands = import_module("gpaw.core.plane_waves").PWArray
    new_wfs = import_module("gpaw.new.pwfd.wave_functions").PWFDWaveFunctions
    old_wfs = import_module(f"{old}.wavefunctions.pw").PWWaveFunctions
    hybrid = import_module("gpaw.new.pw.hybrids").PWHybridHamiltonian
    table = [
        Seam(_POTENTIAL, hamiltonians.PWHamiltonian, "apply_local_potential", _new_path.local_potential),
        Seam(_POTENTIAL, hamiltonians.SpinorPWHamiltonian, "apply", _new_path.spinor_potential),
        Seam(_POTENTIAL, old_wfs, "apply_pseudo_hamiltonian", _old_path.local_potential),
        Seam(_DENSITY, bands, "abs_square", _new_path.density),
        Seam(_DENSITY, new_wfs, "add_to_density", _new_path.spinor_density),
        Seam(_DENSITY, old_wfs, "add_to_density_from_k_point_with_occupation", _old_path.density),
        Seam(_META_GGA, hamiltonians.PWHamiltonian, "apply_mgga", _new_path.meta_gga_potential),
        Seam(_META_GGA, bands, "add_ked", _new_path.kinetic_density),
        Seam(_META_GGA, old_wfs, "apply_mgga_orbital_dependent_hamiltonian", _old_path.meta_gga_potential),
        Seam(_META_GGA, old_wfs, "add_to_kinetic_energy_density_kpt", _old_path.kinetic_density),
        Seam(_EXCHANGE, import_module("gpaw.hybrids.scf"), "calculate_exx_for_pair", _old_hybrids.exchange),
        Seam(_EXCHANGE, import_module("gpaw.hybrids.energy"), "calculate_exx_for_pair", _old_hybrids.energy),
        Seam(_SPHERES, import_module("gpaw.xc.lda").LDARadialExpansion, "__call__", _spheres.local),
        Seam(_SPHERES, import_module("gpaw.xc.gga").GGARadialExpansion, "__call__", _spheres.semilocal),
        Seam("first guess", import_module("gpaw.lfc").BasisFunctions, "lcao_to_grid", _first_guess.to_grid),
    ]
    if first:
        with_k_points = import_module("gpaw.new.pw.hybridsk").PWHybridHamiltonianK
        table.append(Seam(_EXCHANGE, with_k_points, "_apply3", _new_hybrids.exchange_25))
        table.append(Seam(_EXCHANGE, hybrid, "inner", _new_hybrids.gamma_exchange_25))
    else:
        table.append(Seam(_EXCHANGE, hybrid, "_apply3", _new_hybrids.exchange))
    for collection in import_module("gpaw.core.pwacf").PWLFC, import_module(f"{old}.pw.lfc").PWLFC:
        table.append(Seam(_FUNCTIONS, collection, "add", _functions.add))
        table.append(Seam(_FUNCTIONS, collection, "integrate", _functions.integrate))
        table.append(Seam(_FUNCTIONS, collection, "derivative", _functions.derivative))
        table.append(Seam(_FUNCTIONS, collection, "stress_tensor_contribution", _functions.stress))
    return table
