"""What an instructor allows after the handout: other points, an excused student, and gentler lateness."""

import re
from collections.abc import Sequence

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, half_width
from tensorkata_course.sources.catalogue import suggestion
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.decide import find_standing
from tensorkata_course.teach.evidence.record import Decision, Entry
from tensorkata_course.teach.review import changes
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary, points_text
from tensorkata_course.teach.tables import read_number

MAX_POINTS = 1000
MAX_GRACE_DAYS = 30
UNITS = {1: ("", "m", "min", "分", "мин"), 60: ("h", "時間", "ч"), 1440: ("d", "日", "д")}
MINUTES_IN = {name: minutes for minutes, names in UNITS.items() for name in names}


def list_points(ledger: Ledger) -> Summary:
    assignment, names, lines = ledger.assignment, ledger.lesson.grade_ids, []
    for name, grade_id in names.items():
        points, first = assignment.points[grade_id], assignment.handed_out[grade_id]
        remarks = [] if points else [_("left out")]
        remarks += [_("handed out as {points}").format(points=points_text(first))] if points != first else []
        lines.append(f"{name:{max(map(len, names))}}  {points_text(points):>5}  {', '.join(remarks)}".rstrip())
    return Summary(_total(ledger), blocks=[lines])


def _total(ledger: Ledger) -> str:
    total = points_text(ledger.assignment.max_score)
    return _("{lesson} is out of {total}.").format(lesson=ledger.lesson.name, total=total)


def set_points(classroom: Classroom, lesson: FolderLesson, exercise: str, text: str) -> Summary:
    before, names = classroom.settle(lesson), lesson.grade_ids
    name = next((known for known in names if known.lower() == exercise.lower()), None)
    if name is None:
        unknown = _("{lesson} has no exercise or question {name}.").format(lesson=lesson.name, name=repr(exercise))
        raise UserError(unknown + (suggestion(exercise, list(names)) or f" ({', '.join(names)})"))
    if (points := read_number(text)) is None or points > MAX_POINTS:
        raise UserError(_("Give points from 0 to {most}. 0 leaves the exercise out.").format(most=MAX_POINTS))
    if not any((before.assignment.points | {names[name]: points}).values()):
        raise UserError(_("That would leave {lesson} with no points at all.").format(lesson=lesson.name))
    if not before.assignment.handed_out[names[name]]:
        raise UserError(_("{name} was handed out with no points, so it has no scores to scale.").format(name=name))
    if points == before.assignment.points[names[name]]:
        return Summary(_total(before))
    said = Decision("points", names[name], out_of=points)
    entry = classroom.record.add(Entry("decision", lesson.name, f"points {name} {points:g}", decisions=[said]))
    after = classroom.settle(lesson)
    summary = Summary(f"{_total(after)} {_undo_advice(entry)}")
    changes(summary, before, after)
    return summary


def excuse(classroom: Classroom, lesson: FolderLesson, names: Sequence[str]) -> Summary:
    """An entry for each, so that each can be taken back alone."""
    ledger, lines = classroom.settle(lesson), []
    for student in {(one := find_standing(ledger, name).student).id: one for name in names}.values():
        entry = excusing_entry(ledger, student.id) or classroom.record.add(
            Entry("decision", lesson.name, f"excuse {student.id}", decisions=[Decision("excuse", "", [student])])
        )
        excused = _("{student} is excused from {lesson}.").format(student=student.label, lesson=lesson.name)
        lines.append(f"{excused} {_undo_advice(entry)}")
    return Summary(lines[0], notes=lines[1:])


def excusing_entry(ledger: Ledger, student: str) -> Entry | None:
    return next((entry for entry, said in ledger.standings[student].case.decisions if said.kind == "excuse"), None)


def _undo_advice(entry: Entry) -> str:
    return _("`teach undo {number}` takes this back.").format(number=entry.number)


def read_percentage(text: str, option: str) -> float:
    number = read_number(half_width(text).strip().removesuffix("%"))
    if number is None or number > 100:
        raise UserError(
            _("{option} takes a percentage from 0 to 100, not {text}.").format(option=option, text=repr(text))
        )
    return number


def read_grace(text: str, option: str) -> int:
    """In minutes."""
    match = re.fullmatch(r"([\d.,]+) *(\w*)", half_width(text).strip().lower())
    number = read_number(match[1]) if match else None
    if match and number is not None and match[2] in MINUTES_IN:
        minutes = number * MINUTES_IN[match[2]]
        if minutes <= MAX_GRACE_DAYS * MINUTES_IN["d"]:
            return round(minutes)
    complaint = _("{option} takes minutes, or a time such as 2h or 1d, up to {most} days; not {text}.")
    raise UserError(complaint.format(option=option, most=MAX_GRACE_DAYS, text=repr(text)))
