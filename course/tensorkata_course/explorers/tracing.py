"""Run a backward walk under a trace function, and keep a snapshot from before each of its statements.

A statement is one step however Python runs it: versions differ in the events that they send for comprehensions.
"""

import inspect
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from time import monotonic
from types import CodeType, FrameType
from typing import Any

from tensorkata_course.explorers.graph_model import Graph, Vertex
from tensorkata_course.explorers.listing import SourceLines, listing_of
from tensorkata_course.explorers.values import brief, error_line
from tensorkata_grader import Stopped

MOST_STEPS = 1500
MOST_FRAMES = 150
MOST_LINES = 1_000_000  # including those of functions that are stepped over
MOST_SECONDS = 10
MOST_ITEMS = 120
STEPPED_OVER = ("count_consumers", "count_uses")


@dataclass(frozen=True)
class Local:
    """A local variable. A collection has `items`, and `vertices` are those that it names or holds."""

    text: str = ""
    items: tuple[str, ...] | None = None
    vertices: tuple[Vertex, ...] = ()
    length: int = 0
    sequence: object = None  # the list itself, to recognise it when it is returned


@dataclass(frozen=True)
class Snapshot:
    listing: SourceLines
    line: int | None
    stack: tuple[str, ...]
    locals: dict[str, Local]
    gradients: dict[Vertex, str]
    turns: int


@dataclass
class Trace:
    """`turns` are the vertices whose `backward` was called. `gradients` are the values at the end."""

    snapshots: list[Snapshot] = field(default_factory=list)
    turns: list[Vertex] = field(default_factory=list)
    gradients: dict[Vertex, Any] = field(default_factory=dict)
    result: Any = None
    error: str | None = None
    stopped: bool = False


def python_function(walk: Any) -> Any:
    """The function that a call of `walk` runs, or None if it is not written in Python."""
    while isinstance(walk, partial):
        walk = walk.func
    function = inspect.unwrap(getattr(walk, "__func__", walk))
    return function if inspect.isfunction(function) else None


class Tracer:
    def __init__(self, graph: Graph, walk: Callable[..., Any]) -> None:
        self.graph, self.walk, self.function = graph, walk, python_function(walk)
        self.trace = Trace()
        self._listings = [listing_of(self.function.__code__)]
        self._listing_by_code: dict[CodeType, SourceLines] = {}
        self._frames: dict[FrameType, str] = {}
        self._latest: dict[FrameType, int] = {}
        self._first_seen: dict[str, int] = {}
        self._lines = 0
        self._deadline: float | None = None

    def run(self, *arguments: Any) -> Trace:
        outer = sys.gettrace()
        with self.graph.fresh_gradients():
            self._deadline = monotonic() + MOST_SECONDS
            sys.settrace(self._on_call)
            try:
                result = self.walk(*arguments)
                self.trace.result = list(result) if inspect.isgenerator(result) else result
            except Stopped:
                self._deadline = None
            except (Exception, SystemExit) as error:  # the learner's bug, which is what they came to watch
                self.trace.error = error_line(error)
            finally:
                self._deadline = None
                sys.settrace(outer)
        return self.trace

    def resume(self, frame: FrameType | None) -> None:
        if self._deadline is not None:
            while frame is not None and frame.f_code is not Tracer.run.__code__:
                frame.f_trace, frame = self._on_event, frame.f_back
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code is Stopped.__del__.__code__ or code is Tracer.resume.__code__:
            return None
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        is_method = code.co_argcount and code.co_varnames[0] == "self"
        if code is self.function.__code__ or (
            frame.f_globals is self.function.__globals__
            and not (is_method or code.co_name.startswith("<") or code.co_name in STEPPED_OVER)
        ):
            self._frames[frame] = f"{code.co_name}({self._spell(first) if code.co_argcount else ''})"
        elif is_method and code.co_name == "backward" and (vertex := self.graph.find(first)):
            self.trace.turns.append(vertex)
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            self._lines += 1
            too_long = self._lines > MOST_LINES or monotonic() > (self._deadline or 0)
            if too_long or len(self.trace.snapshots) > MOST_STEPS or len(self._frames) > MOST_FRAMES:
                self.trace.stopped = True
                raise Stopped(self.resume)
        if frame not in self._frames or self.trace.stopped:
            return self._on_event
        line = self._listing(frame.f_code).starts.get(frame.f_lineno, frame.f_lineno)
        if event == "line" and self._latest.get(frame) != line:
            self._latest[frame] = line
            self._snapshot(frame, line)
        elif event == "exception":
            self._latest[frame] = -1
        elif event == "return":
            if len(self._frames) == 1 and self._latest.get(frame) != -1:
                self._snapshot(frame, None)
            del self._frames[frame]
        return self._on_event

    def _listing(self, code: CodeType) -> SourceLines:
        if code not in self._listing_by_code:
            around = next((listing for listing in self._listings if listing.holds(code)), None)
            self._listing_by_code[code] = around or listing_of(code)
            self._listings.append(self._listing_by_code[code])
        return self._listing_by_code[code]

    def _snapshot(self, frame: FrameType, line: int | None) -> None:
        values = dict(frame.f_locals)
        for name in sorted(values):
            self._first_seen.setdefault(name, len(self._first_seen))
        described = {
            name: self._describe(values[name])
            for name in sorted(values, key=self._first_seen.__getitem__)
            if not inspect.isroutine(values[name])
        }
        gradients = self.trace.gradients
        if self.graph.is_library and isinstance(held := values.get("gradients"), dict):
            gradients.update({vertex: grad for node, grad in held.items() if (vertex := self.graph.find(node))})
        gradients.update({vertex: getattr(vertex.item, "grad", None) for vertex in self.graph.variables()})
        shown = {vertex: brief(grad, 16) for vertex, grad in gradients.items() if grad is not None}
        stack, listing = tuple(self._frames.values()), self._listing(frame.f_code)
        self.trace.snapshots.append(Snapshot(listing, line, stack, described, shown, len(self.trace.turns)))

    def _spell(self, value: Any) -> str:
        if vertex := self.graph.find(value):
            return vertex.name if vertex.item is value else f"{vertex.name}.creator"
        if type(value) is tuple and any(map(self.graph.find, value[:3])):
            return f"({', '.join(map(self._spell, value[:3]))})"
        if type(value) is int and (vertex := self.graph.find_by_id(value)):
            return f"id({vertex.name})"
        return brief(value, 16)

    def _describe(self, value: Any) -> Local:
        if vertex := self.graph.find(value):
            return Local(self._spell(value), vertices=(vertex,))
        if not isinstance(value, list | tuple | deque | set | frozenset | dict):
            return Local(brief(value, 28))
        members = list(islice(value, MOST_ITEMS))
        if isinstance(value, set | frozenset):
            members.sort(key=self._spell)
        items = [self._spell(member) for member in members]
        if isinstance(value, dict):
            items = [f"{item}: {self._spell(value[key])}" for item, key in zip(items, members, strict=True)]
        heads = (member[0] if type(member) is tuple and member else member for member in members)
        vertices = tuple(filter(None, map(self.graph.find, heads)))
        is_sequence = isinstance(value, list | deque)
        brackets = "[]" if is_sequence else "()" if isinstance(value, tuple) else "{}"
        return Local(brackets, tuple(items), vertices, len(value), value if is_sequence else None)
