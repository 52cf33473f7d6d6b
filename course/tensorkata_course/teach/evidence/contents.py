"""What each kept notebook holds, as far as choosing among a student's files needs. Nothing is run."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, current_language
from tensorkata_course.notebook.read import UnreadableNotebook, read_notebook
from tensorkata_course.notebook.recognise import declared, find_work
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.evidence.record import Record
from tensorkata_course.teach.folder import read_record, write_record
from tensorkata_grader.intake import checksum

Kind = Literal["work", "work in another lesson", "blank", "unreadable", "another notebook", "no notebook"]


@dataclass(frozen=True)
class Content:
    """`answers` counts the exercises attempted. `cells` has a checksum of each cell that the student has changed.

    Only `read_content` gives the `cause`: it is in the current language, so `Contents` does not store it.
    """

    kind: Kind
    cause: str = ""
    answers: int = 0
    cells: list[str] = field(default_factory=list)

    def is_within(self, other: "Content") -> bool:
        return set(self.cells) <= set(other.cells)


def read_content(path: Path, lesson: Lesson) -> Content:
    try:
        notebook = read_notebook(path)
        name, work = declared(notebook)[0], find_work(lesson, notebook)
    except UserError as error:
        return Content("unreadable", error.cause if isinstance(error, UnreadableNotebook) else str(error))
    except Exception as error:  # one notebook must not stop the class, even through a fault of ours
        return Content(
            "unreadable", _("The grader cannot read it: {kind}: {error}").format(kind=type(error).__name__, error=error)
        )
    is_other = name not in (None, lesson.name)
    if not work.has_exercises:
        what = (
            _("This is the lesson {name}.").format(name=repr(name)[:80])
            if is_other
            else _("None of the lesson's exercises is in it.")
        )
        return Content("another notebook", what)
    answers = sum(work.likeliest(exercise).is_real for exercise in lesson.exercise_ids)
    own = [cell for cell in work.cells if cell.number and not cell.untouched and cell.source.strip()]
    cells = sorted({checksum(cell.source) for cell in own})
    if not answers and not any(work.written.values()) and not any(cell.role in lesson.exercise_ids for cell in own):
        return Content("blank", cells=cells)
    return Content("work in another lesson" if is_other else "work", answers=answers, cells=cells)


class Contents:
    """Reads each file once, and remembers it for as long as `edition`, of tensorkata and the lesson, stays the same."""

    def __init__(self, record: Record, lesson: Lesson, memory: Path, edition: str) -> None:
        self._record, self._lesson, self._memory, self._edition = record, lesson, memory, edition
        stored = read_record(memory)
        self._known = stored.get("files", {}) if stored.get("edition") == edition else {}
        self._saved = len(self._known)
        self._causes: dict[tuple[str, str], str] = {}

    def of(self, file: str) -> Content:
        if not self._record.path(file).is_file():
            return Content("unreadable")
        if file not in self._known:
            self._known[file] = asdict(replace(self._read(file), cause=""))
        return Content(**self._known[file])

    def cause(self, file: str) -> str:
        """Why it holds no work. Few files are asked about, so it is read again for this."""
        if not self._record.path(file).is_file():
            return _("Its copy, attempts/{file}, has been deleted. Collect it again.").format(file=file)
        known = self._causes.get((file, current_language()))
        return self._read(file).cause if known is None else known

    def _read(self, file: str) -> Content:
        content = read_content(self._record.path(file), self._lesson)
        self._causes[file, current_language()] = content.cause
        return content

    def save(self) -> None:
        if len(self._known) > self._saved:
            write_record(self._memory, {"edition": self._edition, "files": self._known})
            self._saved = len(self._known)
