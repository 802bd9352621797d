#!/usr/bin/env python3
"""Times augmentation beside the timers of Quantum ESPRESSO's pw.x, on one core.

The two programs take turns, and the figures are medians.
ESPRESSO_PSEUDO must name the folder of pseudopotentials.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
TIMERS = {"charge": "addusdens", "integrals": "newd"}


def run(folder: str, *command: str | Path) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, text=True
    ).stdout


def theirs(program: Path, job: str, folder: str) -> dict[str, float]:
    """The processor's seconds for one call of each routine."""
    output = run(folder, program, "-in", HERE / f"{job}.in")
    timers = re.findall(r"^ +(\w+) +: +([\d.]+)s CPU.*\( *(\d+) calls\)", output, re.MULTILINE)
    return {name: float(seconds) / int(calls) for name, seconds, calls in timers}


def ours(program: Path, job: str, folder: str) -> dict[str, float]:
    """The same for each group of the suite."""
    run(folder, program, "augmentation", "--device", "cpu", "--filter", job, "--json", "rows.json")
    rows = json.loads(Path(folder, "rows.json").read_text())["rows"]
    return {row["group"]: row["notes"]["processor ms"] / 1e3 for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="psikern-bench")
    parser.add_argument("pw", type=Path, help="pw.x")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    print("| Input | Routine | pw.x, ms | psikern, ms | Speed-up |\n|---|---|---|---|---|")
    for job in ("cuslab_us", "benzene_paw"):
        with tempfile.TemporaryDirectory() as folder:
            turns = [
                theirs(options.pw.resolve(), job, folder) | ours(options.bench.resolve(), job, folder)
                for _ in range(options.turns)
            ]
        for group, timer in TIMERS.items():
            host, library = (1e3 * median(turn[key] for turn in turns) for key in (timer, group))
            print(f"| `{job}` | `{timer}` | {host:.0f} | {library:.1f} | {host / library:.1f} |")


if __name__ == "__main__":
    main()
