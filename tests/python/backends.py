"""The frameworks and devices that the tests run on."""

import importlib
import os

import numpy as np
import pytest

import psikern

BACKENDS = ["numpy", "torch-cpu", "jax-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"]


def need(module, gpu=False):
    """Skips the test without the framework or a GPU, unless PSIKERN_REQUIRE_GPU demands them all."""
    if os.environ.get("PSIKERN_REQUIRE_GPU"):
        return importlib.import_module(module)
    if gpu and psikern.cuda_device_count() == 0:
        pytest.skip("no GPU")
    return pytest.importorskip(module)


class NumPy:
    device = "cpu"
    steps = (1, 1, 2, -1)
    array_type = np.ndarray

    def __init__(self):
        self.module = np
        self.writer = self  # where the outputs of a call are

    def put(self, values):
        return np.array(values)

    def get(self, array):
        return np.array(array)

    def view(self, base, index, axes):
        return base[index].transpose(axes)

    def broadcast(self, array, shape):
        return self.module.broadcast_to(array, shape)

    def conjugate(self, array):
        return psikern.conjugated(array)


class CuPy(NumPy):
    device = "cuda:0"

    def __init__(self):
        super().__init__()
        self.module = need("cupy", gpu=True)
        self.array_type = self.module.ndarray

    def put(self, values):
        return self.module.asarray(np.array(values, order="C"))

    def get(self, array):
        return array.get()


class Torch(NumPy):
    steps = (1, 1, 2)

    def __init__(self, device):
        super().__init__()
        self.module = need("torch", gpu=device != "cpu")
        self.array_type = self.module.Tensor
        self.device = device

    def put(self, values):
        return self.module.from_numpy(np.array(values, order="C")).to(self.device)

    def get(self, array):
        return np.array(array.cpu().numpy())

    def view(self, base, index, axes):
        return base[index].permute(axes)

    def conjugate(self, array):
        return array.conj()


class Jax(NumPy):
    steps = ()  # it has no views

    def __init__(self, device):
        super().__init__()
        self.module = need("jax", gpu=device != "cpu")
        self.array_type = self.module.Array
        self.device = device
        self.place = self.module.devices(device.partition(":")[0])[0]
        self.writer = NumPy() if device == "cpu" else CuPy()

    def put(self, values):
        return self.module.device_put(np.array(values), self.place)


def load(name):
    framework, _, device = name.partition("-")
    if framework in ("numpy", "cupy"):
        return NumPy() if framework == "numpy" else CuPy()
    return (Torch if framework == "torch" else Jax)("cpu" if device == "cpu" else "cuda:0")
