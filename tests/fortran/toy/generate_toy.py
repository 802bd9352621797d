"""Usage: generate_toy.py OUTPUT. Writes the toy family's module, and `toy_psikern` in place of `psikern`."""

import sys
from pathlib import Path

import fortran
from headers import differences
from table import read_table

folder = Path(__file__).parent
table = read_table(folder / "toy.toml")
assert not (faults := list(differences(table, folder))), faults
whole = fortran.whole_module(table).replace("\nmodule psikern\n", "\nmodule toy_psikern\n")
Path(sys.argv[1]).write_text(fortran.module(table.families["toy"]) + whole)
