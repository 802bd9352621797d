"""Runs each case with GPAW as it is, and again with psikern in its checking mode, and compares the results.

Start it with GPAW's Python, also under mpiexec. It fails on a difference, if psikern takes over other parts
than the case names, or if no case ran. A case on which GPAW fails by itself is listed and passed over.
"""

import argparse
import sys
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

# Before GPAW on purpose: psikern must not bring libraries that GPAW's own cannot work with.
import psikern

# isort: split
import numpy as np
from cases import CASES, FIRST, PARTS
from gpaw.mpi import broadcast, world

# In eV and Angstrom. Most runs take the same steps and agree to 1e-10, but some only end in the same place.
TOLERANCES = {"energy": 1e-6, "levels": 1e-5, "forces": 1e-5, "stress": 1e-6}
CONVERGED = {"energy": 1e-7, "density": 1e-6, "eigenstates": 1e-9}


class Calculators:
    def __init__(self, path, options, folder):
        self.path, self.file = path, Path(folder) / "run.gpw"
        old = "gpaw.calculator" if FIRST else "gpaw.old.calculator"
        self._make = import_module("gpaw.new.ase_interface" if path == "new" else old).GPAW
        self._defaults = {"convergence": CONVERGED, "maxiter": 80}
        if options.steps:
            self._defaults["convergence"] = dict.fromkeys(CONVERGED, np.inf) | {
                "minimum iterations": options.steps
            }
        self._parallel = {options.split: world.size} if options.split else {}

    def __call__(self, *file, **settings):
        return self._make(
            *file, txt=None, parallel=self._parallel, **({} if file else self._defaults | settings)
        )


def shrink_blocks():
    """So that these small cases go through the loops that large ones need."""
    pairs = import_module("psikern.gpaw._pairs")
    pairs._BLOCK_BYTES, pairs._FEWEST_PAIRS, pairs._KEPT_BYTES = 0, 9, 2**17
    import_module("psikern.gpaw._waves")._ROUND_BYTES = 0
    import_module("psikern.gpaw._centred")._STRESS_WAVES = 1000


def faults(case, expected, found):
    errors = {name: abs(np.subtract(found[name], expected[name])).max() for name in expected}
    limits = {name: TOLERANCES[name.split()[-1]] for name in expected}
    wrong = [f"{name} differs by {errors[name]:.1e}" for name in errors if not errors[name] <= limits[name]]
    used = psikern.gpaw.usage()
    # A rank that owns no atom has nothing to do in their spheres.
    taken = {
        part
        for part in sorted({*PARTS, *case.parts})
        if world.sum_scalar(used[part].calls if part in used else 0)
    }
    if taken != case.parts:
        wrong.append(f"took over {sorted(taken)}, not {sorted(case.parts)}")
    declined = {reason for part in used.values() for reason in part.declined}
    wrong += [f"declined since {reason}" for reason in declined - case.declines]
    return wrong, "  ".join(f"{name} {error:.0e}" for name, error in errors.items())


def compare(case, calculators, options):
    """Returns the verdict and a remark."""
    psikern.gpaw.uninstall()
    try:
        expected = case(calculators)
        if any(abs(np.array(values)).max() > 1e4 for values in expected.values()):
            raise RuntimeError("its own iterations have run away")
    except Exception as error:
        return "no GPAW", f"{type(error).__name__} {str(error).strip()[:70]}"
    assert psikern.gpaw.install(check=not options.unchecked)
    if options.steps and case.degenerate:
        expected = {}
    try:
        wrong, errors = faults(case, expected, case(calculators))
    except Exception as error:
        # The other ranks would wait for this one.
        if world.size > 1 or options.cases:
            raise
        wrong = [repr(error)]
    if world.sum_scalar(len(wrong)):
        return "FAILED", "; ".join(wrong) or "on another rank"
    return "ok", errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="NAME or PATH:NAME; by default all")
    parser.add_argument("--path", choices=["new", "old"], help="one code path, not both")
    parser.add_argument(
        "--split", choices=["domain", "band"], help="what the ranks share; by default k-points first"
    )
    parser.add_argument("--steps", type=int, help="stop after so many iterations, not at convergence")
    parser.add_argument("--unchecked", action="store_true", help="run psikern as a user does")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if not options.unchecked:
        shrink_blocks()

    verdicts = []
    with tempfile.TemporaryDirectory() as mine:
        folder = broadcast(mine if world.rank == 0 else None, 0, comm=world)
        for entry in options.cases or CASES:
            wanted, _, name = entry.rpartition(":")
            for path in CASES[name].paths:
                if (wanted or options.path or path) != path:
                    continue
                verdict, remark = compare(CASES[name], Calculators(path, options, folder), options)
                verdicts.append(verdict)
                if world.rank == 0:
                    print(f"{verdict:8}{path} {name:34}{remark}", flush=True)
        world.barrier()
    return int("FAILED" in verdicts or "ok" not in verdicts)


if __name__ == "__main__":
    sys.exit(main())
