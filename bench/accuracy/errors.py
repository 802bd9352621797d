"""Measures psikern's rounding errors in each precision, against the formulas in long double."""

import argparse
import importlib
import json
from pathlib import Path
from typing import Any

import numpy as np

import psikern
from formulas import ATOMS, CHANNELS, TABLE_STEP, Formulas, Values, draw, radial

# Each has a number of bands. The last has the prime factors 17, 19 and 23, and so takes the general path.
BOXES = {(32, 32, 32): 64, (45, 56, 66): 8, (96, 96, 96): 2, (34, 38, 46): 8}
QUICK_BOXES = {(12, 15, 17): 3}


def transforms(xp: Any, x: dict[str, Any], miller: Values, grid: psikern.Grid) -> dict[str, Any]:
    sphere, wavevectors = psikern.Sphere(grid, miller), xp.asarray(miller, dtype=x["v"].dtype)
    rho, tau = xp.zeros_like(x["v"]), xp.zeros_like(x["v"])
    psikern.accumulate_density(sphere, x["psi"], x["weights"], rho)
    psikern.accumulate_kinetic_density(sphere, x["psi"], wavevectors, x["weights"], tau)
    sources = sphere, x["phi"], x["source_weights"]
    return {
        "to_grid": psikern.to_grid(sphere, x["psi"]),
        "to_sphere": psikern.to_sphere(sphere, x["field"]),
        "accumulate_density": rho,
        "apply_potential": psikern.apply_potential(sphere, x["v"], x["psi"]),
        "accumulate_kinetic_density": tau,
        "apply_kinetic_potential": psikern.apply_kinetic_potential(sphere, x["v"], wavevectors, x["psi"]),
        "apply_exchange": psikern.apply_exchange(sphere, x["psi"], *sources, x["kernel"]),
    }


def other_operations(xp: Any, x: dict[str, Any], inputs: dict[str, Values], device: str) -> dict[str, Any]:
    cell, miller = 2 * np.pi * np.eye(3), inputs["miller"]
    atoms = psikern.Atoms(inputs["positions"], [0] * ATOMS, [CHANNELS], miller, device=device)
    q = np.arange(0, miller.max() + 1, TABLE_STEP)
    tables = [[[radial(degree, q)] * 3 for degree in range(3)]]
    labels = [(0, 0, 0), (1, 1, -1), (1, 1, 0), (1, 1, 1)]
    augmentation = psikern.Augmentation(atoms, cell, labels, tables, TABLE_STEP)
    symmetry = psikern.Symmetry(cell, inputs["rotations"], inputs["translations"], miller, device=device)

    charge, symmetric, rho = xp.zeros_like(x["psi"][0]), x["psi"][0].copy(), xp.zeros_like(x["v"])
    psikern.accumulate_augmentation(augmentation, x["matrices"], charge)
    psikern.symmetrize(symmetry, symmetric)
    psikern.accumulate_grid_density(x["field"], x["weights"], rho)
    return {
        "project": psikern.project(atoms, x["forms"], x["psi"]),
        "apply_nonlocal": psikern.apply_nonlocal(atoms, x["forms"], x["matrices"], x["psi"]),
        "accumulate_augmentation": charge,
        "symmetrize": symmetric,
        "accumulate_grid_density": rho,
        "band_norm": psikern.band_norm(x["psi"]),
    }


def results(inputs: dict[str, Values], device: str, precision: str) -> dict[str, Values]:
    xp = importlib.import_module("numpy" if device == "cpu" else "cupy")
    real, complex_ = ("float32", "complex64") if precision == "single" else ("float64", "complex128")
    x = {name: xp.asarray(a, dtype=complex_ if np.iscomplexobj(a) else real) for name, a in inputs.items()}
    mixed = precision == "single transforms"
    grid = psikern.Grid(x["v"].shape, device=device, dtype=real, single_transforms=mixed)
    found = transforms(xp, x, inputs["miller"], grid)
    if not mixed:
        found |= other_operations(xp, x, inputs, device)
    return found if device == "cpu" else {name: values.get() for name, values in found.items()}


def errors_on(shape: tuple[int, int, int], bands: int, device: str) -> list[dict[str, Any]]:
    inputs = draw(shape, bands)
    found = {each: results(inputs, device, each) for each in ("double", "single transforms", "single")}
    exact, plain = Formulas(inputs, np.longdouble), Formulas(inputs, np.float64)
    found["NumPy"] = {name: getattr(plain, name)() for name in found["double"]}
    rows = []
    for name in found["double"]:
        expected = getattr(exact, name)()
        errors = {
            precision: float(np.linalg.norm(values[name] - expected) / np.linalg.norm(expected))
            for precision, values in found.items()
            if name in values
        }
        rows.append({"operation": name, "box": shape, "bands": bands, "errors": errors})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="cuda needs CuPy")
    parser.add_argument("--json", type=Path, help="where to write the results")
    parser.add_argument("--quick", action="store_true", help="one small box")
    options = parser.parse_args()
    if np.fft.fft(np.ones(2, np.longdouble)).real.dtype.itemsize <= 8:
        parser.error("the reference needs NumPy 2, and a long double that is wider than double")

    rows = []
    for shape, bands in (QUICK_BOXES if options.quick else BOXES).items():
        for row in errors_on(shape, bands, options.device):
            errors = ", ".join(f"{precision} {error:.1e}" for precision, error in row["errors"].items())
            print(f"{row['operation']} on {shape}: {errors}", flush=True)
            rows.append(row)
    if options.json:
        options.json.write_text(json.dumps({"device": options.device, "rows": rows}, indent=1) + "\n")


if __name__ == "__main__":
    main()
