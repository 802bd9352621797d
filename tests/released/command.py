"""Usage: command.py PSIKERN

A script for the command of 0.1.0, with each of its flags, exit statuses and JSON keys.
"""

import json
import subprocess
import sys
import tempfile
from math import isclose
from pathlib import Path

RUNS = Path(__file__).resolve().parents[1] / "data" / "qe"
SILICON, IRON = RUNS / "si_dat.save", RUNS / "fe_collinear.save"

NUMBER = int | float
ALWAYS = {"version": str, "exit_status": int, "error": str | None, "warnings": list}
INFO = ALWAYS | {"instruction_set": str, "threads": int, "gpus": list}
RUN = {
    **dict.fromkeys(["atoms", "k_points", "spins", "bands", "symmetry_operations"], int),
    **dict.fromkeys(["gamma_only", "spinors", "augmented"], bool),
    **{"xml": str, "volume": NUMBER, "electrons": NUMBER, "fermi_levels_ev": list},
}
CHECK = {"passed": bool, "relative_error": NUMBER, "tolerance": NUMBER}
DENSITY = {
    **ALWAYS,
    **dict.fromkeys(["grid", "components", "back_ends", "magnetization"], list),
    **dict.fromkeys(["states", "threads", "ranks"], int),
    **{"run": dict, "partial": bool, "symmetrized": bool, "precision": str, "device": str},
    **{"electrons": NUMBER, "check": dict | None, "output": str | None, "seconds": NUMBER},
}


def require_keys(report, kinds):
    for key, kind in kinds.items():
        assert isinstance(report[key], kind), (key, report)


def psikern(*arguments, status=0, keys=ALWAYS):
    done = subprocess.run([sys.argv[1], *arguments, "--json"], capture_output=True, text=True)
    report = json.loads(done.stdout)
    assert done.returncode == report["exit_status"] == status, (arguments, report)
    assert (report["error"] is None) == (status == 0), report
    require_keys(report, keys)
    return report


def density(run, flags, *more, status=0):
    report = psikern("density", run, *flags.split(), *more, status=status, keys=DENSITY)
    require_keys(report["run"], RUN)
    return report


def electrons(run, flags):
    return density(run, f"--device cpu {flags}")["electrons"]


psikern("info", keys=INFO)
for flag in "--version", "--help":
    assert subprocess.check_output([sys.argv[1], flag])

with tempfile.TemporaryDirectory() as folder:
    for flag, name in ("-o", "n.cube"), ("--output", "n.xsf"), ("-o", "n.npy"):
        path = Path(folder, name)
        whole = density(SILICON, "--check --device auto --precision double --block-bands 3", flag, path)
        assert whole["output"] == str(path)
        assert path.stat().st_size > 16**3
    require_keys(whole["check"], CHECK)
    assert whole["check"]["passed"]
    assert not whole["partial"]
    assert isclose(whole["electrons"], 8)
    assert (whole["grid"], whole["components"], whole["states"]) == ([16, 16, 16], ["n"], 32)
    iron = density(IRON, "--device cpu --threads 1 --precision single --component mz -o", path)
    assert (iron["components"], iron["threads"], iron["precision"]) == (["n", "mz"], 1, "single")
    psikern("density", SILICON, "-o", Path(folder, "n.txt"), status=1)

assert isclose(electrons(SILICON, "--bands 1,3-"), 6)
assert isclose(electrons(SILICON, "--energy-window -inf 0"), 8)
assert isclose(electrons(SILICON, "--energy-window -100,0"), 8)
for points, symmetry in ("--kpoints", "--no-symmetrize"), ("--k-points", "--no-symmetrise"):
    assert isclose(
        electrons(SILICON, f"{points} 1-2 --bands 4 --no-occupations --no-k-weights {symmetry}"), 2
    )
for up, down in ("up", "down"), ("1", "2"):
    moment = electrons(IRON, f"--spin {up}") - electrons(IRON, f"--spin {down}")
    assert isclose(moment, iron["magnetization"][0], rel_tol=1e-5)

psikern("density", RUNS / "absent.save", status=1)
for wrong in ["--bands", "99"], ["--bands", "1", "--check"], ["--spin", "up"], ["--no-such-flag"]:
    psikern("density", SILICON, *wrong, status=2)
assert not density(RUNS / "si_nscf.save", "--device cpu --check", status=3)["check"]["passed"]
