"""A learner marks their own answer in words against its rubric."""

import re
from textwrap import dedent

from tensorkata_course.card import Card, Prose
from tensorkata_course.language import _, current_language
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.record import Marked
from tensorkata_course.sources.lesson import Lesson

LIST_ITEM = re.compile(r"^(?:[-*+]|\d+[.)]) (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def rubric_items(lesson: Lesson, question: str) -> list[str]:
    rubric = lesson.text(f"{question}.rubric", current_language())
    return [dedent(item) for item in LIST_ITEM.findall(rubric)] or [rubric]


class Marking:
    def __init__(self, memory: Memory, lesson: Lesson, question: str) -> None:
        self.memory, self.lesson, self.question = memory, lesson, question
        self.items = rubric_items(lesson, question)
        saved = memory.history.marks.get(question, [])
        self.is_saved = len(saved) == len(self.items)
        self.points = list(saved) if self.is_saved else [False] * len(self.items)

    @property
    def title(self) -> str:
        return self.lesson.heading(f"{self.question}.task", current_language())

    def save(self) -> None:
        self.memory.add(Marked(self.question, list(self.points)))
        self.is_saved = True

    def result(self) -> Card:
        language = current_language()
        title = _("Your own mark: {score} of {total}").format(score=sum(self.points), total=len(self.points))
        model = Prose(self.lesson.text(f"{self.question}.answer", language), _("A model answer"))
        if all(self.points):
            return Card("passed", title, [model], language)
        return Card(
            "hint", title, [Prose(_("Add what is missing to your answer, and mark it again.")), model], language
        )
