"""The README's figures, which its tables and its chart share."""

from dataclasses import dataclass
from statistics import geometric_mean, median

from host_runs import Recording
from markup import table
from results import OTHERS, Results, against, fastest_baselines, shares_of_copy, speedups

# label: suite, group
KERNELS = {
    "Density from plane waves": ("planewave", "density"),
    "Local potential on bands": ("planewave", "potential"),
    "Exact exchange": ("exchange", "exchange"),
    "Projectors": ("projectors", "project|expand"),
    "Symmetrisation": ("symmetry", "tables.*"),
}
PLAIN_NAMES = {
    "stored": "`zgemm`",
    "built": "`zgemm`",
    "thread per class": "a plain kernel",
    "threaded loop": "a plain loop",
}


@dataclass(frozen=True)
class Headline:
    what: str
    where: str
    baseline: str
    speedups: list[float]

    @property
    def mean(self) -> float:
        return geometric_mean(self.speedups)


def run_headlines(recordings: list[Recording]) -> list[Headline]:
    found: dict[tuple[str, str], list[float]] = {}
    for each in recordings:
        for kind, hybrid in (("semilocal", False), ("HSE", True)):
            if gains := each.of_kind(hybrid):
                found.setdefault((f"{each.program}, {kind}", each.setting), []).extend(gains)
    return [Headline(what, where, "", gains) for (what, where), gains in found.items()]


def kernel_headlines(machines: list[Results]) -> list[Headline]:
    found = []
    for what, (suite, group) in KERNELS.items():
        for machine in machines:
            if rows := against(machine.select(suite, group), OTHERS):
                baseline = " or ".join(dict.fromkeys(PLAIN_NAMES.get(x, x) for x in fastest_baselines(rows)))
                found.append(Headline(what, machine.title, baseline, speedups(rows)))
    return found


def cell(headline: Headline, case: str) -> str:
    gains = headline.speedups
    spread = (
        f"{len(gains)} {case}s: {min(gains):.1f}\N{EN DASH}{max(gains):.1f}" if gains[1:] else f"1 {case}"
    )
    return f"**{headline.mean:.1f}\N{MULTIPLICATION SIGN}** {headline.baseline}".strip() + f" ({spread})"


def crossed(corner: str, cells: dict[tuple[str, str], str]) -> str:
    lines, columns = dict.fromkeys(what for what, _ in cells), dict.fromkeys(where for _, where in cells)
    rows = ([what, *(cells.get((what, where), "not measured") for where in columns)] for what in lines)
    return table([corner, *columns], rows)


def table_of_runs(headlines: list[Headline]) -> str:
    return crossed("Whole runs", {(each.what, each.where): cell(each, "job") for each in headlines})


def table_of_kernels(machines: list[Results]) -> str:
    cells = {(each.what, each.where): cell(each, "case") for each in kernel_headlines(machines)}
    for machine in machines:
        if shares := shares_of_copy(machine.select("permute", "ttc")):
            text = f"**{median(shares):.0f}%** of a plain copy's speed (median of {len(shares)} shapes)"
            cells["Tensor permutation", machine.title] = text
    return crossed("Kernels", cells)
