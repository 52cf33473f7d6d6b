"""The graph that operations leave behind them: one node for each result that needs a gradient.

An operation hands `record` one *rule* for each input: `(input, function, *saved)`. Later, `function(grad, *saved)`
turns the gradient of the result into that input's share of it. Rules are written with the library's own operations,
so they can be recorded and differentiated in their turn.

A tensor points to its node, and a node to the nodes of its inputs. Nothing points back, so a graph is freed the
moment its last tensor is dropped.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from . import stride_tricks
from .broadcasting import sum_to_shape
from .storage import clock, compute, detach

if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Sequence
    from weakref import ref

    from .core import Tensor
    from .layout import Shape

Rule = tuple[Any, ...]

FREED = (
    "Trying to backward through the graph a second time (or directly access saved tensors after they have already "
    "been freed). Saved intermediate values of the graph are freed when you call .backward() or autograd.grad(). "
    "Specify retain_graph=True if you need to backward through the graph a second time or if you need to access "
    "saved tensors after calling backward."
)


class _Mode(threading.local):
    recording = True


mode = _Mode()


@contextmanager
def recording(enabled: bool) -> Iterator[None]:
    before, mode.recording = mode.recording, enabled
    try:
        yield
    finally:
        mode.recording = before


class Node:
    """One step of a computation. `inputs` are the nodes of those inputs that need a gradient; a leaf has none."""

    __slots__ = ("__weakref__", "born", "inputs", "name", "owner", "result", "rules", "shape")

    def __init__(self, name: str, shape: Shape, inputs: Sequence[Node], rules: list[Rule]) -> None:
        self.name = name
        self.shape = shape
        self.inputs = tuple(inputs)
        self.rules = rules
        self.born = clock.writes
        self.result: Tensor | None = None  # set if a rule saved the operation's own result
        self.owner: ref[Tensor] | None = None  # the tensor that wants this node's gradient in its `.grad`

    def backward(self, grad: Any, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        """Each needed input, with its share of `grad`."""
        shares = []
        for position, source in enumerate(self.inputs):
            if source not in needed:
                continue
            rule = self.rules[position]
            if not rule:
                raise RuntimeError(FREED)
            function, saved = rule[0], rule[1:]
            if saved and (self.born != clock.writes or self.result is not None):
                saved = self.restore(saved)
            share = function(grad, *saved)
            if saved and not retain_graph:
                self.rules[position] = ()
                if rule[-1] is self.result:
                    self.result = None
            # Broadcasting used the input many times over. It is undone here, once, for all operations.
            if share._array.shape != source.shape:
                share = _undo_broadcast(share, source.shape)
            shares.append((source, share))
        return shares

    def restore(self, saved: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        """The saved tensors, as they were when this node was made."""
        if self.born != clock.writes:
            self.refuse_overwritten(saved)
        if mode.recording and saved[-1] is self.result:  # for a second derivative, it must lead back to this node
            return (*saved[:-1], attached(saved[-1], self))
        return saved

    def refuse_overwritten(self, saved: Iterable[Tensor]) -> None:
        for tensor in saved:
            if tensor._storage is not None and tensor._storage.last_write > self.born:
                raise RuntimeError(
                    "one of the variables needed for gradient computation has been modified by an inplace operation: "
                    f"the gradient of {self.name} needs the old values of a tensor of shape {list(tensor.shape)}. "
                    "Write to a clone(), or write after backward()."
                )

    def __repr__(self) -> str:
        return f"<{self.name}>"


def _undo_broadcast(share: Tensor, shape: Shape) -> Tensor:
    return sum_to_shape(share, shape) if mode.recording else compute(sum_to_shape, share._array, shape)


def record(name: str, result: Tensor, *rules: Rule) -> Tensor:
    """Give `result` a node if any input needs a gradient. One rule may save `result` itself, in last place."""
    if not mode.recording:
        return result
    inputs, kept, saved_result = [], [], None
    for rule in rules:
        tensor = rule[0]
        source = tensor._node if tensor._base is None else node_of(tensor)
        if source is None:
            continue
        if rule[-1] is result:  # result -> node -> result would be a cycle, so the node keeps a detached twin
            saved_result = detach(result)
            rule = (*rule[:-1], saved_result)
        inputs.append(source)
        kept.append(rule[1:])
    if inputs:
        result._node = node = Node(name, result._array.shape, inputs, kept)
        node.result = saved_result
    return result


def node_of(tensor: Tensor) -> Node | None:
    """The tensor's place in the graph, or None if it needs no gradient."""
    if tensor._base is not None and tensor._base._node is not tensor._base_node:
        stride_tricks.follow_base(tensor, tensor._base)
    return tensor._node


def attached(tensor: Tensor, node: Node) -> Tensor:
    """The values of `tensor`, as the result of `node`."""
    twin = detach(tensor)
    twin._node = node
    return twin


def unchanged(grad: Tensor) -> Tensor:
    """The rule of an operation that passes its input on as it is."""
    return grad


def formula(rule: Callable[[Any, Any], Any]) -> Callable[[Tensor, Tensor], Any]:
    """Marks a rule written in operators alone, which means the same for NumPy arrays as for tensors.

    Unless it is being recorded for a second derivative, it runs on the arrays, and makes no tensors along the way.
    """
    return lambda grad, saved: rule(grad, saved) if mode.recording else compute(rule, grad._array, saved._array)
