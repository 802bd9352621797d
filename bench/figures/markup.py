"""Markdown tables, and the regions of a page that hold them."""

from collections.abc import Iterable, Sequence


def table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """Nothing if there are no lines."""
    cells = [heads, ["---"] * len(heads), *lines]
    return "".join(f"| {' | '.join(line)} |\n" for line in cells) if len(cells) > 2 else ""


def with_region(page: str, name: str, content: str) -> str:
    opening, closing = f"<!-- generated: {name} -->", "<!-- end -->"
    start = page.index(opening) + len(opening)
    return f"{page[:start]}\n\n{content.strip()}\n\n{page[page.index(closing, start) :]}"
