"""The methods of PWLFC, on both code paths: projectors, compensation charges, core densities and their like.

Each atom's coefficients are on the one rank that owns it. Arguments bear GPAW's names, since its callers may
pass them by keyword.
"""

from typing import Any

import numpy as np

from psikern.gpaw._centred import centred, on_old_path
from psikern.gpaw._seams import Step, Values, require, require_arrays


def _rows(array: Any) -> Values:
    require_arrays(array)
    count = int(np.prod(array.shape[:-1]))
    require(count)
    rows: Values = array.reshape(count, array.shape[-1])
    return rows


def _integral_factor(lfc: Any) -> float:
    return 1 / float(lfc.pd.gd.N_c.prod()) if on_old_path(lfc) else 1.0


def _total(lfc: Any, sums: Values) -> Values:
    if on_old_path(lfc):
        sums *= _integral_factor(lfc)
    lfc.comm.sum(sums)
    return sums


def _owned(lfc: Any, table: Any) -> list[Values]:
    return [] if table is None else [table[atom] for atom in lfc.my_atom_indices]


def add(lfc: Any, a_xG: Any, c_axi: Any = 1.0, q: int | None = -1, f0_IG: Any = None) -> Step:
    rows = _rows(a_xG)
    functions = centred(lfc, q)
    require(f0_IG is None and (a_xG.ndim <= 2 or a_xG.flags.c_contiguous), "the arrays have unusual axes")
    uniform = isinstance(c_axi, float)
    require(not uniform or (functions.at_origin and a_xG.ndim == 1), "one coefficient serves a k-point")
    # The old path insists on being told which of several k-points is meant.
    require(not on_old_path(lfc) or uniform or q != -1 or lfc.pd.only_one_k_point)

    def run() -> None:
        coefficients = np.full((*a_xG.shape[:-1], lfc.nI), c_axi if uniform else 0, lfc.dtype)
        if not uniform:
            for atom, first, end in lfc.my_indices:
                coefficients[..., first:end] = c_axi[atom]
            lfc.comm.sum(coefficients)
        volume = lfc.pd.gd.dv if on_old_path(lfc) else lfc.pw.dv
        functions.add(coefficients.reshape(-1, lfc.nI), 1 / volume, rows)

    return Step(run, lambda: [a_xG])


def integrate(lfc: Any, a_xG: Any, c_axi: Any = None, q: int = -1, add_to: bool = False) -> Step:
    rows = _rows(a_xG)
    functions = centred(lfc, q)

    def run() -> Any:
        table = lfc.dict(len(rows)) if c_axi is None else c_axi
        sums = _total(lfc, functions.project(rows)).reshape(*a_xG.shape[:-1], lfc.nI)
        for atom, first, end in lfc.my_indices:
            values = table[atom]
            values[...] = values + sums[..., first:end] if add_to else sums[..., first:end]
        return table

    return Step(run, lambda: _owned(lfc, c_axi))


def derivative(lfc: Any, a_xG: Any, c_axiv: Any = None, q: int = -1) -> Step:
    rows = _rows(a_xG)
    functions = centred(lfc, q)

    def run() -> Any:
        table = lfc.dict(len(rows), derivative=True) if c_axiv is None else c_axiv
        sums = _total(lfc, functions.project_gradient(lfc, rows)).reshape(3, *a_xG.shape[:-1], lfc.nI)
        for atom, first, end in lfc.my_indices:
            table[atom][...] = np.moveaxis(sums[..., first:end], 0, -1)
        return table

    return Step(run, lambda: _owned(lfc, c_axiv))


def stress(lfc: Any, a_xG: Any, c_axi: Any = 1.0, q: int = -1) -> Step:
    """-Re sum c <q_v df/dq_w|a>. On the new path, each rank returns the part of its own atoms."""
    rows = _rows(a_xG)
    functions = centred(lfc, q)

    def run() -> Values:
        sums = _total(lfc, functions.project_strain(lfc, rows)).reshape(3, 3, *a_xG.shape[:-1], lfc.nI)
        tensor = np.zeros((3, 3))
        for atom, first, end in lfc.my_indices:
            terms = sums[..., first:end] * (c_axi if isinstance(c_axi, float) else c_axi[atom])
            tensor -= terms.real.reshape(3, 3, -1).sum(axis=-1)
        if on_old_path(lfc):
            lfc.comm.sum(tensor)
        return tensor

    return Step(run, list)
