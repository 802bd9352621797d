"""The speeds that psikern aims for, beside those reached. A figure that misses is bold."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from results import DENSE, Results, Row, against, mean_speedup, shares_of_copy, speedups

Line = tuple[str, str, str]  # what, wanted, reached


def judged(value: float, digits: int, met: bool) -> str:
    return f"{value:.{digits}f}" if met else f"**{value:.{digits}f}**"


def at_least(value: float, bound: float, digits: int) -> str:
    return judged(value, digits, value >= bound)


def at_most(value: float, bound: float, digits: int) -> str:
    return judged(value, digits, value <= bound)


def faster(what: str, rows: list[Row], mean: float | None, worst: float) -> Line:
    reached = f"{at_least(mean_speedup(rows), mean or 0, 2)} ({at_least(min(speedups(rows)), worst, 2)})"
    return f"{what}: speed-up", f"{mean or ''} ({worst})".strip(), reached


def near_copy(what: str, rows: list[Row], middle: float | None, worst: float) -> Line:
    shares = shares_of_copy(rows)
    reached = f"{at_least(median(shares), middle or 0, 0)} ({at_least(min(shares), worst, 1)})"
    return f"{what}: % of copy", f"{middle or ''} ({worst})".strip(), reached


def gamma_cost(results: Results) -> Iterator[Line]:
    for operator in ("density", "potential"):
        costs = [1 / speedup for speedup in speedups(results.select("planewave", f"{operator}, gamma"))]
        reached = f"{at_most(geometric_mean(costs), 0.6, 2)} ({at_most(max(costs), 0.6, 2)})"
        yield f"Gamma-point {operator}: share of a complex band's time", "(0.6)", reached


def share_of_own(what: str, rows: list[Row], worst: float) -> Line:
    shares = [row.notes["share"] for row in rows]
    return what, f"({worst})", f"{geometric_mean(shares):.2f} ({at_most(max(shares), worst, 2)})"


def gpu_operator_targets(gpu: Results, operator: str, mean: float, worst: float) -> Iterator[Line]:
    listed = gpu.select("planewave", operator)
    if fused := against(listed, "cuFFTDx"):
        yield faster(f"Fused {operator}, against cuFFTDx", fused, 2, 1.5)
    yield faster(f"Fused {operator}, against dense cuFFT", against(listed, DENSE), mean, worst)
    one_band = against(gpu.select("planewave", f"{operator}, one band"), DENSE)
    yield faster(f"Fused {operator}, one band a call, against dense cuFFT", one_band, 2, 1.2)
    if gpu.has("large-boxes"):
        large = against(gpu.select("large-boxes", operator), DENSE)
        yield faster(f"Fused {operator} on large boxes, against dense cuFFT", large, 3.5, 2.5)
    if gpu.has("general-path"):
        general = against(gpu.select("general-path", operator), DENSE)
        yield faster(f"The general path's {operator}, against dense cuFFT", general, None, 0.95)
    if gpu.has("wide-spheres"):
        what = f"Fused {operator} on wide spheres: time over that with a hand-set bound"
        yield share_of_own(what, gpu.select("wide-spheres", operator), 1.1)


def cpu_operator_targets(cpu: Results, operator: str, mean: float, worst: float) -> Iterator[Line]:
    listed = cpu.select("planewave", operator)
    if against(listed, "pruned FFTW"):
        yield faster(f"Fused {operator}, against the fastest baseline", listed, 3, 2)
    yield faster(f"Fused {operator}, against dense FFTW or SpFFT", against(listed, "FFTW|SpFFT"), mean, worst)
    if cpu.has("prime-sides"):
        what = f"Fused {operator} with a prime side: time over that of the next good size"
        yield share_of_own(what, cpu.select("prime-sides", operator), 5)


def scaling_target(cpu: Results) -> Iterator[Line]:
    """The target is for 16 threads, and says nothing about fewer."""
    if cpu.has("scaling") and (rows := [row for row in cpu.select("scaling") if row.notes["threads"] == 16]):
        yield faster("Fused density, 16 threads against one", rows, None, 12)


def exchange_targets(results: Results, mean: float, worst: float) -> Iterator[Line]:
    if results.has("exchange"):
        yield faster("Exchange", results.select("exchange", "exchange"), mean, worst)
        rows = results.select("exchange", "exchange, two potentials")
        reached = f"{at_least(mean_speedup(rows), 1.6, 2)} ({min(speedups(rows)):.2f})"
        yield "Exchange, against two potentials: speed-up", "1.6", reached
        for form, bound in (("symmetric", 0.6), ("gamma", 0.55), ("single transforms", 0.6)):
            shares = [row.notes["share"] for row in results.select("exchange", f"exchange, {form}")]
            reached = f"{at_most(geometric_mean(shares), bound, 2)} ({max(shares):.2f})"
            yield f"Exchange, {form}: share of the plain call's time", str(bound), reached
    if results.has("kinetic"):
        yield faster("Kinetic operators, against three plain calls", results.select("kinetic"), None, 1)


def projector_targets(results: Results) -> Iterator[Line]:
    if not results.has("projectors"):
        return
    for call in ("project", "expand"):
        shares = [
            row.seconds / row.baselines["stored"] for row in results.select("projectors", call, "x 128$")
        ]
        reached = f"{geometric_mean(shares):.2f} ({at_most(max(shares), 1.15, 2)})"
        yield f"`{call}`, 128 bands: time over that with stored projectors", "(1.15)", reached
        yield faster(f"`{call}`, up to 4 bands", results.select("projectors", call, "x [1-4]$"), None, 1)
        gains = [row.baselines["built"] / row.seconds for row in results.select("projectors", call)]
        reached = f"{geometric_mean(gains):.2f} ({at_least(min(gains), 1, 2)})"
        yield f"`{call}`, against building the projectors: speed-up", "(1)", reached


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

    extra = [1e6 * (row.seconds - row.empty_launch) for row in gpu.rows if row.empty_launch]
    reached = f"{median(extra):.2f} ({at_most(max(extra), 1.5, 2)})"
    yield "A small call: µs above an empty launch", "(1.5)", reached
    drop_ins = gpu.select("compat")
    close = sum(r.seconds <= r.baseline_seconds + max(0.05 * r.baseline_seconds, 1.5e-6) for r in drop_ins)
    yield "Drop-ins within 5% or 1.5 µs: cases", str(len(drop_ins)), at_least(close, len(drop_ins), 0)

    yield near_copy("Permutation, TTC shapes", gpu.select("permute", "ttc"), 90, 80)
    yield near_copy("Permutation, ragged shapes", gpu.select("permute", "ragged"), 82, 55)
    tile = median(1e6 * row.seconds for row in gpu.select("permute", "librett"))
    yield "A tile through LibreTT's interface: µs", "8", at_most(tile, 8, 1)
    grouped = shares_of_copy(gpu.select("permute", "grouped"))[0]
    yield "1,000 tiles in one call: % of copy", "70", at_least(grouped, 70, 0)


def cpu_targets(cpu: Results) -> Iterator[Line]:
    yield from cpu_operator_targets(cpu, "density", 2.5, 1.8)
    yield from cpu_operator_targets(cpu, "potential", 2, 1.5)
    yield from scaling_target(cpu)
    yield from gamma_cost(cpu)
    yield from exchange_targets(cpu, 2, 1.4)
    yield from projector_targets(cpu)
    if cpu.has("transforms"):
        yield faster(
            "Transforms on a density's sphere", cpu.select("transforms", ".*density sphere"), None, 1
        )
    yield near_copy("Density from bands on a grid", grid_densities(cpu), None, 85)
    yield faster("Elementwise operations", cpu.select("vector", "elementwise"), None, 0.85)
    yield faster("Reductions", cpu.select("vector", "reduce"), None, 0.85)
    yield faster("Band-wise steps", cpu.select("vector", "band-.*"), None, 0.85)
    yield near_copy("Permutation, TTC shapes", cpu.select("permute", "ttc"), 60, 35)
    yield near_copy("Permutation, ragged shapes", cpu.select("permute", "ragged"), 50, 25)
