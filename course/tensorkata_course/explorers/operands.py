"""The two sides of a broadcast, and their sum as their own libraries compute it."""

from dataclasses import dataclass, replace
from typing import Any

from tensorkata.broadcasting import expand_strides
from tensorkata.layout import Shape, contiguous_strides, storage_index, unravel_index
from tensorkata_course.explorers.grids import Index
from tensorkata_course.explorers.libraries import no_warnings
from tensorkata_course.explorers.subjects import element, sizes
from tensorkata_course.explorers.values import error_line


@dataclass(frozen=True)
class Operand:
    """`source` is a tensor, an array or a Python number. A bare shape has none."""

    name: str
    shape: Shape
    source: Any = None

    @classmethod
    def of(cls, name: str, given: Any) -> "Operand":
        if isinstance(given, Operand):
            return replace(given, name=name)
        if hasattr(given, "shape"):
            return cls(name, sizes(tuple(given.shape)), given)
        if isinstance(given, bool | float | complex):  # an integer is the size of one axis
            return cls(name, (), given)
        return cls(name, sizes(given, least=0))

    def stored_index(self, index: Index, common: Shape) -> Index:
        """The stored element that `index` of the stretched tensor reads."""
        strides = expand_strides(self.shape, contiguous_strides(self.shape), common)
        return unravel_index(storage_index(index, strides, 0), self.shape)

    def link(self, index: Index) -> str:
        return f"{self.name}{storage_index(index, contiguous_strides(self.shape), 0)}"

    def value(self, index: Index) -> Any:
        return self.source if isinstance(self.source, int | float | complex) else element(self.source, index)

    def piece(self, index: Index) -> Any:
        """One element with all its axes kept, since PyTorch promotes a tensor of no axes differently."""
        if not index:
            return self.source
        try:
            return self.source[tuple(slice(at, at + 1) for at in index)]
        except (RuntimeError, TypeError, LookupError):  # a sparse tensor has no slices
            return None


@dataclass(frozen=True)
class Sum:
    """One element of `a + b`, or the library's error. It has neither if the values are unknown."""

    value: Any = None
    refusal: str | None = None


def sum_at(a: Operand, b: Operand, index: Index, common: Shape) -> Sum:
    x, y = (None if each.source is None else each.piece(each.stored_index(index, common)) for each in (a, b))
    if x is None or y is None:
        return Sum()
    try:
        with no_warnings():
            total = x + y
    except Exception as error:  # each library refuses with errors of its own
        return Sum(refusal=error_line(error))
    return Sum(element(total, (0,) * len(common)) if hasattr(total, "shape") else total)
