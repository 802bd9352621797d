"""What differs between NumPy, PyTorch, CuPy and JAX: how to borrow an array, make one, and find the stream.

A framework is looked up in sys.modules when its first array is seen; none is imported here but NumPy.
"""

import sys
import warnings
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, Literal, Protocol, TypeVar, cast, get_args
from weakref import WeakValueDictionary

import numpy as np


class Array(Protocol):
    """An array of NumPy, PyTorch, CuPy or JAX, or another that supports DLPack."""

    @property
    def shape(self) -> Any: ...

    @property
    def dtype(self) -> Any: ...


A = TypeVar("A", bound=Array)
T = TypeVar("T")

# A DLPack capsule or a numpy.ndarray; whether to ask a complex array's is_conj(); whether it may be written,
# even if the capsule is too old to say so; and strides in bytes that replace the capsule's.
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

    def export(self, array: Any, written: bool, first: bool) -> Export:
        """`first` is false where a call has borrowed from this framework already."""
        if not hasattr(array, "__dlpack__"):
            raise TypeError(f"it is of type {type(array).__name__}, not an array")
        try:
            return array.__dlpack__(max_version=(1, 0)), False, False, None
        except TypeError:  # the protocol's way to find a producer from before version 1
            return array.__dlpack__(), False, False, None

    def has_memory(self, array: Any) -> bool:
        """Asked only of an array whose address is so low that it may be an offset from null."""
        return True

    def require_constant(self, array: Any, is_factor: bool = True) -> None:
        """Refuses an array that is being traced or differentiated, since psikern's work would go unseen."""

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

    def export(self, array: Any, written: bool, first: bool) -> Export:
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

    # The modes that record or simulate operations. Those that only watch, such as a FLOP counter, do no harm.
    TRACING_MODES = frozenset(
        ["ProxyTorchDispatchMode", "PreDispatchTorchFunctionMode", "FakeTensorMode", "FunctionalTensorMode"]
    )

    def __init__(self, torch: Any) -> None:
        super().__init__(torch)
        # Tensor.__dlpack__ takes several microseconds, and refuses conjugated views.
        self.to_dlpack = torch.utils.dlpack.to_dlpack
        try:  # this takes half as long as its public wrapper
            self.mark_changed = torch._C._increment_version
            self.mark_changed(())
        except (AttributeError, RuntimeError, TypeError):  # in old versions it takes one tensor
            self.mark_changed = lambda tensors: torch.autograd.graph.increment_version(*tensors)
        self.forward_ad = torch.autograd.forward_ad
        self.jit_is_tracing = torch._C._is_tracing
        self.dispatch_modes = torch._C._len_torch_dispatch_stack
        self.has_function_modes = torch._C._is_torch_function_mode_enabled
        self.is_compiling = getattr(torch.compiler, "is_dynamo_compiling", bool)  # since PyTorch 2.3

    def dtype(self, name: str) -> object:
        return getattr(self.module, name)

    def uncompiled(self, method: Callable[..., T]) -> Callable[..., T]:
        """torch.compile compiles these methods too, for stand-in tensors, and keeps the answers."""
        return cast("Callable[..., T]", self.module.compiler.disable(method))

    def export(self, array: Any, written: bool, first: bool) -> Export:
        if self.is_compiling():
            return self.uncompiled(self.export)(array, written, first)
        if first and (self.jit_is_tracing() or self.dispatch_modes() or self.has_function_modes()):
            self.require_no_trace()
        if self.forward_ad._current_level >= 0 or (array.requires_grad and self.module.is_grad_enabled()):
            self.require_no_derivative(array)
        if array.is_neg():
            raise ValueError("it is a lazily negated view; use resolve_neg()")
        try:
            capsule = self.to_dlpack(array)
        except RuntimeError:
            if self.module._C._functorch.is_functorch_wrapped_tensor(array):
                raise ValueError("it belongs to a transform of torch.func, such as vmap or grad") from None
            raise
        if written:
            self.mark_changed((array,))  # or a backward pass that saved it would use the new values
        return capsule, True, True, None

    def has_memory(self, array: Any) -> bool:
        # A view of a tensor that only wraps others exports its offset as its address.
        return bool(array.data_ptr() != array.storage_offset() * array.element_size())

    def require_constant(self, array: Any, is_factor: bool = True) -> None:
        self.require_no_trace()
        self.require_no_derivative(array, is_factor)

    def require_no_trace(self) -> None:
        modes = self.module.utils._python_dispatch._get_current_dispatch_mode_stack()
        modes += self.module.overrides._get_current_function_mode_stack()
        names = {cls.__name__ for mode in modes for cls in type(mode).__mro__}
        if self.jit_is_tracing() or not names.isdisjoint(self.TRACING_MODES):
            raise ValueError(
                "PyTorch is tracing, and would miss this call; wrap it in torch.library.custom_op"
            )

    def require_no_derivative(self, array: Any, is_factor: bool = False) -> None:
        """A factor may require grad, as a model's parameter does where no gradient will be asked for."""
        if self.is_compiling():
            return self.uncompiled(self.require_no_derivative)(array, is_factor)
        if array.requires_grad and self.module.is_grad_enabled():
            trouble = "requires grad, and psikern has no derivatives; use detach() or no_grad()"
            if not is_factor or self.module._C._functorch.is_functorch_wrapped_tensor(array):
                raise ValueError(f"it {trouble}")
            warnings.warn(f"a factor is taken as a constant: it {trouble}", stacklevel=4)
        if self.forward_ad.unpack_dual(array).tangent is not None:
            raise ValueError("it has a forward-mode tangent, and psikern has no derivatives; use detach()")

    def stream(self, device: int) -> int:
        if self.is_compiling():
            return self.uncompiled(self.stream)(device)
        return int(self.module.cuda.current_stream(device).cuda_stream)

    def empty(self, like: Any, shape: Sequence[int], dtype: object) -> Any:
        extents: Sequence[object] = shape or [()]  # PyTorch parses them quicker one by one
        return self.module.empty(*extents, dtype=dtype, device=like.device)

    def empty_like(self, like: Any, dtype: object) -> Any:
        if dtype is like.dtype:  # quicker without the keyword
            return self.module.empty_like(like)
        return self.module.empty_like(like, dtype=dtype)


class CuPy(Framework):
    has_views = True

    def export(self, array: Any, written: bool, first: bool) -> Export:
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

    def export(self, array: Any, written: bool, first: bool) -> Export:
        self.require_constant(array)
        is_new = self.unwritten.pop(id(array), None) is not None
        return array.block_until_ready().__dlpack__(), False, is_new, None

    def require_constant(self, array: Any, is_factor: bool = True) -> None:
        if isinstance(array, self.module.core.Tracer):
            raise TypeError("it is a tracer, and psikern cannot run under jit, grad or vmap")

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


def new_zeros(like: Any, shape: Sequence[int], retype: Retype | None) -> Any:
    """As `new_array`, for a call that leaves some elements alone."""
    result = new_array(like, shape, retype)
    if frameworks[type(result)].has_views:  # JAX's new arrays are zero already
        result[...] = 0
    return result


def new_reversed_field(like: Any, shape: Sequence[int], retype: Retype | None) -> Any:
    """As `new_array`, with the last three axes in the opposite order in memory where there are views."""
    if not frameworks[type(_unwrapped(like))].has_views:
        return new_array(like, shape, retype)
    return new_array(like, (*shape[:-3], *shape[:-4:-1]), retype).swapaxes(-1, -3)
