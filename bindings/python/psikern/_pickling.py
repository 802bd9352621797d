"""Copies and pickles of plans.

A pickle is stored data that every later release must open. It holds a call of `restore`, with the plan's
class, the format's version and the constructor's arguments as plain Python values. So `restore` keeps its
name, its module and every format that it has ever read.

A new keyword of a constructor needs only an entry in `_constructor_arguments`: older pickles get its default.
"""

import copy
from types import MemberDescriptorType
from typing import Any, TypeVar

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from psikern._frameworks import conjugated

FORMAT = 1

P = TypeVar("P")

_plan_classes: list[type[Any]] = []


def narrowed(table: NDArray[Any]) -> NDArray[Any]:
    """An integer table in the smallest type that holds it, since a plan keeps it for life."""
    lowest, highest = table.min(initial=0), table.max(initial=0)
    for dtype in (np.int8, np.int16, np.int32):
        if np.iinfo(dtype).min <= lowest and highest <= np.iinfo(dtype).max:
            return table.astype(dtype)
    return table


def layout(dtype: str, shape: tuple[int, ...], strides: tuple[int, ...], conjugate: bool) -> dict[str, Any]:
    """Stands for an array whose elements are never read. The strides count elements."""
    return {"dtype": dtype, "shape": shape, "strides": strides, "conjugated": conjugate}


def _stored(value: object) -> object:
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.str, "shape": value.shape, "data": value.tobytes()}
    return value


def _loaded(value: Any) -> object:
    if not isinstance(value, dict):
        return value
    dtype = np.dtype(value["dtype"])
    if "data" in value:
        return np.frombuffer(value["data"], dtype).reshape(value["shape"])
    array = as_strided(
        np.empty(1, dtype), value["shape"], [step * dtype.itemsize for step in value["strides"]]
    )
    return conjugated(array) if value["conjugated"] else array


def _plan_class(cls: type) -> type[Any]:
    return next(base for base in cls.__mro__ if base in _plan_classes)


def restore(cls: type[P], version: int, arguments: dict[str, object]) -> P:
    base = _plan_class(cls)
    if version > FORMAT:
        raise ValueError(
            f"{base.__name__}: the pickle has format {version}, but this release reads up to {FORMAT}"
        )
    plan = object.__new__(cls)
    base.__init__(plan, **{name: _loaded(value) for name, value in arguments.items()})
    return plan


def _slots(plan: object, classes: list[type]) -> dict[str, object]:
    members = (item for cls in classes for item in vars(cls).items())
    return {
        name: getattr(plan, name)
        for name, member in members
        if isinstance(member, MemberDescriptorType) and hasattr(plan, name)
    }


def _added_state(plan: object) -> tuple[dict[str, object], dict[str, object]]:
    """The attributes and the slots that a subclass has added."""
    added = [cls for cls in type(plan).__mro__ if cls not in _plan_classes]
    return getattr(plan, "__dict__", {}), _slots(plan, added)


def _reduce(plan: Any) -> tuple[object, ...]:
    arguments = {name: _stored(value) for name, value in plan._constructor_arguments().items()}
    state = _added_state(plan)
    return restore, (type(plan), FORMAT, arguments), state if any(state) else None


def _copy(plan: P) -> P:
    twin = object.__new__(type(plan))
    for name, value in _slots(plan, list(type(plan).__mro__)).items():
        object.__setattr__(twin, name, value)
    getattr(twin, "__dict__", {}).update(getattr(plan, "__dict__", {}))
    return twin


def _deepcopy(plan: P, memo: dict[int, object]) -> P:
    twin = memo[id(plan)] = _copy(plan)
    attributes, slots = _added_state(plan)
    # So that a copied plan and a copy of the one that it was made from still belong together.
    slots |= {name: getattr(plan, name) for name in ("_grid", "_atoms") if hasattr(plan, name)}
    for name, value in {**attributes, **slots}.items():
        object.__setattr__(twin, name, copy.deepcopy(value, memo))
    return twin


def copyable(cls: type[P]) -> type[P]:
    """For a plan with the method `_constructor_arguments`. Copies share its tables, which never change."""
    _plan_classes.append(cls)
    for name, method in {"__reduce__": _reduce, "__copy__": _copy, "__deepcopy__": _deepcopy}.items():
        setattr(cls, name, method)
    return cls
