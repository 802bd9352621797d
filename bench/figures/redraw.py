"""Writes the page of results and the README's chart from the JSON in bench/results."""

from pathlib import Path

from chart import draw
from page import page
from results import load

ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    gpu, cpu = load(ROOT / "bench/results/cuda"), load(ROOT / "bench/results/cpu")
    (ROOT / "docs/performance/results.md").write_text(page(gpu, cpu))
    draw(gpu, cpu, ROOT / "docs/images/speed.png")
