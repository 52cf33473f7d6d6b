"""What a function's graph has saved, and the state of the storages under it, looked at after each of its lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal

from tensorkata_course.explorers.libraries import is_torch
from tensorkata_course.explorers.saved_graphs import Graphs, Slot, TkGraphs, TorchGraphs, nodes_under
from tensorkata_course.explorers.tracing import Snapshot
from tensorkata_course.explorers.values import UNKNOWN, whole_or_shape
from tensorkata_course.language import _

MOST_COMPARED = 10_000  # elements of a saved tensor, in the search for writes that no version counts
VALUES_LENGTH = 24


@dataclass(frozen=True)
class Save:
    """A saved tensor. "spoiled" is a write that backward will notice, and "altered" one that it will not.

    `values` are those that were saved, and `cause` is the line that changed the state.
    """

    label: str = UNKNOWN
    store: int | None = None
    version: int = 0
    values: str = UNKNOWN
    state: Literal["intact", "spoiled", "altered", "freed"] = "intact"
    cause: Snapshot | None = None


@dataclass(frozen=True)
class Operation:
    """`saves` is None where the library does not show them."""

    number: int
    name: str
    saves: tuple[Save, ...] | None


@dataclass(frozen=True)
class Store:
    """A storage. `names` are the variables on it, each with a word on what kind of tensor it is."""

    number: int
    label: str
    names: tuple[tuple[str, str], ...]
    values: str
    version: int


@dataclass(frozen=True)
class Moment:
    """The state after `place` has run. `error` is what that line raised."""

    place: Snapshot
    operations: tuple[Operation, ...]
    stores: dict[int, Store]
    gradients: tuple[str, ...]
    error: str | None = None


@dataclass
class _WatchedStorage:
    number: int
    memory: Any  # held, so that its id is not used again
    last_name: str = ""
    writes: dict[int, Snapshot | None] = field(default_factory=dict)  # the line that brought each version about


@dataclass
class _WatchedSlot:
    slot: Slot
    contents: bytes | None
    save: Save


class Ledger:
    """Holds only what the latest look found, so that a loop's old graphs are let go."""

    def __init__(self) -> None:
        self.tk, self.torch = TkGraphs(), TorchGraphs()
        self._nodes: dict[Any, tuple[int, list[_WatchedSlot] | None]] = {}
        self._storages: dict[int, _WatchedStorage] = {}
        self._node_numbers, self._storage_numbers = count(), count()
        self._has_looked = False

    def graphs_of(self, tensor: Any) -> Graphs:
        return self.torch if is_torch(tensor) else self.tk

    def nodes_under(self, tensors: Sequence[Any]) -> list[tuple[Graphs, Any]]:
        return list(nodes_under((self.graphs_of(t), self.graphs_of(t).node(t)) for t in tensors))

    def numbers_under(self, tensors: Sequence[Any]) -> set[int]:
        return {self._nodes[node][0] for _graphs, node in self.nodes_under(tensors) if node in self._nodes}

    def look(self, place: Snapshot, named: Sequence[tuple[str, Any]], unnamed: Sequence[Any] = ()) -> Moment:
        everything = self.nodes_under([*(tensor for _name, tensor in named), *unnamed])
        nodes = {node: graphs for graphs, node in everything if graphs.inputs(node)}
        self._nodes = {node: self._nodes.get(node) or self._watch(graphs, node) for node, graphs in nodes.items()}

        on_storage: dict[int, list[tuple[str, Any]]] = {}
        for name, tensor in sorted(named, key=lambda pair: pair[1]._base is not None):
            on_storage.setdefault(_storage(tensor), []).append((name, tensor))
        for _number, watched in self._nodes.values():
            for tensor in (each.slot.tensor for each in watched or () if each.slot.tensor is not None):
                on_storage.setdefault(_storage(tensor), []).append(("", tensor))
        known = self._storages
        self._storages = {
            key: known.get(key) or _WatchedStorage(next(self._storage_numbers), _memory(tensors[0][1]))
            for key, tensors in on_storage.items()
        }
        stores = {key: self._store(self._storages[key], tensors, place) for key, tensors in on_storage.items()}

        operations = []
        for node, (number, watched) in sorted(self._nodes.items(), key=lambda item: item[1][0]):
            for each in watched or ():
                if each.slot.tensor is not None:
                    key = _storage(each.slot.tensor)
                    self._update(each, stores[key], on_storage[key], place)
            saves = None if watched is None else tuple(each.save for each in watched)
            operations.append(Operation(number, nodes[node].name(node), saves))
        by_number = {store.number: store for store in sorted(stores.values(), key=lambda store: store.number)}
        self._has_looked = True
        return Moment(place, tuple(operations), by_number, gradient_lines(named))

    def _watch(self, graphs: Graphs, node: Any) -> tuple[int, list[_WatchedSlot] | None]:
        slots = graphs.slots(node)
        watched: dict[Any, _WatchedSlot] = {}
        for slot in slots or ():
            if slot.tensor is None:
                watched[None] = _WatchedSlot(slot, None, Save(state="freed"))
                continue
            is_as_saved = graphs.version(slot.tensor) == slot.version
            save = Save(version=slot.version, values=_values(slot.tensor) if is_as_saved else UNKNOWN)
            watched[_storage(slot.tensor), _layout(slot.tensor)] = _WatchedSlot(slot, _contents(slot.tensor), save)
        return next(self._node_numbers), None if slots is None else list(watched.values())

    def _store(self, storage: _WatchedStorage, tensors: list[tuple[str, Any]], place: Snapshot) -> Store:
        name, first = next((pair for pair in tensors if pair[0] and pair[1].requires_grad), tensors[0])
        # `.data` has a counter of its own, so ask a saved tensor if there is one.
        counted = next((tensor for name, tensor in tensors if not name), first)
        version = self.graphs_of(counted).version(counted)
        storage.writes.setdefault(version, place if self._has_looked else None)
        is_in_graph = any(tensor.requires_grad for _name, tensor in tensors)
        names = tuple((name, _kind(tensor, is_in_graph and tensor is not first)) for name, tensor in tensors if name)
        storage.last_name = name or storage.last_name
        label = name or (_("earlier {name}").format(name=storage.last_name) if storage.last_name else _values(first))
        base = tensors[0][1]._base
        return Store(storage.number, label, names, _values(tensors[0][1] if base is None else base), version)

    def _update(self, watched: _WatchedSlot, store: Store, tensors: list[tuple[str, Any]], place: Snapshot) -> None:
        slot, save = watched.slot, watched.save
        alike = [name for name, tensor in tensors if name and _layout(tensor) == _layout(slot.tensor)]
        label = _("view of {name}").format(name=store.label) if store.names and not alike else store.label
        save = replace(save, label=label if store.label in alike or not alike else alike[0], store=store.number)
        if slot.is_freed():
            save, watched.slot = replace(save, state="freed", cause=place), replace(slot, tensor=None)
        elif self.graphs_of(slot.tensor).version(slot.tensor) != slot.version and save.state != "spoiled":
            writes = self._storages[_storage(slot.tensor)].writes
            cause = next((line for version, line in writes.items() if version > slot.version), place)
            save = replace(save, state="spoiled", cause=cause)
        elif save.state == "intact" and not slot.may_drift and _contents(slot.tensor) != watched.contents:
            save = replace(save, state="altered", cause=place)
        watched.save = save


