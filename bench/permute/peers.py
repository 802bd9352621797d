"""Times PyTorch and CuPy on a GPU, or NumPy on the CPU, on the shapes of cases.txt.

Each peer copies a transposed view into an array that exists already. Figures are as in psikern-bench:
per cent of a plain copy in the same run, and microseconds per queued call for the tiles.
"""

import argparse
import importlib
import json
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DTYPES = {4: "float32", 8: "float64", 16: "complex128"}
COPY_BYTES = 1 << 29


@dataclass(frozen=True)
class Case:
    """A dense tensor with its last axis fastest, and its axes as numpy.transpose takes them."""

    group: str
    name: str
    element_bytes: int
    shape: tuple[int, ...]
    axes: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def read_cases() -> list[Case]:
    cases = []
    for line in Path(__file__).with_name("cases.txt").read_text().splitlines():
        if line.startswith("#"):
            continue
        group, element_bytes, rank, *numbers = line.split()
        extents, axes = numbers[: int(rank)], numbers[int(rank) :]
        name = f"{element_bytes}B {'x'.join(extents)} {','.join(axes)}"
        shape = tuple(int(extent) for extent in reversed(extents))
        row_major = tuple(len(axes) - 1 - int(axis) for axis in reversed(axes))
        cases.append(Case(group, name, int(element_bytes), shape, row_major))
    return cases


@dataclass(frozen=True)
class Peer:
    module: Any
    random: Callable[[int], Any]
    transpose: Callable[[Any, tuple[int, ...]], Any]
    copy: Callable[[Any, Any], object]
    wait: Callable[[], object]

    def seconds(self, work: Callable[[], object], samples: int, calls: int) -> float:
        """The median time of a call, after one sample that warms up."""
        times = []
        for _ in range(samples + 1):
            self.wait()
            start = time.perf_counter()
            for _ in range(calls):
                work()
            self.wait()
            times.append((time.perf_counter() - start) / calls)
        return statistics.median(times[1:])


def load_peer(name: str) -> Peer:
    module = importlib.import_module(name)
    if name == "torch":
        return Peer(
            module,
            lambda count: module.rand(count, dtype=module.float64, device="cuda"),
            module.permute,
            module.Tensor.copy_,
            module.cuda.synchronize,
        )
    random = module.random.default_rng(1).random
    if name == "cupy":
        # An assignment skips the checks that cupy.copyto makes in Python.
        def assign(target: Any, source: Any) -> None:
            target[...] = source

        return Peer(module, random, module.ndarray.transpose, assign, module.cuda.Device().synchronize)
    return Peer(module, random, module.transpose, module.copyto, lambda: None)


def measure(peer: Peer, cases: list[Case], samples: int, calls: int) -> list[dict[str, Any]]:
    doubles = max(COPY_BYTES, *(case.size * case.element_bytes for case in cases)) // 16 * 2 + 2
    source, target = peer.random(doubles), peer.random(doubles)
    copied = slice(COPY_BYTES // 8)

    def row(case: Case) -> dict[str, Any]:
        dtype = getattr(peer.module, DTYPES[case.element_bytes])
        tensor = source.view(dtype)[: case.size].reshape(case.shape)
        out = target.view(dtype)[: case.size].reshape([case.shape[axis] for axis in case.axes])
        tile = case.group == "tile"
        seconds = peer.seconds(
            lambda: peer.copy(out, peer.transpose(tensor, case.axes)), samples, 25 * calls if tile else calls
        )
        result = {"group": case.group, "name": case.name, "seconds": seconds}
        if not tile:
            copy = peer.seconds(lambda: peer.copy(target[copied], source[copied]), samples, calls)
            result["percent_of_copy"] = 100 * case.size * case.element_bytes / seconds / (COPY_BYTES / copy)
        return result

    return [row(case) for case in cases]


def print_summary(name: str, rows: list[dict[str, Any]]) -> None:
    for group in dict.fromkeys(row["group"] for row in rows):
        members = [row for row in rows if row["group"] == group]
        if group == "tile":
            times = [1e6 * row["seconds"] for row in members]
            print(f"{name} {group}: {statistics.median(times):.1f} us (worst {max(times):.1f})")
        else:
            percents = [row["percent_of_copy"] for row in members]
            print(f"{name} {group}: {statistics.median(percents):.0f}% of copy (worst {min(percents):.0f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["torch", "cupy", "numpy"])
    parser.add_argument("--samples", type=int, default=3, help="timings behind each median")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth case")
    parser.add_argument("--json", type=Path, help="write each case's figures to this file")
    options = parser.parse_args()
    peer = load_peer(options.peer)
    calls = 1 if options.peer == "numpy" else 4  # a GPU's are queued, so that the wait counts for little
    rows = measure(peer, read_cases()[:: options.every], options.samples, calls)
    print_summary(f"{options.peer} {peer.module.__version__}", rows)
    if options.json:
        options.json.write_text(json.dumps({"rows": rows}, indent=1) + "\n")


if __name__ == "__main__":
    main()
