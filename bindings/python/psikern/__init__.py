# Generated from bindings/operations.toml by `make generate`.
"""The kernels that BLAS lacks, for electronic-structure codes.

Functions take NumPy, PyTorch, CuPy and JAX arrays with any strides, and neither copy nor convert them. The
device follows the arrays, work on a GPU goes to the framework's current stream, and a new result is of the
input's kind. Unless a function says otherwise, arrays are float32, float64, complex64 or complex128.
"""

# The extension needs its BLAS loaded first.
from psikern import _openblas  # noqa: F401

# isort: split
# `gpaw` stays out of __all__, or `from psikern import *` would hide GPAW itself.
from psikern import _core
from psikern import gpaw as gpaw
from psikern._atoms import (
    Atoms,
    Augmentation,
    accumulate_augmentation,
    accumulate_density_matrices,
    apply_atom_matrices,
    apply_nonlocal,
    apply_overlap,
    bessel_transform,
    expand,
    form_factors,
    integrate_augmentation,
    interpolate,
    project,
    spherical_harmonics,
    structure_factors,
)
from psikern._bands import (
    band_apply_kinetic,
    band_axpby,
    band_dot,
    band_kinetic_energy,
    band_norm,
    band_normalize,
    band_precondition_diagonal,
    band_precondition_kinetic,
    band_precondition_teter,
    band_residual,
)
from psikern._blas import (
    gemm,
)
from psikern._density import (
    accumulate_grid_density,
    accumulate_grid_off_diagonal,
    accumulate_grid_off_diagonal_complex,
    accumulate_grid_spinor_density,
)
from psikern._elementwise import (
    add_to_diagonals,
    axpby,
    axpy,
    copy,
    divide,
    fill,
    get_diagonals,
    linear_combination,
    multiply,
    scale,
    scale_columns,
    scale_rows,
)
from psikern._errors import (
    CaptureError,
    DeviceError,
    Error,
    UnavailableError,
)
from psikern._exchange import (
    accumulate_exchange,
    apply_exchange,
    apply_mutual_exchange,
    apply_pair_potentials,
    apply_symmetric_exchange,
    to_pair_densities,
)
from psikern._frameworks import (
    Array,
    conjugated,
)
from psikern._indexed import (
    IndexMap,
    gather_add,
    gather_add_unchecked,
    scatter_add,
    scatter_add_unchecked,
)
from psikern._permute import (
    Permutation,
    permute,
    permute_grouped,
    permute_planned,
)
from psikern._planewave import (
    Grid,
    Sphere,
    accumulate_density,
    accumulate_kinetic_density,
    accumulate_pair_density,
    apply_kinetic_potential,
    apply_potential,
    good_box,
    good_extent,
    list_plane_waves,
    to_grid,
    to_sphere,
)
from psikern._reduce import (
    clamp_min_max,
    dot,
    dotc,
    min_max,
    norm,
    sum,
)
from psikern._runtime import (
    cuda_device_count,
    get_num_threads,
    get_scratch_limit,
    release_thread_contexts,
    set_num_threads,
    set_scratch_limit,
)
from psikern._sphere_set import (
    SphereSet,
    accumulate_density_on_set,
    apply_potential_on_set,
)
from psikern._symmetry import (
    Symmetry,
    symmetrize,
    symmetrize_classes,
    symmetrize_classes_phased,
    symmetrize_classes_spinor,
)

__version__ = _core.version()

__all__ = [
    "Array",
    "Atoms",
    "Augmentation",
    "CaptureError",
    "DeviceError",
    "Error",
    "Grid",
    "IndexMap",
    "Permutation",
    "Sphere",
    "SphereSet",
    "Symmetry",
    "UnavailableError",
    "accumulate_augmentation",
    "accumulate_density",
    "accumulate_density_matrices",
    "accumulate_density_on_set",
    "accumulate_exchange",
    "accumulate_grid_density",
    "accumulate_grid_off_diagonal",
    "accumulate_grid_off_diagonal_complex",
    "accumulate_grid_spinor_density",
    "accumulate_kinetic_density",
    "accumulate_pair_density",
    "add_to_diagonals",
    "apply_atom_matrices",
    "apply_exchange",
    "apply_kinetic_potential",
    "apply_mutual_exchange",
    "apply_nonlocal",
    "apply_overlap",
    "apply_pair_potentials",
    "apply_potential",
    "apply_potential_on_set",
    "apply_symmetric_exchange",
    "axpby",
    "axpy",
    "band_apply_kinetic",
    "band_axpby",
    "band_dot",
    "band_kinetic_energy",
    "band_norm",
    "band_normalize",
    "band_precondition_diagonal",
    "band_precondition_kinetic",
    "band_precondition_teter",
    "band_residual",
    "bessel_transform",
    "clamp_min_max",
    "conjugated",
    "copy",
    "cuda_device_count",
    "divide",
    "dot",
    "dotc",
    "expand",
    "fill",
    "form_factors",
    "gather_add",
    "gather_add_unchecked",
    "gemm",
    "get_diagonals",
    "get_num_threads",
    "get_scratch_limit",
    "good_box",
    "good_extent",
    "integrate_augmentation",
    "interpolate",
    "linear_combination",
    "list_plane_waves",
    "min_max",
    "multiply",
    "norm",
    "permute",
    "permute_grouped",
    "permute_planned",
    "project",
    "release_thread_contexts",
    "scale",
    "scale_columns",
    "scale_rows",
    "scatter_add",
    "scatter_add_unchecked",
    "set_num_threads",
    "set_scratch_limit",
    "spherical_harmonics",
    "structure_factors",
    "sum",
    "symmetrize",
    "symmetrize_classes",
    "symmetrize_classes_phased",
    "symmetrize_classes_spinor",
    "to_grid",
    "to_pair_densities",
    "to_sphere",
]

# help() and tracebacks then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