def gradient_lines(named: Sequence[tuple[str, Any]]) -> tuple[str, ...]:
    leaves = {id(tensor): (name, tensor) for name, tensor in reversed(named) if _kind(tensor, False) == _("leaf")}
    return tuple(f"{name}.grad = {_values(tensor.grad)}" for name, tensor in reversed(leaves.values()))


def _kind(tensor: Any, has_twin: bool) -> str:
    with suppress(RuntimeError):  # see `TorchGraphs.node`
        if tensor.requires_grad and tensor.is_leaf:
            return _("leaf")
    if tensor._base is not None:
        return _("view")
    return _("detached") if has_twin and not tensor.requires_grad else ""


def _is_strided(tensor: Any) -> bool:
    return not is_torch(tensor) or (str(tensor.layout) == "torch.strided" and not tensor.is_nested)


def _memory(tensor: Any) -> Any:
    if not is_torch(tensor):
        return tensor.storage().flat
    return tensor.untyped_storage() if _is_strided(tensor) else tensor


def _storage(tensor: Any) -> int:
    return id(_memory(tensor))


def _layout(tensor: Any) -> tuple[Any, ...]:
    return (tuple(tensor.shape), tensor.stride(), tensor.storage_offset()) if _is_strided(tensor) else ()


def _values(tensor: Any) -> str:
    return whole_or_shape(tensor, VALUES_LENGTH) if tensor is None or _is_strided(tensor) else UNKNOWN


def _contents(tensor: Any) -> bytes | None:
    if tensor.numel() <= MOST_COMPARED:
        with suppress(RuntimeError, TypeError):  # NumPy cannot read every device and dtype
            return bytes(tensor.detach().numpy().tobytes())
    return None
