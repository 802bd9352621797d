#!/usr/bin/env python3
"""Times whole runs of pw.x or GPAW with psikern, beside the stock program.

On one core, the two run at once, pinned to the same core, and their CPU seconds are compared; so both meet
the same disturbances. With --wall, several ranks, several threads or a GPU they take turns, and wall times
are compared. For pw.x, ESPRESSO_PSEUDO must name the folder of pseudopotentials.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

HERE = Path(__file__).resolve().parent
SIDES = ("stock", "psikern")
SEMILOCAL = ["si8_nc", "c8_tpss", "si64_nc", "benzene_nc", "cuslab_us", "benzene_paw"]
RYDBERG = 13.605693122994
# In eV. Two runs that differ by more have not done the same calculation.
ENERGY_TOLERANCE = 1e-4
# The parts of a run of pw.x, as sums and differences of its timers.
PW_PARTS = {
    "Exchange": "exxinit aceinit vexxace",
    "Local potential": "vloc_psi h_psi_meta",
    "Projectors": "h_psi:calbec add_vuspsi s_psi",
    "Eigensolver": "c_bands wfcinit -h_psi -s_psi",
    "Density and newd": "sum_band newd",
    "Functional and Hartree": "v_of_rho PAW_pot",
    "Mixing": "mix_rho",
}


@dataclass
class Outcome:
    energy: float  # eV
    iterations: int
    version: str
    profile: dict[str, float]  # seconds, from the host's own timers
    seconds: float = 0.0


@dataclass
class Host:
    name: str
    jobs: list[str]
    command: Callable[[str, str], list[str]]  # of a job and a side
    read: Callable[[str], Outcome]  # from the output


def read_pw(output: str) -> Outcome:
    energies = re.findall(r"^[! ]+total energy += +(\S+) Ry", output, re.MULTILINE)
    timers = re.findall(r"^ +([\w:]+) *: +([\d.]+)s CPU +[\d.]+s WALL \(", output, re.MULTILINE)
    return Outcome(
        energy=RYDBERG * float(energies[-1]),
        iterations=output.count("iteration #"),
        version=re.findall(r"Program PWSCF v\.(\S+)", output)[0],
        profile={name: float(seconds) for name, seconds in timers},
    )


def read_gpaw(output: str) -> Outcome:
    last = json.loads(output.splitlines()[-1])
    return Outcome(last["energy"], last["iterations"], last["version"], last.get("profile", {}))


def pw_host(stock: Path, ours: Path) -> Host:
    programs = {"stock": str(stock.absolute()), "psikern": str(ours.absolute())}

    def command(job: str, side: str) -> list[str]:
        source = Path(job).resolve() if job.endswith(".in") else HERE / "pw" / f"{job}.in"
        return [programs[side], "-in", str(source)]

    return Host("pw.x", SEMILOCAL, command, read_pw)


def gpaw_host(python: Path) -> Host:
    script = [str(python.absolute()), str(HERE / "gpaw_job.py")]
    jobs = subprocess.run([*script, "--list"], check=True, capture_output=True, text=True).stdout.split()
    return Host("GPAW", jobs, lambda job, side: [*script, job, side], read_gpaw)


class Run:
    """A job that has been started in a folder of its own."""

    def __init__(self, host: Host, job: str, side: str, options: argparse.Namespace) -> None:
        self.host, self.wall = host, options.wall
        self.folder = tempfile.TemporaryDirectory()
        self.log = Path(self.folder.name, "output")
        self.command = host.command(job, side)
        if options.ranks > 1:
            self.command[:0] = [*shlex.split(options.mpirun), "-n", str(options.ranks)]
        settings = {"OMP_NUM_THREADS": str(options.threads), "PSIKERN_DEVICE": options.device}
        environment = {"OPENBLAS_NUM_THREADS": "1"} | os.environ | settings
        self.started = time.perf_counter()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder.name, env=environment, stdin=subprocess.DEVNULL, stdout=log
            )

    def finish(self) -> Outcome:
        _, status, usage = os.wait4(self.process.pid, 0)
        elapsed = time.perf_counter() - self.started
        self.process.returncode = os.waitstatus_to_exitcode(status)
        output = self.log.read_text()
        self.folder.cleanup()
        if self.process.returncode != 0:
            sys.exit(f"{shlex.join(self.command)} failed:\n{output[-2000:]}")
        outcome = self.host.read(output)
        outcome.seconds = elapsed if self.wall else usage.ru_utime + usage.ru_stime
        return outcome


def measure(host: Host, job: str, options: argparse.Namespace) -> dict[str, Any]:
    """Of several pairs, the one with the median speed-up."""
    pairs = []
    for _ in range(options.repeats):
        runs = (Run(host, job, side, options) for side in SIDES)
        stock, ours = (run.finish() for run in (runs if options.wall else list(runs)))
        if abs(stock.energy - ours.energy) > ENERGY_TOLERANCE:
            sys.exit(f"{job}: the energy is {ours.energy} eV with psikern, and {stock.energy} eV without")
        pairs.append((stock.seconds / ours.seconds, stock, ours))
    pairs.sort(key=lambda pair: pair[0])
    speedup, stock, ours = pairs[(len(pairs) - 1) // 2]
    return {
        "job": Path(job).stem,
        "speedup": speedup,
        "speedups": [pair[0] for pair in pairs],
        "stock": asdict(stock),
        "psikern": asdict(ours),
    }


def processor() -> str:
    names = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return names[0] if names else os.uname().machine


def show(results: dict[str, Any]) -> None:
    rows = results["rows"]
    print(
        f"{results['host']} {rows[0]['stock']['version']} on {results['processor']}: "
        f"ranks {results['ranks']}, threads {results['threads']}, device {results['device']}; "
        f"{results['clock']} seconds, median of {len(rows[0]['speedups'])}\n"
    )
    print("| Job | Stock, s | With psikern, s | Speed-up | Iterations | Energies differ by, eV |")
    print("|---|---|---|---|---|---|")
    for row in rows:
        stock, ours = row["stock"], row["psikern"]
        print(
            f"| `{row['job']}` | {stock['seconds']:.1f} | {ours['seconds']:.1f} | {row['speedup']:.2f} "
            f"| {stock['iterations']}, {ours['iterations']} | {abs(stock['energy'] - ours['energy']):.0e} |"
        )
    print(f"| geometric mean | | | {geometric_mean(row['speedup'] for row in rows):.2f} | | |\n")
    if results["host"] == "pw.x":
        show_profiles(rows)
    else:
        show_sampled_profiles(rows)


def show_sampled_profiles(rows: list[dict[str, Any]]) -> None:
    """Of GPAW, whose parts do not overlap: in % of the CPU time of the run with psikern."""
    parts = list(rows[0]["psikern"]["profile"])
    print("| Job |", *(f"{part[0].upper()}{part[1:]} |" for part in parts))
    print("|---" * (len(parts) + 1) + "|")
    for row in rows:
        seconds = row["psikern"]["profile"].values()
        print(f"| `{row['job']}` |", *(f"{100 * part / sum(seconds):.0f} |" for part in seconds))
    print()


def show_profiles(rows: list[dict[str, Any]]) -> None:
    """In % of the CPU time of the run with psikern."""
    hybrid = any("vexx" in row["psikern"]["profile"] for row in rows)
    parts = {name: part for name, part in PW_PARTS.items() if hybrid or name != "Exchange"}
    print("| Job |", " | ".join(parts), "| Other |\n" + "|---" * (len(parts) + 2) + "|")
    for row in rows:
        timers = row["psikern"]["profile"]
        signed = timers | {"-" + name: -seconds for name, seconds in timers.items()}
        whole = sum(timers.get(name, 0) for name in ("init_run", "electrons", "exxinit", "aceinit"))
        shares = [sum(signed.get(name, 0) for name in part.split()) / whole for part in parts.values()]
        print(f"| `{row['job']}` |", *(f"{100 * share:.0f} |" for share in [*shares, 1 - sum(shares)]))
    print()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--pw", type=Path, nargs=2, metavar=("STOCK", "RELINKED"))
    what.add_argument("--gpaw", type=Path, metavar="PYTHON", help="one that imports GPAW and psikern")
    what.add_argument("--show", type=Path, nargs="+", metavar="JSON", help="print earlier results")
    parser.add_argument(
        "jobs", nargs="*", help="names, or for pw.x files *.in; by default the semilocal jobs"
    )
    parser.add_argument("--ranks", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1, help="of each rank")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher of the host's MPI, with its options")
    parser.add_argument("--wall", action="store_true")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--json", type=Path, help="where to write the results")
    options = parser.parse_args()
    if min(options.ranks, options.threads, options.repeats) < 1:
        parser.error("--ranks, --threads and --repeats must be at least 1")
    options.wall |= options.ranks > 1 or options.threads > 1 or options.device != "cpu"
    return options


def main() -> None:
    options = parse()
    if options.show:
        for path in options.show:
            show(json.loads(path.read_text()))
        return
    host = pw_host(*options.pw) if options.pw else gpaw_host(options.gpaw)
    if not options.wall:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    results = {
        "host": host.name,
        "processor": processor(),
        "ranks": options.ranks,
        "threads": options.threads,
        "device": options.device,
        "clock": "wall" if options.wall else "CPU",
        "rows": [measure(host, job, options) for job in options.jobs or host.jobs],
    }
    if options.json:
        options.json.write_text(json.dumps(results, indent=1) + "\n")
    show(results)


if __name__ == "__main__":
    main()
