"""Find skills by what a user typed: lessons' names, numbers, ranges or folders, and skills' ids."""

import re
from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, half_width
from tensorkata_course.practising.problems import Topic, topics_of
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson, suggestion
from tensorkata_course.sources.faults import SourceError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.structure import source_faults

RANGE = re.compile(r"([0-9]{1,4})[-–]([0-9]{1,4})")


def built_in_topics() -> list[Topic]:
    return topics_of(*built_in_lessons().values())


def find_topics(values: Sequence[str]) -> list[Topic]:
    """In the course's order, then an author's lessons by name, however they were listed. By default, all of ours."""
    named = [topic for value in values for name in _names(value) for topic in _topics(name)]
    found: dict[str, Topic] = {}
    folders: dict[str, Path] = {}
    for topic in named if values else built_in_topics():
        if folders.setdefault(topic.lesson.name, topic.lesson.folder) != topic.lesson.folder:
            raise UserError(_("Two of the lessons are called {name}. Rename one.").format(name=repr(topic.lesson.name)))
        found.setdefault(topic.name, topic)
    return sorted(found.values(), key=_place)


def _place(topic: Topic) -> tuple[bool, str, int]:
    return not topic.lesson.is_built_in, topic.lesson.name, list(topic.lesson.skills).index(topic.skill.id)


def _names(value: str) -> list[str]:
    """A folder's own path may have commas and spaces."""
    path = Path(value)
    if path.is_dir() or (_is_lesson(path.parent) and path.name.isidentifier()):
        return [value]
    names = re.findall(r"[^,、，\s]+", value) or [value]
    return [half_width(name) if re.fullmatch(r"[\d－-]+", name) else name for name in names]


def _is_lesson(folder: Path) -> bool:
    return folder != Path() and (folder / "lesson.py").is_file()


def _topics(name: str) -> list[Topic]:
    if (ends := RANGE.fullmatch(name)) and not _is_lesson(Path(name)):
        first, last = sorted(find_lesson(end).name for end in ends.groups())
        return _with_skills(name, *(lesson for known, lesson in built_in_lessons().items() if first <= known <= last))
    try:
        lesson = find_lesson(name)
    except UserError:
        if name.lower() == "all":
            return built_in_topics()
        several = [FolderLesson(path.parent) for path in sorted(Path(name).glob("*/lesson.py"))] if name else []
        return _with_skills(name, *several) if several else [_skill(name)]
    return _with_skills(name, lesson)


def _with_skills(name: str, *lessons: FolderLesson) -> list[Topic]:
    if not (topics := topics_of(*lessons)):
        message = _("There are no skills in {name}. A lesson lists them in its skills.py.")
        raise UserError(message.format(name=repr(name)))
    for lesson in lessons:
        if not lesson.is_built_in and (faults := source_faults(lesson, [])):
            raise SourceError(faults[0])
    return topics


def _skill(name: str) -> Topic:
    """One of ours by its id, or an author's as FOLDER/id."""
    path = Path(name)
    if _is_lesson(path.parent):
        wanted, topics = path.name, _with_skills(str(path.parent), FolderLesson(path.parent))
    else:
        wanted, topics = name.lower(), built_in_topics()
    known = {topic.skill.id: topic for topic in topics}
    if wanted not in known:
        message = _("There is no lesson or skill {name}.").format(name=repr(name))
        raise UserError(message + suggestion(wanted, [*built_in_lessons(), *known]))
    return known[wanted]
