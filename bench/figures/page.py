"""The page of results, in Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from results import DENSE, Results, Row, against, duration, mean_speedup, shares_of_copy, speedups
from targets import cpu_targets, gpu_targets

INTRODUCTION = """# Results

`make figures` writes this page from the JSON in `bench/results`, which has every row.
[The method](README.md) links to the baselines of each suite and the causes of its losses.

A speed-up is against the fastest baseline and is given as geometric mean (worst). Other figures are
median (worst). A figure that misses its target is bold.
"""
LOSS = 0.95
OUR_OWN = {"complex double", "hand-set bound", "good size"}


def table(title: str, heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    cells = [heads, ["---"] * len(heads), *lines]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def groups(results: Results) -> dict[tuple[str, str], list[Row]]:
    """Each drop-in is a group of its own in the JSON; here they share one."""
    found: dict[tuple[str, str], list[Row]] = {}
    for row in results.rows:
        if row.suite == "compat":
            row = replace(row, group="all drop-ins", name=f"`{row.group}` {row.name}")
        found.setdefault((row.suite, row.group), []).append(row)
    return found


def time_and_speedups(row: Row) -> str:
    over_dense = "".join(f"; {dense.speedup:.1f}" for dense in against([row], DENSE))
    return f"{duration(row.seconds)} ({row.speedup:.1f}{over_dense})"


def boxes(results: Results) -> Iterator[list[str]]:
    forms = ("density", "potential", "density, one band", "potential, one band")
    for rows in zip(*(results.select("planewave", form) for form in forms), strict=True):
        fastest = min(rows[0].baselines, key=rows[0].baselines.__getitem__).partition(" by ")[0]
        yield [rows[0].name, *map(time_and_speedups, rows), fastest]


def summaries(results: Results) -> Iterator[list[str]]:
    for (suite, group), rows in groups(results).items():
        ratios, shares = speedups(rows), shares_of_copy(rows)
        yield [
            suite,
            group,
            str(len(rows)),
            duration(median(row.seconds for row in rows)),
            f"{mean_speedup(rows):.2f} ({min(ratios):.2f})" if ratios else "",
            f"{median(shares):.0f} ({min(shares):.0f})" if shares else "",
        ]


def losses(results: Results) -> Iterator[list[str]]:
    """Our other forms of a plane-wave operator are compared with our own, and so are no losses."""
    for (suite, group), rows in groups(results).items():
        lost = [r for r in rows if r.baselines and OUR_OWN.isdisjoint(r.baselines) and r.speedup < LOSS]
        if lost:
            worst = min(lost, key=lambda row: row.speedup)
            times = duration(worst.seconds), duration(worst.baseline_seconds)
            yield [suite, group, f"{len(lost)} of {len(rows)}", worst.name, *times]


def page(gpu: Results, cpu: Results) -> str:
    parts = [INTRODUCTION]
    for results, targets in ((gpu, gpu_targets), (cpu, cpu_targets)):
        parts += [
            f"## {results.hardware}\n",
            table("Targets", ["What", "Wanted", "Reached"], targets(results)),
            table(
                "Fused operators: time for one band (speed-up over the fastest baseline; over the dense one)",
                [
                    "Box",
                    "Density",
                    "Potential",
                    "Density, one band a call",
                    "Potential, one band a call",
                    "Fastest baseline of the density",
                ],
                boxes(results),
            ),
            table(
                "Every group",
                ["Suite", "Group", "Cases", "Median time", "Speed-up", "% of copy"],
                summaries(results),
            ),
            table(
                f"Where we lose: speed-ups below {LOSS}",
                ["Suite", "Group", "Cases", "The worst", "psikern", "Baseline"],
                losses(results),
            ),
        ]
        if results.origins:
            parts.append(
                table("What was measured", ["Suite", "Commit, clock and libraries"], results.origins.items())
            )
    return "\n".join(parts)
