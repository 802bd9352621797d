"""Runs one benchmark job in GPAW, with or without psikern, and prints its energy as a line of JSON.

The job takes GPAW's new code path, or the old one if GPAW_NEW is 0.
"""

import argparse
import json
import os
import signal
import time
from types import FrameType
from typing import Any

JOBS = "si8", "cu_slab", "benzene", "si64", "si8_r2scan"
# These are not in the headline figure.
HYBRID_JOBS = "si2_hse", "water_hse"

# A moment belongs to the innermost running function that has one of these marks in its FILE:NAME.
PARTS = {
    "functional": ("xc/kernel.py", "xc/libxc.py", "xc/mgga.py:mgga_radial"),
    "FFTW's planning": ("fftw.py:__init__",),
    "transforms and exchange": (
        "gpaw/_waves.py",
        "_hybrids.py",
        ":apply_local_potential",
        ":apply_mgga",
        ":abs_square",
        ":add_ked",
        ":apply_pseudo_hamiltonian",
        ":apply_orbital_dependent",
    ),
    "projectors": ("gpaw/_functions.py", "pwacf.py", "pw/lfc.py"),
    "atomic spheres": ("lda.py:calculate_paw_correction",),
    "set-up": (":create_new_calculation", "calculator.py:initialize", "calculator.py:set_positions"),
    "eigensolver": ("eigensolver.py:iterate",),
    "density and potential": ("scf.py:",),
}


def job(name: str) -> tuple[Any, dict[str, Any]]:
    """The atoms, and the arguments of GPAW."""
    from ase.build import bulk, fcc111, molecule
    from gpaw import PW, FermiDirac

    si8 = bulk("Si", cubic=True)
    si64 = si8 * (2, 2, 2)
    si64.rattle(0.03, seed=1)
    slab = fcc111("Cu", (1, 1, 4), vacuum=6)
    benzene, water = molecule("C6H6", vacuum=3.5), molecule("H2O", vacuum=3.5)
    slab.pbc = benzene.pbc = water.pbc = True
    hse06 = {"name": "HSE06", "backend": "pw"}
    jobs: dict[str, tuple[Any, dict[str, Any]]] = {
        "si8": (si8, {"xc": "PBE", "mode": PW(400), "kpts": (4, 4, 4)}),
        "cu_slab": (slab, {"xc": "PBE", "mode": PW(450), "kpts": (6, 6, 1), "occupations": FermiDirac(0.1)}),
        "benzene": (benzene, {"xc": "PBE", "mode": PW(400)}),
        "si64": (si64, {"xc": "PBE", "mode": PW(300)}),
        "si8_r2scan": (si8, {"xc": "MGGA_X_R2SCAN+MGGA_C_R2SCAN", "mode": PW(400), "kpts": (2, 2, 2)}),
        "si2_hse": (bulk("Si"), {"xc": hse06, "mode": PW(400), "kpts": {"size": (2, 2, 2), "gamma": True}}),
        "water_hse": (water, {"xc": hse06, "mode": PW(400)}),
    }
    return jobs[name]


def start_profile() -> dict[str, float]:
    """Samples the stack, and from now on keeps the CPU seconds of each part in the result."""
    seconds = dict.fromkeys([*PARTS, "other"], 0.0)

    def sample(_: int, frame: FrameType | None) -> None:
        part = None
        while frame and not part:
            place = f"{frame.f_code.co_filename}:{frame.f_code.co_name}"
            part = next((name for name, marks in PARTS.items() if any(mark in place for mark in marks)), None)
            frame = frame.f_back
        seconds[part or "other"] += time.process_time() - sum(seconds.values())

    seconds["other"] = time.process_time()
    signal.signal(signal.SIGPROF, sample)
    signal.siginterrupt(signal.SIGPROF, False)
    signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=JOBS + HYBRID_JOBS)
    parser.add_argument("side", nargs="?", choices=["stock", "psikern"], default="psikern")
    parser.add_argument("--list", action="store_true", help="name the jobs of the headline figure")
    options = parser.parse_args()
    if options.list or not options.job:
        print(*JOBS, sep="\n")
        return

    import gpaw
    from gpaw.mpi import world

    if os.environ.get("GPAW_NEW") != "0":
        from gpaw.new.ase_interface import GPAW
    elif gpaw.__version__ == "25.7.0":
        from gpaw.calculator import GPAW
    else:
        from gpaw.old.calculator import GPAW

    if options.side == "psikern":
        import psikern

        if not psikern.gpaw.install():
            raise SystemExit(1)

    atoms, arguments = job(options.job)
    atoms.calc = GPAW(txt=f"{options.job}.{options.side}.txt", **arguments)
    profile = start_profile()
    energy = atoms.get_potential_energy()
    signal.setitimer(signal.ITIMER_PROF, 0)
    if world.rank == 0:
        result = {
            "energy": energy,
            "iterations": atoms.calc.get_number_of_iterations(),
            "version": gpaw.__version__,
        }
        print(json.dumps(result | {"profile": {part: round(spent, 2) for part, spent in profile.items()}}))


if __name__ == "__main__":
    main()
