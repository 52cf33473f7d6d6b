"""What a button of Formgrader runs, in a process of its own: `teach grade` or `teach feedback` on one lesson.

Formgrader heads its dialog with success or failure for the student who was clicked, so the exit code is about them.
"""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path

from tensorkata_course import cli
from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.results import read_result
from tensorkata_course.teach.review import doubt_lines
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary


def press(command: str, root: Path, lesson: str, student: str) -> bool:
    """`student` is empty for the button of a whole assignment."""
    if command == "grade":
        with suppress(UserError, OSError):  # the command will meet it too, and say so
            _expire_result(root, lesson, student)
    sys.argv = ["tensorkata", "teach", command, lesson, "--course", str(root)]
    said = io.StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(said):
            if not _has_run():
                return False
        with open_class(root) as classroom:
            ledger = classroom.settle(classroom.folder.lesson(lesson))
        has_worked = _is_graded(ledger, student) if command == "grade" else _has_page(ledger, student)
        # First, as the dialog shows few lines, and the command may say much of a large class.
        if remarks := str(_remarks(command, ledger, student, has_worked)).strip():
            print(remarks, end="\n\n")
        return has_worked
    finally:
        print(f"$ tensorkata teach {command} {lesson}", said.getvalue(), sep="\n", end="")


def _has_run() -> bool:
    try:
        cli.main()
    except SystemExit as stop:
        return stop.code in (None, 0, 1)  # 1 may be about someone else's work
    return True


def _expire_result(root: Path, lesson: str, student: str) -> None:
    """The button grades again, as is wanted once a missing module is installed. `--force` would do the whole class."""
    with open_class(root) as classroom:
        folder = classroom.folder
        if student in folder.submitters(lesson) and (result := read_result(folder, student, lesson)):
            replace(result, key="").save(folder, student, lesson)


def _is_graded(ledger: Ledger, student: str) -> bool:
    standing = ledger.standings.get(student)
    return bool(standing and standing.result and standing.result.key)


def _has_page(ledger: Ledger, student: str) -> bool:
    return any(standing.result and student in ("", standing.student.id) for standing in ledger.in_state("graded"))


def _remarks(command: str, ledger: Ledger, student: str, has_worked: bool) -> Summary:
    summary, standing = Summary(), ledger.standings.get(student)
    if student and not has_worked:
        if command == "grade":
            summary.headline = _("The work of {student} was not graded.").format(student=student)
        else:
            summary.headline = _("No page was written for {student}.").format(student=student)
    if standing and standing.state == "held":
        held = _("The grade of {student} is held:").format(student=student)
        summary.blocks.append([held, *doubt_lines(ledger, standing.doubts)])
    if len(list(ledger.folder.handout("source", ledger.lesson.name).parent.glob("*.ipynb"))) > 1:
        note = _("This covers {lesson}.ipynb alone, and no other notebook of the assignment.")
        summary.notes.append(note.format(lesson=ledger.lesson.name))
    return summary


if __name__ == "__main__":
    command, root, lesson, student = sys.argv[1:]
    sys.exit(not press(command, Path(root), lesson, student))
