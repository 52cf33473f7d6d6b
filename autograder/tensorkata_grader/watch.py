"""Run a learner's code under a trace function, which counts its steps and sees what it calls.

Tracing needs no signal, thread or child process, so it works alike in a kernel, on Windows and in a browser.
"""

import dis
import sys
from collections.abc import Callable
from functools import lru_cache
from time import perf_counter, process_time
from types import CodeType, FrameType
from typing import Any

from tensorkata_grader.outcome import Stop
from tensorkata_grader.rules import BUILT_IN_SUM, Rules, owner_of, package_of

# All three limit one call. Steps are the same on every machine; the clocks catch loops made of few, slow steps.
ENDLESS_STEPS = 10_000_000
ENDLESS_CPU_SECONDS = 3.0
ENDLESS_WALL_SECONDS = 8.0
STEPS_BETWEEN_ASKING = 12


class Stopped(BaseException):
    """Raised into the learner's code by a trace function. Not an Exception, so `except Exception` lets it through."""

    def __init__(self, resume: Callable[[FrameType | None], None]) -> None:
        self.resume = resume

    def __del__(self) -> None:
        # Python removes a trace function that raises. If this exception is freed while that code still runs, a bare
        # `except:` has caught it, and tracing must start again.
        self.resume(sys._getframe().f_back)


