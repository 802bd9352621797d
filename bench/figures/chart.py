"""The README's chart: our time beside the baseline's, for the main operations."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from results import Results, duration

# label, suite, group, pattern of the case's name
CASES = [
    ("Fused density, 128³, per band", "planewave", "density", "^128x128x128$"),
    ("Fused potential, 128³, per band", "planewave", "potential", "^128x128x128$"),
    ("Density of 606 bands on 48³", "density", "complex", r"^double 606x48\^3$"),
    ("Symmetrisation, diamond, 128³", "symmetry", "tables phased", r"^diamond 128\^3$"),
    ("Scatter-add of bands, 128³", "indexed", "scatter batch", r"^complex128 128\^3"),
    ("Norms of 64 bands", "vector", "band-reduce", "^norm c128 long$"),
    ("Scaling of columns", "vector", "elementwise", "^scale_columns c128$"),
    ("Many small permutations", "permute", "grouped", ""),
]
OURS, THEIRS = "#1f6fb2", "#b8bec4"


def draw_panel(axes: Axes, results: Results) -> None:
    rows = [results.select(*case[1:])[0] for case in CASES]
    places = range(len(rows))
    ours = axes.barh([p - 0.2 for p in places], [1 / row.speedup for row in rows], 0.4, color=OURS)
    theirs = axes.barh([p + 0.2 for p in places], 1, 0.4, color=THEIRS)
    axes.bar_label(
        ours, [f"psikern, {duration(r.seconds)} ({r.speedup:.1f}x)" for r in rows], padding=3, size=8
    )
    names = [min(row.baselines, key=row.baselines.__getitem__) for row in rows]
    labels = [f"{name}, {duration(row.baseline_seconds)}" for name, row in zip(names, rows, strict=True)]
    axes.bar_label(theirs, labels, label_type="center", size=8)
    axes.set_yticks(places, [case[0] for case in CASES], size=9)
    axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"], size=8)
    axes.set(xlim=(0, 1.6), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("time, against the fastest baseline (shorter is better)", size=9)
    axes.set_title(results.hardware, size=9, loc="left")
    axes.spines[["top", "right"]].set_visible(False)


def draw(gpu: Results, cpu: Results, path: Path) -> None:
    figure = Figure(figsize=(10.5, 4.6), dpi=100, layout="constrained")
    for axes, results in zip(figure.subplots(1, 2, sharey=True), (gpu, cpu), strict=True):
        draw_panel(axes, results)
    figure.savefig(path)
