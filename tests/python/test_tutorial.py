"""Runs the code of docs/tutorial.md, and compares its results with those of a dense Hamiltonian."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

from backends import need

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
CPU_LINE, GPU_LINE = re.search(r"^(import .*)  # for a GPU: (.*)$", PAGE, re.MULTILINE).groups()
LENGTH, CUTOFF, SHELLS = 10.26, 8.0, {3: -0.105, 8: 0.02, 11: 0.04}
RECIPROCAL = np.array([[-1, 1, 1], [1, -1, 1], [1, 1, -1]])  # in units of 2 pi / LENGTH


def blocks(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


def diagonalise(k):
    """Miller indices, eigenvalues, and eigenvectors as columns."""
    miller = np.array(list(itertools.product(range(-6, 7), repeat=3)))
    kinetic = (((miller + k) @ RECIPROCAL * 2 * np.pi / LENGTH) ** 2).sum(axis=1) / 2
    miller, kinetic = miller[kinetic <= CUTOFF], kinetic[kinetic <= CUTOFF]
    differences = (miller[:, None] - miller) @ RECIPROCAL
    form = sum(value * ((differences**2).sum(axis=2) == shell) for shell, value in SHELLS.items())
    return miller, *np.linalg.eigh(np.diag(kinetic) + form * np.cos(np.pi / 4 * differences.sum(axis=2)))


def density_at(points):
    rho = 0
    for k in itertools.product((-1 / 3, 0, 1 / 3), repeat=3):
        miller, _, vectors = diagonalise(k)
        rho += (abs(np.exp(2j * np.pi * points @ miller.T) @ vectors[:, :4]) ** 2).sum(axis=1)
    return 2 * rho / (27 * LENGTH**3 / 4)


@pytest.mark.parametrize("device", ["cpu", "cuda:0"])
def test_the_tutorial(device, capsys, monkeypatch, tmp_path):
    need("matplotlib")
    code = blocks("python")
    if device != "cpu":
        need("cupy", gpu=True)
        code = code.replace(CPU_LINE, GPU_LINE)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)

    assert names["grid"].device == device
    assert capsys.readouterr().out == blocks("text")
    np.testing.assert_allclose(names["energies"].tolist(), diagonalise((0, 0, 0))[1][:8], rtol=0, atol=1e-9)
    rho = np.array(names["rho"].tolist())
    places = np.random.default_rng(0).integers(rho.shape, size=(100, 3))
    np.testing.assert_allclose(rho[tuple(places.T)], density_at(places / rho.shape), rtol=0, atol=1e-6)
    assert (tmp_path / "tutorial.png").read_bytes().startswith(b"\x89PNG")
