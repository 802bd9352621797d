"""Makes GPAW's plane-wave calculations faster: call `install` once, before the calculation.

Importing this module does not import GPAW.
"""

import importlib
import os
import warnings
from collections.abc import Callable

from psikern._runtime import get_num_threads, set_num_threads
from psikern.gpaw._seams import MismatchError, Usage

__all__ = ["VERSIONS", "MismatchError", "Usage", "install", "report", "uninstall", "usage"]

VERSIONS = ("25.7.0", "26.7.0")

_undo: list[Callable[[], None]] = []
_usage: dict[str, Usage] = {}


def install(*, check: bool = False) -> bool:
    """Replaces GPAW's plane-wave routines with psikern's, in this process, and returns whether it did.

    For a version of GPAW that is not in `VERSIONS` it warns and changes nothing. A call that psikern does not
    cover goes to GPAW's own routine. Under MPI, every rank must call it alike. A second call starts afresh.

    Args:
        check: runs both routines at every call, and raises `MismatchError` at the first difference.
    """
    uninstall()
    _usage.clear()
    version = importlib.import_module("gpaw").__version__
    if version not in VERSIONS:
        known = " and ".join(VERSIONS)
        warnings.warn(f"psikern knows GPAW {known}, not {version}, and has changed nothing", stacklevel=2)
        return False

    from psikern.gpaw._table import seams

    # Every routine is looked up before the first is replaced.
    for seam in seams(version):
        _undo.append(seam.replace(_usage.setdefault(seam.part, Usage()), check))
    _follow_threads_of_gpaw()
    return True


def _follow_threads_of_gpaw() -> None:
    """GPAW sets OMP_NUM_THREADS to 1 if it is unset, but OpenMP may have started before that."""
    current = get_num_threads()
    set_num_threads(None)
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if current != get_num_threads():
        set_num_threads(current)
    elif wanted.isdecimal() and int(wanted) not in (0, current):
        set_num_threads(int(wanted))
        _undo.append(lambda: set_num_threads(None))


def uninstall() -> None:
    """Gives GPAW its own routines back. A calculation may go on afterwards."""
    while _undo:
        _undo.pop()()


def usage() -> dict[str, Usage]:
    """What this process has done since the last `install`, for each part of the work that GPAW asked for."""
    return {part: used for part, used in _usage.items() if used.calls or used.declined}


def report() -> str:
    """`usage` as a few lines of text."""
    lines = []
    for part, used in usage().items():
        lines.append(f"psikern: {part}: {used.calls} calls, {used.seconds:.2f} s")
        lines += [f"psikern: {part}: {n} calls left to GPAW: {why}" for why, n in used.declined.items()]
    return "\n".join(lines) or "psikern: no call has been taken over"
