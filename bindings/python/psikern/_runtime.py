"""Threads, scratch memory and devices."""

import operator
import os

from psikern import _core

os.register_at_fork(before=_core.stop_threads)


def set_num_threads(threads: int | None) -> None:
    """Sets the CPU threads of every later call, from any Python thread.

    None restores OpenMP's default, which OMP_NUM_THREADS sets. `gemm` uses the threads of its BLAS instead.
    """
    if threads is not None and not 0 < operator.index(threads) < 2**31:
        raise ValueError(f"set_num_threads: threads is {threads}, expected a positive number or None")
    _core.set_threads(threads or 0)


def get_num_threads() -> int:
    """The CPU threads that a large call uses."""
    return _core.get_threads()


def release_thread_contexts() -> None:
    """Frees the scratch memory that this thread keeps for the CPU and for each stream that it has used.

    Waits for the work that uses the memory. CUDA graphs captured from this thread's calls become invalid.
    The end of a thread does the same.
    """
    _core.release_thread_contexts()


def cuda_device_count() -> int:
    """The GPUs that psikern can use: 0 without a driver, or if it was built without nvcc."""
    return _core.cuda_device_count()
