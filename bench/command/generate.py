"""Writes a save folder of any size, in the .dat format of Quantum ESPRESSO, for timing psikern density.

The cell and the cutoff are those of 64 silicon atoms at 30 Ry, so a band takes 0.38 MB. Bands are random
and normalised, and all are full: the density must hold two electrons for each.
"""

import argparse
import itertools
import math
import random
import struct
from pathlib import Path

SIDE = 20.4  # bohr
CUTOFF = 15.0  # Hartree
POINTS = 72
STEP = 2 * math.pi / SIDE

Vector = tuple[float, float, float]


def record(payload: bytes) -> bytes:
    length = struct.pack("<i", len(payload))
    return length + payload + length


def plane_waves(k: Vector) -> list[tuple[int, ...]]:
    radius = math.sqrt(2 * CUTOFF) / STEP
    indices = range(-math.ceil(radius) - 1, math.ceil(radius) + 2)
    center = [-x for x in k]
    return [h for h in itertools.product(indices, repeat=3) if math.dist(h, center) <= radius]


def write_wavefunctions(path: Path, number: int, k: Vector, bands: int) -> int:
    """Returns the number of plane waves. The bands are cyclic shifts of one vector, which is quick."""
    miller = plane_waves(k)
    count = len(miller)
    parts = [random.gauss(0, 1) for _ in range(2 * count)]
    norm = math.hypot(*parts)
    band = struct.pack(f"<{2 * count}d", *(x / norm for x in parts))
    with path.open("wb") as file:
        file.write(record(struct.pack("<i3diid", number, *(x * STEP for x in k), 1, 0, 1.0)))
        file.write(record(struct.pack("<4i", count, count, 1, bands)))
        file.write(record(struct.pack("<9d", STEP, 0, 0, 0, STEP, 0, 0, 0, STEP)))
        file.write(record(struct.pack(f"<{3 * count}i", *itertools.chain(*miller))))
        for shift in range(bands):
            cut = 16 * (shift % count)
            file.write(record(band[cut:] + band[:cut]))
    return count


def generate(folder: Path, k_points: int, bands: int) -> None:
    folder.mkdir()
    random.seed(0)
    entries = ""
    for number in range(1, k_points + 1):
        k = (random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5))
        count = write_wavefunctions(folder / f"wfc{number}.dat", number, k, bands)
        entries += f"""
    <ks_energies>
      <k_point weight="{2 / k_points}">{k[0]} {k[1]} {k[2]}</k_point>
      <npw>{count}</npw>
      <eigenvalues size="{bands}">{" ".join(str(band / bands - 1) for band in range(bands))}</eigenvalues>
      <occupations size="{bands}">{" 1" * bands}</occupations>
    </ks_energies>"""
    grid = f'nr1="{POINTS}" nr2="{POINTS}" nr3="{POINTS}"'
    (folder / "data-file-schema.xml").write_text(f"""<?xml version="1.0" encoding="UTF-8"?>
<qes:espresso xmlns:qes="http://www.quantum-espresso.org/ns/qes/qes-1.0" Units="Hartree atomic units">
<output>
  <algorithmic_info><uspp>false</uspp><paw>false</paw></algorithmic_info>
  <atomic_structure nat="1" alat="{SIDE}">
    <atomic_positions><atom name="Si" index="1">0 0 0</atom></atomic_positions>
    <cell><a1>{SIDE} 0 0</a1><a2>0 {SIDE} 0</a2><a3>0 0 {SIDE}</a3></cell>
  </atomic_structure>
  <symmetries>
    <nsym>1</nsym>
    <nrot>1</nrot>
    <symmetry>
      <info name="identity">crystal_symmetry</info>
      <rotation rank="2" dims="3 3">1 0 0 0 1 0 0 0 1</rotation>
      <fractional_translation>0 0 0</fractional_translation>
      <equivalent_atoms nat="1" size="1">1</equivalent_atoms>
    </symmetry>
  </symmetries>
  <basis_set>
    <gamma_only>false</gamma_only>
    <ecutwfc>{CUTOFF}</ecutwfc>
    <ecutrho>{4 * CUTOFF}</ecutrho>
    <fft_grid {grid}/>
    <fft_smooth {grid}/>
  </basis_set>
  <magnetization><lsda>false</lsda><noncolin>false</noncolin></magnetization>
  <band_structure>
    <nbnd>{bands}</nbnd>
    <nelec>{2 * bands}</nelec>
    <fermi_energy>0</fermi_energy>
    <nks>{k_points}</nks>{entries}
  </band_structure>
</output>
</qes:espresso>
""")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--k-points", type=int, default=10)
    parser.add_argument("--bands", type=int, default=1000)
    arguments = parser.parse_args()
    generate(arguments.folder, arguments.k_points, arguments.bands)
