"""Backward is a loop: keep a list of nodes whose gradient is complete, and take them one at a time.

There is no recursion, so a graph can be as deep as memory allows.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

import numpy as np

from . import core
from .compat.arguments import type_name
from .graph import Node, Rule, node_of, recording
from .ops.copies import contiguous_copy
from .storage import compute

if TYPE_CHECKING:
    from .core import Tensor

Tensors: TypeAlias = "Tensor | Sequence[Tensor]"
Seeds: TypeAlias = "Tensor | Sequence[Tensor | None] | None"


class HasInputs(Protocol):
    @property
    def inputs(self) -> Iterable[Any]: ...


AnyNode = TypeVar("AnyNode", bound=HasInputs)


def count_consumers(root: AnyNode) -> dict[AnyNode, int]:
    """For every node that `root` depends on, how many times it is used. In `x * x`, `x` is used twice."""
    consumers = {root: 0}
    unexplored = [root]
    while unexplored:
        for source in unexplored.pop().inputs:
            if source in consumers:
                consumers[source] += 1
            else:
                consumers[source] = 1
                unexplored.append(source)
    return consumers


def backward_order(root: AnyNode) -> list[AnyNode]:
    """Every node reachable through `.inputs`, once, each before all of its inputs.

    Having been reached is not enough: a node is ready only when the last of its consumers is done.
    """
    waiting = count_consumers(root)
    order = []
    pending = [root]
    while pending:
        node = pending.pop()
        order.append(node)
        for source in node.inputs:
            waiting[source] -= 1
            if waiting[source] == 0:
                pending.append(source)
    return order


def propagate(
    root: Node, seed: Any, waiting: dict[Node, int], wanted: Container[Node], retain_graph: bool
) -> dict[Node, Any]:
    """The gradients of the `wanted` nodes: the walk of `backward_order`, with gradients carried along.

    `seed` is the gradient of `root`, and `waiting` counts the consumers of each node to be visited.
    """
    gradients = {root: seed}
    pending = [root]
    while pending:
        node = pending.pop()
        grad = gradients[node] if node in wanted else gradients.pop(node)
        for source, share in node.backward(grad, waiting, retain_graph):
            # A new sum, never `+=`: the same tensor may have been handed to another node as well.
            gradients[source] = gradients[source] + share if source in gradients else share
            waiting[source] -= 1
            if waiting[source] == 0:
                pending.append(source)
    return gradients


def backward(
    tensors: Tensors, gradient: Seeds = None, retain_graph: bool | None = None, create_graph: bool = False
) -> None:
    """Add the gradient of `tensors` to the `.grad` of every leaf that they were computed from."""
    with recording(create_graph):
        root, seed = starting_point(tensors, gradient)
        waiting = count_consumers(root)
        owners = {node: node.owner() for node in waiting if node.owner is not None}
        gradients = propagate(root, seed, waiting, owners, create_graph if retain_graph is None else retain_graph)
        taken: set[Tensor] = set()
        for node, tensor in owners.items():
            if tensor is None:
                continue
            share = gradients[node]
            if tensor.grad is None:
                # A `.grad` is contiguous and has memory of its own: not a view's, another leaf's or the graph's.
                is_unshared = share._base is None and share not in taken and not create_graph
                tensor.grad = share if is_unshared and share._array.flags.c_contiguous else contiguous_copy(share)
                taken.add(share)
            elif create_graph:
                tensor.grad = tensor.grad + share
            else:
                tensor.grad.add_(share)


def tensors_in(given: Tensors) -> tuple[Tensor, ...]:
    tensors = tuple(given) if isinstance(given, (tuple, list)) else (given,)
    if not tensors or not all(isinstance(tensor, core.Tensor) for tensor in tensors):
        raise TypeError(f"expected a Tensor or a non-empty sequence of Tensors, but got {given!r}")
    return tensors


def starting_point(given: Tensors, seeds: Seeds) -> tuple[Node, Any]:
    """The node that backward starts from, and its gradient."""
    outputs = tensors_in(given)
    if seeds is None:
        seeds = [None] * len(outputs)
    elif not isinstance(seeds, Sequence):
        seeds = [seeds]
    if len(seeds) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(seeds)} gradients")
    nodes, grads = [], []
    for position, output in enumerate(outputs):
        node = node_of(output)
        if node is None:
            raise RuntimeError(f"element {position} of tensors does not require grad and does not have a grad_fn")
        nodes.append(node)
        grads.append(_seed(output, seeds[position], position))
    if len(nodes) == 1:
        return nodes[0], grads[0]
    with recording(True):  # several outputs become the inputs of one extra node, which hands each its seed
        rules = [Rule(output, itemgetter(position)) for position, output in enumerate(outputs)]
    return Node("outputs", (), nodes, rules), grads


def _seed(output: Tensor, seed: Tensor | None, position: int) -> Tensor:
    if seed is None:
        if output._array.size != 1:
            raise RuntimeError("grad can be implicitly created only for scalar outputs")
        return compute(np.ones_like, output._array)
    if not isinstance(seed, core.Tensor):
        raise TypeError(f"gradients can be either Tensors or None, but got {type_name(seed)}")
    if seed.shape != output.shape:
        raise RuntimeError(
            f"Mismatch in shape: grad_output[{position}] has a shape of {seed.shape} "
            f"and output[{position}] has a shape of {output.shape}."
        )
    return contiguous_copy(seed.to(output.dtype))  # a copy, since it may become a `.grad` and be added to
