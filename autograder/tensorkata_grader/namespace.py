"""Run a repaired notebook among fresh names, statement by statement, and try its answers."""

import __future__

import ast
import builtins
import linecache
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from tensorkata_grader import wire
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.program import Check, Goal, Host, Program, Result, Step, missing_modules
from tensorkata_grader.trial import raised

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
NO_NAME = re.compile(r"name '(\w+)' is not defined")
IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


class _NoShell:
    """Stands in for IPython. Magics and commands do nothing, except that a module can be written to be imported."""

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            *options, path = line.split()
            with Path(Path(path).name).open("a" if options else "w", encoding="utf-8") as file:
                file.write(body)

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _ignore


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def run_prelude(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(source, names)
    return {name: value for name, value in names.items() if not name.startswith("_")}


class Namespace:
    def __init__(self, prelude: dict[str, Any], program: Program, host: Host) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        self._names = vars(module)
        self._names.update(prelude, get_ipython=_NoShell, display=_ignore)
        self._program, self._host, self._flags = program, host, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._modules = {name for name, value in prelude.items() if isinstance(value, ModuleType)}
        self._usable = {name: getattr(builtins, name) for name in program.called if hasattr(builtins, name)} | prelude
        self._restored: set[str] = set()
        self._failures: dict[Step, Outcome] = {}
        self._required = set(program.required)
        self._definitions = {step for goal in program.goals for step in goal.definitions}
        self._trees = {cell: ast.parse(source) for cell, source in program.sources.items()}
        for cell, source in program.sources.items():
            linecache.cache[f"<cell {cell}>"] = (len(source), None, [f"{line}\n" for line in source.split("\n")], "")

    def run(self) -> None:
        """An answer that lacks a name is tried again at the end: the cell that defines it may stand further down."""
        steps = list(self._program.steps)
        lacking: list[tuple[Goal, dict[str, Any]]] = []
        for goal in sorted(self._program.goals, key=lambda goal: goal.moment):
            self._run([step for step in steps if step.cell <= goal.moment])
            steps = [step for step in steps if step.cell > goal.moment]
            if self._try_answer(goal) or any(map(self._lacks_name, goal.definitions)):
                lacking.append((goal, dict(self._names)))
        if not lacking:
            return
        self._run(steps)
        at_end = dict(self._names)
        waiting = list(filter(self._lacks_name, self._program.steps))
        while waiting:
            self._run(waiting)
            still = list(filter(self._lacks_name, waiting))
            waiting = still if still != waiting else []
        late = {name: value for name, value in self._names.items() if name not in at_end or at_end[name] is not value}
        for goal, at_check in lacking:
            self._names.update(at_end | at_check | late)
            self._try_answer(goal)

    def _lacks_name(self, step: Step) -> bool:
        return step in self._failures and self._failures[step].error == "NameError"

    def _try_answer(self, goal: Goal) -> bool:
        """Returns whether it lacked a name."""
        defined = [step for step in goal.definitions if step not in self._failures]
        check = Check((defined or goal.definitions)[-1], goal.name)
        if defined and goal.name in self._names:
            report = self._host.examine(check, self._names[goal.name])
        else:
            report = Report(fatal=self._failures.get(check.step) or not_defined(goal.name))
        if report is None:
            return False
        failed_needs = tuple(self._failures[step] for step in goal.needs if step in self._failures)
        result = Result.of(report, failed_needs, tuple(sorted(self._restored)))
        self._host.record(check, self._with_failed_imports(goal, report, result))
        return "NameError" in result.errors

    def _with_failed_imports(self, goal: Goal, report: Report, result: Result) -> Result:
        """Where a name is lacking because an import failed, that failure is reported in place of the NameError."""
        # After `import jax.numpy as np` has failed, `np` is still there, and the answer may fail in any way.
        steps = (step for name, givers in goal.givers.items() if name != "*" for step in givers)
        failed = [self._failures[step] for step in steps if step in self._failures]
        if "NameError" in result.errors:
            outcomes = tuple(self._traced(goal, outcome) for outcome in report.outcomes)
            fatal = report.fatal and self._traced(goal, report.fatal)
            result = replace(result, report=wire.dumps(replace(report, outcomes=outcomes, fatal=fatal)))
            failed += [fatal] if fatal else outcomes
        return replace(result, missing=tuple(sorted({*result.missing, *missing_modules(failed)})))

    def _traced(self, goal: Goal, outcome: Outcome) -> Outcome:
        cause, seen = outcome, set[str]()
        while cause.error == "NameError" and (found := NO_NAME.match(cause.message)) and found[1] not in seen:
            seen.add(found[1])
            steps = goal.givers.get(found[1]) or goal.givers.get("*", ())
            cause = next((self._failures[step] for step in steps if step in self._failures), cause)
        if cause is outcome or cause.error not in IMPORT_ERRORS:
            return outcome
        return replace(cause, stopped=outcome.stopped, printed=outcome.printed)

    def _run(self, steps: list[Step]) -> None:
        for at, step in enumerate(steps):
            self._failures.pop(step, None)
            if failure := self._failure_above(step) or self._host.attempt(step, partial(self._execute, step)):
                self._failures[step] = failure
            if at + 1 == len(steps) or steps[at + 1].cell != step.cell:
                self._restore_names()

    def _failure_above(self, step: Step) -> Outcome | None:
        """As in Jupyter, an error higher up in its cell keeps an answer from being defined."""
        above = (Step(step.cell, index) for index in range(step.index if step in self._definitions else 0))
        return next((self._failures[at] for at in above if at in self._required and at in self._failures), None)

    def _execute(self, step: Step) -> Outcome | None:
        statement = ast.Module([self._trees[step.cell].body[step.index]], [])
        try:
            code = compile(statement, f"<cell {step.cell}>", "exec", self._flags, dont_inherit=True)
            self._flags |= code.co_flags & LAZY_ANNOTATIONS
            if awaited := eval(code, self._names):
                import asyncio

                asyncio.run(awaited)
        except BaseException as error:
            return replace(raised(error), stopped="cell_failed")
        return None

    def _restore_names(self) -> None:
        """Undo a cell's `sum = 0` or `np = 3` where the program goes on to call `sum` or to use `np`."""
        for name in (*self._modules, *self._program.called):
            if name not in self._names:
                continue
            value = self._names[name]
            if isinstance(value, ModuleType) if name in self._modules else callable(value):
                self._usable[name] = value
            elif name in self._usable:
                self._names[name] = self._usable[name]
                self._restored.add(name)


def not_defined(name: str) -> Outcome:
    return Outcome(error="NameError", stopped="cell_failed", message=f"name {name!r} is not defined")
