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
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", FENCED.sub("", page.read_text())):
            assert (page.parent / target).exists(), f"{page}: {target}"


def test_the_hazards_name_tests_that_exist():
    page = (ROOT / "tests/hazards.md").read_text()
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


def test_troubleshooting_quotes_real_messages():
    errors = (ROOT / "docs/troubleshooting.md").read_text().partition("## Wrong numbers")[0]
    quoted, sources = re.findall(r"^\| `(.*?)` \|", errors, re.MULTILINE), text_of("src/*/*.cpp")
    assert quoted
    assert [message for message in quoted if message not in sources] == []


def test_the_citation_has_this_version():
    assert f"\nversion: {psikern.__version__}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.fixture
def api(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/site")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    from api_pages import api_pages

    pages = api_pages(ROOT)
    return lambda language: "".join(text for name, text in pages.items() if name.startswith(language + "/"))


def test_the_api_reference_has_every_public_function(api):
    entries = "".join(re.findall(r":function:: .*\n(?: +\S.*\n)*", api("c") + api("cpp")))
    headers = text_of("include/psikern/c/*.h") + text_of("mpi/include/psikern/c/*.h")
    c_names = re.findall(r"PSIKERN_API [\w* ]+ (psikern_\w+)\(", headers)
    assert len(c_names) > 100
    assert [name for name in c_names if f" {name}(" not in entries] == []
    operations = re.findall(r"^\| `(?!psikern_)(\w+)` \|", REFERENCE, re.MULTILINE)
    assert [name for name in set(operations) - EXTENSIONS if f" {name}(" not in entries] == []
    assert sorted(re.findall(r"auto(?:function|class):: (\w+)", api("python"))) == sorted(psikern.__all__)


def test_the_api_reference_has_the_comments_and_nothing_private(api):
    assert "A ratio of 4 holds the product of two bands without aliasing." in api("c")
    assert "view slice(int axis, std::int64_t first, std::int64_t count) const\n" in api("cpp")
    assert "swap_axes" not in api("cpp")
    assert "throw_last_error" not in api("cpp")
