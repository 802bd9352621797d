"""The tables of the page of results, and of the page on accuracy."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from markup import table
from results import (
    DENSE,
    OTHERS,
    OUR_OWN,
    Results,
    Row,
    against,
    duration,
    fastest_baselines,
    mean_speedup,
    shares_of_copy,
    speedups,
)

LOSS = 0.95
LEADING_SUITES = ("planewave", "exchange", "projectors")
# heading: suites, group
BOX_COLUMNS = {
    "Density": (("planewave", "large-boxes"), "density"),
    "Potential": (("planewave", "large-boxes"), "potential"),
    "Density, one band a call": (("planewave",), "density, one band"),
    "Potential, one band a call": (("planewave",), "potential, one band"),
    "Exchange, for a pair": (("exchange",), "exchange"),
}
PRECISIONS = ("double", "single transforms", "single")


def groups(results: Results) -> dict[tuple[str, str], list[Row]]:
    """Each drop-in is a group of its own in the JSON; here they share one."""
    found: dict[tuple[str, str], list[Row]] = {}
    for row in sorted(results.rows, key=lambda row: row.suite not in LEADING_SUITES):
        if row.suite == "compat":
            row = replace(row, group="all drop-ins", name=f"`{row.group}` {row.name}")
        found.setdefault((row.suite, row.group), []).append(row)
    return found


def time_and_speedups(row: Row) -> str:
    gains = dict.fromkeys(f"{each.speedup:.1f}" for each in against([row], OTHERS) + against([row], DENSE))
    return duration(row.seconds) + (f" ({'; '.join(gains)})" if gains else "")


def boxes(results: Results) -> str:
    columns = {
        heading: {row.name: time_and_speedups(row) for row in rows}
        for heading, (suites, group) in BOX_COLUMNS.items()
        if (rows := [row for suite in suites for row in results.select(suite, group)])
    }
    names = {name for column in columns.values() for name in column}
    ordered = sorted(names, key=lambda name: (geometric_mean(map(int, name.split("x"))), name))
    return table(
        ["Box", *columns], ([name, *(c.get(name, "") for c in columns.values())] for name in ordered)
    )


def mean_and_worst(rows: list[Row]) -> str:
    return f"{mean_speedup(rows):.2f} ({min(speedups(rows)):.2f})" if rows else ""


def summaries(results: Results) -> Iterator[list[str]]:
    for (suite, group), rows in groups(results).items():
        compared, shares = against(rows, OTHERS), shares_of_copy(rows)
        if compared or shares or not against(rows, OUR_OWN):
            yield [
                suite,
                group,
                str(len(rows)),
                duration(median(row.seconds for row in rows)),
                mean_and_worst(compared),
                " or ".join(fastest_baselines(compared)),
                f"{median(shares):.0f} ({min(shares):.0f})" if shares else "",
            ]


def own_calls(results: Results) -> Iterator[list[str]]:
    for (suite, group), rows in groups(results).items():
        if own := against(rows, OUR_OWN):
            time = duration(median(row.seconds for row in own))
            yield [suite, group, str(len(own)), time, mean_and_worst(own), own[0].fastest]


def losses(results: Results) -> Iterator[list[str]]:
    for (suite, group), rows in groups(results).items():
        if lost := [row for row in against(rows, OTHERS) if row.speedup < LOSS]:
            worst = min(lost, key=lambda row: row.speedup)
            times = duration(worst.seconds), duration(worst.baseline_seconds)
            yield [suite, group, f"{len(lost)} of {len(rows)}", worst.name, *times]


def origins(results: Results) -> Iterator[list[str]]:
    for origin in dict.fromkeys(results.origins.values()):
        yield [", ".join(suite for suite, its in results.origins.items() if its == origin), origin]


def tables_of_results(machines: list[Results]) -> str:
    parts = []
    common = ["Suite", "Group", "Cases"]
    timed = [*common, "Median time", "Speed-up"]
    for results in machines:
        tables = {
            "Plane-wave operators, box by box": boxes(results),
            "Against other code": table([*timed, "Fastest baseline", "% of copy"], summaries(results)),
            f"Speed-ups below {LOSS}": table([*common, "The worst", "psikern", "Baseline"], losses(results)),
            "Against other calls of psikern": table([*timed, "Against"], own_calls(results)),
            "What was measured": table(["Suites", "Commit", "Clock", "Libraries"], origins(results)),
        }
        parts += [
            f"## {results.title}\n",
            *(f"### {title}\n\n{text}" for title, text in tables.items() if text),
        ]
    return "\n".join(parts)


def table_of_errors(results: Path) -> str:
    """The worst box of each operation, with a line for each device."""
    files = [json.loads(path.read_text()) for path in sorted(results.glob("accuracy/*.json"))]
    found: dict[str, dict[str, list[dict[str, float]]]] = {}
    for file in files:
        for row in file["rows"]:
            device = "CPU" if file["device"] == "cpu" else "GPU"
            found.setdefault(row["operation"], {}).setdefault(device, []).append(row["errors"])

    def worst(boxes: list[dict[str, float]], column: str) -> str:
        return f"{max(box[column] for box in boxes):.0e}".replace("e-0", "e-") if column in boxes[0] else ""

    lines = (
        [f"`{operation}`", device, *(worst(boxes, column) for column in (*PRECISIONS, "NumPy"))]
        for operation, devices in found.items()
        for device, boxes in devices.items()
    )
    return table(["Operation", "On", *map(str.capitalize, PRECISIONS), "NumPy, double"], lines)
