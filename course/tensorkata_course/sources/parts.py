"""The two parts of the course, and what its lists of lessons say about them."""

from collections.abc import Iterable

from tensorkata_course.language import _
from tensorkata_course.sources.lesson import Lesson

FIRST_OF_PART_TWO = 13


def in_parts(lessons: Iterable[Lesson]) -> dict[str, list[Lesson]]:
    """Built-in lessons, under the title of their part."""
    titles = (_("Part one: five ideas inside a tensor library"), _("Part two: from these five ideas to real PyTorch"))
    parts: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        is_in_part_two = int(lesson.name.partition("_")[0]) >= FIRST_OF_PART_TWO
        parts.setdefault(titles[is_in_part_two], []).append(lesson)
    return parts


def time_needed() -> str:
    return _(
        "We estimate 60 to 80 minutes a lesson for a fluent programmer, and 90 to 150 for a beginner. "
        "Each lesson marks a place to pause, about half way."
    )
