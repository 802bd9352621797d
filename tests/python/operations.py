"""What the tests need to know from bindings/operations.toml."""

from pathlib import Path

import tomllib

TABLE = tomllib.loads((Path(__file__).parents[2] / "bindings/operations.toml").read_text(encoding="utf-8"))

# The C functions that add arguments to another, whose name they have in the other languages.
EXTENSIONS = {
    name
    for family in TABLE.values()
    if isinstance(family, dict)
    for name, function in family.items()
    if isinstance(function, dict) and "extends" in function
}
