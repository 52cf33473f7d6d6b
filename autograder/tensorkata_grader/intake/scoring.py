"""Settle each exercise: by Restart and Run All, and where that does not pass, by a repaired notebook."""

import re
from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass, field, replace

from tensorkata_grader.intake.answers import Answers
from tensorkata_grader.intake.cells import Cell
from tensorkata_grader.intake.submission import Submission
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Check, Ending, Result, Results, Step, Work, failure_of
from tensorkata_grader.repair.repairing import Repair
from tensorkata_grader.verdict import Verdict

MAX_RUNS_AS_SAVED = 16
# An answer that raises one of these may lack what another cell should have given it, or has overwritten.
REPAIRABLE = {"AttributeError", "ImportError", "KeyError", "NameError", "NotImplementedError", "TypeError"}

Judge = Callable[[str, Result], Verdict]


@dataclass(frozen=True)
class Choice:
    """The answer that counts.

    cell       where it stands
    caller     the cell that checked it under Run All; None if it took a repair
    timed_out  whether the wall clock stopped it, or a cell that it may need
    origin     the run and the check that gave `result`
    """

    cell: Cell
    result: Result
    verdict: Verdict
    caller: Cell | None = None
    timed_out: bool = False
    origin: tuple[Work, Check] | None = None
    repair: Repair | None = None

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


@dataclass(frozen=True)
class Scores:
    """`raised` are the edited cells that raised under Run All, and `stopped` those that hung or ended Python."""

    choices: dict[str, Choice] = field(default_factory=dict)
    raised: set[Cell] = field(default_factory=set)
    stopped: set[Cell] = field(default_factory=set)


Scoring = Generator[Work, Results, Scores]


def score(submission: Submission, names: Collection[str], judge: Judge) -> Scoring:
    """Yields what to run, and is sent the results."""
    scores = yield from _run_all(submission, names, judge)
    choices = dict(scores.choices)
    doubtful = [name for name in names if _may_gain(submission, name, scores)]
    program = submission.repaired(doubtful)
    results = (yield program) if program.goals else Results()
    for name in doubtful:
        choices[name] = _better(choices.get(name), repaired_choice(submission, name, program, results, judge))
    scores.stopped.update(submission.cells[at.cell] for at in program.steps if at in results.stopped)
    return replace(scores, choices={name: choices[name] for name in names})


def _run_all(submission: Submission, names: Collection[str], judge: Judge) -> Scoring:
    """For each exercise, its first check that passed, or else its last.

    A failed check raises, which the student's process cannot know. Where that may matter, it is told and runs again.
    """
    notebook, cells = submission.as_saved()
    choices: dict[str, Choice] = {}
    for _ in range(MAX_RUNS_AS_SAVED):
        results = yield notebook
        as_run = replace(
            notebook,
            skipped=notebook.skipped | {at: how for at, how in results.stopped.items() if isinstance(at, Step)},
        )
        checks = sorted(check for check in results.checks if 0 <= check.step.cell < len(cells))
        unforeseen: dict[int, Check] = {}
        for check in checks:
            name, at, result = check.name, check.step.cell, results.checks[check]
            if at in unforeseen:  # a kernel might not have come to this call
                continue
            verdict = judge(name, result)
            if not (name in choices and choices[name].passed):
                cell = _answer_among(cells[: at + 1], submission.answers[name])
                timed_out = _timed_out(check, at, results.stopped)
                choices[name] = Choice(cell, result, verdict, cells[at], timed_out, (as_run, check))
            raises = verdict.status != "passed" and not verdict.hidden
            if raises and check not in notebook.failing and not _ends_cell(check, cells[at], checks):
                unforeseen[at] = check
        if not unforeseen or all(name in choices and choices[name].passed for name in names):
            break
        notebook = replace(notebook, failing=(*notebook.failing, *unforeseen.values()))
        notebook = replace(notebook, skipped=notebook.skipped | results.stopped)
    return Scores(
        # What only looks like an answer may be the stub of an older edition.
        {name: choice for name, choice in choices.items() if choice.passed or not choice.cell.untouched},
        {cell for at, cell in enumerate(cells) if Step(at) in results.raised and not cell.untouched},
        {cell for at, cell in enumerate(cells) if Step(at) in results.stopped},
    )


def _ends_cell(check: Check, cell: Cell, checks: list[Check]) -> bool:
    is_last_call = all(other.step != Step(check.step.cell, check.step.index + 1) for other in checks)
    last = cell.parsed.statements[-1].shape if cell.parsed.statements else ""
    return is_last_call and last.startswith("Expr(value=Call(func=Name(id='check'")


def _answer_among(cells: list[Cell], answers: Answers) -> Cell:
    """The cell to show as the answer that a check below `cells` got."""
    name, own = answers.name, [cell for cell in cells if not cell.untouched]
    found = [cell for cell in own if cell.parsed.binds(name)] or [cell for cell in own if cell.role == name]
    return (found or [cell for cell in own if re.search(rf"\b{name}\b", cell.source)] or [answers.home])[-1]


def _timed_out(check: Check, last_cell: int, stopped: dict[Step | Check, Ending]) -> bool:
    by_clock = (at for at, ending in stopped.items() if ending == "wall_clock")
    return any(at == check or (isinstance(at, Step) and at.cell <= last_cell) for at in by_clock)


def _may_gain(submission: Submission, name: str, scores: Scores) -> bool:
    """Whether a repair is worth running. Being wrong about this can lose a repair, never a pass under Run All."""
    if (choice := scores.choices.get(name)) is None:
        return True
    answers = submission.answers[name]
    cut_short = scores.raised | scores.stopped
    is_sound = answers.is_in_place and all(line.cell not in cut_short for line in answers.needs)
    may_lack = choice.verdict.status == "failed" and not REPAIRABLE.isdisjoint(choice.result.errors)
    return not choice.passed and (may_lack or not is_sound)


def repaired_choice(submission: Submission, name: str, program: Work, results: Results, judge: Judge) -> Choice:
    answers = submission.answers[name]
    definitions = {Check(line.step, name): line for line in answers.definitions}
    check = next((check for check in reversed(results.checks) if check in definitions), None)
    cell, result = answers.likeliest.cell, Result.of(answers.unrun)
    # What merely reuses the name takes the stub's place only if it is an answer.
    if check and (results.checks[check].answered or definitions[check] not in answers.reusers):
        cell, result = definitions[check].cell, results.checks[check]
    elif check:  # it may have been imported from a file that is not here
        result = replace(result, missing=results.checks[check].missing)
    elif answers.has_work:  # the run was given up before it came to this answer
        result = Result.of(Report(fatal=failure_of("crashed")))
    timed_out = check is not None and _timed_out(check, answers.moment, results.stopped)
    return Choice(cell, result, judge(name, result), timed_out=timed_out, origin=(program, check) if check else None)


def _better(as_saved: Choice | None, repaired: Choice) -> Choice:
    """Of two failures, the repaired one, unless only the other got as far as calling an answer with all its names."""
    if as_saved is None or repaired.passed:
        return repaired
    better = as_saved if _was_called(as_saved) and not _was_called(repaired) else repaired
    missing = tuple(dict.fromkeys(as_saved.result.missing + repaired.result.missing))
    timed_out = as_saved.timed_out or repaired.timed_out
    return replace(better, result=replace(better.result, missing=missing), timed_out=timed_out)


def _was_called(choice: Choice) -> bool:
    return choice.result.answered and "NameError" not in choice.result.errors
