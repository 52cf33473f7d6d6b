"""Settle each exercise: by the repaired notebook, and where that does not pass, by Restart and Run All.

A pass from either counts. The repaired run goes first only because it is much cheaper.
"""

from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass, replace

from tensorkata_grader.intake.answers import Answers
from tensorkata_grader.intake.cells import Cell
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.submission import Submission
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Check, Ending, Result, Results, Step, Work, failure_of
from tensorkata_grader.verdict import Verdict

MAX_RUNS_AS_SAVED = 16
# An answer that raises one of these may lack something that another cell provides, however plain it looks.
LACKING = {"AttributeError", "ImportError", "KeyError", "NameError", "RecursionError"}
# An answer that raises one of these may work on the student's own computer.
BLOCKED = {"ImportError", "ModuleNotFoundError", "PermissionError"}

Judge = Callable[[str, Result], Verdict]


@dataclass(frozen=True)
class Choice:
    """The answer that counts.

    cell     where it stands
    check    the trial that `result` is of, if there was one
    caller   under Run All, the cell that made that check
    stopped  the cells that hung or ended Python on the way to it, and how
    """

    cell: Cell
    result: Result
    verdict: Verdict
    check: Check | None = None
    caller: Cell | None = None
    stopped: tuple[tuple[Cell, Ending], ...] = ()

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


Scoring = Generator[Work, Results, dict[str, Choice]]


def score(submission: Submission, names: Collection[str], judge: Judge, *, always_run_all: bool = False) -> Scoring:
    """Yields what to run, is sent the results, and returns the choices. `always_run_all` prefers that run's passes."""
    program = submission.repaired(names)
    results = (yield program) if program.goals else Results()
    choices = {name: _from_repaired(submission, submission.answers[name], results, judge) for name in names}
    wanted = [name for name in names if always_run_all or _is_in_doubt(submission.answers[name], choices[name])]
    if wanted:
        for name, found in (yield from _run_all(submission, wanted, judge)).items():
            choices[name] = _better(choices[name], found)
    return choices


def _from_repaired(submission: Submission, answers: Answers, results: Results, judge: Judge) -> Choice:
    name, cells = answers.name, submission.cells
    mine = {line.step for line in answers.lines}
    stopped = [(cells[at.cell], ending) for at, ending in results.stopped.items() if at in mine]
    definitions = {Check(line.step, name): line for line in answers.definitions}
    check = next((check for check in reversed(results.checks) if check in definitions), None)
    cell, result = answers.likeliest.cell, Result.of(answers.unrun)
    # What merely reuses the name takes the stub's place only if it is an answer.
    if check and (results.checks[check].answered or definitions[check] not in answers.reusers):
        cell, result = definitions[check].cell, results.checks[check]
        if results.stopped.get(check) == "wall_clock":
            stopped.append((cell, "wall_clock"))
    elif check is None and answers.lines:  # the run was given up before it came to this answer
        result = Result.of(Report(fatal=failure_of("crashed")))
    return Choice(cell, result, judge(name, result), check, stopped=tuple(stopped))


def _is_in_doubt(answers: Answers, choice: Choice) -> bool:
    return not choice.passed and not (answers.stands_alone() and LACKING.isdisjoint(choice.result.errors))


def _run_all(submission: Submission, wanted: list[str], judge: Judge) -> Scoring:
    """For each exercise, its first check that passed, or else its last.

    A failed check raises, which the student's process cannot know. Where that may matter, it is told and runs again.
    """
    notebook, cells = submission.as_saved(wanted)
    choices: dict[str, Choice] = {}
    for _ in range(MAX_RUNS_AS_SAVED):
        results = yield notebook
        stopped = [(at.step if isinstance(at, Check) else at, ending) for at, ending in results.stopped.items()]
        checks = sorted(check for check in results.checks if 0 <= check.step.cell < len(cells))
        unforeseen: dict[int, Check] = {}
        for check in checks:
            name, at, result = check.name, check.step.cell, results.checks[check]
            if at in unforeseen:  # a kernel might not have come to this call
                continue
            verdict = judge(name, result)
            if name in wanted and not (name in choices and choices[name].passed):
                hung = tuple((cells[step.cell], ending) for step, ending in stopped if 0 <= step.cell <= at)
                cell = _answer_above(submission.answers[name], cells[: at + 1])
                choices[name] = Choice(cell, result, verdict, check, cells[at], hung)
            raises = verdict.status != "passed" and not verdict.hidden
            if raises and check not in notebook.failing and not _ends_cell(check, cells[at], checks):
                unforeseen[at] = check
        if not unforeseen or results.stopped or all(name in choices and choices[name].passed for name in wanted):
            break
        notebook = replace(notebook, failing=(*notebook.failing, *unforeseen.values()))
    return choices


def _ends_cell(check: Check, cell: Cell, checks: list[Check]) -> bool:
    is_last_call = all(other.step != Step(check.step.cell, check.step.index + 1) for other in checks)
    last = cell.parsed.statements[-1].shape if cell.parsed.statements else ""
    return is_last_call and last.startswith("Expr(value=Call(func=Name(id='check'")


def _answer_above(answers: Answers, cells: list[Cell]) -> Cell:
    own = [cell for cell in cells if not cell.untouched]
    defining = [cell for cell in own if cell.parsed.binds(answers.name)]
    return (defining or [cell for cell in own if cell.role == answers.name] or own or [answers.likeliest.cell])[-1]


def _better(repaired: Choice, as_saved: Choice) -> Choice:
    """Of two failures, the one that got as far as calling an answer with all its names."""
    got_further = as_saved.result.answered and "NameError" not in as_saved.result.errors
    fell_short = not repaired.result.answered or "NameError" in repaired.result.errors
    if as_saved.passed or (not repaired.passed and got_further and fell_short):
        return as_saved
    by_clock = tuple(item for item in as_saved.stopped if item[1] == "wall_clock" and not repaired.passed)
    return replace(repaired, stopped=repaired.stopped + by_clock)


def notes_on(submission: Submission, choices: dict[str, Choice]) -> list[Note]:
    ran_all = any(choice.caller for choice in choices.values())
    notes = [*submission.notes, *([] if ran_all else submission.left_out)]
    for name, choice in choices.items():
        answers, cell, result = submission.answers[name], choice.cell, choice.result
        notes += [
            Note("cell_skipped", name, at.number) for at, _ending in choice.stopped if choice.passed or at != cell
        ]
        notes += [Note("name_reused", reused) for reused in result.restored]
        if choice.caller and choice.passed:
            notes.append(Note("run_all", name))
            continue
        if any(line.cell != cell for line in answers.reusers):
            notes.append(Note("name_reused", name))
        if not answers.is_present:
            notes.append(Note("no_answer", name))
        elif cell.cell_type != "code":
            notes.append(Note("not_code", name, cell.number))
        elif cell.role != name:
            notes.append(Note("elsewhere", name, cell.number))
        if len(answers.shapes) > 1:
            notes.append(Note("several" if choice.passed else "other_answers", name, cell.number))
        if not choice.passed:
            notes += [Note("missing_module", module) for module in result.missing]
            reads_command = any("attr='getoutput'" in line.statement.shape for line in answers.needs)
            if not result.missing and (reads_command or BLOCKED.intersection(result.errors)):
                notes.append(Note("blocked", name))
            if any(ending == "wall_clock" for _cell, ending in choice.stopped):
                notes.append(Note("wall_clock", name))
    return notes
