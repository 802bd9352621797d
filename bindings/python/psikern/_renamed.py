# Generated from bindings/operations.toml by `make generate`.
"""For each operation, the arguments whose names differ in C, and their names in Python."""

RENAMED = {
    "to_grid": {"field": "out"},
    "to_sphere": {"psi": "out"},
    "to_pair_densities": {"pairs": "out"},
    "scale_rows": {"matrix": "a", "factors": "v"},
    "scale_columns": {"matrix": "a", "factors": "v"},
    "get_diagonals": {"diagonals": "out"},
    "min_max": {"extremes": "out"},
    "clamp_min_max": {"extremes": "out"},
    "sum": {"result": "out"},
    "dot": {"result": "out"},
    "dotc": {"result": "out"},
    "norm": {"result": "out"},
    "band_dot": {"results": "out"},
    "band_norm": {"norms": "out"},
    "band_apply_kinetic": {"hpsi": "out"},
    "band_kinetic_energy": {"energies": "out"},
    "band_residual": {"residuals": "out"},
    "gemm": {"c": "out"},
}
