"""The kinds of input on which GPAW is compared with and without psikern. All are small, and none is accurate.

A case takes `gpaw`, which makes a calculator, and returns named numbers in eV and Angstrom.
"""

import numpy as np
from ase import Atoms
from ase.build import bulk, fcc100, molecule
from gpaw import PW, FermiDirac, __version__

CASES = {}
FIRST = __version__ == "25.7.0"
WARM = FermiDirac(0.2)
HSE06, PBE0 = ({"name": name, "backend": "pw"} for name in ("HSE06", "PBE0"))
SPIRAL = {"name": "pw", "ecut": 300, "qspiral": [0.1, 0, 0.2]}

POTENTIAL, DENSITY, META_GGA, EXCHANGE = "local potential", "density", "meta-GGA", "exchange"
FUNCTIONS = "projectors and compensation charges"
SPHERES = "quadrature in the atomic spheres"
SEMILOCAL = {POTENTIAL, DENSITY, FUNCTIONS, SPHERES}
# The first guess depends on the number of bands that a rank has, and is demanded only where a case names it.
PARTS = POTENTIAL, DENSITY, META_GGA, EXCHANGE, FUNCTIONS, SPHERES


def case(*more_parts, parts=SEMILOCAL, paths=("new", "old"), declines=(), degenerate=False):
    """psikern must take exactly these parts, and may leave calls to GPAW only for the reasons in `declines`.

    Rounding decides how `degenerate` bands are mixed, and so the way to convergence, though not its end.
    """

    def register(function):
        function.parts, function.paths, function.declines = {*parts, *more_parts}, paths, set(declines)
        function.degenerate = degenerate
        CASES[function.__name__] = function
        return function

    return register


def shaken(atoms):
    """Without symmetry, in a triclinic cell."""
    strain = np.array([[0.02, 0.01, -0.02], [0.01, -0.03, 0.015], [0.0, 0.02, 0.01]])
    atoms.set_cell(atoms.cell @ (np.eye(3) + strain), scale_atoms=True)
    atoms.rattle(0.05, seed=3)
    return atoms


def boxed(name):
    return shaken(molecule(name, vacuum=1.8, pbc=True))


def carbide():
    return bulk("SiC", "zincblende", 4.36)


def iron(moment=2.3):
    atoms = bulk("Fe")
    atoms.set_initial_magnetic_moments([moment])
    return atoms


def results(atoms, calculator, *, forces=True, stress=True):
    atoms.calc = calculator
    found = {"energy": atoms.get_potential_energy(), "levels": calculator.get_eigenvalues(0, 0)[:1]}
    if forces:
        found["forces"] = atoms.get_forces()
    if stress:
        found["stress"] = atoms.get_stress()
    return found


def energy(atoms, calculator):
    return results(atoms, calculator, forces=False, stress=False)


def prefixed(prefix, found):
    return {f"{prefix} {name}": values for name, values in found.items()}


@case()
def crystal(gpaw):
    return results(shaken(carbide()), gpaw(mode=PW(200), kpts=(2, 1, 2)))


@case(degenerate=True)
def symmetric_crystal(gpaw):
    return results(bulk("Si"), gpaw(mode=PW(200), xc="PBE", kpts={"size": (3, 3, 3), "gamma": True}))


@case(degenerate=True)
def metal(gpaw):
    return results(bulk("Cu"), gpaw(mode=PW(300), kpts=(4, 4, 4), occupations=WARM))


@case()
def real_bands(gpaw):
    return results(boxed("H2O"), gpaw(mode=PW(250), nbands=6))


@case()
def complex_bands_at_gamma(gpaw):
    return results(boxed("H2O"), gpaw(mode=PW(250, force_complex_dtype=True), nbands=6))


@case("first guess", paths=["old"] if FIRST else ["new", "old"])
def supercell(gpaw):
    return results(shaken(carbide() * (2, 1, 1)), gpaw(mode=PW(200), nbands=12, occupations=WARM))


@case()
def odd_grid(gpaw):
    return results(boxed("H2O"), gpaw(mode=PW(250), gpts=(15, 21, 22), nbands=6))


@case()
def one_band(gpaw):
    return results(boxed("H2"), gpaw(mode=PW(250), nbands=1))


