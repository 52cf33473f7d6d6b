"""Make a class folder, or add to one."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, ngettext
from tensorkata_course.sources.catalogue import built_in_lessons, find_language, find_lesson
from tensorkata_course.sources.faults import SourceError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.structure import source_faults
from tensorkata_course.teach.allowances import read_grace, read_percentage
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import find_zone, read_time, show_time
from tensorkata_course.teach.evidence.record import Entry, file_id
from tensorkata_course.teach.folder import SETTINGS, ClassFolder, exclusively
from tensorkata_course.teach.gradebook import FILE_NAME, open_gradebook
from tensorkata_course.teach.handouts import copy_if_private, generate_handouts, write_config
from tensorkata_course.teach.listings import roster_listings
from tensorkata_course.teach.lms import canvas
from tensorkata_course.teach.privacy import make_closed, warn_if_open
from tensorkata_course.teach.roster import name_key, usable_id
from tensorkata_course.teach.summary import Summary, points_text
from tensorkata_course.teach.tables import read_table
from tensorkata_course.teach.trace import lateness_allowances
from tensorkata_course.teach.wheel import read_address, wheel_notes, write_class_wheel

NO_DUE_DATE = "none"


def set_up(
    root: Path,
    *,
    lessons: Sequence[str] = (),
    language: str | None = None,
    roster: Path | None = None,
    encoding: str = "utf-8",
    due: Sequence[str] = (),
    timezone: str | None = None,
    late_penalty: str | None = None,
    late_cap: str | None = None,
    grace: str | None = None,
    install_from: str | None = None,
) -> Summary:
    """What is not given stays as it was. Bad input is refused before anything is written."""
    root = root.expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise UserError(_("{path} is a file. A class is a folder.").format(path=root))

    def plan() -> tuple[ClassFolder, list[FolderLesson], dict[str, datetime | None]]:
        folder = ClassFolder.open(root) if (root / SETTINGS).exists() else ClassFolder(root, secrets.token_hex(16))
        named = [_named_lesson(folder, name) for name in lessons]
        if not named and not folder.lessons:
            named = list(built_in_lessons().values())
        folder.lessons = sorted({*folder.lessons, *(lesson.name for lesson in named)})
        folder.language = find_language(language) if language is not None else folder.language
        if timezone is not None:
            find_zone(timezone)
            folder.timezone = timezone
        if late_penalty is not None:
            folder.late_penalty = read_percentage(late_penalty, "--late-penalty")
        if late_cap is not None:
            folder.late_cap = read_percentage(late_cap, "--late-cap")
        if grace is not None:
            folder.grace_minutes = read_grace(grace, "--grace")
        if install_from is not None:
            folder.install_from = read_address(install_from)
        return folder, named, _due_dates(folder, due, [lesson.name for lesson in named] or folder.lessons)

    plan()
    listed = _read_roster(roster, encoding) if roster else None
    if not (root / SETTINGS).exists():
        make_closed(root)
    warn_if_open(root)
    with exclusively(root):
        folder, named, due_dates = plan()
        for lesson in named:
            _refuse_if_graded_differently(folder, lesson)
        if (root / FILE_NAME).exists() and (root / SETTINGS).exists():
            with open_gradebook(root) as gradebook:
                _take_stock(Classroom(ClassFolder.open(root), gradebook), roster, listed)
            folder.keeps_evidence = True
        write_config(root)
        for lesson in named:
            copy_if_private(folder, lesson)
        folder.save()
        renewed = {lesson.name for lesson in named} or set(folder.lessons if language else ())
        summary = generate_handouts(folder, renewed, language is not None)
        wheel, was_renewed = write_class_wheel(folder)
        with open_gradebook(root) as gradebook:
            classroom = Classroom(folder, gradebook)
            if roster and listed:
                _enrol(summary, classroom, roster, listed)
            for name in folder.lessons:
                if name in due_dates:
                    gradebook.set_due(gradebook.assignment(name), due_dates[name])
                assignment = classroom.settle(folder.lesson(name)).assignment
                summary.add(_("Hand out"), _handout_line(folder, name, assignment.max_score, assignment.due))
            enrolled = classroom.enrolment.roster.students.keys() - classroom.enrolment.dropped
    summary.headline = _("{path}: {lessons}, {students}.").format(
        path=root,
        lessons=ngettext("{count} lesson", "{count} lessons", len(folder.lessons)).format(count=len(folder.lessons)),
        students=ngettext("{count} student", "{count} students", len(enrolled)).format(count=len(enrolled)),
    )
    summary.notes += wheel_notes(folder, wheel, was_renewed)
    if folder.late_penalty:
        penalty = _("Each started day of lateness costs {percent}% of a lesson's points.")
        summary.notes.append(penalty.format(percent=f"{folder.late_penalty:g}"))
        summary.notes += lateness_allowances(folder)
    return summary


def _handout_line(folder: ClassFolder, lesson: str, points: float, due: datetime | None) -> str:
    fields = {"path": folder.handout("release", lesson).relative_to(folder.root), "points": points_text(points)}
    if due:
        return _("{path}: {points} points, due {due}").format(**fields, due=show_time(due, folder.zone))
    return _("{path}: {points} points").format(**fields)


def _read_roster(path: Path, encoding: str) -> Entry:
    table = read_table(path, encoding)
    rows, file = roster_listings(path, table), file_id(path.name, path.read_bytes())
    return Entry("roster", "", path.name, rows=rows, file=file, encoding=encoding, columns=canvas.assignments(table))


def _take_stock(classroom: Classroom, path: Path | None, listed: Entry | None) -> None:
    """Before the settings change: migrate, and refuse a roster that would move grades between people."""
    for lesson in classroom.folder.lessons:
        if classroom.gradebook.find_assignment(lesson):
            classroom.findings(classroom.folder.lesson(lesson))
    for row in listed.rows if listed else ():
        if reason := classroom.enrolment.roster.contradiction(row.student):
            message = _(
                "{path}, {place}: {reason}. Grades follow ids, so keep each student's, or leave that column out. "
                "If the earlier roster was wrong, take it back with `teach undo` first."
            )
            raise UserError(message.format(path=path, place=row.where, reason=reason))


def _enrol(summary: Summary, classroom: Classroom, path: Path, listed: Entry) -> None:
    before = classroom.enrolment.roster.students
    if classroom.record.entries("roster")[-1:] != [listed]:
        classroom.record.keep(path.name, path.read_bytes())
        classroom.record.add(listed)
    for name, student in classroom.enrolment.roster.students.items():
        if name in before and before[name].name and name_key(before[name].name) != name_key(student.name):
            line = _("{student}: {old} is now {new}").format(student=name, old=before[name].name, new=student.name)
            summary.add(_("Renamed"), line)


def _named_lesson(folder: ClassFolder, name: str) -> FolderLesson:
    is_ours = name in folder.lessons and not (Path(name) / "lesson.py").is_file()
    lesson = folder.lesson(name) if is_ours else find_lesson(name)
    if lesson.is_built_in:
        return lesson
    if lesson.name in built_in_lessons():
        raise UserError(_("{path}: a built-in lesson has this name. Rename the folder.").format(path=lesson.folder))
    if lesson.name != usable_id(lesson.name):
        message = _("{path}: nbgrader cannot use this name. Rename it to {name}.")
        raise UserError(message.format(path=lesson.folder, name=usable_id(lesson.name)))
    if folder.root.is_relative_to(lesson.folder):
        message = _("{path} lies inside the lesson's folder. Put the class somewhere else.")
        raise UserError(message.format(path=folder.root))
    if faults := source_faults(lesson):
        raise SourceError(*faults)
    return lesson


def _due_dates(folder: ClassFolder, given: Sequence[str], default_lessons: list[str]) -> dict[str, datetime | None]:
    dates: dict[str, datetime | None] = {}
    for item in sorted(given, key=lambda item: "=" in item):
        lesson, _equals, text = item.rpartition("=")
        date = None if text.strip().lower() == NO_DUE_DATE else read_time(text, folder.zone)
        dates |= dict.fromkeys([folder.lesson(lesson.strip()).name] if lesson else default_lessons, date)
    return dates


def _refuse_if_graded_differently(folder: ClassFolder, lesson: FolderLesson) -> None:
    if (folder.root / FILE_NAME).exists():
        with open_gradebook(folder.root) as gradebook:
            assignment = gradebook.find_assignment(lesson.name)
            answers = {*lesson.exercise_ids, *lesson.question_ids}
            if assignment and assignment.answer_cells.keys() != answers and gradebook.submissions(assignment):
                message = _("{lesson} has grades already, so exercises cannot be added to it or removed.")
                raise UserError(message.format(lesson=lesson.name))
