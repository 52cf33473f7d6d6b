"""Choosing the tensors whose `.grad` backward fills in."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

from ..graph import Node, node_of

if TYPE_CHECKING:
    from ..core import Tensor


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
