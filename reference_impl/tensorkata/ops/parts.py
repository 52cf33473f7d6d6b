"""Operations with several results, such as `unbind`. Each result gets a small node of its own, in front of the
operation's node, so that the backward loop needs no special case: the gradients meet there and are added up.
"""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING, Any

from ..graph import Node
from ..layout import Shape

if TYPE_CHECKING:
    from ..core import Tensor


class Parts(dict[int, "Tensor"]):
    """The gradients of an operation's results, by position."""

    def __add__(self, other: Parts) -> Parts:
        # In place, unlike gradients proper: no one else holds this dictionary, and copying it would be quadratic.
        for position, grad in other.items():
            self[position] = self[position] + grad if position in self else grad
        return self


class PartNode(Node):
    """One result of an operation with several. It passes its gradient on, labelled, so that all arrive together."""

    __slots__ = ("position",)

    def __init__(self, whole: Node, position: int, shape: Shape) -> None:
        super().__init__(f"{whole.name}[{position}]", shape, (whole,))
        self.position = position

    def backward(self, grad: Tensor, needed: Container[Node], retain_graph: bool) -> list[tuple[Node, Any]]:
        whole = self.inputs[0]
        return [(whole, Parts({self.position: grad}))] if whole in needed else []
