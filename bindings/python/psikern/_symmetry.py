"""Symmetrisation of densities, in place: through a plan, or from the caller's own tables."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from psikern._arguments import INDEX_BASE, choice, cuda_index, device_name, host_table
from psikern._core import create_symmetry, run
from psikern._frameworks import Array
from psikern._pickling import copyable, narrowed

# In the order of the constants of psikern/c/symmetry.h.
SpinBasis = Literal["pauli", "up_down"]
_SPIN_BASES = get_args(SpinBasis)


@copyable
class Symmetry:
    """A space group and a list of Miller indices. Immutable; it serves both precisions.

    Operation g is ``x' = rotations[g] @ x + translations[g]`` on fractional coordinates, as in spglib. The
    tables are lists or host arrays, and are copied.

    Args:
        cell: (3, 3), with the lattice vectors as rows.
        rotations: (n, 3, 3) integers. The operations form a group, and are isometries of the cell.
        translations: (n, 3).
        miller: (npw, 3) distinct integer triples, in any order, closed under the rotations.
        time_reversal: (n,), true where an operation reverses time. By default none does.
        device: as for `Grid`.
    """

    __slots__ = ("_device", "_npw", "_operations", "_plan", "_tables")

    def __init__(
        self,
        cell: ArrayLike,
        rotations: ArrayLike,
        translations: ArrayLike,
        miller: ArrayLike,
        *,
        time_reversal: ArrayLike | None = None,
        device: object = "cpu",
    ) -> None:
        matrices = host_table("Symmetry", "rotations", rotations, np.int64, (3, 3))
        indices = host_table("Symmetry", "miller", miller, np.int64, (3,))
        if time_reversal is None:
            time_reversal = np.zeros(matrices.shape[:1], bool)
        self._device = cuda_index("Symmetry", device)
        vectors = host_table("Symmetry", "cell", cell, np.float64)
        shifts = host_table("Symmetry", "translations", translations, np.float64, (3,))
        flags = host_table("Symmetry", "time_reversal", time_reversal, np.int64, flags=True)
        self._plan = create_symmetry(self._device, vectors, matrices, shifts, flags, indices)
        self._tables = {
            "cell": vectors,
            "rotations": narrowed(matrices),
            "translations": shifts,
            "miller": narrowed(indices),
            "time_reversal": narrowed(flags),
        }
        self._operations, self._npw = len(matrices), len(indices)

    @property
    def npw(self) -> int:
        """The number of Miller indices."""
        return self._npw

    @property
    def device(self) -> str:
        """Either ``cpu`` or ``cuda:N``, as a string."""
        return device_name(self._device)

    def _constructor_arguments(self) -> dict[str, object]:
        return {**self._tables, "device": self.device}

    def __repr__(self) -> str:
        return f"<psikern.Symmetry of {self._operations} operations and {self.npw} indices on {self.device}>"


def symmetrize(symmetry: Symmetry, coefficients: Array, *, spin_basis: SpinBasis = "pauli") -> None:
    """In place: ``f(h) = mean over g of exp(-2 pi i h.t) S f(R.T h)``, for ``sum_h f(h) exp(2 pi i h.x)``.

    `coefficients` is complex, (npw,) or (components, npw). Two or four components are (n, mz) or
    (n, mx, my, mz) in the basis "pauli"; in "up_down" they are up-up, down-down, and the real and imaginary
    parts of ``up * conj(down)`` in real space. S is 1 for the charge, s for mz alone and ``s det(C) C`` for
    the vector m, where s is -1 under time reversal and C is the Cartesian rotation.
    """
    run("symmetrize", symmetry, choice("symmetrize", "spin_basis", spin_basis, _SPIN_BASES), coefficients)


def symmetrize_classes(indices: Array, x: Array) -> None:
    """In place: ``x[indices[c, j]] = mean(x[indices[c, :]])``, for a real or complex vector.

    `indices` is int32 (classes, n), on the device of `x`. No two classes share a position. A position outside
    `x` adds nothing to its class and is not stored.
    """
    run("symmetrize_classes", indices, INDEX_BASE, x)


def symmetrize_classes_phased(indices: Array, multiplicities: Array, phases: Array, x: Array) -> None:
    """In place, for each class c: ``s = sum_j phases[c, j] x[indices[c, j]] / (n multiplicities[c])``.

    Then ``x[p]`` becomes the sum of ``conj(phases[c, j]) s`` over the j with ``indices[c, j] == p``. `x` and
    `phases` have one complex type, and `multiplicities` is int32. The rest is as for `symmetrize_classes`.
    """
    run("symmetrize_classes_phased", indices, INDEX_BASE, multiplicities, phases, x)


def symmetrize_classes_spinor(
    indices: Array,
    multiplicities: Array,
    phases: Array,
    spin_rotations: Array,
    x0: Array,
    x1: Array,
    x2: Array,
    x3: Array,
    *,
    spin_basis: SpinBasis = "pauli",
) -> None:
    """`symmetrize_classes_phased` for four components in `spin_basis`; pass a (4, npw) array as ``*x``.

    The magnetisation of slot j is multiplied by ``spin_rotations[j]``, real (n, 3, 3), on the way into s, and
    by its transpose on the way out.
    """
    basis = choice("symmetrize_classes_spinor", "spin_basis", spin_basis, _SPIN_BASES)
    run(
        "symmetrize_classes_spinor",
        indices,
        INDEX_BASE,
        multiplicities,
        phases,
        spin_rotations,
        basis,
        x0,
        x1,
        x2,
        x3,
    )
