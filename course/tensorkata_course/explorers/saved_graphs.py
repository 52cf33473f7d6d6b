"""Ask tensorkata and PyTorch the same questions: what has this node saved, and has its storage been written to since?

PyTorch notes the version of each tensor that it saves. tensorkata notes the time, so the times of its writes are kept
here, to work the version out.
"""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from tensorkata.autograd.function import FunctionNode
from tensorkata.graph import node_of
from tensorkata.storage import Storage, clock


@dataclass(frozen=True)
class Slot:
    """One saved tensor, and the version at which it was saved. `tensor` is None if it was freed before we saw it."""

    tensor: Any
    version: int
    is_freed: Callable[[], bool]
    may_drift: bool = False  # batch norm changes its running statistics unnoticed, on purpose


FREED_EARLIER = Slot(None, 0, lambda: True)


class TkGraphs:
    def __init__(self) -> None:
        self.write_times: dict[Storage, list[int]] = {}

    def note_write(self, storage: Storage) -> None:
        """Called just before the clock ticks."""
        self.write_times.setdefault(storage, []).append(clock.writes + 1)

    def version(self, tensor: Any) -> int:
        return int(tensor._version)

    def node(self, tensor: Any) -> Any:
        return node_of(tensor)

    def inputs(self, node: Any) -> Iterable[Any]:
        return tuple(node.inputs)

    def name(self, node: Any) -> str:
        return str(node.name)

    def leaf(self, node: Any) -> Any:
        """The tensor whose `.grad` this node fills in, if any."""
        return node.owner() if node.owner else None

    def slots(self, node: Any) -> list[Slot] | None:
        if isinstance(node, FunctionNode):
            if node.saved is None:
                return [FREED_EARLIER]
            return [self._slot(node, t, lambda: node.saved is None) for t, _position in node.saved if t is not None]
        slots = [FREED_EARLIER for rule in node.rules if rule.freed][:1]
        for rule in node.rules:
            tensors = [tensor for tensor in (*rule.saved, rule.result) if tensor is not None]
            slots += [self._slot(node, tensor, partial(getattr, rule, "freed")) for tensor in tensors]
        return slots

    def _slot(self, node: Any, tensor: Any, is_freed: Callable[[], bool]) -> Slot:
        storage = tensor.storage()
        times = self.write_times.get(storage, [storage.last_write])  # it may be from before the function was called
        return Slot(tensor, storage.version - (len(times) - bisect_right(times, node.created_at)), is_freed)


class TorchGraphs:
    def version(self, tensor: Any) -> int:
        return 0 if tensor.is_inference() else int(tensor._version)

    def node(self, tensor: Any) -> Any:
        with suppress(RuntimeError):  # some views refuse to give their `grad_fn` after a write to their base
            return tensor.grad_fn

    def inputs(self, node: Any) -> Iterable[Any]:
        return [source for source, _output in node.next_functions if source is not None]

    def name(self, node: Any) -> str:
        return re.sub(r"(?<=.)Backward\d*$", "", type(node).__name__)

    def leaf(self, node: Any) -> Any:
        return node.variable if type(node).__name__ == "AccumulateGrad" else None

    def slots(self, node: Any) -> list[Slot] | None:
        """None where PyTorch does not tell: a write through a view wraps its operation, and a hook packs a tensor."""
        if type(node).__name__ == "CopySlices":
            return None
        slots = []
        for attribute in (name for name in dir(node) if name.startswith("_raw_saved_")):
            records = _records(node, attribute)
            if any(record.unpack_hook or not hasattr(record, "data") for record in records or ()):
                return None
            refusal = _refusal(node, attribute)
            if "second time" in refusal:
                return [FREED_EARLIER]
            versions = re.search(r"is at version (\d+); expected version (\d+)", refusal)
            saved_at = {int(versions[1]): int(versions[2])} if versions else {}
            for at, tensor in enumerate(record.data for record in records or ()):
                if tensor is not None:
                    version = saved_at.get(tensor._version, tensor._version)
                    slots.append(Slot(tensor, version, partial(_is_freed, node, attribute, at), "running" in attribute))
        return slots


def _records(node: Any, attribute: str) -> tuple[Any, ...] | None:
    """These point into the node's own memory, which backward frees. So they are asked for each time, and never kept."""
    try:
        found = getattr(node, attribute)
    except RuntimeError:
        return None
    return tuple(record for record in (found if isinstance(found, tuple) else (found,)) if record is not None)


def _is_freed(node: Any, attribute: str, at: int) -> bool:
    records = _records(node, attribute)
    return not records or records[at].data is None


def _refusal(node: Any, attribute: str) -> str:
    """What backward would say on reading this saved tensor. Only this tells the version at which it was saved."""
    is_custom = isinstance(node, sys.modules["torch"].autograd.function.BackwardCFunction)
    if is_custom and getattr(node._forward_cls, "clear_saved_tensors_on_access", False):
        return ""
    try:
        getattr(node, "saved_tensors" if is_custom else attribute.removeprefix("_raw"))
    except RuntimeError as error:
        return str(error)
    return ""


Graphs = TkGraphs | TorchGraphs


def nodes_under(roots: Iterable[tuple[Graphs, Any]]) -> Iterator[tuple[Graphs, Any]]:
    """Every node that the roots depend on, once, each after its inputs."""
    seen = set()
    for graphs, root in roots:
        pending = [(root, False)]
        while pending:
            node, is_ready = pending.pop()
            if is_ready:
                yield graphs, node
            elif node is not None and node not in seen:
                seen.add(node)
                pending.append((node, True))
                pending += [(source, False) for source in graphs.inputs(node)][::-1]
