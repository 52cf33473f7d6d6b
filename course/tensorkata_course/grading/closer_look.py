"""How much more to find out about a failed answer, once it has its grade."""

from dataclasses import dataclass

from tensorkata_course.checking.repairs import search_for
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake import Plan


@dataclass(frozen=True)
class CloserLook:
    """
    fresh    confirm findings on fresh cases, and show a smaller one
    repairs  search for a repair
    borrow   with pieces of the model answers
    """

    fresh: bool = False
    repairs: bool = False
    borrow: bool = False

    def plan(self, lesson: Lesson, seed: str | None, exercise: str, cell: str) -> Plan:
        fresh = lesson.fresh(exercise) if self.fresh else None
        search = search_for(lesson, exercise, cell, fresh, borrow=self.borrow) if self.repairs else None
        return Plan(lesson.key(exercise, seed), fresh, search)