@case()
def empty_spin_channel(gpaw):
    return results(Atoms("H", magmoms=[1], cell=[3, 3.2, 3.4], pbc=True), gpaw(mode=PW(250), nbands=2))


@case()
def charged_molecule(gpaw):
    atoms = shaken(molecule("OH", vacuum=2.2))
    atoms.set_initial_magnetic_moments(None)
    return results(atoms, gpaw(mode=PW(250), charge=-1, nbands=4), stress=False)


@case()
def slab_with_dipole(gpaw):
    slab = fcc100("Al", (1, 1, 2), vacuum=4)
    slab.symbols[1] = "Mg"
    settings = {"kpts": (2, 2, 1), "poissonsolver": {"dipolelayer": "xy"}, "occupations": WARM}
    return results(slab, gpaw(mode=PW(200), **settings), stress=False)


@case()
def spin(gpaw):
    return results(shaken(iron()), gpaw(mode=PW(300), xc="PBE", kpts=(2, 2, 2), occupations=WARM))


@case()
def hubbard(gpaw):
    atoms = shaken(bulk("NiO", "rocksalt", 4.17))
    atoms.set_initial_magnetic_moments([2, 0])
    return results(atoms, gpaw(mode=PW(300), setups={"Ni": ":d,5.0"}, kpts=(2, 2, 2), occupations=WARM))


@case(parts=SEMILOCAL - {SPHERES})
def norm_conserving(gpaw):
    """Hydrogen has no projector here."""
    return results(boxed("SiH4"), gpaw(mode=PW(200), setups="hgh", nbands=6))


@case()
def f_projectors(gpaw):
    return results(shaken(bulk("Ce")), gpaw(mode=PW(400), kpts=(2, 2, 1), occupations=WARM))


def tilted(gpaw, **settings):
    atoms = shaken(iron(0))
    settings = {"mode": PW(300), "kpts": (2, 1, 1), "occupations": WARM, "symmetry": "off", **settings}
    moments = [[1.0, -1.2, 1.5]]
    settings |= {"magmoms": moments} if gpaw.path == "new" else {"experimental": {"magmoms": moments}}
    return atoms, gpaw(**settings)


@case()
def spinors(gpaw):
    return results(*tilted(gpaw), forces=gpaw.path == "new", stress=False)


@case(paths=["new"])
def spin_orbit(gpaw):
    return results(*tilted(gpaw, soc=True), stress=False)


@case(paths=["new"])
def spin_spiral(gpaw):
    return energy(*tilted(gpaw, mode=SPIRAL))


@case(META_GGA)
def meta_gga(gpaw):
    return results(shaken(bulk("Si")), gpaw(mode=PW(150), xc="MGGA_X_R2SCAN+MGGA_C_R2SCAN", kpts=(2, 1, 1)))


@case(META_GGA)
def meta_gga_with_spin_and_real_bands(gpaw):
    return results(boxed("NH2"), gpaw(mode=PW(250), xc="TPSS", nbands=6))


def hybrid(gpaw, atoms, **settings):
    # Only the new path of 25.7 has no forces for hybrids, and none has the stress.
    forces = gpaw.path == "old" or not FIRST
    return results(atoms, gpaw(**settings), forces=forces, stress=False)


FORCES = ["the call is for forces"]
hybrid_case = case(EXCHANGE, declines=FORCES)


@case(EXCHANGE, declines=FORCES, degenerate=True)
def hybrid_with_symmetry(gpaw):
    return hybrid(gpaw, bulk("Si"), mode=PW(120), xc=HSE06, kpts={"size": (2, 2, 2), "gamma": True}, nbands=4)


@hybrid_case
def hybrid_with_time_reversal(gpaw):
    return hybrid(gpaw, shaken(carbide()), mode=PW(150), xc=HSE06, kpts=(3, 1, 1), nbands=6)


@hybrid_case
def hybrid_with_exchanged_atoms(gpaw):
    """Inversion takes each atom to the other."""
    atoms = shaken(bulk("Si"))
    atoms.positions -= atoms.positions.mean(axis=0)
    return hybrid(gpaw, atoms, mode=PW(120), xc=HSE06, kpts=(3, 1, 1), nbands=4)


