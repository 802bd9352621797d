"""What differs between NumPy, PyTorch, CuPy and JAX: how to borrow an array, make one, and find the stream.

A framework is looked up in sys.modules when its first array is seen; none is imported here but NumPy.
"""

import sys
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Literal, Protocol, TypeVar, get_args
from weakref import WeakValueDictionary

import numpy as np


class Array(Protocol):
    """An array of NumPy, PyTorch, CuPy or JAX, or another that supports DLPack."""

    @property
    def shape(self) -> Any: ...

    @property
    def dtype(self) -> Any: ...


A = TypeVar("A", bound=Array)

# A DLPack capsule or a numpy.ndarray; whether it stands for its conjugate; whether it may be written, even if
# the capsule is too old to say so; and strides in bytes that replace the capsule's.
Export = tuple[object, bool, bool, Sequence[int] | None]

# The type of a result: the real or complex one of its input's precision, or a fixed one.
Retype = Literal["real", "complex", "complex64", "complex128"]


class Conjugated:
    """See `conjugated`."""

    __slots__ = ("array", "dtype", "shape")

    def __init__(self, array: Array) -> None:
        self.array = array
        self.shape = getattr(array, "shape", ())
        self.dtype = getattr(array, "dtype", None)


def conjugated(x: Array) -> Array:
    """The complex conjugate of `x` as an input to psikern, with no copy: ``gemm(conjugated(psi), hpsi.T)``.

    PyTorch's ``x.conj()`` is understood as it is.
    """
    return Conjugated(x)


class Framework:
    """Any producer of DLPack capsules."""

    has_views = False

    def __init__(self, module: Any = None) -> None:
        self.module = module
        self.retyped: dict[Retype, dict[object, object]] = {retype: {} for retype in get_args(Retype)}
        if module is not None:
            f4, f8, c8, c16 = map(self.dtype, ["float32", "float64", "complex64", "complex128"])
            self.retyped["real"] = {c8: f4, c16: f8}
            self.retyped["complex"] = {f4: c8, f8: c16}
            self.retyped["complex64"] = dict.fromkeys([f4, f8, c16], c8)
            self.retyped["complex128"] = dict.fromkeys([f4, f8, c8], c16)

    def dtype(self, name: str) -> object:
        return np.dtype(name)

    def export(self, array: Any, written: bool) -> Export:
        if not hasattr(array, "__dlpack__"):
            raise TypeError(f"it is of type {type(array).__name__}, not an array")
        try:
            return array.__dlpack__(max_version=(1, 0)), False, False, None
        except TypeError:  # the protocol's way to find a producer from before version 1
            return array.__dlpack__(), False, False, None

    def stream(self, device: int) -> int | None:
        """The current cudaStream_t, or None where the framework does not show it."""
        return None

    def empty(self, like: Any, shape: Sequence[int], dtype: object) -> Any:
        """A dense array on the device of `like`. None leaves it to the call to name the bad argument."""
        if hasattr(like, "__dlpack__"):
            raise TypeError(f"psikern cannot make an array of type {type(like).__name__}; pass out=")
        return None

    def empty_like(self, like: Any, dtype: object) -> Any:
        """With the shape of `like`, and its axes in the same order in memory."""
        return self.empty(like, getattr(like, "shape", ()), dtype)


class NumPy(Framework):
    has_views = True

    def export(self, array: Any, written: bool) -> Export:
        """Reached by subclasses alone."""
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("it is a masked array, and the mask would be ignored")
        return np.asarray(array), False, False, None

    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        return np.empty(shape, dtype)

    def empty_like(self, like: Any, dtype: Any) -> Any:
        return np.empty_like(like, dtype, "K", False)


class Torch(Framework):
    has_views = True

    def __init__(self, torch: Any) -> None:
        super().__init__(torch)
        # Tensor.__dlpack__ takes several microseconds, and refuses conjugated views.
        self.to_dlpack = torch.utils.dlpack.to_dlpack
        self.mark_changed = torch.autograd.graph.increment_version

    def dtype(self, name: str) -> object:
        return getattr(self.module, name)

    def export(self, array: Any, written: bool) -> Export:
        if array.requires_grad and self.module.is_grad_enabled():
            raise ValueError("it requires grad, and psikern has no derivatives; use detach() or no_grad()")
        if array.is_neg():
            raise ValueError("it is a lazily negated view; use resolve_neg()")
        if written:
            self.mark_changed(array)  # or a backward pass that saved it would use the new values
        return self.to_dlpack(array), array.is_conj(), True, None

    def stream(self, device: int) -> int:
        return int(self.module.cuda.current_stream(device).cuda_stream)

    def empty(self, like: Any, shape: Sequence[int], dtype: object) -> Any:
        extents: Sequence[object] = shape or [()]  # PyTorch parses them quicker one by one
        return self.module.empty(*extents, dtype=dtype, device=like.device)

    def empty_like(self, like: Any, dtype: object) -> Any:
        return self.module.empty_like(like, dtype=dtype)


