"""The README's chart: a dot for the speed-up of each job or case, on a bar for their geometric mean."""

import json
from dataclasses import asdict
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from headlines import Headline

COLOURS = ["#8fbce6", "#f5b97f", "#9fd3a4", "#d7b0e0", "#e6d98a", "#c4c4c4"]
GAP = 0.6  # between the bars of two rows, in bars


def draw_panel(axes: Axes, title: str, headlines: list[Headline]) -> None:
    places = list(dict.fromkeys(each.where for each in headlines))
    colours = {where: COLOURS[number % len(COLOURS)] for number, where in enumerate(places)}
    ticks, height = {}, 0.0
    for what in dict.fromkeys(each.what for each in headlines):
        row = [each for each in headlines if each.what == what]
        ticks[what] = height + (len(row) - 1) / 2
        for each in row:
            axes.barh(height, each.mean, 0.9, color=colours[each.where])
            axes.plot(each.speedups, [height] * len(each.speedups), "o", color="#222222", markersize=2.5)
            label = f"{each.mean:.1f}\N{MULTIPLICATION SIGN}"
            axes.text(1.01, height, label, va="center", weight="bold", transform=axes.get_yaxis_transform())
            height += 1
        height += GAP
    axes.axvline(1, color="#222222", linewidth=0.8, linestyle="--")
    axes.set_yticks(list(ticks.values()), list(ticks))
    axes.set(xlim=(0, None), xlabel="speed-up")
    axes.invert_yaxis()
    axes.set_title(title, size=11, weight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    keys = [Patch(color=colour, label=where) for where, colour in colours.items()]
    axes.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, -0.16), frameon=False, fontsize=9)


def chart(runs: list[Headline], kernels: list[Headline]) -> Figure:
    figure = Figure(figsize=(10.5, 4.6), dpi=110, layout="constrained")
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
    draw_panel(left, "Whole runs, against the stock program", runs)
    draw_panel(right, "Kernels, against the fastest baseline", kernels)
    return figure


def plotted(runs: list[Headline], kernels: list[Headline]) -> str:
    """The picture carries this, so that a test can tell whether it is current."""
    return json.dumps(
        [asdict(each) | {"speedups": [round(x, 4) for x in each.speedups]} for each in runs + kernels]
    )


def draw(runs: list[Headline], kernels: list[Headline], path: Path) -> None:
    chart(runs, kernels).savefig(path, metadata={"Description": plotted(runs, kernels)})
