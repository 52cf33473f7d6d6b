"""Scores that may leave the class, and the CSV file in which they do."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.files import write_atomically
from tensorkata_course.language import ngettext
from tensorkata_course.teach.lms.labels import Cells
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import points_text

# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@dataclass(frozen=True)
class Column:
    """One lesson, and by student the scores that may leave. `excused` are written as such, where the LMS can say it."""

    ledger: Ledger
    scores: dict[str, float]
    excused: frozenset[str] = frozenset()

    @property
    def students(self) -> set[str]:
        return {*self.scores, *self.excused}

    @property
    def lesson(self) -> str:
        return self.ledger.lesson.name


def grades_text(count: int) -> str:
    return ngettext("{count} grade", "{count} grades", count).format(count=count)


def write_table(path: Path, rows: list[Cells]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    # Without the byte order mark, Excel reads the names in the system's own code page.
    write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"))


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) and value != "-" else value
    return "" if value is None else points_text(value)
