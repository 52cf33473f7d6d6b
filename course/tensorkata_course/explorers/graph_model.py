"""One picture of every kind of graph: the library's nodes, PyTorch's, toy variables with functions, bare toy nodes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

import tensorkata as tk
from tensorkata.backward import backward_order
from tensorkata.compat.arguments import type_name
from tensorkata.graph import node_of
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.libraries import is_torch
from tensorkata_course.explorers.torch_graph import torch_root
from tensorkata_course.explorers.values import brief, clipped
from tensorkata_course.language import _

MOST_VERTICES = 120
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(eq=False)
class Vertex:
    item: Any
    name: str = ""
    detail: str = ""
    is_function: bool = False
    inputs: list["Vertex"] = field(default_factory=list, repr=False)


class Graph:
    """`vertices` are in a right order for backward. `seed` is the root's gradient, or None if there are none."""

    def __init__(self, y: Any, namespace: Mapping[str, Any]) -> None:
        self.is_torch = is_torch(y)
        self.is_library = self.is_torch or isinstance(y, tk.Tensor)
        self.has_variables = not self.is_library and hasattr(y, "creator") and hasattr(y, "grad")
        self.seed: Any = None
        if self.is_library:
            if not y.requires_grad:
                raise UserError(_("This tensor has no graph. Compute it from a tensor with `requires_grad=True`."))
            self._tensor = y  # the `grad_fn` of a custom Function does not keep its own graph alive
            y, self.seed = torch_root(y) if self.is_torch else (node_of(y), tk.ones_like(y))
        elif self.has_variables:
            self.seed = 1.0 if y.grad is None else y.grad
        elif not hasattr(y, "inputs"):
            message = _(
                "Expected a tensorkata or PyTorch tensor, or a variable or node from the lessons, but got {kind}."
            )
            raise UserError(message.format(kind=type_name(y)))
        self.root = Vertex(y)
        self._by_id = {id(y): self.root}
        self._explore()
        self.vertices = backward_order(self.root)
        self._name(namespace)
        self.has_hooks = self.is_torch and self.root.item.has_hooks(namespace)

    def find(self, item: Any) -> Vertex | None:
        return self._by_id.get(id(item))

    def find_by_id(self, identity: int) -> Vertex | None:
        return self._by_id.get(identity)

    @property
    def is_chain(self) -> bool:
        return all(len(vertex.inputs) <= 1 for vertex in self.vertices)

    def _explore(self) -> None:
        found = [self.root]
        for vertex in found:
            item = vertex.item
            creator = getattr(item, "creator", None)
            # A variable that has `inputs` is drawn as one vertex with its creator. Otherwise the two are drawn apart.
            skips_creator = hasattr(item, "inputs") or vertex.is_function
            if skips_creator:
                sources = item.inputs if hasattr(item, "inputs") else [getattr(item, "input", None)]
                if creator is not None:
                    self._by_id[id(creator)] = vertex
            else:
                sources = [creator]
            for source in sources if isinstance(sources, list | tuple) else ():
                if source is not None and id(source) not in self._by_id:
                    self._by_id[id(source)] = Vertex(source, is_function=not skips_creator)
                    found.append(self._by_id[id(source)])
                vertex.inputs += [] if source is None else [self._by_id[id(source)]]
                if max(len(found), len(vertex.inputs)) > MOST_VERTICES:
                    message = _("At most {count} nodes can be drawn. Try a smaller graph of the same kind.")
                    raise UserError(message.format(count=MOST_VERTICES))
        try:
            TopologicalSorter({vertex: vertex.inputs for vertex in found}).prepare()
        except CycleError:
            raise UserError(_("This graph has a cycle: a node is among its own inputs.")) from None

    def _name(self, namespace: Mapping[str, Any]) -> None:
        public = {name: value for name, value in namespace.items() if not name.startswith("_")}
        if self.is_torch:
            known_as = {id(node): name for node, name in self.root.item.names_in(public).items()}
        else:
            known_as = {id(node_of(x)): name for name, x in reversed(public.items()) if isinstance(x, tk.Tensor)}
        # A node of the learner's own class has no name but that of its variable.
        is_bare = not (self.is_library or self.has_variables)
        variables = {id(value): name for name, value in reversed(public.items()) if is_bare}
        values = 0
        for vertex in reversed(self.vertices):
            item = vertex.item
            own_name = getattr(item, "name", variables.get(id(item)))
            if vertex.is_function:
                vertex.name = type(item).__name__
            elif id(item) in known_as:
                vertex.name, vertex.detail = known_as[id(item)], item.name if item.inputs else ""
            else:
                vertex.name, values = own_name if isinstance(own_name, str) else f"v{values}", values + 1
            if self.has_variables and not vertex.is_function:
                vertex.detail = f"= {brief(getattr(item, 'data', None), 12)}"
            vertex.name = _end_of(vertex.name) if self.is_torch else clipped(vertex.name, 14)
        uses, numbered = Counter(vertex.name for vertex in self.vertices), Counter[str]()
        for vertex in reversed(self.vertices):
            if uses[vertex.name] > 1:
                numbered[vertex.name] += 1
                vertex.name += str(numbered[vertex.name]).translate(SUBSCRIPTS)

    def variables(self) -> list[Vertex]:
        return [vertex for vertex in self.vertices if self.has_variables and not vertex.is_function]

    @contextmanager
    def fresh_gradients(self) -> Iterator[None]:
        """A walk starts with only the root's gradient, and leaves the learner's variables as it found them."""
        kept = {vertex: getattr(vertex.item, "grad", None) for vertex in self.variables()}
        for vertex in kept:
            vertex.item.grad = copy(self.seed) if vertex is self.root else None
        try:
            with tk.no_grad():
                yield
        finally:
            for vertex, grad in kept.items():
                vertex.item.grad = grad

    def gradients_along(self, order: Sequence[Vertex]) -> list[dict[Vertex, Any]]:
        """The gradients at the start and after each turn, if the vertices take their turns in this order."""
        history = [{} if self.seed is None else {self.root: self.seed}]
        with self.fresh_gradients():
            for vertex in order:
                gradients = dict(history[-1])
                for source, share in self._shares(vertex, gradients[vertex]) if vertex in gradients else ():
                    gradients[source] = gradients[source] + share if source in gradients else share
                history.append(gradients)
        return history

    def _shares(self, vertex: Vertex, grad: Any) -> list[tuple[Vertex, Any]]:
        if self.is_library:
            shares = [share for _node, share in vertex.item.backward(grad, vertex.item.inputs, True)]
        elif not vertex.inputs or vertex.inputs[0].is_function:
            shares = [grad] * len(vertex.inputs)
        else:
            returned = (vertex.item if vertex.is_function else vertex.item.creator).backward(grad)
            shares = list(returned) if isinstance(returned, tuple | list) else [returned]
        return list(zip(vertex.inputs, shares, strict=True))


def _end_of(name: str) -> str:
    """Parameters' names differ at the end: `model.encoder.layers.0.weight`."""
    return name if len(name) <= 24 else "…" + name[-23:]


def taken_too_early(order: Sequence[Vertex], graph: Graph) -> dict[Vertex, Vertex]:
    """Each vertex whose first turn came before that of a consumer, with that consumer."""
    turn = {vertex: at for at, vertex in reversed(list(enumerate(order)))}
    return {
        source: vertex
        for vertex in graph.vertices
        for source in vertex.inputs
        if source in turn and vertex in turn and turn[source] < turn[vertex]
    }


def premature_order(graph: Graph) -> list[Vertex] | None:
    """An order that takes "reached" for "ready", if that goes wrong on this graph."""
    for direction in (1, -1):
        order, pending, seen = [], [graph.root], {graph.root}
        while pending:
            order.append(pending.pop())
            for source in order[-1].inputs[::direction]:
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
        if taken_too_early(order, graph):
            return order
    return None
