"""The library's statuses as exceptions."""

import re


class Error(RuntimeError):
    """A failure that is not the fault of an argument; those raise ValueError or TypeError."""


class UnavailableError(Error):
    """There is no driver, GPU, instruction set or library for what was asked."""


class CaptureError(Error):
    """The call would allocate, compile or wait while a CUDA graph is captured."""


class DeviceError(Error):
    """CUDA or one of its libraries reported a failure."""


_INVALID_ARGUMENT = 1
_EXCEPTIONS: dict[int, type[Exception]] = {
    2: MemoryError,
    3: UnavailableError,
    4: CaptureError,
    5: DeviceError,
}

# Patterns for the arguments whose names differ in C, and their names in Python.
_INPUT = {"x": "a"}
_MATRIX = {"matrix": "a", "factors": "v"}
_PYTHON_NAMES = {
    "scale_rows": _MATRIX,
    "scale_columns": _MATRIX,
    "get_diagonals": {"diagonals": "out"},
    **{name: {"extremes": "out"} for name in ("min_max", "clamp_min_max")},
    **{name: {"result": "out"} for name in ("sum", "dot", "dotc", "norm")},
    "band_dot": {"results": "out"},
    "band_norm": {"norms": "out"},
    "band_apply_kinetic": {"hpsi": "out"},
    "band_kinetic_energy": {"energies": "out"},
    "band_residual": {"residuals": "out"},
    "gemm": {"c": "out"},
    **dict.fromkeys(("permute", "permute_planned", "Permutation"), _INPUT),
    "permute_grouped": {
        r"items(\[\d+\])\.x": r"arrays\1",
        r"items(\[\d+\])\.out": r"out\1",
        r"items\[(\d+)(?:\]: )": r"entry \1: ",
        "x": "the input",
    },
    "Grid": {"extents": "shape", r"options\.": ""},
    "to_grid": {"field": "out"},
    "to_sphere": {"psi": "out"},
}


def from_status(status: int, function: str, c_message: str) -> Exception:
    """The exception for a failure of the C function behind `function`."""
    message = c_message.partition(": ")[2]
    if status != _INVALID_ARGUMENT:
        return _EXCEPTIONS.get(status, Error)(f"{function}: {message}")
    for pattern, name in _PYTHON_NAMES.get(function, {}).items():
        message = re.sub(rf"\b{pattern}\b", name, message)
    return (TypeError if " has type " in message else ValueError)(f"{function}: {message}")
