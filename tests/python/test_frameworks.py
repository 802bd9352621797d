"""What is peculiar to each kind of array."""

import ctypes

import numpy as np
import pytest

import psikern
from backends import need


def test_numpy_subclasses_and_odd_alignment(tmp_path):
    mapped = np.memmap(tmp_path / "values", float, "w+", shape=7)
    z = mapped[1:].view(complex)  # at 8 modulo 16
    psikern.fill(z, 1 + 2j)
    result = psikern.multiply(z, z)
    assert type(result) is np.ndarray
    assert (result.tolist(), mapped.tolist()) == ([-3 + 4j] * 3, [0, 1, 2, 1, 2, 1, 2])


def test_a_new_result_keeps_the_order_of_its_input():
    assert psikern.copy(np.ones((3, 4), order="F")).flags.f_contiguous


def test_conjugating_twice_changes_nothing():
    z = np.array([1 + 2j])
    assert psikern.copy(psikern.conjugated(psikern.conjugated(z))) == z


class Producer:
    """An array that offers DLPack alone."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class OldProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class CopyingProducer(Producer):
    def __dlpack__(self, **options):
        return self.array.__dlpack__(copy=True, **options)


class ManagedProducer(Producer):
    """Calls its array managed memory of device 0, as CuPy before 13.4 does on every GPU."""

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = address_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + 8).value = 13  # device.device_type = kDLCUDAManaged
        return capsule


@pytest.mark.parametrize(("answer", "device"), [(3, 3), (-1, 0)])
def test_managed_memory_is_on_the_device_that_cuda_names(monkeypatch, answer, device):
    x = np.ones(2)
    monkeypatch.setattr("psikern._managed.device_of", {x.ctypes.data: answer}.__getitem__)
    with pytest.raises(ValueError, match=f"y is on the CPU, but x is on CUDA device {device}"):
        psikern.axpy(ManagedProducer(x), np.ones(2))


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="NumPy has no DLPack 1 yet")
def test_any_dlpack_producer():
    x, y = np.arange(6.0), np.zeros((2, 3))
    psikern.axpy(OldProducer(x[::-2]), Producer(y[1]))
    assert y.tolist() == [[0, 0, 0], [5, 3, 1]]
    for output in (Producer(np.broadcast_to(x, 6)), OldProducer(x), CopyingProducer(x)):
        with pytest.raises(ValueError, match="x is read-only"):
            psikern.scale(output, 2)
    with pytest.raises(TypeError, match="type Producer; pass out="):
        psikern.copy(Producer(x))


def test_torch_lazy_views(torch_backend):
    z = torch_backend.put([1 + 2j, 3 + 4j])
    assert psikern.sum(z.conj()) == 4 - 6j
    assert psikern.permute(z.conj(), [0]).tolist() == [1 - 2j, 3 - 4j]
    with pytest.raises(ValueError, match="the output x is a conjugated view"):
        psikern.scale(z.conj(), 1j)
    with pytest.raises(ValueError, match="x cannot be used: it is a lazily negated view"):
        psikern.sum(z.conj().imag)
    with pytest.raises(ValueError, match="x overlaps itself"):
        psikern.scale(z[:1].expand(3), 2)
    with pytest.raises(ValueError, match="x cannot be used"):
        psikern.sum(z.to_sparse())
    with pytest.raises(ValueError, match=r"^sum: x "):
        psikern.sum(z.to("meta"))


def test_torch_gradients_are_never_silently_wrong(torch_backend):
    torch = torch_backend.module
    parameter, saved = torch.nn.Parameter(torch_backend.put([3.0])), torch_backend.put([2.0])
    with pytest.raises(ValueError, match="x cannot be used: it requires grad"):
        psikern.copy(parameter)
    with torch.no_grad():
        assert psikern.norm(parameter) == 3
    product = parameter * saved
    psikern.scale(saved, 5)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()
    with torch.inference_mode():
        assert psikern.copy(saved).item() == 10


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "uint16", "complex32"])
@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_torch_narrow_types(torch_backend, name):
    torch = torch_backend.module
    a = torch.arange(6.0).reshape(2, 3).to(getattr(torch, name)).to(torch_backend.device)
    result = psikern.permute(a, (1, 0))
    assert result.dtype == a.dtype
    assert result.cpu().to(torch.complex64).tolist() == [[0, 3], [1, 4], [2, 5]]
    with pytest.raises(TypeError, match=f"x has type torch.{name}"):
        psikern.sum(a)


def test_numpy_and_torch_in_one_call():
    torch = need("torch")
    x, y = np.arange(3.0), torch.ones(3, dtype=torch.float64)
    psikern.axpy(x, y)
    assert type(psikern.multiply(y, x + 1j)) is torch.Tensor
    assert psikern.permute(y, [0], x).tolist() == [1, 2, 3]


def test_jax_arrays_are_immutable(jax_backend):
    x = jax_backend.put([1.0, 2.0])
    for array in (x, psikern.copy(x)):
        with pytest.raises(ValueError, match="the output x is read-only"):
            psikern.scale(array, 2)
        assert array.tolist() == [1, 2]
    with pytest.raises(TypeError, match="x cannot be used: it is a tracer"):
        jax_backend.module.jit(psikern.copy)(x)


@pytest.mark.parametrize("shape", [(), (1,), (2, 3)])
def test_jax_results_share_nothing(jax_backend, shape):
    results = [psikern.copy(jax_backend.put(np.full(shape, value))) for value in (1.0, 2.0)]
    results.append(jax_backend.module.numpy.zeros(shape, float, device=jax_backend.place))
    assert [float(result.max()) for result in results] == [1, 2, 0]
    assert results[0].device == jax_backend.place


def test_jax_bfloat16(jax_backend):
    a = jax_backend.put(np.arange(6.0).reshape(2, 3)).astype("bfloat16")
    for array in (a, np.asarray(a)):
        result = psikern.permute(array, (1, 0))
        assert (result.dtype, result.tolist()) == (a.dtype, [[0, 3], [1, 4], [2, 5]])
