"""The generator and the lists of the interface, after a mistake in a copy of the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TABLE, HEADER = "bindings/operations.toml", "include/psikern/c/elementwise.h"
AXPY = '"alpha: scalar", "x: input", "y: output"]'
EXTENSION = '[elementwise.more]\nextends = "fill"\nparameters = ["context", "x: output", {}]\n[reduce]\n'

# The file, a text in it, what replaces that, and the words of the refusal.
MISTAKES = [
    (TABLE, AXPY, '"alpha: scalar", "y: output", "x: input"]', "but the table describes"),
    (TABLE, AXPY, '"alpha: real", "x: input", "y: output"]', "double alpha"),
    (TABLE, AXPY, '"a: scalar", "x: input", "y: output"]', "psikern_scalar a,"),
    (TABLE, AXPY, '"alpha: scalar", "x: input"]', "but the table describes"),
    (TABLE, AXPY, '"alpha: number"]', "axpy: alpha has the unknown kind number"),
    (TABLE, AXPY, '"alpha: scalar leading=3"]', "has no modifier leading"),
    (TABLE, AXPY, '"x: input leading=three"]', "leading=three"),
    (TABLE, AXPY, '"x: input field=psi"]', "x has field=psi, which is no required array"),
    (TABLE, "triple since=0.2", "triple since=next", "padded_extents cannot have since=next"),
    (TABLE, AXPY, AXPY + '\nformulas = ""', "formulas"),
    (TABLE, '"gamma: flag"', '"gamma: long"', "psikern_sphere_options has"),
    (TABLE, "[elementwise.axpy]", "[elementwise.apxy]", "psikern_apxy is in the table, but not in"),
    (TABLE, '"last_error",', '"last_error", "nothing",', "psikern_nothing is listed as hand_written"),
    (TABLE, "[reduce]\n", EXTENSION.format('"value: real"'), "more must keep value as fill has it"),
    (TABLE, "[reduce]\n", EXTENSION.format('"value: scalar", "y: input"'), "adds y, which must be optional"),
    (HEADER, "/* x = value. */", "PSIKERN_API void psikern_new(void);", "psikern_new of elementwise.h is"),
    ("bindings/python/psikern/_elementwise.py", "def axpy(", "def apxy(", "lacks the function axpy"),
    ("docs/reference.md", "<!-- generated: blas -->", "", "lacks the marks <!-- generated: blas -->"),
]


@pytest.fixture
def copy(tmp_path):
    for folder in ("bindings", "include", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def python(*arguments, **environment):
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def generate(root, *options):
    return python(ROOT / "bindings/generator", "--root", root, *options)


@pytest.mark.parametrize(("name", "old", "new", "words"), MISTAKES)
def test_a_mistake_is_named_and_nothing_is_written(copy, name, old, new, words):
    missing = copy / "bindings/fortran/generated/planewave.f90"
    missing.unlink()
    (copy / name).write_text((copy / name).read_text().replace(old, new, 1))
    result = generate(copy)
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr
    assert not missing.exists()


def test_an_edit_of_the_output_is_noticed_and_undone(copy):
    path = copy / "include/psikern/elementwise.hpp"
    text = path.read_text()
    path.write_text(text.replace("axpy", "apxy"))
    assert str(path) in generate(copy, "--check").stderr
    assert generate(copy).returncode == 0
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("before", "mode", "grows"),
    [
        ("g()\n", "", False),
        ("g()\n", "append", True),
        ("f(x)\n", "append", True),
        ("f(x, *, y=2)\n", "append", False),
        ("f(z)\n", "append", False),
        ("g()\nh()\n", "append", False),
    ],
)
def test_a_list_only_grows(tmp_path, before, mode, grows):
    (tmp_path / "psikern.py").write_text('__all__ = ["f", "g"]\ndef f(x, *, y=1): ...\ndef g(): ...')
    listed = tmp_path / "list.txt"
    listed.write_text(before)
    result = python(ROOT / "tests/abi/check.py", listed, "python", PSIKERN_ABI=mode, PYTHONPATH=str(tmp_path))
    assert result.returncode == int(not grows)
    assert listed.read_text() == ("f(x, *, y=1)\ng()\n" if grows else before)
