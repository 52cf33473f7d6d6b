"""An IPython extension for the browser, where the stop button cannot reach a running cell.

It ends a cell that loops, recurses or prints without end. Checks have a watch of their own, with tighter limits.
A learner who needs more can raise the limits below.
"""

import sys
from collections.abc import Callable
from time import perf_counter
from types import CodeType
from typing import Any

from tensorkata_course.language import _

# For one call of a function in a cell, or one statement: a long training run is many short calls, and is let be.
LOOP_SECONDS = 20.0
# Each piece of output is a message to the page, and a flood of those does freeze it.
MAX_OUTPUTS = 4000
# Overflowing the browser's own stack kills the kernel. In Chromium, 700 calls through `sorted` can do that.
MAX_CALLS = 560
CELL_FILES = "<ipython-input-"
TOOL = 4


class Runaway(KeyboardInterrupt):
    """Not an Exception, so `except Exception` lets it through."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def load_ipython_extension(shell: Any) -> None:
    _limit_loops(shell)
    _limit_output(shell)
    _limit_recursion(shell)


def _limit_recursion(shell: Any) -> None:
    """Pyodide gives each cell room for 1,000 calls whatever the limit, so the room is measured and cut each time."""
    usual = sys.getrecursionlimit()

    def cut(_cell: object) -> None:
        sys.setrecursionlimit(max(MAX_CALLS, sys.getrecursionlimit() - _calls_left() + MAX_CALLS))

    shell.events.register("pre_run_cell", cut)
    shell.events.register("post_run_cell", lambda _result: sys.setrecursionlimit(usual))


def _calls_left() -> int:
    try:
        return _calls_left() + 1
    except RecursionError:
        return 0


def _limit_loops(shell: Any) -> None:
    monitoring: Any = vars(sys)["monitoring"]  # the browser's Python is newer than the oldest that we support
    started: dict[int, float] = {}

    def on_start(code: CodeType, _offset: int) -> Any:
        if not code.co_filename.startswith(CELL_FILES):
            return monitoring.DISABLE
        started[id(code)] = perf_counter()
        return None

    def on_jump(code: CodeType, _offset: int, _target: int) -> Any:
        if not code.co_filename.startswith(CELL_FILES):
            return monitoring.DISABLE
        if perf_counter() - started.setdefault(id(code), perf_counter()) > LOOP_SECONDS:
            message = _("Stopped: the loop near line {line} ran for {seconds} seconds. Can it ever end?")
            raise Runaway(message.format(line=sys._getframe(1).f_lineno, seconds=f"{LOOP_SECONDS:g}"))
        return None

    events = monitoring.events
    monitoring.use_tool_id(TOOL, "tensorkata")
    monitoring.register_callback(TOOL, events.PY_START, on_start)
    monitoring.register_callback(TOOL, events.PY_RESUME, on_start)
    monitoring.register_callback(TOOL, events.JUMP, on_jump)
    monitoring.set_events(TOOL, events.PY_START | events.PY_RESUME | events.JUMP)
    shell.events.register("pre_run_cell", lambda _cell: started.clear())


def _limit_output(shell: Any) -> None:
    count = 0

    def counted(send: Callable[..., Any]) -> Callable[..., Any]:
        def sending(*arguments: Any, **options: Any) -> Any:
            nonlocal count
            count += 1
            if count > MAX_OUTPUTS:
                count = 0
                raise Runaway(_("Stopped: this cell kept on printing. Is there a loop that never ends?"))
            return send(*arguments, **options)

        return sending

    def start_again(_cell: object) -> None:
        nonlocal count
        count = 0

    # The kernel's streams are not yet `sys.stdout` and `sys.stderr` while it loads extensions.
    stream = sys.modules["pyodide_kernel.display"].LiteStream
    stream.write = counted(stream.write)
    shell.display_pub.publish = counted(shell.display_pub.publish)
    shell.events.register("pre_run_cell", start_again)
