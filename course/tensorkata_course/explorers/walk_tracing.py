"""Trace a backward walk: its variables by the names of the graph's nodes, its gradients, and each node's turn."""

from collections.abc import Callable
from dataclasses import replace
from types import FrameType
from typing import Any

from tensorkata_course.explorers.graph_model import Graph
from tensorkata_course.explorers.torch_graph import gradient_text
from tensorkata_course.explorers.tracing import Local, Snapshot, Trace, Tracer, members_of


class WalkTracer(Tracer):
    stepped_over = ("count_consumers", "count_uses")

    def __init__(self, graph: Graph, walk: Callable[..., Any]) -> None:
        super().__init__(walk)
        self.graph = graph

    def run(self, *args: Any, **kwargs: Any) -> Trace:
        with self.graph.fresh_gradients():
            return super().run(*args, **kwargs)

    def on_method(self, name: str, owner: Any) -> None:
        if name == "backward" and (vertex := self.graph.find(owner)):
            self.trace.turns.append(vertex)

    def snapshot(self, frame: FrameType, line: int | None) -> Snapshot:
        gradients = self.trace.gradients
        if self.graph.is_library and isinstance(held := frame.f_locals.get("gradients"), dict):
            gradients.update({vertex: grad for node, grad in held.items() if (vertex := self.graph.find(node))})
        gradients.update({vertex: getattr(vertex.item, "grad", None) for vertex in self.graph.variables()})
        shown = {vertex: gradient_text(grad) for vertex, grad in gradients.items() if grad is not None}
        return replace(super().snapshot(frame, line), gradients=shown, turns=len(self.trace.turns))

    def spell(self, value: Any, length: int = 16) -> str:
        if vertex := self.graph.find(value):
            return vertex.name if vertex.item is value else f"{vertex.name}.creator"
        if type(value) is tuple and any(map(self.graph.find, value[:3])):
            return f"({', '.join(map(self.spell, value[:3]))})"
        if type(value) is int and (vertex := self.graph.find_by_id(value)):
            return f"id({vertex.name})"
        return gradient_text(value, length)

    def describe(self, value: Any) -> Local:
        if vertex := self.graph.find(value):
            return Local(self.spell(value), vertices=(vertex,))
        local = super().describe(value)
        members = members_of(value, self.spell) if local.items else []
        heads = (member[0] if type(member) is tuple and member else member for member in members)
        return replace(local, vertices=tuple(filter(None, map(self.graph.find, heads))))
