"""Functions centred on atoms: projectors, a small matrix for each atom, and augmentation charges."""

import operator
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from psikern._arguments import choice, cuda_index, device_name, host_table, real_table, require_out
from psikern._core import create_atoms, create_augmentation, run
from psikern._frameworks import A, Array, Retype, new_array, new_zeros, shape_of
from psikern._pickling import copyable, narrowed

# In the order of the constants of psikern/c/atoms.h.
Interpolation = Literal["cubic", "spline"]
_INTERPOLATIONS = get_args(Interpolation)
_MAX_DEGREE = 8


def _count(function: str, name: str, value: int, highest: int | None = None) -> int:
    """An integer that gives a new result its shape, and so is checked before C sees it."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{function}: {name} is {value!r}, expected an integer") from None
    if number < 0 or (highest is not None and number > highest):
        expected = "0 or more" if highest is None else f"0 to {highest}"
        raise ValueError(f"{function}: {name} is {number}, expected {expected}")
    return number


def _require_extent(function: str, out: Array, axis: int, extent: int, reason: str) -> None:
    """For an extent that C reads from `out`."""
    shape = shape_of(out)
    if shape and shape[axis] != extent:
        found = f"extent {shape[axis]} on axis {axis % len(shape)}"
        raise ValueError(f"{function}: out has {found}, expected {extent} ({reason})")


def _leading(array: Array) -> int:
    return (*shape_of(array), 0)[0]


def spherical_harmonics(degree: int, vectors: A, *, out: A | None = None) -> A:
    """``out[l * l + l + m, G] = Y_lm`` of the direction of ``vectors[G]``, for each l up to `degree` <= 8.

    `vectors` is real (npw, 3). The harmonics are real and orthonormal, with ``cos(m phi)`` for m >= 0 and
    ``sin(-m phi)`` for m < 0, and without the sign ``(-1)**m``. For a zero vector all but Y_00 are zero.
    """
    count = (_count("spherical_harmonics", "degree", degree, _MAX_DEGREE) + 1) ** 2
    if out is None:
        out = new_array(vectors, (count, _leading(vectors)))
    _require_extent("spherical_harmonics", out, 0, count, f"the harmonics up to degree {degree}")
    run("spherical_harmonics", vectors, out)
    return out


def bessel_transform(
    degree: int, radii: Array, weights: Array, functions: A, step: float, points: int, *, out: A | None = None
) -> A:
    """``out[n, j] = sum_r weights[r] * functions[n, r] * j_degree(j * step * radii[r])``, for j < `points`.

    All are real, in either precision, and `functions` may lack the axis n. `weights` is the caller's
    quadrature; either it or `functions` carries any power of r.
    """
    degree = _count("bessel_transform", "degree", degree, _MAX_DEGREE)
    points = _count("bessel_transform", "points", points)
    if out is None:
        out = new_array(functions, (*shape_of(functions)[:-1], points))
    _require_extent("bessel_transform", out, -1, points, "points")
    run("bessel_transform", degree, radii, weights, functions, step, out)
    return out


def interpolate(
    tables: A, step: float, q: Array, *, interpolation: Interpolation = "cubic", out: A | None = None
) -> A:
    """``out[n, G] = tables[n]`` at ``q[G]``, or NaN outside the table.

    Args:
        tables: real (n, points) or (points,), at 0, `step`, 2 `step` and so on, with at least four points.
        interpolation: "cubic" goes through the four points from ``floor(q / step)`` on, as in Quantum
            ESPRESSO, and "spline" has not-a-knot ends.
    """
    kind = choice("interpolate", "interpolation", interpolation, _INTERPOLATIONS)
    if out is None:
        out = new_array(tables, (*shape_of(tables)[:-1], _leading(q)))
    run("interpolate", tables, step, kind, q, out)
    return out


def form_factors(
    degree: int,
    tables: Array,
    step: float,
    wavevectors: Array,
    *,
    alpha: complex = 1.0,
    interpolation: Interpolation = "cubic",
    out: Array | None = None,
) -> Any:
    """``out[n * (2 l + 1) + l + m, G] = alpha * (-i)**l * Y_lm(q) * tables[n]`` at ``|q|``.

    l is `degree`, and q is ``wavevectors[G]``, the Cartesian k + G. `tables` is read as by `interpolate`, and
    `out` is complex, in either precision. For bands that are normalised over the cell, `alpha` is
    ``4 pi / sqrt(volume)``.
    """
    degree = _count("form_factors", "degree", degree, _MAX_DEGREE)
    kind = choice("form_factors", "interpolation", interpolation, _INTERPOLATIONS)
    if out is None:
        functions = _leading(tables) if len(shape_of(tables)) > 1 else 1
        out = new_array(tables, (functions * (2 * degree + 1), _leading(wavevectors)), "complex")
    run("form_factors", degree, tables, step, kind, wavevectors, alpha, out)
    return out


@copyable
class Atoms:
    """Atoms, as one list of plane waves sees them. Immutable; it serves both precisions.

    Channel i of the atom a is the projector ``f[a, i, G] = forms[i, G] * exp(-2 pi i (k + G).positions[a])``.
    `forms` is real or complex (channels, npw), with the channels of one species after those of the one
    before. The tables below are lists or host arrays, and are copied.

    Args:
        positions: (atoms, 3), in units of the lattice vectors.
        species: (atoms,), counted from 0, in any order.
        channels: how many each species has, which may be none.
        miller: (npw, 3), in any order: those of a k-point or of a density, or the part that one rank holds.
        k: in units of the reciprocal lattice vectors.
        gamma: bands and projectors are real in real space, and `miller` holds one of each pair G, -G.
            Projections, matrices and factors are then real.
        by_species: projections hold all atoms of the first species, then all of the second, and so on.
            Matrices stay in the order of `positions`.
        device: as for `Grid`.
    """

    __slots__ = ("_device", "_gamma", "_max_channels", "_plan", "_projector_count", "_tables")

    def __init__(
        self,
        positions: ArrayLike,
        species: ArrayLike,
        channels: ArrayLike,
        miller: ArrayLike,
        *,
        k: ArrayLike = (0, 0, 0),
        gamma: bool = False,
        by_species: bool = False,
        device: object = "cpu",
    ) -> None:
        places = host_table("Atoms", "positions", positions, np.float64, (3,))
        kinds = host_table("Atoms", "species", species, np.int64)
        counts = host_table("Atoms", "channels", channels, np.int64)
        indices = host_table("Atoms", "miller", miller, np.int64, (3,))
        point = real_table("Atoms", "k", k, (3,))
        self._device, self._gamma = cuda_index("Atoms", device), bool(gamma)
        self._plan = create_atoms(
            self._device, places, kinds, counts, indices, point, self._gamma, bool(by_species)
        )
        self._tables: dict[str, Any] = {
            "positions": places,
            "species": narrowed(kinds),
            "channels": narrowed(counts),
            "miller": narrowed(indices),
            "k": point,
            "by_species": bool(by_species),
        }
        self._projector_count = int(counts[kinds].sum())
        self._max_channels = int(counts[kinds].max(initial=0))

    @property
    def count(self) -> int:
        """The number of atoms."""
        return len(self._tables["positions"])

    @property
    def npw(self) -> int:
        """The number of plane waves."""
        return len(self._tables["miller"])

    @property
    def projector_count(self) -> int:
        """The channels of all atoms together: the last extent of projections."""
        return self._projector_count

    @property
    def max_channels(self) -> int:
        """The most channels that an atom has: the least n of matrices (atoms, n, n)."""
        return self._max_channels

    @property
    def gamma(self) -> bool:
        """Whether it holds one of each pair G, -G."""
        return self._gamma

    @property
    def device(self) -> str:
        """Either ``cpu`` or ``cuda:N``, as a string."""
        return device_name(self._device)

    def _type_of_sums(self) -> Retype:
        return "real" if self._gamma else "complex"

    def _constructor_arguments(self) -> dict[str, object]:
        return {**self._tables, "gamma": self._gamma, "device": self.device}

    def __repr__(self) -> str:
        sizes = f"{self.count} atoms and {self.npw} plane waves"
        return f"<psikern.Atoms of {sizes}, gamma={self.gamma}, on {self.device}>"


def structure_factors(atoms: Atoms, *, like: Array | None = None, out: Array | None = None) -> Any:
    """``out[s, G] = sum of exp(-2 pi i (k + G).positions[a])`` over the atoms a of the species s.

    A new result is complex, of the kind, device and precision of `like`; by default it is NumPy's complex128.
    """
    if out is None and isinstance(atoms, Atoms):
        if like is None and atoms.device != "cpu":
            raise ValueError(f"structure_factors: atoms is on {atoms.device}, so like or out is needed")
        shape = len(atoms._tables["channels"]), atoms.npw
        out = new_array(np.empty(0) if like is None else like, shape, "complex")
        if out is None:
            raise TypeError(f"structure_factors: like is of type {type(like).__name__}, not a concrete array")
    run("structure_factors", atoms, out)
    return out


def project(
    atoms: Atoms,
    forms: Array,
    psi: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: Array | None = None,
) -> Any:
    """``out[b, ai] = beta * out[b, ai] + alpha * sum_G conj(f[a, i, G]) * psi[b, G]``, with the f of `Atoms`.

    `psi` is complex (npw,), (bands, npw) or (bands, spins, npw). `out` has the channels of one atom after
    those of the one before in place of npw. For gamma atoms it is real, and the sum covers both G and -G.
    """
    if out is None and isinstance(atoms, Atoms):
        require_out("project", beta)
        out = new_array(psi, (*shape_of(psi)[:-1], atoms._projector_count), atoms._type_of_sums())
    run("project", atoms, forms, psi, alpha, beta, out)
    return out


def expand(
    atoms: Atoms,
    forms: Array,
    projections: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: Array | None = None,
) -> Any:
    """``out[b, G] = beta * out[b, G] + alpha * sum_ai f[a, i, G] * projections[b, ai]``; see `project`."""
    if out is None and isinstance(atoms, Atoms):
        require_out("expand", beta)
        out = new_array(projections, (*shape_of(projections)[:-1], atoms.npw), "complex")
    run("expand", atoms, forms, projections, alpha, beta, out)
    return out


def apply_atom_matrices(
    atoms: Atoms,
    matrices: Array,
    projections: A,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """``out[b, s, ai] = beta * out + alpha * sum_tj matrices[s, t, a, i, j] projections[b, t, aj]``.

    `matrices` is real or, except for gamma atoms, complex. What lies beyond an atom's own channels is never
    touched. It has one of these shapes:

    - (atoms, n, n) or (1, atoms, n, n): one for both spin components;
    - (4, atoms, n, n), for spinors: those that go with 1 and the three Pauli matrices;
    - (2, 2, atoms, n, n), for spinors: the blocks (s, t).
    """
    if out is None:
        require_out("apply_atom_matrices", beta)
        out = new_array(projections, shape_of(projections))
    run("apply_atom_matrices", atoms, matrices, projections, alpha, beta, out)
    return out


def accumulate_density_matrices(atoms: Atoms, projections: Array, weights: Array, matrices: Array) -> None:
    """``matrices[s, t, a, i, j] += sum_b weights[b] * conj(projections[b, s, ai]) * projections[b, t, aj]``.

    `matrices` has a shape of `apply_atom_matrices`. The first receives the sum over s = t, and the second the
    sums with each Pauli matrix. Real matrices receive the real part. `weights` is real (bands,), and a band
    of weight zero is not read. `weights` and `matrices` may each be in either precision.
    """
    run("accumulate_density_matrices", atoms, projections, weights, matrices)


def apply_nonlocal(
    atoms: Atoms,
    forms: Array,
    matrices: Array,
    psi: A,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """``out = beta * out + alpha * sum_aij |f_ai> matrices[a, i, j] <f_aj|psi>``.

    This is `project`, `apply_atom_matrices` and `expand` in one call, for a rank with all the plane waves.
    `out` may be `psi` itself. To add the result to H psi, pass that as `out`, with a `beta` of 1.
    """
    if out is None:
        require_out("apply_nonlocal", beta)
        out = new_array(psi, shape_of(psi))
    run("apply_nonlocal", atoms, forms, matrices, psi, alpha, beta, out)
    return out


def apply_overlap(
    atoms: Atoms,
    forms: Array,
    matrices: Array,
    psi: A,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: A | None = None,
) -> A:
    """``out = beta * out + alpha * (psi + apply_nonlocal(atoms, forms, matrices, psi))``, that is, S psi.

    `out` may be `psi` itself.
    """
    if out is None:
        require_out("apply_overlap", beta)
        out = new_array(psi, shape_of(psi))
    run("apply_overlap", atoms, forms, matrices, psi, alpha, beta, out)
    return out


@copyable
class Augmentation:
    """The augmentation functions of some atoms, on their plane waves. Immutable; it serves both precisions.

    Channel i has the radial function n_i and the harmonic Y_i. With q = k + G, ``Q[a, i, j, G]`` is
    ``exp(-i q.tau_a) sum_LM (-i)**L Y_LM(q) <Y_LM Y_i Y_j> tables[species, L, pair(n_i, n_j)]`` at ``|q|``,
    where <> is the integral over directions. The tables below are lists or host arrays, and are copied.

    Args:
        cell: (3, 3), whose rows are the lattice vectors, in Bohr.
        labels: (channels, 3), in the order of forms: each channel's n, l and m. n counts the radial functions
            of its species from 0, and l is at most 4.
        tables: (species, L, pairs, points), the Bessel transforms of ``r**2 Q_L(r)``, with
            ``pair(n, n') = n (n + 1) / 2 + n'`` for n' <= n. They must reach the longest k + G.
        signs: (channels,); Y_i is this, 1 or -1, times the Y_lm of `spherical_harmonics`. By default 1.
        interpolation: as for `interpolate`, like `step`.
    """

    __slots__ = ("_atoms", "_plan", "_tables")

    def __init__(
        self,
        atoms: Atoms,
        cell: ArrayLike,
        labels: ArrayLike,
        tables: ArrayLike,
        step: float,
        *,
        signs: ArrayLike | None = None,
        interpolation: Interpolation = "cubic",
    ) -> None:
        vectors = real_table("Augmentation", "cell", cell, (3, 3))
        names = host_table("Augmentation", "labels", labels, np.int64, (3,))
        if signs is None:
            signs = np.ones(names.shape[:1], int)
        factors = host_table("Augmentation", "signs", signs, np.int64)
        curves = host_table("Augmentation", "tables", tables, np.float64)
        kind = choice("Augmentation", "interpolation", interpolation, _INTERPOLATIONS)
        self._plan = create_augmentation(atoms, vectors, names, factors, curves, step, kind)
        self._atoms = atoms
        self._tables = {
            "cell": vectors,
            "labels": narrowed(names),
            "tables": curves,
            "step": complex(step).real,
            "signs": narrowed(factors),
            "interpolation": _INTERPOLATIONS[kind],
        }

    @property
    def atoms(self) -> Atoms:
        """The atoms that it was made for, which give its plane waves and its device."""
        return self._atoms

    def _constructor_arguments(self) -> dict[str, object]:
        return {"atoms": self._atoms, **self._tables}

    def __repr__(self) -> str:
        return f"<psikern.Augmentation of {self.atoms!r}>"


def accumulate_augmentation(
    augmentation: Augmentation, matrices: Array, rho: Array, *, alpha: complex = 1.0
) -> None:
    """``rho[c, G] += alpha * sum_aij matrices[c, a, i, j] * Q[a, i, j, G]``, with the Q of `Augmentation`.

    `rho` is complex, and `matrices` real or, except for gamma atoms, complex. Both may lack the axis c. For
    the coefficients of a density, `alpha` is ``4 pi / volume``.
    """
    run("accumulate_augmentation", augmentation, matrices, alpha, rho)


def integrate_augmentation(
    augmentation: Augmentation,
    v: Array,
    *,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    out: Array | None = None,
) -> Any:
    """``out[c, a, i, j] = beta * out[c, a, i, j] + alpha * sum_G conj(Q[a, i, j, G]) * v[c, G]``.

    For the coefficients `v` of a potential, ``alpha = 4 pi`` gives its integrals with each Q. A real `out`
    receives the real part. A new one is real only for gamma atoms, and zero beyond each atom's channels.
    """
    if out is None and isinstance(augmentation, Augmentation):
        require_out("integrate_augmentation", beta)
        atoms = augmentation.atoms
        shape = *shape_of(v)[:-1], atoms.count, atoms.max_channels, atoms.max_channels
        out = new_zeros(v, shape, atoms._type_of_sums())
    run("integrate_augmentation", augmentation, v, alpha, beta, out)
    return out
