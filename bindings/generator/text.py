"""Templates, line breaks, and the generated parts of files that are otherwise written by hand."""

import re
import textwrap
from pathlib import Path
from string import Template

from table import TableError

WIDTH = 110
NOTICE = "Generated from bindings/operations.toml by `make generate`."


def fill_in(template: str, **values: str) -> str:
    """A line of the template that holds only an empty value is left out."""
    text = (Path(__file__).parent / "templates" / template).read_text()
    text = re.sub(r"^\$(\w+)\n", lambda line: line[0] if values[line[1]] else "", text, flags=re.MULTILINE)
    return Template(text).substitute(values, notice=NOTICE)


def comment(words: str, prefix: str) -> str:
    return textwrap.fill(words, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def broken(line: str, indent: int, ending: str = "") -> str:
    """Breaks a long line of code after commas, or before `bind`."""
    first, *pieces = re.split(r"(?<=,) (?!name=|Parameter::)| (?=bind\(c, )", line)
    lines = [first]
    for piece in pieces:
        if len(f"{lines[-1]} {piece}{ending}") <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(" " * indent + piece)
    return f"{ending}\n".join(lines)


def with_region(text: str, opening: str, closing: str, content: str) -> str:
    """Replaces what stands between two marks."""
    before, opened, rest = text.partition(opening)
    _, closed, after = rest.partition(closing)
    if not (opened and closed):
        raise TableError(f"a file lacks the marks {opening.strip()} and {closing.strip()}")
    return before + opening + content + closing + after
