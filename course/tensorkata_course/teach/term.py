"""The whole term by student: one cell for each lesson, and a total that says whether it is final."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.standings import Ledger, Standing

Kind = Literal["final", "unfinished", "held", "ungraded", "missing", "not_due", "excused"]

# Each has a sign of its own, so that nothing depends on colour alone.
SIGNS = {"late": "▾", "unfinished": "*", "held": "?", "ungraded": "○", "missing": "✗", "not_due": "·", "excused": "–"}


@dataclass(frozen=True)
class TermCell:
    kind: Kind
    max_score: float
    score: float | None = None
    days_late: int = 0

    @property
    def description(self) -> str:
        late = ngettext("Handed in {count} day late", "Handed in {count} days late", self.days_late)
        parts = [legend().get(self.kind), self.days_late and late.format(count=self.days_late)]
        return "; ".join(part for part in parts if part)


@dataclass(frozen=True)
class TermRow:
    student: Student
    cells: list[TermCell]

    @property
    def total(self) -> float:
        return sum(cell.score or 0 for cell in self.cells)

    @property
    def out_of(self) -> float:
        return sum(cell.max_score for cell in self.cells if cell.kind not in ("excused", "not_due"))

    @property
    def is_final(self) -> bool:
        return not any(cell.kind in ("unfinished", "held", "ungraded") for cell in self.cells)


def legend() -> dict[str, str]:
    return {
        "late": _("handed in late"),
        "unfinished": _("partly marked"),
        "held": _("grade held"),
        "ungraded": _("handed in, not graded"),
        "missing": _("not handed in"),
        "not_due": _("not due yet"),
        "excused": _("excused"),
    }


def term_rows(ledgers: Sequence[Ledger], now: datetime) -> list[TermRow]:
    """`now` is in UTC, without a zone, as deadlines are."""
    students = {name: standing.student for ledger in ledgers for name, standing in ledger.standings.items()}
    return [
        TermRow(student, [_cell(ledger, ledger.standings.get(name), now) for ledger in ledgers])
        for name, student in sorted(students.items())
    ]


def _cell(ledger: Ledger, standing: Standing | None, now: datetime) -> TermCell:
    worth = ledger.assignment.max_score
    if standing is None or standing.state == "missing":
        due = standing.case.deadline.latest if standing and standing.case.deadline else ledger.assignment.due
        return TermCell("not_due" if due and now - ledger.folder.grace <= due else "missing", worth)
    if standing.state == "excused":
        return TermCell("excused", worth)
    if standing.state == "graded":
        return TermCell("unfinished" if standing.awaiting else "final", worth, standing.score, standing.days_late)
    return TermCell("held" if standing.state == "held" else "ungraded", worth, None, standing.days_late)
