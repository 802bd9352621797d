"""The library's statuses as exceptions."""

from collections.abc import Sequence
from typing import NamedTuple

from psikern._renamed import RENAMED


class Error(RuntimeError):
    """A failure that is not the fault of an argument; those raise ValueError or TypeError."""


class UnavailableError(Error):
    """There is no driver, GPU, instruction set or library for what was asked."""


class CaptureError(Error):
    """The call would allocate, compile or wait while a CUDA graph is captured."""


class DeviceError(Error):
    """CUDA or one of its libraries reported a failure."""


# The values of PSIKERN_INVALID_ARGUMENT, PSIKERN_ERROR_KIND_TYPE and PSIKERN_PIECE_*.
_INVALID_ARGUMENT = 1
_KIND_TYPE = 3
_NAME, _ELEMENT, _ITEM = 1, 4, 5

_EXCEPTIONS: dict[int, type[Exception]] = {
    2: MemoryError,
    3: UnavailableError,
    4: CaptureError,
    5: DeviceError,
}

# The arguments whose names differ in C, and their names in Python.
_INPUT = {"x": "a"}
_PYTHON_NAMES = {
    **RENAMED,
    **dict.fromkeys(("permute", "permute_planned", "Permutation"), _INPUT),
    "permute_grouped": {"x": "the input"},
    "Grid": {"extents": "shape", "padded_extents": "padded_shape"},
}
# permute_grouped has a list for each member of C's items.
_LISTS = {"x": "arrays", "out": "out"}


class _Piece(NamedTuple):
    """A psikern_error_piece."""

    role: int
    text: str
    name: str
    values: Sequence[int]

    def restated(self, names: dict[str, str]) -> str:
        name = names.get(self.name, self.name)
        if self.role == _NAME:
            return name
        if self.role == _ELEMENT:
            return f"{name}{list(self.values)}"
        if self.role == _ITEM:
            return f"{_LISTS[self.name]}[{self.values[0]}]" if self.name else f"entry {self.values[0]}"
        return self.text


def from_failure(
    function: str, status: int, kind: int, pieces: Sequence[tuple[int, str, str, Sequence[int]]]
) -> Exception:
    """The exception for a failure of the C function behind `function`."""
    names = _PYTHON_NAMES.get(function, {})
    message = f"{function}: " + "".join(_Piece(*piece).restated(names) for piece in pieces)
    if status != _INVALID_ARGUMENT:
        return _EXCEPTIONS.get(status, Error)(message)
    return (TypeError if kind == _KIND_TYPE else ValueError)(message)
