"""Loads the BLAS that a wheel's extension is linked to. A build with CMake alone uses the system's."""

import ctypes
from importlib.util import find_spec
from pathlib import Path

# Importing the package would make its symbols global, and so replace those of SciPy's own copy.
if (_package := find_spec("scipy_openblas32")) is not None and _package.origin is not None:
    ctypes.CDLL(str(Path(_package.origin).parent / "lib" / "libscipy_openblas.so"))
