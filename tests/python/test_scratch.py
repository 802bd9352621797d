"""The limit on scratch memory, and what a thread keeps for its streams."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import psikern
from backends import load, need

MIB = 2**20


@pytest.fixture(autouse=True)
def _defaults():
    psikern.release_thread_contexts()
    yield
    psikern.set_scratch_limit(None)
    psikern.release_thread_contexts()


class Doubling:
    """A potential of 2 on bands of ones. Their Miller indices span the grid, so they need much scratch."""

    def __init__(self, backend, side, bands):
        miller = [[n, n, n] for n in range(-side // 2 + 1, side // 2)]
        self.sphere = psikern.Sphere(psikern.Grid((side,) * 3, device=backend.device), miller)
        self.v, self.psi = (
            backend.put(np.full((side,) * 3, 2.0)),
            backend.put(np.ones((bands, side - 1), complex)),
        )

    def __call__(self, out=None):
        return psikern.apply_potential(self.sphere, self.v, self.psi, out=out)


def test_the_limit_binds_every_thread_until_it_is_lifted(backend):
    double = Doubling(backend, 16, 40)
    out = backend.writer.put(np.zeros((40, 15), complex))
    assert psikern.get_scratch_limit() is None
    with ThreadPoolExecutor(1) as pool:
        for call in (double, lambda out=None: pool.submit(double, out).result()):
            call()
            psikern.set_scratch_limit(100)
            assert pool.submit(psikern.get_scratch_limit).result() == 100
            with pytest.raises(MemoryError, match=r"^apply_potential: .* limit is 100$"):
                call(out)
            assert not backend.writer.get(out).any()
            for limit in (MIB, None):
                psikern.set_scratch_limit(limit)
                assert psikern.get_scratch_limit() == limit
                np.testing.assert_allclose(backend.get(call()), 2, rtol=1e-13)


def test_the_limit_outlasts_the_contexts():
    double = Doubling(load("numpy"), 16, 1)
    psikern.set_scratch_limit(100)
    for change in (
        psikern.release_thread_contexts,
        lambda: psikern.set_num_threads(3),
        lambda: psikern.set_num_threads(None),
    ):
        change()
        with pytest.raises(MemoryError):
            double()


@pytest.mark.parametrize(
    ("value", "error"), [(0, ValueError), (-1, ValueError), (2**63, ValueError), (1e9, TypeError)]
)
def test_a_bad_limit_changes_nothing(value, error):
    psikern.set_scratch_limit(np.int64(MIB))
    with pytest.raises(error):
        psikern.set_scratch_limit(value)
    assert psikern.get_scratch_limit() == MIB


def test_short_lived_streams_keep_little_and_graphs_keep_theirs():
    """It counts this process's scratch memory from the log, since others may be using the GPU."""
    need("torch", gpu=True)
    script = """
import torch
from backends import load
from test_scratch import Doubling

double = Doubling(load("torch-cuda"), 96, 256)
def run_on(stream):
    with torch.cuda.stream(stream):
        result = double()
    stream.synchronize()
    assert (result - 2).abs().max() < 1e-12

def capture(stream):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        return graph, double()

# Streams of high priority come from another pool than the forty.
early, late = torch.cuda.Stream(priority=-1), torch.cuda.Stream(priority=-1)
torch.cuda.synchronize()
run_on(early)
run_on(late)
graphs = [capture(early)]
for _ in range(40):
    run_on(torch.cuda.Stream())
graphs.append(capture(late))  # its scratch memory has been freed since its run
for _ in range(10):
    run_on(torch.cuda.Stream())
double.psi *= 3
for graph, result in graphs:
    graph.replay()
    assert (result - 6).abs().max() < 1e-12
"""
    log = run_logged(script)
    taken = [int(size) for size in re.findall(r"allocating (\d+) bytes of scratch memory on CUDA", log)]
    freed = [int(size) for size in re.findall(r"freeing (\d+) bytes", log)]
    assert min(taken) > 256 * MIB
    assert len(taken) == 2 + 40 + 1 + 10
    assert len(taken) - len(freed) == 4 + 2


def run_logged(script, value="1"):
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    environment = {**os.environ, "PSIKERN_LOG": value, "PYTHONPATH": path}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return done.stderr


ON_THE_CPU = """
import numpy as np, psikern
psikern.set_num_threads(1)
sphere = psikern.Sphere(psikern.Grid((8, 8, 8)), [[0, 0, 0]])
for _ in range(2):
    psikern.to_grid(sphere, np.ones((1, 1), complex))
"""


def test_the_log_shows_allocations_only_if_asked():
    lines = run_logged(ON_THE_CPU).splitlines()
    assert all(line.startswith("psikern: ") for line in lines)
    assert (
        sum(bool(re.search(r"allocating \d+ bytes of scratch memory on the CPU", line)) for line in lines)
        == 1
    )
    assert run_logged(ON_THE_CPU, "0") == run_logged(ON_THE_CPU, "") == ""
