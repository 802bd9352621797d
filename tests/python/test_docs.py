"""The reference against the interfaces, and the links of every page."""

import re
import sys
from pathlib import Path

import pytest

import psikern
from operations import EXTENSIONS

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs/reference.md").read_text()
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(pattern):
    return "".join(path.read_text() for path in ROOT.glob(pattern))


def test_the_reference_lists_each_operation_once_and_each_language_has_it():
    symbols = set(re.findall(r"PSIKERN_API [\w* ]+ psikern_(\w+)\(", text_of("include/psikern/c/*.h")))
    general = set(re.findall(r"psikern_(\w+)\(", text_of("include/psikern/c/core.h")))
    general |= set(re.findall(r"psikern_(\w+)\(", text_of("include/psikern/c/thread.h")))
    rows = re.findall(r"^\| `(\w+)` \|", REFERENCE.partition("\n## ")[2], re.MULTILINE)
    listed = [name.removeprefix("psikern_") for name in rows]
    assert len(listed) == len(set(listed))
    assert set(listed) <= symbols
    general |= EXTENSIONS
    assert {name for name in symbols - general if not name.endswith(("_to_host", "_destroy"))} <= set(listed)

    cpp, fortran = text_of("include/psikern/*.hpp"), text_of("bindings/fortran/**/*.f90")
    for name in rows:
        if not name.startswith("psikern_") and name not in EXTENSIONS:
            assert f"inline void {name}(" in cpp, name
            assert name in psikern.__all__
    for name in set(listed) - {"last_error", "last_error_info", "set_last_error"}:  # Fortran has `errmsg`
        assert re.search(rf"(subroutine|function|interface) psikern_{name}\b", fortran), name


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", FENCED.sub("", page.read_text())):
            assert (page.parent / target).exists(), f"{page}: {target}"


def test_the_hazards_name_tests_that_exist():
    page = (ROOT / "docs/testing.md").read_text().partition("## Hazards")[2]
    cpp, others = text_of("tests/*/*.cpp"), text_of("tests/*/*.py") + text_of("tests/*/*.f90")
    for suite, name in re.findall(r"`([A-Z]\w+)\.(\w+)`", page):
        assert f"({suite}, {name})" in cpp, f"{suite}.{name}"
    for name in re.findall(r"`(test_\w+)`", page):
        assert f" {name}(" in others, name


def test_the_walk_through_quotes_the_sources():
    patterns = (
        "src/elementwise/*",
        "src/planewave/**/*.[ch]*",
        "include/psikern/**/*.h*",
        "bindings/operations.toml",
        "bindings/python/*/*.[cp]*",
        "bench/vector/*",
    )
    sources = "".join(map(text_of, patterns))
    blocks = FENCED.findall((ROOT / "docs/contributing.md").read_text())
    assert blocks
    for language, code in blocks:
        assert language == "sh" or code in sources, code


def test_the_adoption_for_jdftx_quotes_its_source():
    blocks = FENCED.findall((ROOT / "docs/hosts/jdftx.md").read_text().partition("## A worked adoption")[2])
    assert blocks
    for _, code in blocks:
        assert code in text_of("examples/jdftx/adoption.hpp"), code


@pytest.fixture
def recorded(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench/figures")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    from results import load

    return load(ROOT / "bench/results/cuda"), load(ROOT / "bench/results/cpu")


def test_the_page_of_results_is_that_of_the_json(recorded):
    from page import page

    assert page(*recorded) == (ROOT / "docs/performance/results.md").read_text()


def test_the_chart_is_drawn_from_the_json(recorded, tmp_path):
    pytest.importorskip("matplotlib")
    from chart import draw

    draw(*recorded, tmp_path / "speed.png")
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")
