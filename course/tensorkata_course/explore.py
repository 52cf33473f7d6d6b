"""The explorers, `explain` and `watch`. Every notebook imports this, so each function loads its own code."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

__all__ = ["backward", "broadcast", "heads", "index", "layout", "saved", "scan", "scan_depth", "softmax", "view"]


def layout(tensor: Any) -> Any:
    """The tensor's grid above its flat storage, as you transpose, slice, expand or unfold it."""
    from tensorkata_course.explorers.layout import LayoutExplorer

    return LayoutExplorer(tensor)


def view(tensor: Any, shape: Sequence[int] | int) -> Any:
    """The tensor's runs of memory, and whether a view of this shape exists."""
    from tensorkata_course.explorers.view import ViewExplorer

    return ViewExplorer(tensor, shape)


def broadcast(shape_a: Any, shape_b: Any, backward: bool = False) -> Any:
    """Two shapes (or tensors) aligned from the right. With `backward`, the axes that each gradient is summed over."""
    from tensorkata_course.explorers.broadcast import BroadcastExplorer

    return BroadcastExplorer(shape_a, shape_b, backward)


def scan(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any = None, reverse: bool = False) -> Any:
    """The carry, stepping along the inputs."""
    from tensorkata_course.explorers.scan import ScanExplorer

    return ScanExplorer(fn, elems, initializer, reverse)


def scan_depth(length: int) -> Any:
    """A sequential scan beside one of logarithmic depth."""
    from tensorkata_course.explorers.scan_depth import DepthExplorer

    return DepthExplorer(length)


def backward(y: Any, walk: Callable[[Any], Any] | None = None) -> Any:
    """The backward pass from `y`, line by line: the library's own loop, or your function `walk`."""
    from tensorkata_course.explorers.backward import BackwardExplorer

    caller = sys._getframe(1)
    names = dict(caller.f_locals)
    names |= {name: value for name, value in caller.f_globals.items() if name not in names}
    return BackwardExplorer(y, walk, names)


def index(tensor: Any, key: Any, backward: bool = False) -> Any:
    """Where each element of `tensor[key]` comes from. With `backward`, where its gradient is added."""
    from tensorkata_course.explorers.index import IndexExplorer

    return IndexExplorer(tensor, key, backward)


def softmax(scores: Any, dim: int = -1) -> Any:
    """Softmax along an axis, step by step, with and without the largest score taken off first."""
    from tensorkata_course.explorers.softmax import SoftmaxExplorer

    return SoftmaxExplorer(scores, dim)


def saved(function: Callable[[], Any]) -> Any:
    """A function's lines, one by one: what each saves for backward, and which write spoils it."""
    from tensorkata_course.explorers.saved import SavedExplorer

    return SavedExplorer(function)


def heads(tensor: Any, count: int) -> Any:
    """A tensor's features split into `count` attention heads: rightly, and by `view` alone."""
    from tensorkata_course.explorers.heads import HeadsExplorer

    return HeadsExplorer(tensor, count)


def explain(subject: Any, other: Any = None, *, view: Sequence[int] | int | None = None) -> None:
    """Say why something fails, and what mends it: `explain(x, view=shape)`, `explain(a, b)` or `explain(error)`."""
    from tensorkata_course.explaining.explain import explain

    explain(subject, other, view)


def watch() -> Any:
    """`with watch() as seen:` reports the bugs in the block that raise no error, and lists them in `seen.warnings`."""
    from tensorkata_course.watching.watch import Watch

    return Watch()
