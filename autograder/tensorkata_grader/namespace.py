"""Run a program's steps among fresh names, as a kernel would, to get at the answer that they define."""

import __future__

import ast
import builtins
import linecache
import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from tensorkata_grader.outcome import Outcome
from tensorkata_grader.program import Program, Step
from tensorkata_grader.trial import raised

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

# Runs one step, and returns its failure if it has one.
Attempt = Callable[[], Outcome | None]


class _Shell:
    """Stands in for IPython. Magics and commands do nothing, except that a module can be written to be imported."""

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            Path(Path(line.split()[-1]).name).write_text(body, encoding="utf-8")

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _ignore


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def run_prelude(source: str) -> dict[str, Any]:
    vars(builtins).update(get_ipython=_Shell, display=_ignore)
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(source, names)
    return {name: value for name, value in names.items() if not name.startswith("_")}


class Namespace:
    def __init__(self, prelude: dict[str, Any], program: Program, announce: Callable[[Step], None]) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(module)
        self.names.update(prelude)
        self.restored: set[str] = set()
        self.missing: set[str] = set()
        self._program, self._announce, self._flags = program, announce, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._modules = {name for name, value in prelude.items() if isinstance(value, ModuleType)}
        self._usable = {name: getattr(builtins, name) for name in program.called if hasattr(builtins, name)} | prelude
        self._trees = {cell: ast.parse(source) for cell, source in program.sources.items()}
        for cell, source in program.sources.items():
            linecache.cache[f"<cell {cell}>"] = (len(source), None, [f"{line}\n" for line in source.split("\n")], "")

    def define(self, name: str, supervise: Callable[[Attempt], Outcome | None] = operator.call) -> Outcome | None:
        """Run the steps, and return why `name` has no value if it has none. `supervise` makes each attempt."""
        failure = self._run(supervise)
        if failure is None and name not in self.names:
            return Outcome(error="NameError", stopped="cell_failed", message=f"name {name!r} is not defined")
        return failure

    def _run(self, supervise: Callable[[Attempt], Outcome | None]) -> Outcome | None:
        steps = list(self._program.steps)
        while True:
            # A step that lacks a name is tried again: the cell that defines the name may stand further down.
            waiting: list[tuple[Step, Outcome]] = []
            for at, step in enumerate(steps):
                failure = supervise(partial(self._try, step))
                if failure and failure.error == "NameError":
                    waiting.append((step, failure))
                elif failure and step.required:
                    return failure
                if at + 1 == len(steps) or steps[at + 1].cell != step.cell:
                    self._restore_names()
            if len(waiting) in (0, len(steps)):
                return next((failure for step, failure in waiting if step.required), None)
            steps = [step for step, _failure in waiting]

    def _try(self, step: Step) -> Outcome | None:
        self._announce(step)
        statement = ast.Module([self._trees[step.cell].body[step.index]], [])
        try:
            code = compile(statement, f"<cell {step.cell}>", "exec", self._flags, dont_inherit=True)
            self._flags |= code.co_flags & LAZY_ANNOTATIONS
            if awaited := eval(code, self.names):
                import asyncio

                asyncio.run(awaited)
        except BaseException as error:
            if isinstance(error, ModuleNotFoundError) and error.name:
                self.missing.add(error.name)
            return replace(raised(error), stopped="cell_failed")
        return None

    def _restore_names(self) -> None:
        """Undo a cell's `sum = 0` or `np = 3` where the program goes on to call `sum` or to use `np`."""
        for name in (*self._modules, *self._program.called):
            if name not in self.names:
                continue
            value = self.names[name]
            if isinstance(value, ModuleType) if name in self._modules else callable(value):
                self._usable[name] = value
            elif name in self._usable:
                self.names[name] = self._usable[name]
                self.restored.add(name)
