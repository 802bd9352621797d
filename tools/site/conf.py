"""Sphinx's settings. `make docs` runs it on the folder that stage.py fills."""

import re
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils.nodes import SkipNode
from latex2mathml.converter import convert

ROOT = Path(__file__).resolve().parents[2]
MATH_FONT = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
sys.path.insert(0, str(ROOT / "bindings/python"))

project = "psikern"
release = ".".join(re.findall(r"_VERSION_\w+ (\d+)", (ROOT / "include/psikern/c/core.h").read_text()))
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only: docstrings quote strings

# The docstrings are all in Python files, so the library need not be built.
autodoc_mock_imports = ["psikern._core"]
autodoc_member_order = "groupwise"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
default_role = "py:obj"
maximum_signature_line_length = 110
python_maximum_signature_line_length = 200
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"psikern {release}"
html_static_path = ["style.css", str(MATH_FONT)]
html_css_files = ["style.css"]
html_math_renderer = "mathml"
html_search_scorer = str(Path(__file__).with_name("scorer.js"))
html_show_search_summary = False  # a browser cannot fetch them from a folder
html_copy_source = html_show_copyright = False


def write_formula(writer: Any, node: Any) -> None:
    """As MathML, which a browser draws with no script and no network."""
    is_block = node.tagname == "math_block"
    formula = convert(node.astext(), display="block" if is_block else "inline")
    writer.body.append(f'<div class="formula">{formula}</div>' if is_block else formula)
    raise SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
