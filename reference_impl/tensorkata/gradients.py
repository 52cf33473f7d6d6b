"""The two ways to ask for gradients: `backward` adds them to `.grad`, and `grad` returns them."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import core
from .arguments import type_name
from .backward import backward_order, count_consumers, propagate
from .copies import contiguous_copy, to
from .grad_mode import recording
from .graph import Node, node_of
from .storage import compute
from .writes import add_

if TYPE_CHECKING:
    from .core import Tensor

    Tensors = Tensor | Sequence[Tensor]
    Seeds = Tensor | Sequence[Tensor | None] | None


def backward(
    tensors: Tensors, gradient: Seeds = None, retain_graph: bool | None = None, create_graph: bool = False
) -> None:
    """Add the gradient of `tensors` to the `.grad` of every leaf that they were computed from."""
    with recording(create_graph):
        root, seed = _starting_point(tensors, gradient)
        waiting = count_consumers(root)
        owners = {node: node.owner() for node in waiting if node.owner is not None}
        gradients = propagate(root, seed, waiting, owners, create_graph if retain_graph is None else retain_graph)
        given_out: set[Tensor] = set()
        for node, tensor in owners.items():
            if tensor is None:
                continue
            share = gradients[node]
            if tensor.grad is None:
                # A `.grad` needs memory of its own, and two leaves may have been handed the very same tensor.
                is_free = share._base is None and share not in given_out and not create_graph
                tensor.grad = share if is_free and share._array.flags.c_contiguous else contiguous_copy(share)
                given_out.add(share)
            elif create_graph:
                tensor.grad = tensor.grad + share
            else:
                add_(tensor.grad, share)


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
        root, seed = _starting_point(outputs, grad_outputs)
        targets = [node_of(tensor) for tensor in _tensors(inputs)]
        if None in targets:
            raise RuntimeError("One of the differentiated Tensors does not require grad")
        consumers = count_consumers(root)
        for position, target in enumerate(targets):
            if target not in consumers and not allow_unused:
                raise RuntimeError(
                    f"The differentiated Tensor at index {position} appears to not have been used in the graph. "
                    "Set allow_unused=True if this is the desired behavior."
                )
        # Only the nodes that lead to a target are worth a visit. Inputs come first in the reversed order.
        wanted = {target for target in targets if target is not None}
        waiting: dict[Node, int] = {}
        for node in reversed(backward_order(root)):
            if node in wanted or any(source in waiting for source in node.inputs):
                waiting[node] = consumers[node]
        gradients = propagate(root, seed, waiting, wanted, create_graph if retain_graph is None else retain_graph)
    return tuple(gradients.get(target) for target in targets if target is not None)


def _tensors(given: Tensors) -> tuple[Tensor, ...]:
    tensors = tuple(given) if isinstance(given, (tuple, list)) else (given,)
    if not tensors or not all(isinstance(tensor, core.Tensor) for tensor in tensors):
        raise TypeError(f"expected a Tensor or a non-empty sequence of Tensors, but got {given!r}")
    return tensors


def _starting_point(given: Tensors, given_seeds: Seeds) -> tuple[Node, Any]:
    """The node that backward starts from, and its gradient."""
    outputs = _tensors(given)
    if given_seeds is None:
        given_seeds = [None] * len(outputs)
    seeds = given_seeds if isinstance(given_seeds, Sequence) else [given_seeds]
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
    # Several outputs hang from one extra node, which deals each its seed.
    return Node("outputs", (), nodes, [(lambda grads, at=at: grads[at],) for at in range(len(nodes))]), grads


def _seed(output: Tensor, seed: Tensor | None, position: int) -> Tensor:
    if seed is None:
        if output.numel() != 1:
            raise RuntimeError("grad can be implicitly created only for scalar outputs")
        return compute(np.ones, output.shape, output.dtype.numpy)
    if not isinstance(seed, core.Tensor):
        raise TypeError(f"gradients can be either Tensors or None, but got {type_name(seed)}")
    if seed.shape != output.shape:
        raise RuntimeError(
            f"Mismatch in shape: grad_output[{position}] has a shape of {seed.shape} "
            f"and output[{position}] has a shape of {output.shape}."
        )
    return contiguous_copy(to(seed, output.dtype))  # it may end up as a `.grad`, and be added to


def requires_grad_(tensor: Tensor, requires_grad: bool = True) -> Tensor:
    """Make a tensor a leaf of the graphs computed from it, or stop it being one."""
    node = node_of(tensor)
    if requires_grad and node is None:
        if not tensor.dtype.is_floating_point:
            raise RuntimeError("only Tensors of floating point dtype can require gradients")
        tensor._node = Node("leaf", tensor.shape, (), [])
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
    node.owner = weakref.ref(tensor)
