"""One of GPAW's collections of functions centred on atoms (a PWLFC), in the terms of `psikern.Atoms`.

A function is (-i)^l radial(|q|) Y(q) exp(-i q.tau), where q = k + G and Y is a solid harmonic. GPAW's own
tables give the radial part and Y.
"""

import importlib
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

import psikern
from psikern.gpaw._seams import Values, require, require_arrays

# The stress holds four sets of forms, so it takes this many plane waves at a time.
_STRESS_WAVES = 2**15


@dataclass
class _Tables:
    """What a collection holds for this rank's plane waves of one k-point."""

    cell: Values
    k: Values
    wavevectors: Values
    radial: Values
    harmonics: Values
    bloch_phases: Values


def on_old_path(lfc: Any) -> bool:
    return hasattr(lfc, "pd")


def _tables(lfc: Any, q: int) -> _Tables:
    if on_old_path(lfc):
        pd = lfc.pd
        k = pd.gd.cell_cv @ pd.K_qv[q] / (2 * np.pi)
        vectors = pd.G_Qv[pd.myQ_qG[q]] + pd.K_qv[q]
        return _Tables(pd.gd.cell_cv, k, vectors, lfc.f_qGs[q], lfc.Y_qGL[q], lfc.eikR_qa[q])
    return _Tables(lfc.pw.cell, lfc.pw.kpt_c, lfc.pw.G_plus_k_Gv, lfc.f_Gs, lfc.Y_GL, lfc.eikR_a)


