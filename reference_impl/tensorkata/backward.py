"""Backward is a loop: keep a list of nodes whose gradient is complete, and take them one at a time.

There is no recursion, so a graph can be as deep as memory allows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from .graph import Node

__all__ = ["backward_order", "count_consumers", "propagate"]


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
