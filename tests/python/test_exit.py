"""The interpreter ends in order, whatever its other threads are doing in psikern."""

import subprocess
import sys
from pathlib import Path

import pytest

from backends import need

PRELUDE = """
import atexit, os, sys, threading, time
import numpy as np

def keep_calling(work, threads=2):
    def loop(started):
        while True:
            work()
            started.set()
    for _ in range(threads):
        started = threading.Event()
        threading.Thread(target=loop, args=[started], daemon=True).start()
        started.wait()
"""

WORK = {
    "short calls": "x = np.ones(8); keep_calling(lambda: psikern.sum(x))",
    "long calls": "x = np.ones(2**22); keep_calling(lambda: psikern.norm(x))",
    "plans": "keep_calling(lambda: psikern.Sphere(psikern.Grid((8, 8, 8)), [[0, 0, 0]]))",
    "contexts": "keep_calling(psikern.release_thread_contexts)",
    "callbacks": """
class Slow:
    def __dlpack__(self, **options):
        time.sleep(0.002)
        return np.ones(8).__dlpack__()
keep_calling(lambda: psikern.sum(Slow()))
""",
}


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + script], capture_output=True, text=True, timeout=100, check=False
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("work", WORK)
def test_daemon_threads_inside_calls(work):
    assert run(f"import psikern\n{WORK[work]}\nsys.exit(7)") == (7, "", "")


def test_daemon_threads_inside_calls_on_a_gpu():
    need("cupy", gpu=True)
    script = "import cupy, psikern\nx = cupy.ones(2**24)\nkeep_calling(lambda: psikern.norm(x))\nsys.exit(7)"
    assert run(script)[0] == 7


def test_daemon_threads_whose_results_a_framework_is_making(backend):
    name, device = backend.module.__name__, backend.device.partition(":")[0]
    script = f"""
sys.path.insert(0, {str(Path(__file__).parent)!r})
import {name}
from backends import load, psikern
x, results = load("{name}-{device}").put(np.ones(8)), []
keep_calling(lambda: results.append(psikern.multiply(x, x)))
sys.exit(7)
"""
    assert run(script)[0] == 7


def test_a_call_that_is_blocked_for_good_does_not_prevent_the_exit():
    script = """
import psikern
entered = threading.Event()
class Blocked:
    def __dlpack__(self, **options):
        entered.set()
        threading.Event().wait()
threading.Thread(target=psikern.sum, args=[Blocked()], daemon=True).start()
entered.wait()
"""
    assert run(script) == (0, "", "")


def test_exit_handlers_and_destructors_may_still_call():
    script = """
def on_a_thread():
    go.set()
    worker.join()
atexit.register(on_a_thread)  # runs after whatever psikern registers
import psikern

go = threading.Event()
worker = threading.Thread(target=lambda: go.wait() and print(psikern.sum(np.ones(2))), daemon=True)
worker.start()

class Last:
    def __del__(self, total=psikern.sum, x=np.ones(3), write=os.write):
        write(1, b"%d" % total(x))
last = Last()
"""
    assert run(script) == (0, "2.0\n3", "")


def test_a_forked_child_does_not_wait_for_its_parents_threads():
    script = """
import psikern
psikern.set_num_threads(1)
x = np.ones(2**22)
keep_calling(lambda: psikern.norm(x))
if (child := os.fork()) == 0:
    import signal
    signal.alarm(50)
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    assert run(script)[:2] == (0, "7\n")
