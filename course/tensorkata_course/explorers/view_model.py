"""Whether a view exists, which the library decides, and if it does not, the exact step at which the stride breaks."""

from dataclasses import dataclass
from math import prod

from tensorkata.layout import Shape, Strides, infer_shape, memory_runs, view_strides
from tensorkata_course.explorers.subjects import Strided


@dataclass(frozen=True)
class Break:
    """Two steps along one new axis that differ in length. Each goes between two places in reading order."""

    axis: int
    usual: tuple[int, int]
    odd: tuple[int, int]


@dataclass(frozen=True)
class ViewAttempt:
    """Exactly one of `refusal` (the sizes do not fit), `broken` and `strides` is set."""

    layout: Strided
    requested: Shape
    shape: Shape = ()
    refusal: str | None = None
    broken: Break | None = None
    strides: Strides | None = None

    @property
    def runs(self) -> list[tuple[int, int]]:
        return memory_runs(self.layout.shape, self.layout.strides) if self.layout.numel else []

    def jump(self, step: tuple[int, int]) -> int:
        return self.layout.nth_position(step[1]) - self.layout.nth_position(step[0])


def attempt_view(layout: Strided, requested: Shape) -> ViewAttempt:
    try:
        shape = infer_shape(layout.numel, requested)
    except RuntimeError as error:
        return ViewAttempt(layout, requested, refusal=str(error))
    strides = view_strides(layout.shape, layout.strides, shape)
    broken = _find_break(layout, shape) if strides is None else None
    return ViewAttempt(layout, requested, shape, broken=broken, strides=strides)


def _find_break(layout: Strided, shape: Shape) -> Break:
    """The innermost new axis that is under way when a run ends."""
    lengths = [length for length, _stride in memory_runs(layout.shape, layout.strides)]
    run_ends = [prod(lengths[at:]) for at in range(len(lengths))]
    return next(
        Break(axis, (0, block), (end - block, end))
        for axis in reversed(range(len(shape)))
        for block in [prod(shape[axis + 1 :])]
        for end in reversed(run_ends)
        if end > block and end % (block * shape[axis])
    )
