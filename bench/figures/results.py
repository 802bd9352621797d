"""The rows that psikern-bench wrote for one device, a JSON file to a suite."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

EMPTY_LAUNCH = "empty launch"
DENSE = "cuFFT by|FFTW$"  # the baselines that transform whole boxes


@dataclass(frozen=True)
class Row:
    suite: str
    group: str
    name: str
    seconds: float
    baselines: dict[str, float]
    empty_launch: float | None
    percent_of_copy: float | None
    notes: dict[str, float]

    @property
    def baseline_seconds(self) -> float:
        return min(self.baselines.values())

    @property
    def speedup(self) -> float:
        return self.baseline_seconds / self.seconds


@dataclass(frozen=True)
class Results:
    hardware: str
    rows: list[Row]
    origins: dict[str, str]  # of each suite that records them: the commit, the clock and the libraries

    def has(self, suite: str) -> bool:
        return any(row.suite == suite for row in self.rows)

    def select(self, suite: str, group: str = ".*", name: str = "") -> list[Row]:
        """`group` must match whole, and `name` anywhere."""
        found = [r for r in self.rows if r.suite == suite and re.fullmatch(group, r.group)]
        found = [r for r in found if re.search(name, r.name)]
        if not found:
            raise LookupError(f"{self.hardware} has no row for {suite} / {group} / {name}")
        return found


def load(folder: Path) -> Results:
    files = [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
    hardware = {file["hardware"] for file in files}
    if len(hardware) != 1:
        raise ValueError(f"{folder} must hold the results of one machine, not of {sorted(hardware)}")
    rows = []
    for row in (row for file in files for row in file["rows"]):
        if not row["correct"]:
            raise ValueError(
                f"{folder}: the result of {row['suite']} / {row['group']} / {row['name']} is wrong"
            )
        baselines = dict(row.get("baseline_seconds", {}))
        launch = baselines.pop(EMPTY_LAUNCH, None)
        names = row["suite"], row["group"], row["name"]
        rows.append(
            Row(*names, row["seconds"], baselines, launch, row.get("percent_of_copy"), row.get("notes", {}))
        )
    origins = {
        row["suite"]: f"`{file['commit']}`, {file['clock']}; {', '.join(file['libraries'])}"
        for file in files
        for row in file["rows"]
        if "commit" in file
    }
    return Results(hardware.pop(), rows, origins)


def against(rows: list[Row], pattern: str) -> list[Row]:
    """The rows that have a baseline whose name starts with the pattern, with no other baseline."""
    kept = (
        replace(r, baselines={k: v for k, v in r.baselines.items() if re.match(pattern, k)}) for r in rows
    )
    return [row for row in kept if row.baselines]


def speedups(rows: list[Row]) -> list[float]:
    return [row.speedup for row in rows if row.baselines]


def shares_of_copy(rows: list[Row]) -> list[float]:
    return [row.percent_of_copy for row in rows if row.percent_of_copy is not None]


def mean_speedup(rows: list[Row]) -> float:
    return geometric_mean(speedups(rows))


def duration(seconds: float) -> str:
    unit, scale = ("µs", 1e6) if seconds < 0.9995e-3 else ("ms", 1e3) if seconds < 0.9995 else ("s", 1)
    return f"{seconds * scale:.3g} {unit}"
