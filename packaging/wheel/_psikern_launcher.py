"""The wheel's `psikern`. The command itself lies in the package, so that it finds its libraries.

This module stays outside the package, whose import would load NumPy and the extension for nothing.
"""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "psikern", "_command"), sys.argv)
