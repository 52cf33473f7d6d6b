"""What `tensorkata quiz` does, from its options to what it says at the end."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.practising.problems import Topic
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.quiz.as_json import can_hold
from tensorkata_course.quiz.drawing import Quiz, draw_quiz, plan
from tensorkata_course.quiz.help import MOST_PROBLEMS
from tensorkata_course.quiz.outputs import backups, find_format, outputs_of, require_room, write_together
from tensorkata_course.skills import LEVELS


def make_quiz(
    out: Path,
    lessons: Sequence[str],
    *,
    count: int,
    versions: int,
    level: int | None,
    seed: str | None,
    format_name: str | None,
) -> list[str]:
    """Returns the lines to print."""
    _require_numbers(count, versions, level)
    format_name = find_format(format_name, out)
    outputs = outputs_of(out, format_name)
    for output in outputs:
        require_room(output)
    chosen = find_topics(lessons)
    topics = [topic for topic in chosen if format_name != "json" or topic.skill.form == "value"]
    if not topics:
        raise UserError(_("JSON holds only problems that ask for the value of `answer`, and these skills have none."))
    seed = secrets.token_hex(8) if seed is None else seed
    slots = plan(topics, LEVELS if level is None else [level], count, seed)
    quiz = draw_quiz(slots, versions, seed, lambda posed: format_name != "json" or can_hold(posed))
    contents = {output.path: output.render(quiz) for output in outputs}
    kept = backups(contents, outputs)
    write_together(contents, kept)
    return [
        *(_("Written: {path}").format(path=output.path) for output in outputs),
        *(_("The earlier key is kept as {path}.").format(path=path) for path in kept.values()),
        _("Versions: {versions}. Problems in each: {count}.").format(versions=versions, count=count),
        _("Seed: {seed}").format(seed=seed),
        *_shortfalls(quiz, chosen),
    ]


def _require_numbers(count: int, versions: int, level: int | None) -> None:
    for option, number in (("--count", count), ("--versions", versions)):
        if number < 1:
            raise UserError(_("{option} must be 1 or more.").format(option=option))
    if count * versions > MOST_PROBLEMS:
        raise UserError(_("--count times --versions may be at most {most}.").format(most=MOST_PROBLEMS))
    if level is not None and level not in LEVELS:
        raise UserError(_("--level is 1, 2 or 3."))


def _shortfalls(quiz: Quiz, chosen: Sequence[Topic]) -> Iterator[str]:
    covered = {topic.lesson.name for topic in quiz.topics}
    if left_out := dict.fromkeys(topic.lesson.name for topic in chosen if topic.lesson.name not in covered):
        yield _("Lessons with no problem in this quiz: {lessons}.").format(lessons=", ".join(left_out))
    if repeats := quiz.repeats():
        skills = ", ".join(f"{name} ({count})" for name, count in repeats.items())
        yield _("These skills ran out of new problems, so some are repeated: {skills}.").format(skills=skills)
