"""Fits the planner's weights to the lines of psikern-sweep on standard input, and renews them in a file."""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Record = dict[str, Any]


def fit(terms: NDArray[np.float64], times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Least squares of the relative errors. Terms that save time are left out: they mislead elsewhere."""
    kept = np.count_nonzero(terms, axis=0) > 0
    while True:
        weights = np.zeros(terms.shape[1])
        weights[kept] = np.linalg.lstsq(terms[:, kept] / times[:, None], np.ones(len(times)))[0]
        if (weights >= 0).all():
            return weights
        kept[np.argmin(weights * terms.mean(axis=0))] = False


def report(records: list[Record], times: NDArray[np.float64], predicted: NDArray[np.float64]) -> str:
    boxes = np.array([record["box"] for record in records])
    losses = [
        times[boxes == box][np.argmin(predicted[boxes == box])] / times[boxes == box].min() - 1
        for box in set(boxes)
    ]
    error = np.sqrt(np.mean((predicted / times - 1) ** 2))
    return (
        f"{len(records)} timings, good to {error:.0%}; a box's choice is {np.mean(losses):.0%} from its best"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="src/planewave/gpu/weights.inc")
    path = parser.parse_args().weights
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in map(json.loads, sys.stdin):
        groups["{{{compute_capability}, {real_bytes}, Model::{model},".format(**record)].append(record)
    heading, *lines = path.read_text().splitlines()
    for start, records in groups.items():
        terms = np.array([record["terms"] for record in records])
        times = np.array([sum(record["picoseconds"].values()) for record in records])
        weights = fit(terms, times)
        listed = ", ".join(f"{weight:.4g}" for weight in weights)
        lines = [line for line in lines if not line.startswith(start)]
        lines.append(f"{start} {{{listed}}}}},  // {report(records, times, terms @ weights)}")
    path.write_text("\n".join([heading, *sorted(lines), ""]))


if __name__ == "__main__":
    main()
