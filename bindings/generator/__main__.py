"""Checks bindings/operations.toml against the C headers, and writes what is generated from it."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import cpp
import fortran
import manual
import python
from headers import differences
from table import Table, TableError, read_table
from text import with_region


def outputs(table: Table, root: Path) -> Iterator[tuple[str, str]]:
    """Each generated file, with its text."""

    def read(name: str) -> str:
        return (root / name).read_text(encoding="utf-8")

    for family in table.families.values():
        if "fortran" in family.generated:
            yield f"bindings/fortran/generated/{family.name}.f90", fortran.module(family)
        if "cpp" in family.generated:
            header = f"include/psikern/{family.name}.hpp"
            yield header, with_region(read(header), cpp.OPENING, cpp.CLOSING, cpp.wrappers(family))
    package = "bindings/python/psikern"
    yield "bindings/fortran/generated/psikern.f90", fortran.whole_module(table)
    yield "bindings/python/extension/operations.inc", python.calls(table)
    yield f"{package}/__init__.py", python.package(table)
    yield f"{package}/_renamed.py", python.renamed(table)
    yield "docs/reference.md", manual.reference(table, read("docs/reference.md"))
    yield "docs/fortran.md", manual.fortran_page(table, read("docs/fortran.md"))
    yield "docs/python.md", manual.python_page(table, root / package, read("docs/python.md"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the checkout")
    options = parser.parse_args()
    try:
        table = read_table(options.root / "bindings/operations.toml")
        if faults := list(differences(table, options.root / "include/psikern/c")):
            raise TableError("\n".join(faults))
        files = {options.root / name: text.encode() for name, text in outputs(table, options.root)}
    except TableError as error:
        sys.exit(f"bindings/operations.toml: {error}")
    stale = [path for path, text in files.items() if not path.exists() or path.read_bytes() != text]
    if options.check and stale:
        sys.exit("Run `make generate`; these are out of date:\n" + "\n".join(map(str, stale)))
    for path in stale:
        path.write_bytes(files[path])
        print("wrote", path)


if __name__ == "__main__":
    main()
