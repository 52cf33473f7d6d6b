"""The backward explorer: the graph, the current line and the pending list, one statement at a time."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from tensorkata_course.explorers.backward_model import WalkRun, agree, gradients_or_none, too_early
from tensorkata_course.explorers.code_drawing import code_drawing, local_text, locals_drawing, stack_drawing
from tensorkata_course.explorers.drawing import PAGE_WIDTH, Drawing, column, legend, row, titled
from tensorkata_course.explorers.explorer import Caption, Control, Scene, Stepper
from tensorkata_course.explorers.graph_drawing import GraphLayout, Look, turns_text
from tensorkata_course.explorers.graph_model import Graph, Vertex, taken_too_early
from tensorkata_course.explorers.torch_graph import gradient_text
from tensorkata_course.explorers.values import with_ellipsis
from tensorkata_course.language import _

MOST_LISTED = 24


class BackwardExplorer(Stepper):
    def __init__(self, y: Any, walk: Callable[[Any], Any] | None, namespace: Mapping[str, Any]) -> None:
        """`namespace` holds the caller's variables, whose names label the nodes."""
        super().__init__()
        self.graph = Graph(y, namespace)
        self.run = WalkRun(self.graph, walk)
        self.snapshots = self.run.trace.snapshots
        self.last = len(self.snapshots) - 1
        self.other = self.run.other_order()
        self.other_gradients = gradients_or_none(self.graph, self.other[0]) if self.other else []
        self.compares_recursion = self.graph.is_chain and not (self.run.is_recursive or self.run.makes_order)
        widest: dict[Vertex, str] = defaultdict(str)
        for snapshot in self.snapshots:
            for vertex, text in snapshot.gradients.items():
                widest[vertex] = max(widest[vertex], text, key=len)
        self.layout = GraphLayout(self.graph, widest)
        # A small graph leaves room for the comparison beside it. A large one would push the code out of sight.
        self.comparing = not self.other or 2 * self.layout.draw({}, None).width + 36 <= PAGE_WIDTH
        everything = {name: local for snapshot in self.snapshots for name, local in snapshot.locals.items()}
        self.all_locals = {name: local for name, local in everything.items() if name not in self.run.hidden}

    def controls(self) -> list[Control]:
        toggle = Control("toggle", "compare", _("Compare"), lambda on: setattr(self, "comparing", on), self.comparing)
        return [*super().controls(), toggle] if self.other or self.compares_recursion else super().controls()

    def poster(self) -> Scene:
        return self.scene_at(self.last, whole=True)

    def scene_at(self, step: int, whole: bool = False) -> Scene:
        run, snapshot = self.run, self.snapshots[step]
        values = {name: local for name, local in snapshot.locals.items() if name not in run.hidden}
        order = run.order_at(step)
        pointed = [local.vertices[0] for local in values.values() if local.items is None and local.vertices]
        focus = None if whole else [self.graph.root, *order[-1:], *pointed[-1:]][-1]
        key = [("now", _("▾ named by a variable")), ("waits", _("pending")), ("good", _("# has had its turn"))]
        code = code_drawing(snapshot, failed=step == self.last and not run.finished)
        state = [titled(_("Variables"), locals_drawing(values, run.pending_names, self.all_locals, code.width))]
        stacks = [titled(_("Call stack"), stack_drawing(snapshot.stack))]
        if self.comparing and self.compares_recursion:
            stacks.append(titled(_("Call stack, if it were recursive"), stack_drawing(self._recursive_calls(order))))
        graphs = [self.layout.draw(self._looks(step), focus)]
        if self.comparing and self.other:
            turns = len(self.other[0]) if step == self.last else len(order)
            graphs = [titled(run.name, graphs[0]), self._other_drawing(turns, focus)]
        parts = [
            column([row(graphs, gap=36), legend(key)], gap=4),
            row([code, *state], gap=20, width=PAGE_WIDTH + 10),
            row(stacks, gap=40)
            if run.is_recursive or self.compares_recursion or len(snapshot.stack) > 1
            else Drawing(),
        ]
        notes = [*self._notes_at(step), *map(Caption, run.remarks)]
        return Scene(_("Stepping through {name}").format(name=run.name), column(parts), self._facts(step), notes)

    def _notes_at(self, step: int) -> list[Caption]:
        if step < self.last:
            warning = [Caption(_("This walk goes wrong. Step on to see where."))] if self.run.faults() else []
            return [Caption(_("The marked line is the next to run.")), *warning]
        notes = self.run.outcome()
        if self.comparing and self.other:
            for pair in list(taken_too_early(self.other[0], self.graph).items())[:1]:
                notes.append(Caption(_("In the wrong order: {fault}").format(fault=too_early(*pair))))
        return notes

    def _facts(self, step: int) -> list[str]:
        run, snapshot = self.run, self.snapshots[step]
        vertices = self.graph.vertices[::-1]
        edges = [f"{v.name} ← {', '.join(source.name for source in v.inputs)}" for v in vertices if v.inputs]
        line = snapshot.listing.lines.get(snapshot.line or 0, "").strip()
        values = [f"{name} = {local_text(local)}" for name, local in snapshot.locals.items() if name not in run.hidden]
        final = [f"{v.name} {self.snapshots[-1].gradients[v]}" for v in vertices if v in self.snapshots[-1].gradients]
        lists = {
            _("graph"): edges,
            _("step {step} of {last}").format(step=step, last=self.last): [line] if line else [],
            _("Variables"): values,
            _("Call stack"): list(snapshot.stack),
            _("turns, by the end"): [vertex.name for vertex in run.order],
            _("gradients, by the end"): final,
        }
        return [
            f"{name}: {'; '.join(with_ellipsis(items[:MOST_LISTED], len(items))) or '-'}"
            for name, items in lists.items()
        ]

    def _looks(self, step: int) -> dict[Vertex, Look]:
        run, snapshot = self.run, self.snapshots[step]
        order = run.order_at(step)
        pointers, pending = defaultdict(list), set[Vertex]()
        for name, local in snapshot.locals.items():
            if name in run.pending_names:
                pending.update(local.vertices)
            elif local.items is None and local.vertices and name not in run.hidden and snapshot.line is not None:
                pointers[local.vertices[0]].append(name)
        bad = {vertex for vertex in run.early if vertex in order and (run.makes_order or run.wrong_gradients)}
        bad.update(run.wrong_gradients if step == self.last and run.finished else ())
        looks = {}
        for vertex in self.graph.vertices:
            states = (("bad", bad), ("waits", pending), ("now", pointers), ("good", order))
            style = next((style for style, members in states if vertex in members), "")
            turn = turns_text(vertex, order, vertex in bad)
            looks[vertex] = Look(
                style, ",".join(pointers.get(vertex, [])[:3]), turn, snapshot.gradients.get(vertex, "")
            )
        return looks

    def _recursive_calls(self, order: list[Vertex]) -> tuple[str, ...]:
        """On a chain, recursion opens one call for each value that it has reached, and closes none before the end."""
        values = [vertex for vertex in self.graph.vertices if not vertex.is_function]
        return tuple(f"backward({vertex.name})" for vertex in values[: len(order) + 1])

    def _other_drawing(self, turns: int, focus: Vertex | None) -> Drawing:
        assert self.other is not None
        whole_order, is_right = self.other
        order, gradients = whole_order[:turns], self.other_gradients[min(turns, len(whole_order))]
        early = taken_too_early(whole_order, self.graph).keys() & order
        looks = {}
        for vertex in self.graph.vertices:
            grad, right = gradients.get(vertex), self.run.right_gradients.get(vertex)
            is_wrong = turns >= len(whole_order) and not isinstance(grad, dict) and not agree(grad, right)
            is_bad = vertex in early or is_wrong
            style = "bad" if is_bad else "good" if vertex in order else ""
            looks[vertex] = Look(
                style, "", turns_text(vertex, order, is_bad), "" if grad is None else gradient_text(grad)
            )
        title = _("A right order, for comparison") if is_right else _("A wrong order, for comparison")
        return titled(title, self.layout.draw(looks, focus))
