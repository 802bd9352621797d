"""Prints the speeds that psikern aims for, beside those in bench/results. A figure that misses is bold."""

from collections.abc import Iterator
from math import inf
from pathlib import Path
from statistics import geometric_mean, median

from markup import table
from results import DENSE, Results, Row, against, load, mean_speedup, shares_of_copy, speedups

Line = tuple[str, str, str]  # what, wanted, reached; the last is empty if nothing is recorded


def judged(value: float, digits: int, met: bool) -> str:
    return f"{value:.{digits}f}" if met else f"**{value:.{digits}f}**"


def at_least(value: float, bound: float, digits: int) -> str:
    return judged(value, digits, value >= bound)


def at_most(value: float, bound: float, digits: int) -> str:
    return judged(value, digits, value <= bound)


def faster(what: str, rows: list[Row], mean: float | None, worst: float) -> Line:
    if not rows:
        return what, "", ""
    reached = f"{at_least(mean_speedup(rows), mean or 0, 2)} ({at_least(min(speedups(rows)), worst, 2)})"
    return f"{what}: speed-up", f"{mean or ''} ({worst})".strip(), reached


def near_copy(what: str, rows: list[Row], middle: float | None, worst: float) -> Line:
    if not (shares := shares_of_copy(rows)):
        return what, "", ""
    reached = f"{at_least(median(shares), middle or 0, 0)} ({at_least(min(shares), worst, 1)})"
    return f"{what}: % of copy", f"{middle or ''} ({worst})".strip(), reached


def costs(what: str, rows: list[Row], mean: float | None, worst: float | None) -> Line:
    """Our time over that of the baseline."""
    if not (shares := [row.notes.get("share", 1 / row.speedup) for row in rows]):
        return what, "", ""
    reached = f"{at_most(geometric_mean(shares), mean or inf, 2)} ({at_most(max(shares), worst or inf, 2)})"
    return what, f"{mean or ''} {f'({worst})' if worst else ''}".strip(), reached


def gamma_cost(results: Results) -> Iterator[Line]:
    for operator in ("density", "potential"):
        rows = results.select("planewave", f"{operator}, gamma")
        yield costs(f"Gamma-point {operator}: share of a complex band's time", rows, None, 0.6)


def gpu_operator_targets(gpu: Results, operator: str, mean: float, worst: float) -> Iterator[Line]:
    listed = gpu.select("planewave", operator)
    yield faster(f"Fused {operator}, against cuFFTDx", against(listed, "cuFFTDx"), 2, 1.5)
    yield faster(f"Fused {operator}, against dense cuFFT", against(listed, DENSE), mean, worst)
    one_band = against(gpu.select("planewave", f"{operator}, one band"), DENSE)
    yield faster(f"Fused {operator}, one band a call, against dense cuFFT", one_band, 2, 1.2)
    large = against(gpu.select("large-boxes", operator), DENSE)
    yield faster(f"Fused {operator} on large boxes, against dense cuFFT", large, 3.5, 2.5)
    general = against(gpu.select("general-path", operator), DENSE)
    yield faster(f"The general path's {operator}, against dense cuFFT", general, None, 0.95)
    what = f"Fused {operator} on wide spheres: time over that with a hand-set bound"
    yield costs(what, gpu.select("wide-spheres", operator), None, 1.1)


def cpu_operator_targets(cpu: Results, operator: str, mean: float, worst: float) -> Iterator[Line]:
    listed = cpu.select("planewave", operator)
    strongest = listed if against(listed, "pruned FFTW") else []
    yield faster(f"Fused {operator}, against the fastest baseline, pruned FFTW included", strongest, 3, 2)
    yield faster(f"Fused {operator}, against dense FFTW or SpFFT", against(listed, "FFTW|SpFFT"), mean, worst)
    what = f"Fused {operator} with a prime side: time over that of the next good size"
    yield costs(what, cpu.select("prime-sides", operator), None, 5)


def scaling_target(cpu: Results) -> Iterator[Line]:
    """The target is for 16 threads, and says nothing about fewer."""
    rows = [row for row in cpu.select("scaling") if row.notes["threads"] == 16]
    yield faster("Fused density, 16 threads against one", rows, None, 12)


def exchange_targets(results: Results, mean: float, worst: float) -> Iterator[Line]:
    yield faster("Exchange", results.select("exchange", "exchange"), mean, worst)
    yield faster("Exchange, against two potentials", results.select("exchange", ".*two potentials"), 1.6, 0)
    for form, bound in (("symmetric", 0.6), ("gamma", 0.55), ("single transforms", 0.6)):
        rows = results.select("exchange", f"exchange, {form}")
        yield costs(f"Exchange, {form}: share of the plain call's time", rows, bound, None)
    yield faster("Kinetic operators, against three plain calls", results.select("kinetic"), None, 1)