class Watch:
    """Watches the calls of one answer. After `run`, `stopped`, `culprit` and `place` say what went wrong.

    `steps` counts the lines of the learner's that the last run took, and `calls` all its calls of Python functions.
    `must_stop`, if set, is asked every few steps.
    """

    def __init__(self, rules: Rules, max_steps: int | None, wall_seconds: float = ENDLESS_WALL_SECONDS) -> None:
        self.rules = rules
        self.max_steps = max_steps or ENDLESS_STEPS
        self.overrun: Stop = "too_slow" if max_steps else "endless"
        self.wall_seconds, self.cpu_seconds = wall_seconds, ENDLESS_CPU_SECONDS
        self.calls = 0
        self.must_stop: Callable[[FrameType], bool] | None = None
        self.stopped: Stop | None = None
        self.culprit = ""
        self.place: tuple[str, int] | None = None
        self._running = False
        self._inspected: dict[int, CodeType] = {}
        self._harmless: dict[int, CodeType] = {}
        self._counted_by_opcode: set[int] = set()
        self._packages_seen: set[str] = set()
        self._allowed_builtins: set[tuple[Any, str]] = set()
        self._active: set[int] = set()
        self._on_step = self._step_counter()
        self._started = self._cpu_started = 0.0

    @property
    def steps(self) -> int:
        return self.max_steps - self._steps_left()

    def run(self, function: Callable[[], Any]) -> Any:
        self._on_step, self.calls = self._step_counter(), 0
        self._active.clear()
        self._started, self._cpu_started = perf_counter(), process_time()
        outer_trace, outer_profile = sys.gettrace(), sys.getprofile()
        self._running = True
        sys.setprofile(self._on_builtin if self.rules.watches_builtins else None)
        sys.settrace(self._on_call)
        try:
            return function()
        finally:
            self._running = False
            sys.settrace(outer_trace)
            sys.setprofile(outer_profile)

    def resume(self, frame: FrameType | None) -> None:
        if not self._running:
            return
        while frame is not None and frame.f_code is not Watch.run.__code__:
            if owner_of(package_of(frame)) == "learner":
                frame.f_trace = self._on_step
            frame = frame.f_back
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        self.calls += 1
        if id(code) in self._harmless:
            return None
        if id(code) not in self._inspected:
            if code.co_name == "find_spec" and frame.f_back and frame.f_back.f_code.co_name == "_find_spec":
                return None  # an `import` asks every package's finder, which is no use of that package
            package = package_of(frame)
            if owner_of(package) != "learner":
                if not (name := self.rules.forbidden_call(package, code.co_name)):
                    self._harmless[id(code)] = code
                elif frame.f_back is not None:
                    self._blame_caller(frame.f_back, name)
                return None
            self._inspected[id(code)] = code
            self._inspect(frame)
        if id(code) in self._counted_by_opcode:
            frame.f_trace_opcodes = True
        if self.rules.no_recursion:
            if id(code) in self._active:
                self._disqualify("recursion", frame.f_back or frame)
            self._active.add(id(code))
        return self._on_step

    def _on_builtin(self, frame: FrameType, event: str, function: Any) -> None:
        if event != "c_call":
            return
        identity = function.__module__ or type(function.__self__), function.__name__
        if identity in self._allowed_builtins:
            return
        if name := self.rules.forbidden_builtin(function):
            self._blame_caller(frame, name)
        else:
            self._allowed_builtins.add(identity)

    def _step_counter(self) -> Callable[[FrameType, str, Any], Any]:
        """The trace function for one call. It runs for every line, and a closure's variables are the fastest."""
        steps_left, next_look = self.max_steps, perf_counter() + self.cpu_seconds
        next_ask = max(steps_left - STEPS_BETWEEN_ASKING, 0) if self.must_stop else 0
        self._steps_left: Callable[[], int] = lambda: steps_left

        def on_step(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal steps_left, next_look, next_ask
            if event == "return":
                self._active.discard(id(frame.f_code))
            elif event != "exception":
                steps_left -= 1
                if steps_left < next_ask or perf_counter() > next_look:
                    next_ask = max(next_ask - STEPS_BETWEEN_ASKING, 0) if steps_left < next_ask else next_ask
                    if steps_left < 0 or (self.must_stop and self.must_stop(frame)) or self._is_out_of_time():
                        self._disqualify(self.overrun, frame)
                        raise Stopped(self.resume)
                    next_look = perf_counter() + 0.05  # the CPU clock is too slow to read at every step
            return self._on_step

        return on_step

    def _is_out_of_time(self) -> bool:
        spent = process_time() - self._cpu_started
        return spent > self.cpu_seconds or perf_counter() - self._started > self.wall_seconds

    def _inspect(self, frame: FrameType) -> None:
        if sys.version_info < (3, 12) and _has_one_line_loop(frame.f_code):
            self._counted_by_opcode.add(id(frame.f_code))
        if self.rules.no_loops and self.rules.has_loop(frame):
            self._disqualify("loops", None)
        if self.rules.attributes and (name := self.rules.forbidden_mention(frame, self._packages_seen)):
            self._disqualify("forbidden", None, name)

    def _blame_caller(self, caller: FrameType, name: str) -> None:
        """What a library or a probe calls is its own business; only the learner's calls count."""
        frame: FrameType | None = caller
        while frame is not None and owner_of(package_of(frame)) == "standard":
            frame = frame.f_back
        if frame is not None and owner_of(package_of(frame)) == "learner":
            self._disqualify("loops" if self.rules.no_loops and name == BUILT_IN_SUM else "forbidden", frame, name)
        elif frame is not None and frame.f_code is call_answer.__code__:
            self._disqualify("forbidden", None, name)

    def _disqualify(self, reason: Stop, frame: FrameType | None, culprit: str = "") -> None:
        if self.stopped is None:
            self.stopped, self.culprit = reason, culprit
            self.place = (frame.f_code.co_filename, frame.f_lineno) if frame else None


def run_watched(function: Callable[[], Any]) -> Any:
    """Call a function that runs a learner's code, under no rule but that it must end. Raises `Stopped` if not."""
    watch = Watch(Rules(()), None)
    result = watch.run(function)
    if watch.stopped:
        raise Stopped(watch.resume)
    return result


@lru_cache(maxsize=256)
def _has_one_line_loop(code: CodeType) -> bool:
    """As `while True: pass` does, on one line. Python 3.11 reports no line for that, so its opcodes are counted."""
    if bytes((dis.opmap["JUMP_BACKWARD"], 1)) not in code.co_code:  # which is much faster than `dis`
        return False
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in dis.get_instructions(code))


def call_answer(answer: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Every answer is called from here. So a forbidden function with this caller was handed in as the answer."""
    return answer(*args, **kwargs)
