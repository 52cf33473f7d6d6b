"""A backward walk that has been run: what it did, whether that was right, and what to set beside it."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from tensorkata.backward import backward_order, count_consumers, propagate
from tensorkata_course.errors import UserError
from tensorkata_course.explorers import walks
from tensorkata_course.explorers.explorer import Caption
from tensorkata_course.explorers.graph_model import Graph, Vertex, premature_order, taken_too_early
from tensorkata_course.explorers.torch_graph import is_torch_gradient, same_gradient
from tensorkata_course.explorers.tracing import Snapshot, Trace, python_function
from tensorkata_course.explorers.values import brief, error_line
from tensorkata_course.explorers.walk_tracing import WalkTracer
from tensorkata_course.language import _

# Arguments of the library's loop that never change.
HIDDEN_LOCALS = ("root", "seed", "wanted", "retain_graph")


class WalkRun:
    def __init__(self, graph: Graph, walk: Callable[[Any], Any] | None) -> None:
        self.graph = graph
        self.remarks = _drop_gradients_if_refused(graph) if graph.is_torch else []
        if graph.has_hooks and graph.seed is not None:
            self.remarks.append(_("Hooks are not run here. If one changes a gradient, `backward()` will differ."))
        self.hidden = HIDDEN_LOCALS if graph.is_library and graph.seed is not None and walk is None else ()
        self.name, self.trace = _run(graph, walk)
        trace = self.trace
        if not trace.snapshots:
            raise UserError(_("The walk could not start: {reason}").format(reason=trace.error))
        self.pending_names = _lists_that_shrink(trace.snapshots)
        self.makes_order = not trace.turns and (isinstance(trace.result, list | tuple) or not graph.has_variables)
        self.makes_order &= not self.hidden
        returned = trace.result if self.makes_order and isinstance(trace.result, list | tuple) else []
        self.order = list(filter(None, map(graph.find, returned))) if self.makes_order else trace.turns
        self.early = taken_too_early(self.order, graph)
        self.right_gradients = gradients_or_none(graph, graph.vertices)[-1]
        self.wrong_gradients = [
            vertex
            for vertex in graph.variables()
            if not self.makes_order and not agree(trace.gradients.get(vertex), self.right_gradients.get(vertex))
        ]
        self.finished = not (trace.error or trace.stopped)
        self.is_recursive = any(
            len({call.partition("(")[0] for call in s.stack}) < len(s.stack) for s in trace.snapshots
        )

    def order_at(self, step: int) -> list[Vertex]:
        snapshot = self.trace.snapshots[step]
        if not self.makes_order:
            return self.order[: snapshot.turns]
        if step == len(self.trace.snapshots) - 1:
            return self.order
        # The list that will be returned, as it stands. A walk that reverses it at the end has no order until then.
        growing = (local.vertices for local in snapshot.locals.values() if local.sequence is self.trace.result)
        so_far = list(next(growing, ())) if self.order else []
        return so_far if so_far == self.order[: len(so_far)] else []

    def other_order(self) -> tuple[list[Vertex], bool] | None:
        """An order to compare with, and whether it is the right one."""
        if self.graph.is_chain:
            return None
        if self.faults():
            return self.graph.vertices, True
        hasty = premature_order(self.graph)
        return (hasty, False) if hasty else None

    def faults(self) -> list[str]:
        trace = self.trace
        if trace.stopped:
            return [_("Stopped here: the walk had not ended. Look for a loop or a recursion that makes no progress.")]
        if trace.error:
            return [_("This line raised `{error}`").format(error=trace.error)]
        if self.makes_order and not isinstance(trace.result, list | tuple):
            return [
                _("The walk must return a list of nodes, but returned `{value}`.").format(value=brief(trace.result))
            ]
        faults = [too_early(source, consumer) for source, consumer in self.early.items()][:2]
        if self.makes_order:
            turns = Counter(self.order)
            if missing := [vertex.name for vertex in self.graph.vertices if vertex not in turns]:
                faults.append(_("Missing from the order: `{names}`.").format(names=", ".join(missing[:6])))
            if repeated := [vertex.name for vertex, count in turns.items() if count > 1]:
                faults.append(_("In the order more than once: `{names}`.").format(names=", ".join(repeated[:6])))
            if len(self.order) < len(trace.result):
                faults.append(_("The order holds something that is not a node of this graph."))
            return faults
        wrong = _("The gradient of `{name}` is `{got}`, but should be `{right}`.")
        if not self.wrong_gradients:  # following every path takes nodes early and repeatedly, and can still be right
            return []
        return faults + [
            wrong.format(name=v.name, got=brief(trace.gradients.get(v)), right=brief(self.right_gradients.get(v)))
            for v in self.wrong_gradients[:2]
        ]

    def outcome(self) -> list[Caption]:
        if faults := self.faults():
            return [Caption(fault, "bad") for fault in faults]
        snapshots = self.trace.snapshots
        done = _("Every node comes before its inputs.") if self.makes_order else _("Every gradient is complete.")
        notes = [Caption(done, "good")]
        notes.append(Caption(_("Most calls open at once: {count}.").format(count=max(len(s.stack) for s in snapshots))))
        for name in self.pending_names:
            longest = max(s.locals[name].length for s in snapshots if name in s.locals)
            notes.append(Caption(_("Most items in `{name}` at once: {count}.").format(name=name, count=longest)))
        return notes


def too_early(source: Vertex, consumer: Vertex) -> str:
    message = _("`{name}` had its turn before `{consumer}`, which uses it, so its gradient was not complete yet.")
    return message.format(name=source.name, consumer=consumer.name)


def gradients_or_none(graph: Graph, order: list[Vertex]) -> list[dict[Vertex, Any]]:
    try:
        return graph.gradients_along(order)
    except Exception:  # a learner's own `backward` method fails, and the walk itself will show how
        return [{}] * (len(order) + 1)


def _drop_gradients_if_refused(graph: Graph) -> list[str]:
    """A PyTorch graph that cannot run, most often because it has been freed, can still be drawn. Returns why."""
    try:
        graph.gradients_along(graph.vertices)
    except Exception as error:  # a custom Function may raise anything
        graph.seed = None
        if "backward through the graph a second time" in str(error):
            return [
                _(
                    "`backward()` has freed this graph, so it is shown without gradients. "
                    "To see them, explore it before `backward()`, or pass `retain_graph=True`."
                )
            ]
        return [_("This graph is shown without gradients, because of `{error}`").format(error=error_line(error))]
    return []


def agree(got: Any, right: Any) -> bool:
    """True also if no right value is known."""
    if is_torch_gradient(right):
        return same_gradient(got, right)
    try:
        return right is None or (np.shape(got) == np.shape(right) and np.allclose(got, right, equal_nan=True))
    except (TypeError, ValueError):
        return False


def _run(graph: Graph, walk: Any) -> tuple[str, Trace]:
    root = graph.root.item
    arguments: tuple[Any, ...] = (root,)
    if walk is None and graph.is_library and graph.seed is not None:
        leaves = {vertex.item for vertex in graph.vertices if not vertex.inputs}
        walk, arguments = propagate, (root, graph.seed, count_consumers(root), leaves, True)
    elif walk is None and graph.has_variables:
        walk = walks.backward_branches if hasattr(root.creator, "inputs") else walks.backward_loop
    elif walk is None:
        walk = backward_order
    elif python_function(walk) is None:
        raise UserError(_("`walk` must be a function written in Python, passed without parentheses."))
    return python_function(walk).__name__, WalkTracer(graph, walk).run(*arguments)


def _lists_that_shrink(snapshots: list[Snapshot]) -> list[str]:
    """A walk's pending list, whatever its name, is the one that loses items."""
    names = {
        name: None
        for before, after in pairwise(snapshots)
        for name, local in after.locals.items()
        if local.sequence is not None
        and (old := before.locals.get(name))
        and old.sequence is local.sequence
        and local.length < old.length
    }
    return list(names)
