"""What the search for a repair is given, and how its result is told."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import ndiff

from tensorkata_course.card import CardPart, Listing, Rows, Sentence
from tensorkata_course.language import _, ngettext
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Fresh
from tensorkata_grader.repair import Repair, Search


def search_for(lesson: Lesson, exercise: str, cell: str, fresh: Fresh | None, *, borrow: bool) -> Search:
    """A repair must pass the fresh cases too, so that it does not merely fit the public ones."""
    key = replace(lesson.key(exercise), mistakes={}, telltales={})
    if fresh:
        trial = replace(key.trial, cases=key.trial.cases + fresh.key.trial.cases)
        key = replace(key, trial=trial, expected=key.expected + fresh.key.expected)
    return Search(key, cell, lesson.cell(exercise).solved if borrow else "")


def where_to_change(lines: Sequence[int], is_addition: bool, cell: str, cases: int) -> list[CardPart]:
    """Says where, and nothing of what."""
    numbers = ", ".join(map(str, lines))
    if len(lines) > 1:
        place = _("A small change in lines {numbers}")
    else:
        place = _("Something added after line {numbers}") if is_addition else _("One change in line {numbers}")
    # Translators: {change} is one of the three messages above.
    message = ngettext("{change} makes the {count} case pass.", "{change} makes all {count} cases pass.", cases)
    typed = dict(enumerate(cell.split("\n"), 1))
    rows = [(_("line {number}").format(number=number), typed.get(number, "").strip()) for number in lines]
    return [Sentence(message.format(change=place.format(numbers=numbers), count=cases)), Rows(rows)]


def the_change(cell: str, repair: Repair) -> Listing:
    """A diff, with two lines around each change."""
    lines = [line for line in ndiff(cell.split("\n"), repair.mended.split("\n")) if not line.startswith("?")]
    changed = [at for at, line in enumerate(lines) if line[0] != " "]
    return Listing("\n".join(lines[max(changed[0] - 2, 0) : changed[-1] + 3]))