class Centred:
    """Sums run over this rank's plane waves, and have no factor. The collection itself is not kept."""

    def __init__(self, lfc: Any, q: int) -> None:
        require(
            sum("expand" in vars(base) for base in type(lfc).__mro__) == 1, "a subclass makes the functions"
        )
        tables = _tables(lfc, q)
        require_arrays(tables.radial, tables.harmonics, dtype=np.float64)
        self.real = np.dtype(lfc.dtype).kind == "f"
        self.positions, self._q = lfc.pos_av, q
        self._k, self._fractions = tables.k, lfc.pos_av @ np.linalg.inv(tables.cell)
        self.at_origin = not tables.k.any()
        require(self.at_origin or not self.real, "real functions have a k-point")
        phases = np.exp(2j * np.pi * self._fractions @ tables.k)
        require(abs(phases - tables.bloch_phases).max() < 1e-10, "the phases are not those of the k-point")

        # Atoms with the same radial functions are one species. A channel is (radial function, l, harmonic).
        by_atom: list[list[int]] = [[] for _ in self._fractions]
        for atom, function in zip(lfc.a_J.tolist(), lfc.s_J.tolist(), strict=True):
            by_atom[atom].append(function)
        kinds: dict[tuple[int, ...], int] = {}
        self._species = [kinds.setdefault(tuple(functions), len(kinds)) for functions in by_atom]
        degree = lfc.l_s.tolist()
        channels = [
            [(s, degree[s], y) for s in kind for y in range(degree[s] ** 2, (degree[s] + 1) ** 2)]
            for kind in kinds
        ]
        self._counts = [len(kind) for kind in channels]
        self._channels = [channel for kind in channels for channel in kind]

        # Complex projections can take the factor (-i)^l, which leaves the forms real and half the size.
        turn = (1, -1j, -1, 1j)
        self._form_turns = np.array([turn[channel[1] % 4] for channel in self._channels])
        self._turns = np.array([turn[channel[1] % 4] for s in self._species for channel in channels[s]])

        self._atoms = self._plan(tables.wavevectors, tables.cell)
        self._forms = np.empty((len(self._channels), self._atoms.npw), complex if self.real else float)
        radial, harmonics = tables.radial.T.copy(), tables.harmonics.T.copy()
        for row, (s, _, y), factor in zip(self._forms, self._channels, self._form_turns, strict=True):
            row[:] = factor * (radial[s] * harmonics[y]) if self.real else radial[s] * harmonics[y]

    @property
    def nbytes(self) -> int:
        """With an allowance for the tables of the plans on these plane waves."""
        return int(self._forms.nbytes) + 64 * self._atoms.npw

    def _plan(self, wavevectors: Values, cell: Values) -> psikern.Atoms:
        indices = wavevectors @ cell.T / (2 * np.pi) - self._k
        miller = np.rint(indices)
        require(abs(indices - miller).max(initial=0) < 1e-9, "the plane waves are not on a lattice")
        return psikern.Atoms(
            self._fractions, self._species, self._counts, miller.astype(int), k=self._k, gamma=self.real
        )

    def _project(self, atoms: psikern.Atoms, forms: Values, values: Values) -> Values:
        sums: Values = psikern.project(atoms, forms, values)
        if not self.real:
            sums *= self._turns.conj()
        return sums

    def project(self, values: Values) -> Values:
        """sum_G conj(f) values, for each row of `values`."""
        return self._project(self._atoms, self._forms, values)

    def add(self, coefficients: Values, alpha: float, out: Values) -> None:
        """out += alpha sum f coefficients."""
        turned = coefficients if self.real else coefficients * self._turns
        psikern.expand(self._atoms, self._forms, turned, alpha=alpha, beta=1.0, out=out)

    def project_gradient(self, lfc: Any, values: Values) -> Values:
        """`project` with the functions i q f, for each Cartesian component of q."""
        components = _tables(lfc, self._q).wavevectors.T
        if values.size < self._forms.size:
            return np.array([self.project(values * (-1j * q)) for q in components])
        return np.array([self._project(self._atoms, self._forms * (1j * q), values) for q in components])

    def project_strain(self, lfc: Any, values: Values) -> Values:
        """`project` with the forms q_v d(form)/dq_w, as an array (v, w, row, function)."""
        # The releases keep this gradient of Y in different modules, but both import it here.
        gradient = importlib.import_module("gpaw.core.pwacf").nablarlYL
        tables = _tables(lfc, self._q)
        radial, slopes = _radial_slopes(lfc, np.linalg.norm(tables.wavevectors, axis=1))
        sums = np.zeros((3, 3, len(values), self._atoms.projector_count), lfc.dtype)
        for first in range(0, self._atoms.npw, _STRESS_WAVES):
            part = slice(first, first + _STRESS_WAVES)
            q = tables.wavevectors[part].T.copy()
            atoms = self._plan(q.T, tables.cell)
            steepness = {y: np.array(gradient(y, q)) for y in {channel[2] for channel in self._channels}}
            derivatives = np.array(
                [
                    slopes[s][part] * tables.harmonics[part, y] * q + radial[s][part] * steepness[y]
                    for s, _, y in self._channels
                ]
            )
            if self.real:
                derivatives = derivatives * self._form_turns[:, None, None]
            for v, w in np.ndindex(3, 3):
                sums[v, w] += self._project(atoms, q[v] * derivatives[:, w], values[:, part])
        return sums


def _radial_slopes(lfc: Any, lengths: Values) -> tuple[dict[int, Values], dict[int, Values]]:
    """Each radial function, and its derivative over |q|. GPAW's spline is read once for a shell."""
    transform = importlib.import_module("gpaw.ffbt").rescaled_fourier_bessel_transform
    shells, shell_of = np.unique(lengths, return_inverse=True)
    splines = dict(zip(lfc.s_J.tolist(), (spline for atom in lfc.spline_aj for spline in atom), strict=True))
    radial, slopes = {}, {}
    for s, spline in splines.items():
        value, slope = np.reshape(
            list(map(transform(spline).get_value_and_derivative, shells.tolist())), (-1, 2)
        ).T
        radial[s], slopes[s] = value[shell_of], (slope / np.where(shells > 0, shells, 1))[shell_of]
    return radial, slopes


_known: WeakKeyDictionary[Any, dict[int, Centred]] = WeakKeyDictionary()


def centred(lfc: Any, q: int | None) -> Centred:
    """For the k-point q; a collection of the new path has only one."""
    require(lfc.nI)
    index = q % len(lfc.f_qGs) if q is not None and on_old_path(lfc) else 0
    known = _known.setdefault(lfc, {})
    # Moving the atoms gives the collection a new array of positions.
    if index not in known or known[index].positions is not lfc.pos_av:
        known.pop(index, None)
        known[index] = Centred(lfc, index)
    return known[index]
