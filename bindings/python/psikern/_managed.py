"""Which GPU managed memory belongs to. DLPack lets a producer say 0 for any, as CuPy did before 13.4."""

import ctypes
from functools import cache

_DEVICE_ORDINAL = 9  # CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL


@cache
def _driver() -> ctypes.CDLL:
    """The producer has loaded and started it."""
    return ctypes.CDLL("libcuda.so.1")


def device_of(pointer: int) -> int:
    """The device that the memory was allocated on, or -1 if CUDA gives no answer."""
    question, device = ctypes.c_int(_DEVICE_ORDINAL), ctypes.c_int(-1)
    answers = (ctypes.c_void_p * 1)(ctypes.addressof(device))
    _driver().cuPointerGetAttributes(1, ctypes.byref(question), answers, ctypes.c_uint64(pointer))
    return max(device.value, -1)
