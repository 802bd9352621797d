"""The figures of the README and the manual, against the JSON in bench/results."""

import importlib
import json
import sys
from pathlib import Path

import pytest

from backends import need

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "bench/results"
TIMES, DASH = "\N{MULTIPLICATION SIGN}", "\N{EN DASH}"


@pytest.fixture
def redraw(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench/figures")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return importlib.import_module("redraw")


def headlines_of(redraw, results):
    return redraw.run_headlines(redraw.load_runs(results)), redraw.kernel_headlines(redraw.load(results))


def test_the_pages_are_those_of_the_json(redraw):
    for path, text in redraw.pages(RESULTS):
        assert path.read_text() == text, "run bench/figures/redraw.py"


def test_the_chart_is_that_of_the_json(redraw):
    need("matplotlib")
    from PIL import Image

    from chart import chart, plotted

    panels = headlines_of(redraw, RESULTS)
    with Image.open(redraw.CHART) as picture:
        assert picture.text["Description"] == plotted(*panels), "run bench/figures/redraw.py"
    for axes, headlines in zip(chart(*panels).axes, panels, strict=True):
        assert sorted(bar.get_width() for bar in axes.patches) == sorted(each.mean for each in headlines)


def record(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))


def suite(hardware, *rows):
    keys = "suite", "group", "name", "baseline_seconds"
    listed = [dict(zip(keys, row, strict=True), seconds=1.0, correct=True) for row in rows]
    return {"hardware": hardware, "commit": "abc", "clock": "wall", "libraries": ["FFTW"], "rows": listed}


def texts(redraw, results):
    return {path.relative_to(ROOT).as_posix(): text for path, text in redraw.pages(results)}


def test_a_gain_is_against_the_fastest_baseline_that_is_not_ours(redraw, tmp_path):
    gpu = "CUDA, GPU 0, Card"
    small = "planewave", "density", "8x8x8", {"cuFFT by 4, graph": 9.0, "cuFFTDx by 2": 2.0}
    large = "planewave", "density", "9x9x9", {"cuFFT by 1": 9.0, "pruned cuFFT by 8": 8.0}
    wide = "wide-spheres", "density", "8x8x8, radius 3", {"hand-set bound": 0.5, "cuFFT by 1": 3.0}
    record(tmp_path / "cuda/planewave.json", suite(gpu, small, large))
    record(tmp_path / "cuda/wide-spheres.json", suite(gpu, wide))
    record(tmp_path / "cpu/new.json", suite("CPU, 1 thread, avx2, Chip", ("new", "group", "case", {})))

    pages = texts(redraw, tmp_path)
    assert f"| **4.0{TIMES}** cuFFTDx or pruned cuFFT (2 cases: 2.0{DASH}8.0) |" in pages["README.md"]
    results = pages["docs/performance/results.md"]
    assert "| 8x8x8 | 1 s (2.0; 9.0) |" in results
    assert "| wide-spheres | density | 1 | 1 s | 3.00 (3.00) | cuFFT |" in results
    assert "| wide-spheres | density | 1 | 1 s | 0.50 (0.50) | hand-set bound |" in results
    assert "## Chip, 1 thread, AVX2" in results
    assert "| new | group | 1 | 1 s |" in results


def test_whole_runs_are_split_by_functional_and_setting(redraw, tmp_path):
    outcome = {"energy": 0, "iterations": 1, "version": "7.5", "profile": {"electrons": 1}, "seconds": 1}
    gains = {"a": 1.0, "b": 4.0, "c_hse": 9.0}
    rows = [
        {"job": job, "speedup": gain, "speedups": [gain], "stock": outcome, "psikern": outcome}
        for job, gain in gains.items()
    ]
    file = {"host": "pw.x", "processor": "Chip", "ranks": 2, "threads": 1, "device": "cpu", "clock": "wall"}
    record(tmp_path / "hosts/a.json", file | {"rows": rows})
    record(tmp_path / "hosts/b.json", file | {"device": "cuda", "rows": rows[2:]})

    readme = texts(redraw, tmp_path)["README.md"]
    assert "| 2 ranks of Chip | 2 ranks of Chip and a GPU |" in readme
    assert f"| pw.x 7.5, semilocal | **2.0{TIMES}** (2 jobs: 1.0{DASH}4.0) | not measured |" in readme
    assert f"| pw.x 7.5, HSE | **9.0{TIMES}** (1 job) | **9.0{TIMES}** (1 job) |" in readme


def test_a_wrong_or_repeated_result_is_refused(redraw, tmp_path):
    file = suite("CPU", ("blas", "overlap", "case", {}))
    record(tmp_path / "cpu/a.json", file)
    record(tmp_path / "cpu/b.json", file)
    with pytest.raises(ValueError, match="another file has blas / overlap / case"):
        redraw.load(tmp_path)
    file["rows"][0]["correct"] = False
    record(tmp_path / "cpu/a.json", file)
    with pytest.raises(ValueError, match="is wrong"):
        redraw.load(tmp_path)
