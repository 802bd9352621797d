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


def set_scratch_limit(nbytes: int | None) -> None:
    """Limits the scratch memory of every later call, from any Python thread and on any device.

    The limit holds for each thread and stream; one that keeps more frees it at its next call. Bands are then
    taken in smaller batches, and a call whose least need is higher raises MemoryError. None restores the
    default: 256 MiB on the CPU and 1 GiB on a GPU, more if a call needs it, and less if memory is short.
    """
    if nbytes is not None and not 0 < operator.index(nbytes) < 2**63:
        raise ValueError(f"set_scratch_limit: nbytes is {nbytes}, expected a positive number or None")
    _core.set_scratch_limit(0 if nbytes is None else operator.index(nbytes))


def get_scratch_limit() -> int | None:
    """The bytes given to `set_scratch_limit`, or None under the default."""
    return _core.get_scratch_limit() or None


def release_thread_contexts() -> None:
    """Frees the scratch memory that this thread keeps for the CPU and for each stream that it has used.

    Waits for the work that uses the memory. CUDA graphs captured from this thread's calls become invalid.
    The end of a thread does the same.
    """
    _core.release_thread_contexts()


def cuda_device_count() -> int:
    """The GPUs that psikern can use: 0 without a driver, or if it was built without nvcc."""
    return _core.cuda_device_count()
