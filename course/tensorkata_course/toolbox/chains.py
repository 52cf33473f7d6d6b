"""The smallest thing that has a backward pass: numbers, and functions of one input that remember their call."""

import inspect
import math
import sys
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NamedTuple


class Variable:
    def __init__(self, data: float) -> None:
        self.data = data
        self.grad: float | None = None
        self.creator: Any = None


class Function:
    input: Any = None
    output: Any = None

    def __repr__(self) -> str:
        return type(self).__name__


class Square(Function):
    def forward(self, x: float) -> float:
        return x * x

    def backward(self, gy: float) -> Any:
        return 2 * self.input.data * gy


class Exp(Function):
    def forward(self, x: float) -> float:
        return math.exp(x)

    def backward(self, gy: float) -> Any:
        return math.exp(self.input.data) * gy


class Negate(Function):
    def forward(self, x: float) -> float:
        return -x

    def backward(self, gy: float) -> Any:
        return -gy


def chain(start: float, kinds: Iterable[Callable[[], Any]], grad: float = 1.0) -> Variable:
    """Send `start` through a new function of each kind. Returns the last variable, with its `.grad` set."""
    y = Variable(start)
    for kind in kinds:
        f = kind()
        f.input = y
        f.output = y = Variable(f.forward(y.data))
        y.creator = f
    y.grad = grad
    return y


def variables(y: Variable) -> list[Variable]:
    """The variables of the chain that ends in `y`, from the first to `y`."""
    found = [y]
    while found[-1].creator is not None:
        found.append(found[-1].creator.input)
    return found[::-1]


def live_frames(above: FrameType | None = None) -> list[FrameType]:
    """The unfinished calls that led to the caller, back to the frame `above`."""
    frames = []
    frame: FrameType | None = sys._getframe(2)
    while frame is not None and frame is not above:
        frames.append(frame)
        frame = frame.f_back
    return frames


class Cost(NamedTuple):
    frames: int
    memory: int


def cost(walk: Callable[[Variable], Any], length: int) -> Cost:
    """What `walk` holds on reaching the far end of a chain: its call frames, and the bytes of those and their lists.

    `tracemalloc` would miss the frames, which Python keeps outside the memory that it traces.
    """
    here, measured = inspect.currentframe(), []

    class Gauge(Negate):
        def backward(self, gy: float) -> Any:
            frames = live_frames(here)
            lists = {id(item): item for frame in frames for item in frame.f_locals.values() if isinstance(item, list)}
            measured.append(Cost(len(frames), sum(map(sys.getsizeof, [*frames, *lists.values()]))))
            return -gy

    walk(chain(1.0, [Gauge] + [Negate] * (length - 1)))
    if not measured:
        raise RuntimeError("the walk stopped before the first function of the chain")
    return measured[0]
