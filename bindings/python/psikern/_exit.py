"""What the extension asks at exit, while it waits for other threads' calls."""

import sys
import threading
from types import FrameType


def _in_package(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_globals.get("__package__") != __package__:
        frame = frame.f_back
    return frame is not None


def calls_remain(stopped: list[int]) -> bool:
    """Whether another thread is in a function of psikern, where a framework may be making its result."""
    ignored = {threading.get_ident(), *stopped}
    return any(_in_package(frame) for ident, frame in sys._current_frames().items() if ident not in ignored)
