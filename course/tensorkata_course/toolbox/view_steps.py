"""Random slices and moves of axes for practice problems: their code, and the layouts that they lead to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tensorkata.layout import contiguous_strides
from tensorkata_course.toolbox.layouts import Shape, arguments


class Layout(NamedTuple):
    shape: Shape
    strides: Shape
    offset: int = 0


def fresh(shape: Shape) -> Layout:
    return Layout(shape, contiguous_strides(shape))


@dataclass(frozen=True)
class Move:
    """New axis `i` is old axis `order[i]`."""

    order: Shape = (1, 0)

    def __str__(self) -> str:
        if len(self.order) == 2:
            return ".t()"
        moved = [axis for axis, old in enumerate(self.order) if axis != old]
        return f".transpose({arguments(moved)})" if len(moved) == 2 else f".permute({arguments(self.order)})"

    def applied(self, layout: Layout, mistake: str = "") -> Layout:
        order = [self.order.index(axis) for axis in sorted(self.order)] if mistake == "inverse_order" else self.order
        strides = layout.strides if mistake == "strides_left_behind" else tuple(layout.strides[old] for old in order)
        return Layout(tuple(layout.shape[old] for old in order), strides, layout.offset)


@dataclass(frozen=True)
class Cut:
    """An index or a slice for each axis, with no negative numbers."""

    keys: tuple[int | slice, ...]

    def __str__(self) -> str:
        texts = [_key_text(key) for key in self.keys]
        while texts[-1] == ":":
            texts.pop()
        return f"[{arguments(texts)}]"

    def applied(self, layout: Layout, mistake: str = "") -> Layout:
        shape, strides, offset = [], [], layout.offset
        for key, size, stride in zip(self.keys, layout.shape, layout.strides, strict=True):
            taken = range(size)[key] if isinstance(key, slice) else range(key, key + 1)
            offset += taken.start * (1 if mistake == "start_not_scaled" else stride)
            if isinstance(key, slice):
                shape.append(len(taken))
                strides.append(stride * (1 if mistake == "step_not_applied" else taken.step))
        return Layout(tuple(shape), tuple(strides), offset)


Step = Move | Cut


def _key_text(key: int | slice) -> str:
    if isinstance(key, int):
        return str(key)
    return f"{key.start or ''}:{key.stop or ''}" + (f":{key.step}" if key.step else "")


def chained(steps: Iterable[Step]) -> str:
    return "".join(map(str, steps))


def layout_after(shape: Shape, steps: Iterable[Step], mistake: str = "") -> Layout:
    layout = fresh(shape)
    for step in steps:
        layout = step.applied(layout, mistake)
    return layout


def random_move(random: Random, rank: int) -> Move:
    return Move((1, 0) if rank == 2 else random.choice([(1, 0, 2), (0, 2, 1), (2, 1, 0), *2 * [(1, 2, 0), (2, 0, 1)]]))


def random_slice(random: Random, size: int) -> slice:
    """It leaves out an element, and keeps at least two: the stride of a shorter axis means nothing."""
    stepped = [slice(start, None, step) for step in (2, 3) for start in range(3) if start + step < size]
    plain = [key for count in range(2, size) for key in (slice(count), slice(size - count, None))]
    return random.choice(random.choice((stepped, plain)))


def random_cut(random: Random, shape: Shape, slices: int, indices: int = 0) -> Cut | None:
    """None if too few axes are long enough to slice."""
    long_axes = [axis for axis, size in enumerate(shape) if size > 2]
    if len(long_axes) < slices:
        return None
    sliced = random.sample(long_axes, slices)
    keys: list[int | slice] = [slice(None)] * len(shape)
    for axis in sliced:
        keys[axis] = random_slice(random, shape[axis])
    for axis in random.sample([axis for axis in range(len(shape)) if axis not in sliced], indices):
        keys[axis] = random.randrange(1, shape[axis])
    return Cut(tuple(keys))


def random_steps(random: Random, shape: Shape, recipe: Sequence[str]) -> list[Step] | None:
    """Each part of the recipe is "move", or a cut such as "slice" or "slice index"."""
    steps: list[Step] = []
    for part in recipe:
        now = layout_after(shape, steps).shape
        if part == "move":
            steps.append(random_move(random, len(now)))
        elif cut := random_cut(random, now, part.count("slice"), part.count("index")):
            steps.append(cut)
        else:
            return None
    return steps
