"""The graph that operations leave behind them: one node for each result that needs a gradient.

An operation hands `record` one `Rule` for each input. Rules are written with the library's own operations, so they
can be recorded and differentiated in their turn.

A tensor points to its node, and a node to the nodes of its inputs. Nothing points back, so a graph is freed the
moment its last tensor is dropped.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from weakref import ref

from . import stride_tricks
from .broadcasting import sum_to_shape
from .compat.speed import formula
from .layout import Shape
from .storage import clock, detach

if TYPE_CHECKING:
    from .core import Tensor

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


class Rule:
    """How one input gets its share of the gradient: `function(grad, *saved)`, with `result` last if it is given."""

    __slots__ = ("freed", "function", "result", "saved", "source")

    def __init__(
        self, input: Tensor, function: Callable[..., Tensor], *saved: Tensor, result: Tensor | None = None
    ) -> None:
        self.source = node_of(input) if mode.recording else None  # where the share goes
        self.function = function
        self.saved = saved
        self.result = result
        self.freed = False

    def free(self) -> None:
        """Let go of the saved tensors. A rule that saved none can run again."""
        if self.saved or self.result is not None:
            self.saved, self.result, self.freed = (), None, True


class Node:
    """One step of a computation. `inputs` are the nodes of those inputs that need a gradient; a leaf has none."""

    __slots__ = ("__weakref__", "created_at", "inputs", "name", "owner", "rules", "shape")

    def __init__(self, name: str, shape: Shape, inputs: Iterable[Node] = (), rules: Iterable[Rule] = ()) -> None:
        self.name = name
        self.shape = shape
        self.inputs = tuple(inputs)
        self.rules = tuple(rules)
        self.created_at = clock.writes
        self.owner: ref[Tensor] | None = None  # the tensor that wants this node's gradient in its `.grad`

    def backward(self, grad: Any, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        """The chain rule: each needed input, with its share of `grad`."""
        shares = []
        for rule in self.rules:
            source = rule.source
            if source is not None and source in needed:
                share = rule.function(grad, *self.saved_for(rule))
                if share._array.shape != source.shape:  # broadcasting is undone here, once, for all operations
                    share = formula(sum_to_shape)(share, source.shape)
                shares.append((source, share))
                if not retain_graph:
                    rule.free()
        return shares

    def saved_for(self, rule: Rule) -> tuple[Tensor, ...]:
        """The tensors that `rule` saved, if they are still there and unchanged."""
        if rule.freed:
            raise RuntimeError(FREED)
        saved = rule.saved
        if rule.result is not None:  # a second derivative must be able to follow the result back to this node
            saved += (attached(rule.result, self) if mode.recording else rule.result,)
        if clock.writes > self.created_at:
            self.refuse_overwritten(saved)
        return saved

    def refuse_overwritten(self, saved: Iterable[Tensor]) -> None:
        for tensor in saved:
            if tensor._storage is not None and tensor._storage.last_write > self.created_at:
                raise RuntimeError(
                    "one of the variables needed for gradient computation has been modified by an inplace operation: "
                    f"the gradient of {self.name} needs the old values of a tensor of shape {list(tensor.shape)}. "
                    "Write to a clone(), or write after backward()."
                )

    def __repr__(self) -> str:
        return f"<{self.name}>"


def record(name: str, result: Tensor, *rules: Rule) -> Tensor:
    """Give `result` a node if any input needs a gradient."""
    inputs, kept = [], []
    for rule in rules:
        if rule.source is not None:
            inputs.append(rule.source)
            kept.append(rule)
            if rule.result is not None:  # detached, or result -> node -> result would be a reference cycle
                rule.result = detach(result)
    if inputs:
        result._node = Node(name, result._array.shape, inputs, kept)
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


def requires_grad_(tensor: Tensor, requires_grad: bool = True) -> Tensor:
    """Make a tensor a leaf of the graphs computed from it, or stop it being one."""
    node = node_of(tensor)
    if requires_grad and node is None:
        if not tensor.dtype.is_floating_point:
            raise RuntimeError("only Tensors of floating point dtype can require gradients")
        tensor._node = Node("leaf", tensor.shape)
        tensor._base = tensor._base_node = None  # its history starts here, whatever it is a view of
        retain_grad(tensor)
    elif not requires_grad and node is not None:
        if node.inputs:
            raise RuntimeError(
                "you can only change requires_grad flags of leaf variables. If you want to use a computed variable "
                "in a subgraph that doesn't require differentiation use var_no_grad = var.detach()."
            )
        tensor._node = node.owner = None
    return tensor


def retain_grad(tensor: Tensor) -> None:
    """Have backward fill in this tensor's `.grad` even though it is not a leaf."""
    node = node_of(tensor)
    if node is None:
        raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
    node.owner = ref(tensor)
