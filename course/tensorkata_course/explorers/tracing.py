"""Run a function under a trace function, and keep a snapshot from before each of its statements.

A statement is one step however Python runs it: versions differ in the events that they send for comprehensions.
"""

import inspect
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from time import monotonic
from types import CodeType, FrameType
from typing import Any

from tensorkata_course.explorers.graph_model import Vertex
from tensorkata_course.explorers.listing import SourceLines, listing_of
from tensorkata_course.explorers.values import error_line
from tensorkata_grader import Stopped

MOST_STEPS = 1500
MOST_FRAMES = 150
MOST_LINES = 1_000_000  # including those of functions that are stepped over
MOST_SECONDS = 10
MOST_ITEMS = 120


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
    gradients: dict[Vertex, str] = field(default_factory=dict)
    turns: int = 0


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


class Tracer(ABC):
    stepped_over: tuple[str, ...] = ()

    def __init__(self, walk: Callable[..., Any]) -> None:
        self.walk, self.function = walk, python_function(walk)
        self.entries = {self.function.__code__}  # what is stepped through, with the functions beside it that it calls
        self.trace = Trace()
        self._listings = [listing_of(self.function.__code__)]
        self._listing_by_code: dict[CodeType, SourceLines] = {}
        self._frames: dict[FrameType, str] = {}
        self._latest: dict[FrameType, int] = {}
        self._first_seen: dict[str, int] = {}
        self._lines = 0
        self._deadline: float | None = None

    def run(self, *args: Any, **kwargs: Any) -> Trace:
        outer = sys.gettrace()
        self._deadline = monotonic() + MOST_SECONDS
        sys.settrace(self._on_call)
        try:
            result = self.walk(*args, **kwargs)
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
        if code in self.entries or (
            frame.f_globals is self.function.__globals__
            and not (is_method or code.co_name.startswith("<") or code.co_name in self.stepped_over)
        ):
            self._frames[frame] = f"{code.co_name}({self.spell(first) if code.co_argcount else ''})"
        elif is_method:
            self.on_method(code.co_name, first)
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
            self.trace.snapshots.append(self.snapshot(frame, line))
        elif event == "exception":
            self._latest[frame] = -1
        elif event == "return":
            if len(self._frames) == 1 and self._latest.get(frame) != -1:
                self.trace.snapshots.append(self.snapshot(frame, None))
            del self._frames[frame]
        return self._on_event

    def _listing(self, code: CodeType) -> SourceLines:
        if code not in self._listing_by_code:
            around = next((listing for listing in self._listings if listing.holds(code)), None)
            self._listing_by_code[code] = around or listing_of(code)
            self._listings.append(self._listing_by_code[code])
        return self._listing_by_code[code]

    def on_method(self, name: str, owner: Any) -> None:  # noqa: B027
        """A method is called. It is stepped over."""

    def snapshot(self, frame: FrameType, line: int | None) -> Snapshot:
        values = dict(frame.f_locals)
        for name in sorted(values):
            self._first_seen.setdefault(name, len(self._first_seen))
        described = {
            name: self.describe(values[name])
            for name in sorted(values, key=self._first_seen.__getitem__)
            if not inspect.isroutine(values[name])
        }
        return Snapshot(self._listing(frame.f_code), line, tuple(self._frames.values()), described)

    @abstractmethod
    def spell(self, value: Any, length: int = 16) -> str: ...

    def describe(self, value: Any) -> Local:
        if not isinstance(value, list | tuple | deque | set | frozenset | dict):
            return Local(self.spell(value, 28))
        members = members_of(value, self.spell)
        items = [self.spell(member) for member in members]
        if isinstance(value, dict):
            items = [f"{item}: {self.spell(value[key])}" for item, key in zip(items, members, strict=True)]
        is_sequence = isinstance(value, list | deque)
        brackets = "[]" if is_sequence else "()" if isinstance(value, tuple) else "{}"
        return Local(brackets, tuple(items), (), len(value), value if is_sequence else None)


def members_of(collection: Any, spell: Callable[[Any], str]) -> list[Any]:
    members = list(islice(collection, MOST_ITEMS))
    return sorted(members, key=spell) if isinstance(collection, set | frozenset) else members