def projector_targets(results: Results) -> Iterator[Line]:
    for call in ("project", "expand"):
        many = against(results.select("projectors", call, "x 128$"), "stored")
        yield costs(f"`{call}`, 128 bands: time over that with stored projectors", many, None, 1.15)
        yield faster(f"`{call}`, up to 4 bands", results.select("projectors", call, "x [1-4]$"), None, 1)
        built = against(results.select("projectors", call), "built")
        yield faster(f"`{call}`, against building the projectors", built, None, 1)


def grid_densities(results: Results) -> list[Row]:
    return results.select("density", "(?!one band).*")


def gpu_targets(gpu: Results) -> Iterator[Line]:
    yield from gpu_operator_targets(gpu, "density", 6, 3)
    yield from gpu_operator_targets(gpu, "potential", 4.5, 2.5)
    yield from gamma_cost(gpu)
    yield from exchange_targets(gpu, 2.3, 1.7)
    yield from projector_targets(gpu)
    yield near_copy("Density from bands on a grid", grid_densities(gpu), None, 90)
    yield near_copy("Elementwise operations", gpu.select("vector", "elementwise"), None, 90)
    yield near_copy("Band-wise maps", gpu.select("vector", "band-map"), None, 90)
    yield near_copy("Band-wise normalisation", gpu.select("vector", "band-normalize"), None, 90)
    yield near_copy("Reductions", gpu.select("vector", "reduce"), None, 85)
    yield near_copy("Band-wise reductions", gpu.select("vector", "band-reduce"), None, 85)
    yield faster("Symmetrisation, 48³", gpu.select("symmetry", "tables.*", "diamond 48"), None, 2)
    yield faster("Symmetrisation, 128³", gpu.select("symmetry", "tables.*", "diamond 128"), None, 1)
    yield faster("Scatter and gather, many bands", gpu.select("indexed", ".* batch"), None, 1)
    yield faster("Scatter and gather, one band", gpu.select("indexed", ".* one band"), None, 1)

    if extra := [1e6 * (row.seconds - row.empty_launch) for row in gpu.rows if row.empty_launch]:
        reached = f"{median(extra):.2f} ({at_most(max(extra), 1.5, 2)})"
        yield "A small call: µs above an empty launch", "(1.5)", reached
    if drop_ins := gpu.select("compat"):
        close = sum(
            r.seconds <= r.baseline_seconds + max(0.05 * r.baseline_seconds, 1.5e-6) for r in drop_ins
        )
        yield "Drop-ins within 5% or 1.5 µs: cases", str(len(drop_ins)), at_least(close, len(drop_ins), 0)

    yield near_copy("Permutation, TTC shapes", gpu.select("permute", "ttc"), 90, 80)
    yield near_copy("Permutation, ragged shapes", gpu.select("permute", "ragged"), 82, 55)
    if tiles := [1e6 * row.seconds for row in gpu.select("permute", "librett")]:
        yield "A tile through LibreTT's interface: µs", "8", at_most(median(tiles), 8, 1)
    yield near_copy("1,000 tiles in one call", gpu.select("permute", "grouped"), None, 70)


def cpu_targets(cpu: Results) -> Iterator[Line]:
    yield from cpu_operator_targets(cpu, "density", 2.5, 1.8)
    yield from cpu_operator_targets(cpu, "potential", 2, 1.5)
    yield from scaling_target(cpu)
    yield from gamma_cost(cpu)
    yield from exchange_targets(cpu, 2, 1.4)
    yield from projector_targets(cpu)
    yield faster("Transforms on a density's sphere", cpu.select("transforms", ".*density sphere"), None, 1)
    yield costs("Bands as the fastest axis: time over that as the slowest", cpu.select("layouts"), None, 2)
    yield near_copy("Density from bands on a grid", grid_densities(cpu), None, 85)
    yield faster("Elementwise operations", cpu.select("vector", "elementwise"), None, 0.85)
    yield faster("Reductions", cpu.select("vector", "reduce"), None, 0.85)
    yield faster("Band-wise steps", cpu.select("vector", "band-.*"), None, 0.85)
    yield near_copy("Permutation, TTC shapes", cpu.select("permute", "ttc"), 60, 35)
    yield near_copy("Permutation, ragged shapes", cpu.select("permute", "ragged"), 50, 25)


if __name__ == "__main__":
    for machine in load(Path(__file__).parents[1] / "results"):
        lines = (gpu_targets if machine.on_gpu else cpu_targets)(machine)
        cells = ([what, wanted, reached or "not recorded"] for what, wanted, reached in lines)
        print(f"## {machine.title}\n\n" + table(["What", "Wanted: mean (worst)", "Reached"], cells))
