"""What the gradebook holds, as records: an assignment, one student's entry for it, and each of their grades."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tensorkata_course.teach.evidence.record import Marks
from tensorkata_course.teach.rubrics import tidy


@dataclass(frozen=True)
class Grade:
    """`ticks` are the rubric items behind `manual`. `scale` is its points over those that were handed out."""

    auto: float | None
    manual: float | None
    extra: float | None
    needs_a_look: bool
    ticks: tuple[str, ...] | None = None
    scale: float = 1

    @property
    def score(self) -> float | None:
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + (self.extra or 0)


@dataclass
class GradebookEntry:
    """`grades` are by grade id, and `comments` are the instructor's own, by answer.

    file, key      the kept file that was scored, and the `lesson_key` that judged it
    our_extension  the extension as we last wrote it. Any other was given in nbgrader.
    """

    id: str
    timestamp: datetime | None
    extension: timedelta
    penalty: float
    file: str
    key: str
    our_extension: timedelta
    grades: dict[str, Grade] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def earned(self) -> float:
        return sum(grade.score or 0 for grade in self.grades.values())

    @property
    def is_scored(self) -> bool:
        """Stock nbgrader leaves empty rows behind when it fails."""
        return all(grade.score is not None for name, grade in self.grades.items() if name.endswith("-check"))

    def marks(self, student: str) -> Marks | None:
        """What a person has given, if anything."""
        grades = {cell: grade for cell, grade in self.grades.items() if grade.scale}
        scores = {cell: tidy(grade.manual / grade.scale) for cell, grade in grades.items() if grade.manual is not None}
        ticks = {cell: list(grade.ticks) for cell, grade in grades.items() if grade.ticks is not None}
        extra = {cell: grade.extra for cell, grade in self.grades.items() if grade.extra}
        to_review = [cell for cell in scores if self.grades[cell].needs_a_look]
        return (
            Marks(self.file, student, scores, extra, to_review, self.comments, ticks)
            if scores or extra or self.comments
            else None
        )


@dataclass(frozen=True)
class Assignment:
    """All but `answer_cells` are by grade id; the cells' values are row ids.

    points      what each is worth now
    handed_out  what the source notebook says that it is worth
    reweighted  the points that we last wrote in place of those, and that its scores are out of
    """

    id: str
    notebook: str
    due: datetime | None
    points: dict[str, float]
    graded_cells: dict[str, str]
    answer_cells: dict[str, str]
    handed_out: dict[str, float]
    reweighted: dict[str, float]

    @property
    def max_score(self) -> float:
        return sum(self.points.values())
