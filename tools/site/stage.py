"""Gathers what Sphinx reads: the Markdown pages, the API reference, and the sources that pages link to."""

import argparse
import posixpath
import re
import shutil
from pathlib import Path

from api_pages import api_pages, code_block, heading, public_headers

ROOT = Path(__file__).resolve().parents[2]
# The site's menu, with names from docs/ on. Sphinx refuses a page that is missing here.
MENU = {
    "Start": "installing tutorial concepts troubleshooting",
    "Faster calculations": "hosts/pw hosts/gpaw",
    "Pictures of densities": "command espresso scripting",
    "In your own code": "integrating planewave atoms mpi python fortran cuda hosts/README",
    "Reference": "reference /api/c/index /api/cpp/index /api/python/index compatibility /CHANGELOG",
    "Measurements": "performance/whole-runs performance/results performance/README accuracy",
    "Development": "/CONTRIBUTING building architecture contributing testing",
}
SUBMENUS = {
    "docs/hosts/README.md": "sirius jdftx qmcpack tiledarray",
    "docs/performance/README.md": "planewave exchange atoms vector permute command mpi python",
}
LEXERS = {".py": "python", ".c": "c", ".cpp": "cpp", ".hpp": "cpp", ".f90": "fortran"}
LINK = re.compile(r"^```.*?^```|\]\((?!https?:)([^)#]+)", re.DOTALL | re.MULTILINE)


def menu(pages: list[str], caption: str = "") -> str:
    options = ":hidden:\n" + (f":caption: {caption}\n" if caption else "")
    return f"\n```{{toctree}}\n{options}\n" + "\n".join(pages) + "\n```\n"


def menus_of(place: str) -> str:
    if place != "index.md":
        return menu(SUBMENUS[place].split()) if place in SUBMENUS else ""
    return "".join(
        menu([posixpath.join("/docs", page) for page in pages.split()], caption)
        for caption, pages in MENU.items()
    )


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
        self.places = {path: path.relative_to(ROOT).as_posix() for path in pages}
        self.places[ROOT / "README.md"] = "index.md"
        self.headers = {path: name for name, paths in public_headers(ROOT).items() for path in paths}

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def place_of(self, target: Path) -> str:
        """A header becomes its page of the reference, and any other source a page that shows it."""
        name = target.relative_to(ROOT).as_posix()
        if target in self.headers:
            return f"api/{self.headers[target]}.rst"
        if target in self.places or name.startswith("docs/images/"):
            return self.places.get(target, name)
        listing = code_block(LEXERS.get(target.suffix, "text"), target.read_text())
        return self.write(f"sources/{name}.rst", ":orphan:\n:nosearch:\n\n" + heading(name, "=") + listing)

    def relinked(self, page: Path) -> str:
        def relink(link: re.Match[str]) -> str:
            if not link[1]:
                return link[0]
            place = self.place_of((page.parent / link[1]).resolve())
            return "](" + posixpath.relpath(place, posixpath.dirname(self.places[page]) or ".")

        return LINK.sub(relink, page.read_text())

    def fill(self) -> None:
        shutil.copytree(ROOT / "docs/images", self.folder / "docs/images")
        for page, place in self.places.items():
            self.write(place, self.relinked(page) + menus_of(place))
        for name, text in api_pages(ROOT).items():
            self.write(f"api/{name}.rst", text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    Site(parser.parse_args().folder).fill()
