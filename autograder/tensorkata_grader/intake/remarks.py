"""What there is to say about a notebook once it has been run."""

import re
from collections.abc import Iterator

from tensorkata_grader.intake.answers import Answers
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.scoring import Choice, Scores
from tensorkata_grader.intake.submission import Submission

# An answer that raises one of these may work on the student's own computer.
BLOCKED = {"ImportError", "ModuleNotFoundError", "PermissionError"}
LACKS_FILE = {"FileNotFoundError", "AccessDenied"}  # the second is psutil's, for /proc
RUNS_SCRIPT = re.compile(r"%run |\bexec\(open\(")


def notes_on(submission: Submission, scores: Scores) -> list[Note]:
    answers = {choice.cell for choice in scores.choices.values()}
    failed = {choice.cell for choice in scores.choices.values() if not choice.passed}
    written = {cell for cells in submission.written_in.values() for cell in cells}
    notes = list(submission.notes)
    for cell in submission.cells:
        if cell in scores.stopped and cell not in failed:
            notes.append(Note("cell_skipped", cell=cell.number))
        elif cell in scores.raised and cell.role is None and cell not in answers | written:
            notes.append(Note("scratch", cell=cell.number))
        if cell.cell_type == "code" and cell.parsed.has_commands:
            notes.append(Note("magics"))
    for name, choice in scores.choices.items():
        notes += _on_place(submission.answers[name], choice)
        if not choice.passed:
            notes += _on_failure(submission.answers[name], choice, scores)
    return notes


def _on_place(answers: Answers, choice: Choice) -> Iterator[Note]:
    name, cell = answers.name, choice.cell
    yield from (Note("name_reused", reused) for reused in choice.result.restored)
    if not choice.caller and any(line.cell != cell for line in answers.reusers):
        yield Note("name_reused", name)
    if not (answers.is_present or choice.caller):
        yield Note("no_answer", name)
    elif cell.cell_type != "code":
        yield Note("not_code", name, cell.number)
    elif cell.role != name:
        yield Note("elsewhere", name, cell.number)
    if len(answers.shapes) > 1:
        yield Note("several" if choice.passed else "other_answers", name, cell.number)


def _on_failure(answers: Answers, choice: Choice, scores: Scores) -> Iterator[Note]:
    result = choice.result
    yield from (Note("missing_module", module) for module in result.missing)
    reads_command = any("attr='getoutput'" in line.statement.shape for line in answers.needs)
    lacks_script = "NameError" in result.errors and any(RUNS_SCRIPT.search(cell.source) for cell in scores.raised)
    if reads_command or lacks_script or LACKS_FILE.intersection(result.errors):
        yield Note("missing_file", answers.name)
    elif not result.missing and BLOCKED.intersection(result.errors):
        yield Note("blocked", answers.name)
    stop = choice.verdict.actual.stopped if choice.verdict.actual else None
    if stop in ("endless", "memory") and not result.answered and answers.likeliest.is_real:
        yield Note("not_tried", answers.name)
    if choice.timed_out:
        yield Note("wall_clock", answers.name)