class CuPy(Framework):
    has_views = True

    def export(self, array: Any, written: bool) -> Export:
        # CuPy divides its strides by the item size as unsigned numbers, which ruins the negative ones.
        return array.__dlpack__(stream=-1), False, True, array.strides

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def empty(self, like: Any, shape: Sequence[int], dtype: object) -> Any:
        with self.module.cuda.Device(like.data.device_id):
            return self.module.empty(shape, dtype)

    def empty_like(self, like: Any, dtype: object) -> Any:
        with self.module.cuda.Device(like.data.device_id):
            return self.module.empty_like(like, dtype)


class Jax(Framework):
    """Its arrays are immutable, so only a new result, which nothing else has seen, may be written: once."""

    def __init__(self, jax: Any) -> None:
        super().__init__(jax)
        self.unwritten: WeakValueDictionary[int, Any] = WeakValueDictionary()

    def export(self, array: Any, written: bool) -> Export:
        if isinstance(array, self.module.core.Tracer):
            raise TypeError("it is a tracer, and psikern cannot run under jit, grad or vmap")
        is_new = self.unwritten.pop(id(array), None) is not None
        return array.block_until_ready().__dlpack__(), False, is_new, None

    def empty(self, like: Any, shape: Sequence[int], dtype: object) -> Any:
        if isinstance(like, self.module.core.Tracer):
            return None
        # The copy has a buffer of its own, whatever constants JAX shares.
        result = self.module.numpy.zeros(shape, dtype, device=like.device).copy()
        self.unwritten[id(result)] = result
        return result


_ADAPTERS = {
    "numpy": (NumPy, ["ndarray"]),
    "torch": (Torch, ["Tensor"]),
    "cupy": (CuPy, ["ndarray"]),
    "jax": (Jax, ["Array", "core.Tracer"]),
}


class _FrameworksByType(dict[type, Framework]):
    def __init__(self) -> None:
        self.by_module: dict[str, Framework] = {}

    def __missing__(self, cls: type) -> Framework:
        for name, (adapter, classes) in _ADAPTERS.items():
            module = sys.modules.get(name)
            if module is not None and issubclass(cls, attrgetter(*classes)(module)):
                return self.setdefault(cls, self.by_module.setdefault(name, adapter(module)))
        return Framework()


frameworks = _FrameworksByType()


def _unwrapped(array: Any) -> Any:
    while type(array) is Conjugated:
        array = array.array
    return array


def shape_of(array: object) -> tuple[int, ...]:
    return getattr(array, "shape", ())


def is_complex(array: Any) -> bool:
    if type(array) is np.ndarray:
        return bool(array.dtype.kind == "c")
    real_types = frameworks[type(_unwrapped(array))].retyped["real"]
    return bool(real_types) and array.dtype in real_types


def new_array(like: Any, shape: Sequence[int] | None = None, retype: Retype | None = None) -> Any:
    """An uninitialised result of the kind and device of `like`, and by default of its shape and type."""
    if type(like) is np.ndarray and retype is None:  # a short cut for small calls
        return np.empty_like(like) if shape is None else np.empty(shape, like.dtype)
    if type(like) is Conjugated:
        like = _unwrapped(like)
    framework = frameworks[type(like)]
    dtype = getattr(like, "dtype", None)
    if retype is not None and (types := framework.retyped[retype]):
        dtype = types.get(dtype, dtype)
    return framework.empty_like(like, dtype) if shape is None else framework.empty(like, shape, dtype)


def new_reversed_field(like: Any, shape: Sequence[int], retype: Retype | None) -> Any:
    """As `new_array`, with the last three axes in the opposite order in memory where there are views."""
    if not frameworks[type(_unwrapped(like))].has_views:
        return new_array(like, shape, retype)
    return new_array(like, (*shape[:-3], *shape[:-4:-1]), retype).swapaxes(-1, -3)
