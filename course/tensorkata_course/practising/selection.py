"""Find skills by what a user typed."""

from collections.abc import Iterable

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.practising.problems import Topic, topics_of
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson, suggestion
from tensorkata_course.sources.faults import SourceError
from tensorkata_course.sources.structure import source_faults


def built_in_topics() -> list[Topic]:
    return topics_of(*built_in_lessons().values())


def find_topics(names: Iterable[str]) -> list[Topic]:
    """Each name is a skill's id, or a lesson's name, number or folder."""
    return list({topic.name: topic for name in names for topic in _named(name)}.values())


def _named(name: str) -> list[Topic]:
    skills = {topic.name: topic for topic in built_in_topics()}
    if name.lower() in skills:
        return [skills[name.lower()]]
    try:
        lesson = find_lesson(name)
    except UserError:
        message = _("There is no lesson or skill {name}.").format(name=repr(name))
        raise UserError(message + suggestion(name, [*built_in_lessons(), *skills])) from None
    if not lesson.is_built_in and (faults := source_faults(lesson, lesson.languages[:1])):
        raise SourceError(*faults)
    if not lesson.skills:
        raise UserError(_("The lesson {name} has no skills.py, and so no problems.").format(name=lesson.name))
    return topics_of(lesson)