@hybrid_case
def hybrid_metal(gpaw):
    settings = {"kpts": (2, 2, 1), "nbands": 4, "occupations": WARM}
    return hybrid(gpaw, shaken(bulk("Al")), mode=PW(150), xc=HSE06, **settings)


@hybrid_case
def hybrid_with_spin_and_real_bands(gpaw):
    return hybrid(gpaw, boxed("NH2"), mode=PW(200), xc=HSE06, nbands=6)


@hybrid_case
def unscreened_hybrid(gpaw):
    return hybrid(gpaw, boxed("H2O"), mode=PW(200), xc=PBE0, nbands=4)


@hybrid_case
def unscreened_hybrid_with_k_points(gpaw):
    return hybrid(gpaw, shaken(carbide()), mode=PW(150), xc=PBE0, kpts=(2, 1, 1), nbands=4)


@case(EXCHANGE, paths=["old"], degenerate=True)
def hybrid_on_semilocal_bands(gpaw):
    from gpaw.hybrids.eigenvalues import non_self_consistent_eigenvalues
    from gpaw.hybrids.energy import non_self_consistent_energy

    atoms = carbide()
    energy(atoms, gpaw(mode=PW(200), kpts={"size": (2, 2, 2), "gamma": True}, nbands=4))
    levels = non_self_consistent_eigenvalues(atoms.calc, "HSE06", 0, 1)
    return {"energy": non_self_consistent_energy(atoms.calc, "HSE06"), "levels": np.array(levels)}


@case()
def moving_atoms_and_cell(gpaw):
    atoms, calculator = shaken(carbide()), gpaw(mode=PW(200), kpts=(2, 1, 1), symmetry="off")
    found = results(atoms, calculator)
    atoms.positions[0] += [0.05, -0.03, 0.02]
    found |= prefixed("moved", results(atoms, calculator))
    atoms.set_cell(atoms.cell * 1.02, scale_atoms=True)
    return found | prefixed("strained", results(atoms, calculator))


@case()
def restart(gpaw):
    atoms = shaken(carbide())
    energy(atoms, gpaw(mode=PW(200), kpts=(2, 1, 1), symmetry="off"))
    atoms.calc.write(gpaw.file, mode="all")
    calculator = gpaw(gpaw.file)
    atoms = calculator.get_atoms()
    found = results(atoms, calculator)
    atoms.positions[1, 0] += 0.04
    return found | prefixed("moved", results(atoms, calculator))


@case()
def band_structure(gpaw):
    atoms = shaken(carbide())
    energy(atoms, gpaw(mode=PW(200), kpts=(2, 1, 1)))
    settings = {"kpts": [[0, 0, 0], [0.1, 0.3, 0.5], [0.5, 0.7, -1.2], [0.5, 0, 0]], "symmetry": "off"}
    bands = atoms.calc.fixed_density(txt=None, **settings)
    return {"levels": [bands.get_eigenvalues(k)[:4] for k in range(4)]}


def solved_by(gpaw, eigensolver, **settings):
    return results(shaken(carbide()), gpaw(mode=PW(200), kpts=(2, 1, 1), eigensolver=eigensolver, **settings))


@case()
def rmm_diis(gpaw):
    return solved_by(gpaw, "rmm-diis")


@case(paths=["old"])
def conjugate_gradients(gpaw):
    return solved_by(gpaw, "cg")


@case(paths=["new"])
def ppcg(gpaw):
    return solved_by(gpaw, "ppcg")


@case(paths=["old"])
def direct_minimisation(gpaw):
    settings = {"mixer": {"backend": "no-mixing"}, "occupations": {"name": "fixed-uniform"}, "nbands": 5}
    solver = {"name": "etdm-fdpw", "converge_unocc": False}
    return results(boxed("H2O"), gpaw(mode=PW(250), eigensolver=solver, symmetry="off", **settings))


@case(parts={FUNCTIONS, SPHERES}, declines=["an extent of the grid has a prime factor above 13"])
def prime_grid(gpaw):
    return results(boxed("H2"), gpaw(mode=PW(200), gpts=(16, 17, 18), nbands=2))


@case(parts={SPHERES})
def real_space_mode(gpaw):
    return results(molecule("H2", vacuum=1.6), gpaw(mode="fd", h=0.25, nbands=2), stress=False)
