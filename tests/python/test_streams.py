"""Ordering with the frameworks' CUDA streams, graphs, and the kinds of memory that a GPU brings."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import psikern
from backends import load, need
from psikern import _managed

DELAY = 200_000_000  # clock cycles: a tenth of a second


class TorchStreams:
    def __init__(self):
        self.backend = load("torch-cuda")
        self.cuda = self.backend.module.cuda

    def new(self):
        return self.cuda.Stream()

    def use(self, stream):
        return self.cuda.stream(stream)

    def delay(self):
        self.cuda._sleep(DELAY)

    def busy(self, stream):
        return not stream.query()


class CuPyStreams:
    def __init__(self):
        self.backend = load("cupy-cuda")
        self.cuda = self.backend.module.cuda
        body = f"for (long long start = clock64(); clock64() - start < {DELAY};) {{}}"
        self.spin = self.backend.module.RawKernel(f'extern "C" __global__ void spin() {{ {body} }}', "spin")

    def new(self):
        return self.cuda.Stream(non_blocking=True)

    def use(self, stream):
        return stream

    def delay(self):
        self.spin((1,), (1,), ())

    def busy(self, stream):
        return not stream.done


class CuPyPerThreadStream(CuPyStreams):
    def new(self):
        return self.cuda.Stream.ptds


@pytest.fixture(params=[TorchStreams, CuPyStreams, CuPyPerThreadStream])
def streams(request):
    return request.param()


def warmed_up(streams):
    """An array of zeros, once the kernels of the tests are loaded, which would wait for the device."""
    x = streams.backend.put(np.ones(1000))
    x += 7
    psikern.scale(x, 0)
    psikern.axpy(psikern.copy(x), x)
    streams.delay()
    assert not streams.backend.get(x).any()
    return x


def test_work_follows_a_slow_fill_and_does_not_wait(streams):
    x, stream = warmed_up(streams), streams.new()
    with streams.use(stream):
        psikern.copy(x)  # leaves a block in this stream's pool
        for _ in range(20):  # long enough for a host that is busy with other things
            streams.delay()
        x += 7
        psikern.scale(x, 2)
        result = psikern.copy(x)
        assert streams.busy(stream)
        assert psikern.sum(x) == 14_000
        assert (streams.backend.get(result) == 14).all()


def test_a_dropped_input_lasts_until_it_is_read(streams):
    y = warmed_up(streams)
    with streams.use(streams.new()):
        x = y + 7
        streams.delay()
        psikern.axpy(x, y)
        del x
        reuses_its_memory = y * 0
        assert (streams.backend.get(y + reuses_its_memory) == 7).all()


@pytest.mark.parametrize("kinds", [(TorchStreams, CuPyStreams), (CuPyStreams, TorchStreams)])
@pytest.mark.parametrize("slow", [0, 1])
def test_two_frameworks_on_two_streams(kinds, slow):
    source, target = both = [kind() for kind in kinds]
    x, y = warmed_up(source), warmed_up(target)
    with source.use(source.new()), target.use(target.new()):
        both[slow].delay()
        x += 7
        y += 7
        psikern.axpy(x, y)
        x += 7
        assert (target.backend.get(y) == 14).all()


def test_a_jax_input_is_awaited_and_outlives_the_work(streams):
    jax = load("jax-cuda")
    slow_sevens = jax.module.jit(lambda x, n: jax.module.lax.fori_loop(0, n, lambda _, v: (v + 7) / 2, x))
    zeros = jax.put(np.zeros(1000))
    slow_sevens(zeros, 1).block_until_ready()
    y = warmed_up(streams)
    with streams.use(streams.new()):
        streams.delay()
        psikern.axpy(slow_sevens(zeros, 2000), y)
        reuse_its_memory = [slow_sevens(zeros, 1).block_until_ready() for _ in range(4)]
        np.testing.assert_allclose(streams.backend.get(y), 7, rtol=1e-14)
    assert float(reuse_its_memory[0][0]) == 3.5


def test_threads_with_a_stream_each_share_a_sphere(streams):
    backend = streams.backend
    sphere = psikern.Sphere(psikern.Grid((6, 8, 5), device="cuda"), [[0, 0, 0], [1, -1, 1]])

    def apply(value):
        with streams.use(streams.new()):
            v, psi = backend.put(np.full((6, 8, 5), value)), backend.put(np.ones((9, 2), complex))
            return [backend.get(r) for r in [psikern.apply_potential(sphere, v, psi) for _ in range(20)]]

    with ThreadPoolExecutor(4) as pool:
        for value, results in enumerate(pool.map(apply, [0.0, 1.0, 2.0, 3.0])):
            np.testing.assert_allclose(results, value, atol=1e-14)


def test_torch_graph():
    backend = load("torch-cuda")
    cuda = backend.module.cuda
    sphere = psikern.Sphere(psikern.Grid((6, 8, 5), device="cuda"), [[0, 0, 0], [1, -1, 1]])
    v, psi = backend.put(np.full((6, 8, 5), 2.0)), backend.put(np.ones((3, 2), complex))
    jax_input = load("jax-cuda").put(np.ones((3, 2), complex)).block_until_ready()

    def step():
        hpsi = psikern.apply_potential(sphere, v, psi)
        return psikern.band_dot(psi, hpsi), psikern.gemm(psi.conj(), hpsi.T)

    stream, graph = cuda.Stream(), cuda.CUDAGraph()
    with cuda.stream(stream):
        step()
    with cuda.graph(graph, stream=stream):
        energies, matrix = step()
        with pytest.raises(psikern.CaptureError, match=r"^norm: "):
            psikern.norm(psi)
        with pytest.raises(psikern.CaptureError, match=r"^axpy: "):
            psikern.axpy(jax_input, psi)
    psi *= 3
    graph.replay()
    np.testing.assert_allclose(backend.get(energies), 36, rtol=1e-14)
    np.testing.assert_allclose(backend.get(matrix), 36, rtol=1e-14)


def test_a_failed_launch_is_an_exception():
    """CUDA refuses a launch on the default stream while a blocking stream is captured."""
    cupy = need("cupy", gpu=True)
    x, captured = cupy.ones(4), cupy.cuda.Stream()
    psikern.scale(x, 2)
    captured.begin_capture()
    with pytest.raises(psikern.DeviceError, match=r"^scale: CUDA failed"):
        psikern.scale(x, 2)
    with pytest.raises(cupy.cuda.runtime.CUDARuntimeError):
        captured.end_capture()
    assert psikern.sum(x) == 8


def test_mixed_devices(streams):
    on_gpu, on_cpu = streams.backend.put(np.ones(2, complex)), np.ones(2, complex)
    with pytest.raises(ValueError, match=r"^axpy: y is on the CPU, but x is on CUDA device 0"):
        psikern.axpy(on_gpu, on_cpu)
    grid = psikern.Grid((4, 4, 4))
    with pytest.raises(ValueError, match=r"^to_grid: psi is on CUDA device 0, but sphere is on the CPU"):
        psikern.to_grid(psikern.Sphere(grid, [[0, 0, 0], [0, 0, 1]]), on_gpu)
    with pytest.raises(TypeError, match=r"^Sphere: miller must be a list or an array on the host"):
        psikern.Sphere(grid, streams.backend.put([[0, 0, 0]]))


def test_pinned_memory_is_on_the_cpu():
    torch = need("torch", gpu=True)
    pinned = torch.ones(4, dtype=torch.float64).pin_memory()
    psikern.axpy(np.arange(4.0), pinned)
    assert pinned.tolist() == [1, 2, 3, 4]
    with pytest.raises(ValueError, match="y is on CUDA device 0, but x is on the CPU"):
        psikern.axpy(pinned, pinned.cuda())


def test_managed_memory_is_on_its_gpu():
    cupy = need("cupy", gpu=True)
    managed = cupy.ndarray(4, float, cupy.cuda.malloc_managed(32))
    psikern.copy(cupy.arange(4.0), out=managed)
    assert psikern.multiply(managed, managed).tolist() == [0, 1, 4, 9]


def test_cuda_says_which_gpu_managed_memory_is_on():
    cupy = need("cupy", gpu=True)
    for device in range(psikern.cuda_device_count()):
        with cupy.cuda.Device(device):
            memory = cupy.cuda.malloc_managed(32)
        assert _managed.device_of(memory.ptr + 8) == device


def test_cupy_strides():
    cupy = need("cupy", gpu=True)
    x = cupy.arange(6.0)
    assert psikern.copy(x[::-2]).tolist() == [5, 3, 1]
    with pytest.raises(ValueError, match="x has a stride of 24 bytes"):
        psikern.sum(cupy.ndarray(2, complex, x.data, (24,)))
