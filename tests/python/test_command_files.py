"""The command's cube and XSF files, as ASE reads them."""

import os
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

COMMAND = os.environ.get("PSIKERN_COMMAND")
pytestmark = pytest.mark.skipif(COMMAND is None, reason="PSIKERN_COMMAND does not name the psikern command")

DATA = Path(__file__).parents[1] / "data/qe"
BOHR = 0.529177210903


def written(path, words, sample):
    path.parent.mkdir()
    subprocess.run([COMMAND, words[0], DATA / sample, *words[1:], "--device", "cpu", "-o", path], check=True)
    (file,) = path.parent.iterdir()
    return file


def in_angstrom(elements):
    return BOHR * np.array([element.text.split() for element in elements], dtype=float)


def read_with_ase(file):
    if file.suffix == ".cube":
        found = pytest.importorskip("ase.io").read(file, read_data=True, full_output=True)
        return found["atoms"], found["data"]
    # XSF repeats the first plane of each axis at its end.
    with file.open() as text:
        values, _, _, atoms = pytest.importorskip("ase.io.xsf").read_xsf(text, read_data=True)
    return atoms, values[:-1, :-1, :-1]


@pytest.mark.parametrize("suffix", [".cube", ".xsf"])
@pytest.mark.parametrize(
    ("sample", "words"),
    [
        ("si_dat.save", ["density"]),
        ("si_dat.save", ["density", "--stored", "--refine", "2"]),
        ("si_dat.save", ["density", "--kinetic"]),
        ("water_gamma.save", ["orbitals", "--bands", "homo"]),
    ],
)
def test_ase_finds_the_cell_the_atoms_and_the_values(tmp_path, sample, words, suffix):
    atoms, values = read_with_ase(written(tmp_path / "picture" / f"out{suffix}", words, sample))
    expected = np.load(written(tmp_path / "array" / "out.npy", words, sample))[0]  # the first component
    np.testing.assert_allclose(values, expected, rtol=0, atol=1e-4 * np.abs(expected).max())

    structure = ET.parse(DATA / sample / "data-file-schema.xml").find("output/atomic_structure")
    listed = structure.findall("atomic_positions/atom")
    assert atoms.get_chemical_symbols() == [atom.get("name") for atom in listed]
    cell = in_angstrom(structure.find("cell"))
    np.testing.assert_allclose(atoms.cell[:], cell, rtol=0, atol=1e-3)
    # A cube file has its atoms moved into the cell, as pp.x's has.
    shifts = (atoms.positions - in_angstrom(listed)) @ np.linalg.inv(cell)
    np.testing.assert_allclose(shifts, np.round(shifts) if suffix == ".cube" else 0, rtol=0, atol=1e-4)
