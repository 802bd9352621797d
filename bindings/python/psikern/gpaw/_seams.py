"""Puts a routine of ours in the place of one of GPAW's, with the fallback and the checking mode."""

import functools
import inspect
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Routine = Callable[..., Any]
Values = NDArray[Any]

# Of the largest value. Rounding gives 1e-15 to 1e-12, and a wrong term far more.
_TOLERANCE = 1e-9
# In atomic units, for results that vanish by symmetry and so are rounding errors alone.
_NEGLIGIBLE = 1e-11


class MismatchError(RuntimeError):
    """In the checking mode, a result of psikern's differed from GPAW's."""


class NotCovered(Exception):
    """Leaves a call to GPAW. The reason is reported; there is none if the call holds no work for psikern."""


@dataclass
class Usage:
    """The calls that psikern took, their wall time, and how many it left to GPAW for each reason."""

    calls: int = 0
    seconds: float = 0.0
    declined: Counter[str] = field(default_factory=Counter)


@dataclass
class Step:
    """A call that has been accepted, and has not yet written or sent anything."""

    run: Callable[[], Any]
    # Lists the arrays that it changes.
    outputs: Callable[[], Sequence[Values]]
    # GPAW's own work that follows.
    sequel: Callable[[], None] | None = None
    # For GPAW's routine in the checking mode, where some of its work must not be done twice.
    stock_arguments: tuple[Any, ...] | None = None
    # Turns the result and the outputs into what GPAW makes of them, where only that need agree.
    digest: Callable[[list[Values]], list[Values]] = list


def require(condition: object, otherwise: str = "") -> None:
    if not condition:
        raise NotCovered(otherwise)


def require_arrays(*arrays: Any, dtype: type = np.complex128) -> None:
    for array in arrays:
        require(isinstance(array, np.ndarray), "the arrays are on a GPU or in a file")
        if array.dtype != dtype:
            raise NotCovered(f"an array is {array.dtype}")


def _numbers(result: Any) -> list[Values]:
    """Copies of the numbers in a routine's result, which may be a table by atom."""
    if isinstance(result, tuple):
        return [np.array(values) for values in result]
    if hasattr(result, "items"):
        return [np.array(values) for _, values in result.items()]
    return [np.array(result)] if isinstance(result, np.ndarray | float) else []


@dataclass
class Seam:
    """The routine `name` of a class or module. `accept` takes its arguments, and may raise `NotCovered`."""

    part: str
    owner: Any
    name: str
    accept: Callable[..., Step]

    def __post_init__(self) -> None:
        self._stock: Routine = vars(self.owner)[self.name]

    def replace(self, usage: Usage, check: bool) -> Callable[[], None]:
        """Returns the function that undoes it."""
        signature = inspect.signature(self._stock)

        @functools.wraps(self._stock)
        def routine(*arguments: Any, **keywords: Any) -> Any:
            start, step = time.perf_counter(), None
            if keywords:
                # Only those that follow an omitted argument remain keywords, and need GPAW's names.
                bound = signature.bind(*arguments, **keywords)
                arguments, keywords = bound.args, bound.kwargs
            try:
                step = self.accept(*arguments, **keywords)
            except NotCovered as reason:
                if str(reason):
                    usage.declined[str(reason)] += 1
            if step is None:
                return self._stock(*arguments, **keywords)
            result = self._run_both(step, arguments, keywords) if check else step.run()
            usage.calls += 1
            usage.seconds += time.perf_counter() - start
            if step.sequel:
                step.sequel()
            return result

        setattr(self.owner, self.name, routine)
        return lambda: setattr(self.owner, self.name, self._stock)

    def _run_both(self, step: Step, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if step.stock_arguments:
            arguments, keywords = step.stock_arguments, {}
        outputs = list(step.outputs())
        before = [array.copy() for array in outputs]
        expected = step.digest(_numbers(self._stock(*arguments, **keywords)) + [a.copy() for a in outputs])
        for array, values in zip(outputs, before, strict=True):
            array[...] = values
        result = step.run()
        found = step.digest(_numbers(result) + [array.copy() for array in outputs])

        where = f"psikern.gpaw: {self.part}, in {self._stock.__qualname__}"
        if [array.shape for array in found] != [array.shape for array in expected]:
            raise MismatchError(f"{where}: the results have other shapes than GPAW's")
        size = max((abs(array).max(initial=0) for array in expected), default=0)
        for ours, theirs in zip(found, expected, strict=True):
            error = abs(ours - theirs).max(initial=0)
            if not error <= _TOLERANCE * size + _NEGLIGIBLE:
                raise MismatchError(f"{where}: differs from GPAW by {error:.1e}, in values up to {size:.1e}")
        return result
