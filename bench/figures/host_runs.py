"""The whole runs that bench/hosts/whole_runs.py wrote."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).parents[1] / "hosts/whole_runs.py"


@dataclass(frozen=True)
class Recording:
    path: Path
    program: str
    setting: str
    clock: str
    speedups: dict[str, float]  # of each job

    def of_kind(self, hybrid: bool) -> list[float]:
        return [speedup for job, speedup in self.speedups.items() if ("hse" in job) == hybrid]


def setting_of(file: dict[str, Any]) -> str:
    ranks, threads = file["ranks"], file["threads"]
    work = "1 core" if ranks == threads == 1 else f"{ranks} rank{'s' * (ranks > 1)}"
    work += f" of {threads} threads" * (threads > 1)
    processor = file["processor"].replace("(R)", "")
    return f"{work} of {processor}" + ("" if file["device"] == "cpu" else " and a GPU")


def load_runs(results: Path) -> list[Recording]:
    """pw.x first, and small settings before large ones."""
    files = {path: json.loads(path.read_text()) for path in sorted(results.glob("hosts/*.json"))}

    def order(path: Path) -> tuple[object, ...]:
        file = files[path]
        hybrid = "hse" in file["rows"][0]["job"]
        return file["host"] != "pw.x", hybrid, file["device"], file["ranks"] * file["threads"]

    recordings = []
    for path in sorted(files, key=order):
        file, rows = files[path], files[path]["rows"]
        program = f"{file['host']} {rows[0]['stock']['version']}"
        repeats = len(rows[0]["speedups"])
        clock = f"{file['clock']} times of " + (
            f"the median of {repeats} pairs" if repeats > 1 else "one pair"
        )
        speedups = {row["job"]: row["speedup"] for row in rows}
        recordings.append(Recording(path, program, setting_of(file), clock, speedups))
    return recordings


def tables_of_runs(recordings: list[Recording]) -> str:
    sections = []
    for each in recordings:
        shown = subprocess.check_output([sys.executable, "-B", SCRIPT, "--show", each.path], text=True)
        _, times, profile = shown.replace("0e+00", "0").strip().split("\n\n")
        kinds = [kind for kind, hybrid in (("semilocal", False), ("hybrid", True)) if each.of_kind(hybrid)]
        title = f"### {each.program}, {' and '.join(kinds)}, on {each.setting}"
        sections += [
            title,
            f"These are the {each.clock} of runs.",
            times,
            "Where the time goes with psikern, in %:",
            profile,
        ]
    return "\n\n".join(sections)
