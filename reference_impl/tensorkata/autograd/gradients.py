"""`grad` runs the loop of `backward.py`, but returns the gradients instead of adding them to `.grad`."""

from typing import Any

from ..backward import Seeds, Tensors, backward_order, count_consumers, propagate, starting_point, tensors_in
from ..graph import Node, node_of, recording


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool = False,
) -> tuple[Any, ...]:
    """The gradient of `outputs` for each of `inputs`. With `create_graph`, they can be differentiated again."""
    with recording(create_graph):
        root, seed = starting_point(outputs, grad_outputs)
        inputs = tensors_in(inputs)
        targets = [node for tensor in inputs if (node := node_of(tensor))]
        if len(targets) < len(inputs):
            raise RuntimeError("One of the differentiated Tensors does not require grad")
        consumers = count_consumers(root)
        for position, target in enumerate(targets):
            if target not in consumers and not allow_unused:
                raise RuntimeError(
                    f"The differentiated Tensor at index {position} appears to not have been used in the graph. "
                    "Set allow_unused=True if this is the desired behavior."
                )
        # Only the nodes that lead to a target are worth a visit. Inputs come first in the reversed order.
        wanted = set(targets)
        waiting: dict[Node, int] = {}
        for node in reversed(backward_order(root)):
            if node in wanted or any(source in waiting for source in node.inputs):
                waiting[node] = consumers[node]
        gradients = propagate(root, seed, waiting, wanted, create_graph if retain_graph is None else retain_graph)
    return tuple(gradients.get(target) for target in targets)
