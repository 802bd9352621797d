"""Loads the BLAS that a wheel's extension is linked to. A build with CMake alone uses the system's."""

import ctypes
from importlib.util import find_spec
from pathlib import Path

# Under conda this loads conda's C++ runtime. If we loaded the system's older one first, SciPy would fail.
import numpy  # noqa: F401

# Importing the package would make its symbols global, and so replace those of SciPy's own copy.
if (_package := find_spec("scipy_openblas32")) is not None and _package.origin is not None:
    ctypes.CDLL(str(Path(_package.origin).parent / "lib" / "libscipy_openblas.so"))
