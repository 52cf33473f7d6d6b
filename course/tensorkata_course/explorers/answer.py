"""A learner's answer on a case that it fails, one statement at a time."""

import linecache
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tensorkata_course.explorers.code_drawing import code_drawing, local_text, locals_drawing, stack_drawing
from tensorkata_course.explorers.drawing import PAGE_WIDTH, Drawing, column, row, titled
from tensorkata_course.explorers.explorer import Caption, Scene, Stepper
from tensorkata_course.explorers.rounds import first_wrong_round, rounds_of
from tensorkata_course.explorers.tracing import Snapshot, Trace, Tracer, python_function
from tensorkata_course.language import _
from tensorkata_grader import Case, Facts, Key, Verdict, describe, functions_of, quiet, run_script


class _AnswerTracer(Tracer):
    def spell(self, value: Any, length: int = 16) -> str:
        return describe(value).replace("   ", " ")


class _FirstCallTraced(Exception):
    pass


def _trace(key: Key, case: Case, answer: Any) -> Trace | None:
    """Through the exercise's probe, which may prepare the arguments."""
    if case.observed:
        return _trace_script(key, case, answer)
    if python_function(answer) is None:
        return None
    tracer, trial = _AnswerTracer(answer), key.trial

    def traced(*args: Any, **kwargs: Any) -> None:
        tracer.run(*args, **kwargs)
        raise _FirstCallTraced

    given = trial.arguments(case)
    with quiet(), suppress(Exception):
        if trial.probe:
            trial.helper(trial.probe)(traced, *given.args, **given.kwargs)
        traced(*given.args, **given.kwargs)
    return tracer.trace if tracer.trace.snapshots else None


def _trace_script(key: Key, case: Case, answer: Any) -> Trace | None:
    """Every call that the script makes of the answer's own methods."""
    if not (functions := functions_of(answer)):
        return None
    tracer = _AnswerTracer(functions[0])
    tracer.walk = partial(run_script, key.trial, case, answer)
    tracer.entries = {function.__code__ for function in functions}
    with quiet():
        tracer.run()
    return tracer.trace if tracer.trace.snapshots else None


class AnswerExplorer(Stepper):
    @classmethod
    def of(cls, key: Key, verdict: Verdict, answer: Any, cell: str, mended: Any) -> "AnswerExplorer | None":
        assert verdict.case is not None and verdict.expected is not None
        if (trace := _trace(key, verdict.case, answer)) is None:
            return None
        right = (
            None
            if key.judge or key.trial.probe or isinstance(verdict.expected.value, Facts)
            else verdict.expected.value
        )
        return cls(verdict.exercise, trace, _trace(key, verdict.case, mended), right, cell)

    def __init__(self, name: str, trace: Trace, mended: Trace | None, right: Any, cell: str) -> None:
        super().__init__()
        self.name, self.trace, self.right = name, trace, right
        self.last, self.rounds = len(trace.snapshots) - 1, rounds_of(trace)
        self.all_locals = {name: local for state in trace.snapshots for name, local in state.locals.items()}
        self.home = trace.snapshots[0].listing.filename
        # IPython leaves out the blank lines at the top of a cell, and JupyterLab counts them.
        self.shift = _blank_lines(cell) - _blank_lines("".join(linecache.getlines(self.home)))
        self.turning, self.remark = first_wrong_round(trace, mended, right), ""
        if turning := self.turning:
            self.step = turning.step
            line = self._number(trace.snapshots[turning.step], turning.round.head)
            self.remark = turning.text.format(round=turning.round.number, line=line, **turning.values)

    def _number(self, state: Snapshot, line: int) -> int:
        return line + self.shift * (state.listing.filename == self.home)

    def poster(self) -> Scene:
        return self.scene_at(self.turning.step if self.turning else self.last)

    def scene_at(self, step: int) -> Scene:
        state = self.trace.snapshots[step]
        numbered = {at: f"{self._number(state, at):>2} {text}" for at, text in state.listing.lines.items()}
        has_raised = step == self.last and bool(self.trace.error)
        code = code_drawing(replace(state, listing=replace(state.listing, lines=numbered)), has_raised)
        variables = titled(_("Variables"), locals_drawing(state.locals, (), self.all_locals, code.width))
        stack = titled(_("Call stack"), stack_drawing(state.stack)) if len(state.stack) > 1 else Drawing()
        facts = [
            _("step {step} of {last}").format(step=step, last=self.last)
            + ": "
            + numbered.get(state.line or 0, "-").strip(),
            "; ".join(f"{name} = {local_text(local)}" for name, local in state.locals.items()),
        ]
        drawing = column([row([code, variables], gap=20, width=PAGE_WIDTH + 10), stack])
        return Scene(_("Stepping through {name}").format(name=self.name), drawing, facts, self._notes_at(step))

    def _notes_at(self, step: int) -> list[Caption]:
        trace, state = self.trace, self.trace.snapshots[step]
        notes = [Caption(self.remark)] if self.turning and step == self.turning.step else []
        if step < self.last:
            notes.append(Caption(_("The marked line is the next to run.")))
            if (current := self.rounds[step]) and current.head != state.line:
                text = _("This is round {round} of the loop in line {line}.")
                notes.append(Caption(text.format(round=current.number, line=self._number(state, current.head))))
        elif trace.stopped:
            notes.append(Caption(_("The run is too long to show more of."), "bad"))
        elif trace.error:
            notes.append(Caption(_("This line raised `{error}`").format(error=trace.error), "bad"))
        else:
            notes.append(Caption(_("It returned `{value}`.").format(value=describe(trace.result))))
            if self.right is not None:
                notes.append(Caption(_("The right result is `{value}`.").format(value=describe(self.right))))
        return notes


def _blank_lines(text: str) -> int:
    return len(text.splitlines()) - len(text.lstrip().splitlines())
