"""PyTorch's `grad_fn` graph as nodes like ours, so that the same loop walks it.

Each node is called directly. PyTorch's engine is left out, because it would run hooks and write to `.grad`.
"""

import re
import sys
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tensorkata_course.explorers.libraries import is_torch, no_warnings
from tensorkata_course.explorers.values import brief, whole_or_shape
from tensorkata_course.language import _

GRADIENT_LENGTH = 26


@dataclass(frozen=True, eq=False)
class Slots:
    """A gradient that is not just a tensor: one for each output of a node, and None where nothing has arrived."""

    parts: tuple[Any, ...]

    def __add__(self, other: Any) -> Any:
        pairs = zip(self.parts, parts_of(other), strict=True)
        return _packed([a if b is None else b if a is None else a + b for a, b in pairs])

    __radd__ = __add__


def parts_of(grad: Any) -> tuple[Any, ...]:
    return grad.parts if isinstance(grad, Slots) else (grad,)


def _packed(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 and parts[0] is not None else Slots(tuple(parts))


def is_torch_gradient(value: Any) -> bool:
    return isinstance(value, Slots) or is_torch(value)


def gradient_text(grad: Any, length: int = 16) -> str:
    if not is_torch_gradient(grad):
        return brief(grad, length)
    parts = parts_of(grad)
    if len(parts) == 1:
        return whole_or_shape(parts[0], GRADIENT_LENGTH)
    for room in (GRADIENT_LENGTH, 0):
        if len(text := f"({', '.join(whole_or_shape(part, room) for part in parts[:6])})") <= GRADIENT_LENGTH:
            break
    return text if len(parts) <= 6 else f"{text[:-1]}, …)"


def same_gradient(got: Any, right: Any) -> bool:
    """As far as rounding allows: another order adds the same shares in another sequence."""
    if not is_torch_gradient(got):
        return False
    try:
        sys.modules["torch"].testing.assert_close(parts_of(got), parts_of(right), equal_nan=True)
    except (AssertionError, TypeError):
        return False
    return True


class TorchNode:
    """One `grad_fn`, with the interface of `tensorkata.graph.Node`."""

    def __init__(self, grad_fn: Any, known: dict[Any, "TorchNode"]) -> None:
        self.grad_fn, self._known = grad_fn, known
        self.leaf = grad_fn.variable if type(grad_fn).__name__ == "AccumulateGrad" else None
        self.name = "leaf" if self.leaf is not None else re.sub(r"(?<=.)Backward\d*$", "", type(grad_fn).__name__)
        known[grad_fn] = self

    @cached_property
    def next_functions(self) -> tuple[tuple["TorchNode | None", int], ...]:
        """Found on demand, so that a graph too large to draw is not copied first."""
        return tuple(
            (None if source is None else self._known.get(source) or TorchNode(source, self._known), output)
            for source, output in self.grad_fn.next_functions
        )

    @property
    def inputs(self) -> tuple["TorchNode", ...]:
        return tuple(source for source, _output in self.next_functions if source is not None)

    def backward(self, grad: Any, needed: Container["TorchNode"], retain_graph: bool) -> list[tuple["TorchNode", Any]]:
        """Each needed input, with its share of `grad`. The graph is the user's, so it is always retained."""
        edges = [(source, output) for source, output in self.next_functions if source is not None]
        if not edges:
            return []
        torch = sys.modules["torch"]
        with torch.no_grad(), no_warnings():
            is_custom = isinstance(self.grad_fn, torch.autograd.function.BackwardCFunction)
            shares = self._call_custom(parts_of(grad)) if is_custom else self._call_built_in(parts_of(grad))
            return [
                (source, source.received(share, output))
                for (source, output), share in zip(edges, shares, strict=True)
                if source in needed
            ]

    def _call_built_in(self, grads: tuple[Any, ...]) -> list[Any]:
        shares = _as_tuple(self.grad_fn(*grads))
        return [share for share, (source, _output) in zip(shares, self.next_functions, strict=True) if source]

    def _call_custom(self, grads: tuple[Any, ...]) -> list[Any]:
        torch, function = sys.modules["torch"], self.grad_fn._forward_cls
        # The first runs a backward pass of its own, into `.grad`. The second gives up its saved tensors.
        if function.__name__ == "CheckpointFunction" or getattr(function, "clear_saved_tensors_on_access", False):
            raise RuntimeError(_("Running this node would change your tensors."))
        # Zeros for the unused outputs, as the engine gives. Copies for the rest, which `backward` may write to.
        filled = [
            torch.zeros(output.shape, dtype=output.dtype, device=output.device) if grad is None else grad.clone()
            for grad, output in zip(grads, self.grad_fn._input_metadata, strict=True)
        ]
        shares = _as_tuple(self.grad_fn.apply(*filled))
        # There is a share for every argument of `forward`, tensor or not, and there may be spare Nones.
        return [share for share, is_needed in zip(shares, self.grad_fn.needs_input_grad, strict=False) if is_needed]

    def received(self, share: Any, output: int) -> Any:
        """`share` as the gradient of one output. Like the engine, this undoes broadcasting and type promotion."""
        outputs = self.grad_fn._input_metadata
        parts: list[Any] = [None] * len(outputs)
        if share is not None:
            shape = tuple(outputs[output].shape)
            summed = share if share.shape == shape else share.sum_to_size(shape)
            parts[output] = summed.to(outputs[output].device, outputs[output].dtype)
        return _packed(parts)

    def names_in(self, namespace: Mapping[str, Any]) -> dict["TorchNode", str]:
        """The caller's names for the nodes found so far. A parameter's own name comes before that of a variable."""
        outputs: dict[TorchNode, dict[int, str]] = {}
        for name, tensor, node in self._tensors_in(namespace):
            outputs.setdefault(node, {}).setdefault(tensor.output_nr, name)
        return {node: ",".join(names[output] for output in sorted(names)) for node, names in outputs.items()}

    def has_hooks(self, namespace: Mapping[str, Any]) -> bool:
        """As far as PyTorch tells: those of modules, of leaves, and of tensors that the caller still holds."""
        nodes = self._known.values()
        tensors = [node.leaf for node in nodes] + [tensor for _name, tensor, _node in self._tensors_in(namespace)]
        has_module_hook = any(node.name == "BackwardHookFunction" for node in nodes)
        return has_module_hook or any(getattr(tensor, "_backward_hooks", None) for tensor in tensors)

    def _tensors_in(self, namespace: Mapping[str, Any]) -> Iterator[tuple[str, Any, "TorchNode"]]:
        leaves = {id(node.leaf): node for node in self._known.values() if node.leaf is not None}
        variables = [(name, value) for name, value in namespace.items() if is_torch(value)]
        for name, tensor in [*_parameters(namespace), *variables]:
            with suppress(RuntimeError):  # some views refuse to give their `grad_fn` after a write to their base
                if node := leaves.get(id(tensor)) or self._known.get(tensor.grad_fn):
                    yield name, tensor, node

    def __repr__(self) -> str:
        return f"<{self.name}>"


def _as_tuple(returned: Any) -> tuple[Any, ...]:
    return returned if isinstance(returned, tuple) else (returned,)


def _parameters(namespace: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Those of the largest module first, so that a whole model names them before a variable that holds one layer."""
    kind = sys.modules["torch"].nn.Module
    found = [[*value.named_parameters(name)] for name, value in namespace.items() if issubclass(type(value), kind)]
    return [pair for pairs in sorted(found, key=len, reverse=True) for pair in pairs]


def torch_root(y: Any) -> tuple[TorchNode, Any]:
    """The node that backward starts from, and its gradient: ones, as for `y.sum()`."""
    torch = sys.modules["torch"]
    with torch.inference_mode(False):
        edge = torch.autograd.graph.get_gradient_edge(y)
    root = TorchNode(edge.node, {})
    return root, root.received(torch.ones_like(y), edge.output_nr)
