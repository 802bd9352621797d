"""Rebuilds silicon's density from Quantum ESPRESSO's wavefunctions, and draws a slice through the bonds."""

import argparse
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import psikern

SAVE = Path(__file__).resolve().parents[2] / "tests/data/qe/si_dat.save"
RUN = ElementTree.parse(SAVE / "data-file-schema.xml").findall("output")[0]


def numbers(path: str) -> NDArray[Any]:
    """One row for each XML element that matches."""
    return np.array([(element.text or "").split() for element in RUN.findall(path)], float)


def read_coefficients(name: str, header_records: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Miller indices and rows of coefficients, from a file of Fortran records."""
    records = []
    with (SAVE / name).open("rb") as file:
        while marker := file.read(4):
            records.append(file.read(int.from_bytes(marker, "little")))
            file.read(4)
    miller, *rows = records[header_records:]
    return np.frombuffer(miller, "<i4").reshape(-1, 3), np.array([np.frombuffer(row, "<c16") for row in rows])


def rebuild(cell: NDArray[Any], density_miller: NDArray[Any]) -> NDArray[Any]:
    """The Fourier coefficients of the density."""
    grid = psikern.Grid(int(RUN.findall("basis_set/fft_grid")[0].attrib[f"nr{axis}"]) for axis in (1, 2, 3))
    rho = np.zeros(grid.shape)
    occupations = numbers("band_structure/ks_energies/occupations")
    for k, point in enumerate(RUN.findall("band_structure/ks_energies/k_point")):
        miller, psi = read_coefficients(f"wfc{k + 1}.dat", 3)
        weights = float(point.attrib["weight"]) * occupations[k] / abs(np.linalg.det(cell))
        psikern.accumulate_density(psikern.Sphere(grid, miller), psi, weights, rho)

    # Only the irreducible k-points are stored. The file's translations have the opposite sign to spglib's.
    coefficients: NDArray[Any] = psikern.to_sphere(psikern.Sphere(grid, density_miller), rho)
    operations = "symmetries/symmetry[info='crystal_symmetry']"
    rotations = numbers(f"{operations}/rotation").round().astype(int).reshape(-1, 3, 3)
    translations = -numbers(f"{operations}/fractional_translation")
    psikern.symmetrize(psikern.Symmetry(cell, rotations, translations, density_miller), coefficients)
    return coefficients


def draw(cell: NDArray[Any], miller: NDArray[Any], coefficients: NDArray[Any], path: Path) -> None:
    """The plane of a zigzag chain of bonds, spanned by the [110] and [001] directions."""
    first, second = numbers("atomic_structure/atomic_positions/atom")
    bond = second - first
    along, up = bond * [1, 1, 0], bond * [0, 0, 1]
    width, height = np.linalg.norm(along), np.linalg.norm(up)
    x, y = np.linspace(-1.5, 4.5, 240), np.linspace(-2.25, 3.25, 160)

    # rho(x, y) = sum_G rho(G) exp(iG.(first + x along + y up)) is a matrix product.
    g = 2 * np.pi * miller @ np.linalg.inv(cell).T
    rows = np.exp(1j * np.outer(y, g @ up))
    psikern.scale_columns(rows, coefficients * np.exp(1j * g @ first))
    rho = psikern.gemm(rows, np.exp(1j * np.outer(g @ along, x))).real

    figure = Figure(figsize=(7, 3.9), layout="constrained")
    axes = figure.add_subplot(aspect="equal", title="Valence density of silicon")
    axes.set(xlabel="along [110] (bohr)", ylabel="along [001] (bohr)")
    filled = axes.contourf(x * width, y * height, rho, levels=np.linspace(0, 0.09, 19), cmap="magma")
    chain = np.arange(-1, 5)
    axes.plot(chain * width, chain % 2 * height, "o-", color="white", markeredgecolor="black", linewidth=1)
    figure.colorbar(filled, label="electrons / bohr³", shrink=0.85)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default="silicon.png", help="default: %(default)s")
    output = parser.parse_args().output

    cell = numbers("atomic_structure/cell/*")
    miller, (stored,) = read_coefficients("charge-density.dat", 2)
    coefficients = rebuild(cell, miller)
    print(f"electrons: {coefficients[0].real * abs(np.linalg.det(cell)):.6f}")
    difference = psikern.norm(coefficients - stored) / psikern.norm(stored)
    print(f"relative difference from Quantum ESPRESSO: {difference:.1e}")
    draw(cell, miller, coefficients, output)
    print(f"wrote {output}")


if __name__ == "__main__":
    main()
