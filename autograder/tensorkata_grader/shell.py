"""Restart and Run All: a notebook's cells as they were saved, in IPython itself, going on after errors."""

import asyncio
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.profiledir import ProfileDir
from IPython.utils.text import SList
from traitlets.config import Config

from tensorkata_grader.outcome import Outcome
from tensorkata_grader.program import Check, Host, Result, RunAll, Step

MAX_CHECKS_IN_A_CELL = 20
MAY_HOLD_MAGIC = re.compile(r"(^|=)\s*[%!/,;]|\?", re.MULTILINE)
AWAIT = re.compile("await|async")
WARM_UP_CELLS = ("import numpy\nnumpy.arange(2), [1.0], {1: 'a'}", "def f():\n    print(1)\nf()", "1 / 0")
# What ipykernel adds to IPython. All of it is about the front end.
KERNEL_MAGICS = ("autosave", "clear", "connect_info", "edit", "less", "man", "more", "qtconsole")


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Looking for magics token by token would cost as much as running the cell."""
        return super().do_token_transforms(lines) if MAY_HOLD_MAGIC.search("".join(lines)) else lines


class _DisplayHook(DisplayHook):
    shell: "ZMQInteractiveShell"

    def compute_format_data(self, result: Any) -> Any:
        """A student's own `__repr__` may have an effect. What our cells show is only slow to format."""
        return ({}, {}) if self.shell.is_in_given_cell else super().compute_format_data(result)


class ZMQInteractiveShell(InteractiveShell):
    """A kernel that nobody watches. It keeps its files in `folder`, and starts no program.

    Code tells that it is in a notebook by this name, or by `IPKernelApp` among the settings.
    """

    def __init__(self, folder: str) -> None:
        settings = {
            "HistoryManager": {"enabled": False},
            "DisplayFormatter": {"active_types": ["text/plain"]},
            "IPKernelApp": {},
        }
        profile = ProfileDir(location=str(Path(folder, ".ipython")))
        super().__init__(
            ipython_dir=folder,
            profile_dir=profile,
            config=Config(settings),
            display_page=True,
            displayhook_class=_DisplayHook,
        )
        self.input_transformer_manager = _Transformer()
        self.is_in_given_cell = False
        self._on_statement: Callable[[], None] = lambda: None
        self._open_store = type(self.db)
        self.run_line_magic("load_ext", "storemagic")
        for name in KERNEL_MAGICS:
            self.register_magic_function(lambda line: None, "line", name)
        timeit = self.find_line_magic("timeit")
        self.register_magic_function(partial(_time_once, timeit), "line_cell", "timeit")

    def warm_up(self) -> None:
        """Run what any notebook does, so that no forked child has to load it. This starts no event loop."""
        with redirect_stdout(io.StringIO()):
            for source in WARM_UP_CELLS:
                self.run_cell(source, store_history=True)
        self.reset()

    def move_to(self, folder: str) -> None:
        """For a forked child, which cannot reach the folder that the shell was made in."""
        self.db = self._open_store(Path(folder, ".ipython"))
        self.home_dir = folder
        self.user_ns["_dh"][:] = [Path(folder)]

    def run_all(self, notebook: RunAll, host: Host) -> None:
        self._notebook, self._host, self._on_statement = notebook, host, host.progress
        self._calls: Counter[int] = Counter()
        with self._as_the_only_shell():
            for self._cell, source in enumerate(notebook.cells):
                self.is_in_given_cell = self._cell in notebook.given
                host.attempt(Step(self._cell), partial(self._run, source))

    @contextmanager
    def _as_the_only_shell(self) -> Iterator[None]:
        """For `IPython.get_ipython` and `display`. The capstone runs this inside a learner's kernel."""
        singleton: Any = InteractiveShell
        outer, singleton._instance = singleton._instance, self
        try:
            yield
        finally:
            singleton._instance = outer

    def _run(self, source: str) -> Outcome | None:
        def run() -> Outcome | None:
            result = self.run_cell(source, store_history=self._cell not in self._notebook.restored)
            return None if result.success else Outcome(error=type(result.error_in_exec).__name__)

        async def in_event_loop() -> Outcome | None:
            return run()

        # A kernel runs every cell in its event loop. IPython starts that itself only for a cell that awaits.
        if self.is_in_given_cell or _has_running_loop() or self._awaits(source):
            return run()
        failure: Outcome | None = get_asyncio_loop().run_until_complete(in_event_loop())
        return failure

    def _awaits(self, source: str) -> bool:
        try:
            return bool(AWAIT.search(source)) and self.should_run_async(
                source, transformed_cell=self.transform_cell(source)
            )
        except Exception:
            return False

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython would compile every cell once more to find out."""
        return bool(AWAIT.search(raw_cell)) and super().should_run_async(raw_cell, **options)

    def check_fails(self, name: str, answer: Any) -> bool:
        """What the course's `check` does here."""
        check = Check(Step(self._cell, self._calls[self._cell]), name)
        self._calls[self._cell] += 1
        if check.step.index < MAX_CHECKS_IN_A_CELL and (report := self._host.examine(check, answer)):
            self._host.record(check, Result.of(report))
        return check in self._notebook.failing

    async def run_code(self, *args: Any, **kwargs: Any) -> Any:
        self._on_statement()
        return await super().run_code(*args, **kwargs)

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Formatting one costs more than running the notebook does."""
        sys.last_type, sys.last_value, sys.last_traceback = sys.exc_info()

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}

    def system(self, cmd: str) -> None:
        self.user_ns["_exit_code"] = 0

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | str:
        return SList() if split else ""

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass


def _time_once(timeit: Any, line: str = "", cell: str | None = None) -> Any:
    """Unless told how often, `%timeit` would repeat its code for seconds."""
    if not re.match(r"(-\w+ +(\d+ +)?)*-[oqtc]*n", line):
        line = f"-n1 {line}"
    return timeit(line, cell)


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
