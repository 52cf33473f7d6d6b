"""Run a function, look at its graph after each line, and see how each backward pass ends."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

import tensorkata as tk
from tensorkata.graph import mode, recording
from tensorkata.storage import Storage
from tensorkata_course.explorers.libraries import is_torch, no_warnings
from tensorkata_course.explorers.saved_model import Ledger, Moment, Operation, gradient_lines
from tensorkata_course.explorers.saved_names import globals_used, is_tensor, named_tensors
from tensorkata_course.explorers.tracing import Snapshot, Tracer
from tensorkata_course.explorers.values import brief, error_line

BACKWARD_FUNCTIONS = {
    ("tensorkata.backward", "backward"),
    ("tensorkata.autograd.gradients", "grad"),
    ("torch.autograd", "backward"),
    ("torch.autograd", "grad"),
}


@dataclass
class BackwardPass:
    """`operations` are those under its starting point, as they stood when it began. `caller` is None if we ran it."""

    operations: list[Operation]
    caller: str | None
    error: str | None = None


class SavedTracer(Tracer):
    def __init__(self, function: Callable[[], Any]) -> None:
        super().__init__(function)
        self.ledger = Ledger()
        self.moments: list[Moment] = []
        self.passes: list[BackwardPass] = []
        code = self.function.__code__
        self._place = Snapshot(self._listing(code), code.co_firstlineno, (), {})
        self._globals: dict[str, None] = {}
        self._named: list[tuple[str, Any]] = []
        self._roots: list[Any] = []
        self._kept: list[tuple[str, Any]] = []
        self.name = self.function.__name__
        self._backward_frame: FrameType | None = None
        self._raised: BaseException | None = None
        self._raised_at = self._depth = 0

    def run_through_backward(self) -> None:
        with no_warnings():
            with ExitStack() as restore:  # a function that is stopped may leave a `no_grad` open
                restore.enter_context(recording(mode.recording))
                if torch := sys.modules.get("torch"):
                    restore.enter_context(torch.set_grad_enabled(torch.is_grad_enabled()))
                result = self.run().result
            if self.trace.error:  # leave out the lines that only tidied up
                del self.moments[self._raised_at + 1 :]
            elif is_tensor(result) and not self.trace.stopped and self._awaits_backward(result):
                self._run_backward(result)
        self._named, self._roots, self._kept, self._raised, self.trace.result = [], [], [], None, None
        self.ledger = Ledger()

    def _awaits_backward(self, result: Any) -> bool:
        return not self.passes or (result.requires_grad and all(each.caller == "grad" for each in self.passes))

    def _run_backward(self, result: Any) -> None:
        """The graph and the leaves may outlive the function, so the graph is retained and each `.grad` put back."""
        self._begin_pass([result], None)
        leaves = [graphs.leaf(node) for graphs, node in self.ledger.nodes_under([result])]
        before = [(leaf, leaf.grad) for leaf in [*leaves, result if result.is_leaf else None] if leaf is not None]
        try:
            for leaf, _grad in before:
                leaf.grad = None
            result.backward((sys.modules["torch"] if is_torch(result) else tk).ones_like(result), retain_graph=True)
            self.moments.append(replace(self.moments[-1], gradients=gradient_lines(self._named)))
        except Exception as error:
            self.passes[-1].error = error_line(error)
        finally:
            for leaf, grad in before:
                leaf.grad = grad

    def _begin_pass(self, roots: list[Any], caller: str | None) -> None:
        self._roots += roots  # the graph of `f(x).backward()` has no other holder
        operations = self.ledger.look(self._place, self._named, self._roots).operations
        reached = self.ledger.numbers_under(roots)
        self.passes.append(BackwardPass([each for each in operations if each.number in reached], caller))

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code, on_event = frame.f_code, super()._on_call(frame, event, argument)
        if self._backward_frame is not None:  # hooks and custom rules are part of the line that called backward
            self._frames.pop(frame, None)
        elif (frame.f_globals.get("__name__"), code.co_name) in BACKWARD_FUNCTIONS:
            self._backward_frame, given = frame, frame.f_locals[code.co_varnames[0]]
            self._find_tensors()
            self._begin_pass([*filter(is_tensor, given if isinstance(given, list | tuple) else [given])], code.co_name)
        elif frame.f_globals is self.function.__globals__ and not code.co_name.startswith(("<", "__init__")):
            self._frames.setdefault(frame, code.co_name)  # methods too: a layer's `forward` is where writes hide
        return on_event

    def on_method(self, name: str, owner: Any) -> None:
        if name == "note_write" and isinstance(owner, Storage):
            self.ledger.tk.note_write(owner)

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        error = argument[1] if event == "exception" and not isinstance(argument[1], StopIteration) else None
        if frame is self._backward_frame:
            if error is not None:
                self.passes[-1].error = error_line(error)
            elif event == "return":
                self._backward_frame = None
        elif frame in self._frames and not self.trace.stopped:
            if error is not None and error is not self._raised:
                self._raised, self._raised_at = error, len(self.moments)
                self._end_line(error_line(error))
            elif event == "return":
                self._roots += [argument] if is_tensor(argument) else []
                if len(self._frames) > 1:  # what happens next belongs to the rest of the caller's line
                    self._end_line()
                    caller, self._depth = list(self._frames)[-2], len(self._frames) - 1
                    if caller.f_code.co_name == "<lambda>":  # it only supplies arguments, and has no names to show
                        self.name, self._kept = frame.f_code.co_name, _variables(frame)
                    listing = self._listing(caller.f_code)
                    self._place = Snapshot(listing, listing.starts.get(caller.f_lineno, caller.f_lineno), (), {})
        return super()._on_event(frame, event, argument)

    def snapshot(self, frame: FrameType, line: int | None) -> Snapshot:
        self._end_line()
        if len(self.moments) > 1 and len(self._frames) > self._depth and _is_idle(*self.moments[-2:]):
            del self.moments[-1]  # a line that has only made a call so far gets its step when the call returns
        self._depth = len(self._frames)
        place = Snapshot(self._listing(frame.f_code), line, (), {})
        if line is not None:
            self._place = place
        return place

    def _end_line(self, error: str | None = None) -> None:
        if error is None and self.moments and self.moments[-1].error and self.moments[-1].place is self._place:
            return
        self._find_tensors()
        self.moments.append(replace(self.ledger.look(self._place, self._named, self._roots), error=error))
        self._roots = []

    def _find_tensors(self) -> None:
        namespace = self.function.__globals__
        variables = []
        for frame in self._frames:
            self._globals |= dict.fromkeys(globals_used(frame.f_code))
            variables += _variables(frame)
        variables += [(name, namespace[name]) for name in self._globals if name in namespace]
        variables += self._kept if len(self._frames) == 1 else []
        self._named = named_tensors(variables, namespace.get("__name__", ""))

    def spell(self, value: Any, length: int = 16) -> str:
        return brief(value, length)


def _variables(frame: FrameType) -> list[tuple[str, Any]]:
    code, values = frame.f_code, frame.f_locals
    in_order = dict.fromkeys([*code.co_varnames, *code.co_cellvars, *code.co_freevars])
    return [(name, values[name]) for name in in_order if name in values]


def _is_idle(before: Moment, after: Moment) -> bool:
    has_written = any(store.version != before.stores.get(key, store).version for key, store in after.stores.items())
    return before.operations == after.operations and not has_written
