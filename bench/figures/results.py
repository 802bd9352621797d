"""The rows that psikern-bench wrote, a JSON file to a suite."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean

EMPTY_LAUNCH = "empty launch"
DENSE = "cuFFT by|FFTW$"  # the baselines that transform whole boxes
# The baselines that are other calls of psikern.
OUR_OWN = (
    "complex double|hand-set bound|good size|one thread|bands slowest|a call for each k-point|two potentials"
    "|three plain calls|one by one"
)
OTHERS = f"(?!{OUR_OWN})"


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

    @property
    def fastest(self) -> str:
        """The name of that baseline, without the settings at which it ran."""
        name = min(self.baselines, key=self.baselines.__getitem__)
        return re.sub(r"( by \d.*|, blocks of.*| in place| out of place| per thread)$", "", name)


@dataclass(frozen=True)
class Results:
    """Those of one machine."""

    hardware: str
    rows: list[Row] = field(default_factory=list)
    origins: dict[str, str] = field(default_factory=dict)  # of each suite: the commit, clock and libraries

    @property
    def on_gpu(self) -> bool:
        return self.hardware.startswith("CUDA")

    @property
    def title(self) -> str:
        if cpu := re.fullmatch(r"CPU, (\d+ threads?), (\w+), (.*)", self.hardware):
            return f"{cpu[3]}, {cpu[1]}, {cpu[2].upper().replace('AVX512', 'AVX-512')}"
        return re.sub(r"^CUDA, GPU \d+, ", "", self.hardware)

    def select(self, suite: str, group: str = ".*", name: str = "") -> list[Row]:
        """`group` must match whole, and `name` anywhere."""
        found = [r for r in self.rows if r.suite == suite and re.fullmatch(group, r.group)]
        return [r for r in found if re.search(name, r.name)]


def load(results: Path) -> list[Results]:
    """Every machine of the folders cuda* and cpu*: GPUs first, and then those with the most rows."""
    machines: dict[str, Results] = {}
    for path in sorted([*results.glob("cuda*/*.json"), *results.glob("cpu*/*.json")]):
        file = json.loads(path.read_text())
        machine = machines.setdefault(file["hardware"], Results(file["hardware"]))
        earlier = {(row.suite, row.group, row.name) for row in machine.rows}
        for row in file["rows"]:
            names = row["suite"], row["group"], row["name"]
            if not row["correct"]:
                raise ValueError(f"{path}: the result of {' / '.join(names)} is wrong")
            if names in earlier:
                raise ValueError(f"{path}: another file has {' / '.join(names)} for {machine.hardware}")
            baselines = dict(row.get("baseline_seconds", {}))
            launch, share = baselines.pop(EMPTY_LAUNCH, None), row.get("percent_of_copy")
            machine.rows.append(Row(*names, row["seconds"], baselines, launch, share, row.get("notes", {})))
            if "commit" in file:
                origin = f"`{file['commit']}` | {file['clock']} | {', '.join(file['libraries'])}"
                machine.origins[row["suite"]] = origin
    return sorted(machines.values(), key=lambda machine: (not machine.on_gpu, -len(machine.rows)))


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


def fastest_baselines(rows: list[Row]) -> list[str]:
    return sorted({row.fastest for row in rows})


def duration(seconds: float) -> str:
    unit, scale = ("µs", 1e6) if seconds < 0.9995e-3 else ("ms", 1e3) if seconds < 0.9995 else ("s", 1)
    return f"{seconds * scale:.3g} {unit}"
