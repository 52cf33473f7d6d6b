"""What people hand us: our tensors, PyTorch's, NumPy's arrays, and shapes."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tensorkata.layout import Shape, Strides, storage_index, unravel_index
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.memory import offset_of, unit_of
from tensorkata_course.explorers.values import brief, plain
from tensorkata_course.language import _, half_width

HIGHEST_RANK = 32
LONGEST_TEXT = 300


@dataclass(frozen=True)
class Strided:
    """A layout, counted in elements, and the tensor or array that has it, if there is one."""

    shape: Shape
    strides: Strides
    offset: int = 0
    source: Any = None

    @property
    def numel(self) -> int:
        return prod(self.shape)

    def position(self, index: Sequence[int]) -> int:
        return storage_index(index, self.strides, self.offset)

    def nth_position(self, count: int) -> int:
        """Where the element that comes `count`-th in reading order is stored."""
        return self.position(unravel_index(count, self.shape))


def strided(subject: Any) -> Strided:
    if isinstance(subject, Strided):
        return subject
    if isinstance(subject, np.generic):
        subject = np.asarray(subject)
    if isinstance(subject, np.ndarray) and subject.itemsize:
        unit = unit_of(subject)
        return Strided(
            subject.shape, tuple(step // unit for step in subject.strides), offset_of(subject), subject.view()
        )
    is_dense = str(getattr(subject, "layout", "torch.strided")) == "torch.strided"
    if hasattr(subject, "storage_offset") and is_dense and not getattr(subject, "is_nested", False):
        return Strided(tuple(subject.shape), tuple(subject.stride()), subject.storage_offset(), subject.detach())
    message = _("Expected a dense tensor or a NumPy array, but got {kind}.")
    raise UserError(message.format(kind=type(subject).__name__ if is_dense else subject.layout))


def element(source: Any, index: tuple[int, ...]) -> Any:
    """One value, or None if it cannot be read: PyTorch's meta tensors have none."""
    try:
        return plain(source[index])
    except Exception:  # each library fails in its own way, and the rest of the picture is still right
        return None


def sizes(given: Any, *, least: int | None = None) -> Shape:
    """A shape from a size, a sequence of sizes, or text such as `(2, 3)`, `2 3` or `2×3`."""
    try:
        if isinstance(given, str):
            given = _typed_sizes(given)
        items = given if isinstance(given, Sequence) or np.ndim(given) else [given]
        shape = tuple(map(operator.index, items)) if len(items) <= HIGHEST_RANK else None
    except (TypeError, ValueError, SyntaxError):
        shape = None
    if shape is None or any(size.bit_length() > 63 for size in shape):
        message = _("{given} is not a shape. Write up to {count} whole numbers, such as (2, 3).")
        raise UserError(message.format(given=brief(given, 40), count=HIGHEST_RANK))
    if least is not None and any(size < least for size in shape):
        raise UserError(_("A size cannot be negative, but the shape is {shape}.").format(shape=shape))
    return shape


def _typed_sizes(text: str) -> list[Any]:
    if len(text) > LONGEST_TEXT:
        raise ValueError(text)
    plain = half_width(text).strip().removeprefix("torch.Size")
    return [int(word) for word in re.split(r"[\s,、;x×х]+", plain.strip("()[] ")) if word]
