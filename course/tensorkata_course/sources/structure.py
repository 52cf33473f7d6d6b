"""Check that a lesson's files fit together, without running any answer."""

import re
from collections.abc import Iterator

from tensorkata_course.language import COMPLETE_LANGUAGES, _
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.faults import Fault, SourceError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.translations import findings, has_broken_emphasis
from tensorkata_grader import Exercise


def source_faults(lesson: FolderLesson, languages: list[str] | None = None) -> list[Fault]:
    """What stops `lesson` from being built in `languages`, by default all that it has or must have."""
    try:
        faults = _cell_faults(lesson) or _skill_faults(lesson) or _block_faults(lesson)
        required = COMPLETE_LANGUAGES if lesson.is_built_in else ()
        for language in sorted({*lesson.languages, *required}) if languages is None else languages:
            if language != lesson.languages[0] and (language in lesson.languages or language in required):
                # A community's translation may have gaps, and falls back to the original when that changes.
                allowed: tuple[str, ...] = () if language in required else ("missing",)
                if lesson.is_built_in and language not in required:
                    allowed = ("missing", "unreviewed", "stale", "orphaned")
                faults += [item.fault for item in findings(lesson, language) if item.state not in allowed]
            if language in lesson.languages:
                faults += [
                    Fault(
                        lesson.prose_path(language),
                        block.line,
                        _("`{block}` shows a literal **").format(block=block.id),
                    )
                    for block in lesson.blocks(language).values()
                    if has_broken_emphasis(block.text)
                ]
    except SourceError as error:
        return list(error.faults)
    return faults


def reason_block(exercise: str, forbidden: str) -> str:
    """The id of the optional block that says why a task forbids a function. `tril_` shares that of `tril`."""
    return f"{exercise}.forbidden.{forbidden.rpartition('.')[2].removesuffix('_')}"


def skill_block(skill: str, *part: str) -> str:
    return ".".join(["skill", skill, *part])


def skill_blocks(lesson: FolderLesson) -> Iterator[str]:
    for name, skill in lesson.skills.items():
        yield skill_block(name)
        yield from (skill_block(name, "mistake", mistake) for mistake in skill.mistakes)
        if skill.form != "value":
            yield skill_block(name, "ask")


def name_problem(name: str) -> str | None:
    """An own lesson's name becomes a file, an assignment and a gradebook column, beside those of ours."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        return _("name a lesson's folder with English letters, digits, _ and - only")
    return (
        _("`{name}` is the name of a built-in lesson").format(name=name) if name.lower() in built_in_lessons() else None
    )


def _cell_faults(lesson: FolderLesson) -> list[Fault]:
    path = lesson.folder / "lesson.py"
    faults = [
        Fault(path, cell.line, _("`{name}` is not in EXERCISES").format(name=cell.id))
        for cell in lesson.cells
        if cell.kind == "exercise" and cell.id not in lesson.exercises
    ]
    faults += [
        Fault(
            lesson.folder / "exercises.py",
            line_of(lesson, name),
            _("`{name}` has no [exercise] cell in lesson.py").format(name=name),
        )
        for name in lesson.exercises
        if name not in lesson.exercise_ids
    ]
    if not lesson.is_built_in and (problem := name_problem(lesson.name)):
        faults.append(Fault(path, 1, problem))
    if lesson.cells[0].kind != "text":
        faults.append(Fault(path, lesson.cells[0].line, _("the first cell is [text], and starts with the title")))
    return faults


def _skill_faults(lesson: FolderLesson) -> list[Fault]:
    sections, faults = [cell.id for cell in lesson.cells if cell.kind == "text"], []
    for skill in lesson.skills.values():
        flaws = [
            _("`{name}` is no exercise of this lesson").format(name=name)
            for name in skill.exercises
            if name not in lesson.exercises
        ]
        if not re.fullmatch(r"[a-z][a-z0-9_]*", skill.id):
            flaws.append(_("name a skill with small English letters, digits and _ only"))
        if skill.section not in sections:
            flaws.append(_("the section `{section}` is no [text] cell of lesson.py").format(section=skill.section))
        if skill.form not in ("value", "question", "line"):
            flaws.append(_('the form is "value", "question" or "line"'))
        faults += [Fault(lesson.skills_path, line_of(lesson, skill.id, "skills.py"), flaw) for flaw in flaws]
    return faults


def line_of(lesson: FolderLesson, name: str, file: str = "exercises.py") -> int:
    """Where `file` quotes `name`, or else defines a function of that name."""
    lines = (lesson.folder / file).read_text(encoding="utf-8-sig").splitlines()
    for mark in (f'"{name}"', f"def {name}("):
        if found := next((number for number, line in enumerate(lines, 1) if mark in line), None):
            return found
    return 1


def _block_faults(lesson: FolderLesson) -> list[Fault]:
    path, blocks = lesson.prose_path(lesson.languages[0]), lesson.blocks(lesson.languages[0])
    required = [cell.id for cell in lesson.cells if cell.kind == "text"]
    required += [f"{name}.{part}" for name in lesson.question_ids for part in ("task", "answer", "rubric")]
    for name, exercise in lesson.exercises.items():
        mistakes = exercise.known_mistakes if isinstance(exercise, Exercise) else exercise.mistakes
        required += [f"{name}.task", *(f"{name}.mistake.{mistake}" for mistake in mistakes)]
        required += [f"{name}.hint1", f"{name}.hint2"] if lesson.is_built_in else []
    headed = {lesson.cells[0].id, *map(skill_block, lesson.skills)}
    required += skill_blocks(lesson)
    optional = {f"{name}.hint{number}" for name in lesson.exercises for number in (1, 2, 3)}
    optional |= {reason_block(name, entry) for name in lesson.exercises for entry in lesson.forbidden(name)}
    faults = [
        Fault(path, 1, _("missing: block `{block}`").format(block=block)) for block in required if block not in blocks
    ]
    for block in blocks.values():
        if block.id not in required and block.id not in optional:
            faults.append(Fault(path, block.line, _("orphaned: nothing uses block `{block}`").format(block=block.id)))
        elif not block.text:
            faults.append(Fault(path, block.line, _("block `{block}` is empty").format(block=block.id)))
        elif (block.id.endswith(".task") or block.id in headed) and not block.text.startswith("#"):
            faults.append(
                Fault(path, block.line, _("block `{block}` must start with a heading").format(block=block.id))
            )
    return faults
