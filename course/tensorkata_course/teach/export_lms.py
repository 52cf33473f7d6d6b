"""Choose the rows, columns and files in which an LMS takes grades. `lms/` knows what each looks like."""

from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import remove
from tensorkata_course.language import _
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.evidence.deadlines import recency
from tensorkata_course.teach.feedback import short_feedback
from tensorkata_course.teach.grade_table import Column, grades_text, write_table
from tensorkata_course.teach.lms import canvas, moodle
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.summary import Summary, points_text
from tensorkata_course.teach.tables import read_table


def fill_worksheet(summary: Summary, classroom: Classroom, columns: list[Column], path: Path) -> Column:
    sheets = [one for one in classroom.record.entries("worksheet") if any(row.student.participants for row in one.rows)]
    columns = [column for column in columns if any(sheet.lesson == column.lesson for sheet in sheets)]
    if not columns:
        raise UserError(
            _("No Moodle worksheet has been collected for this. Give it to `teach collect` as --worksheet.")
        )
    if len(columns) > 1:
        raise UserError(
            _("A worksheet is of one assignment. Name one: {lessons}.").format(
                lessons=", ".join(one.lesson for one in columns)
            )
        )
    ledger, scores = columns[0].ledger, columns[0].scores
    sheets = sorted(
        (one for one in sheets if one.lesson == ledger.lesson.name), key=lambda one: recency(one, ledger.folder.zone)
    )
    tables = [read_table(classroom.record.path(sheet.file), sheet.encoding) for sheet in sheets]
    marks, written, locked = {}, {}, moodle.locked(tables[-1])
    for name, score in scores.items():
        standing = ledger.standings[name]
        lines = [line for line in standing.case.lines if line.row.student.participants]
        for line in lines:
            marks[line.key] = moodle.Mark(score / ledger.assignment.max_score, short_feedback(ledger, standing))
            written[name] = score
        if not lines:
            summary.add(_("Not in the worksheet, so left out"), standing.student.label)
        elif any(line.key in locked for line in lines):
            summary.add(_("Locked or overridden in Moodle, which will ignore these"), standing.student.label)
        elif score > ledger.assignment.max_score:
            summary.add(_("Cut to the maximum, as Moodle takes no more"), standing.student.label)
    write_table(path, moodle.filled_worksheet(tables, marks))
    summary.notes.append(_('In Moodle, open the assignment and choose "Upload grading worksheet".'))
    return Column(ledger, written)


def write_for_import(
    summary: Summary, classroom: Classroom, columns: list[Column], layout: str, path: Path, headings: Sequence[str]
) -> list[Column]:
    """A blank cell would erase a grade. So the file has those who have every score, and the rest go beside it."""
    students: dict[str, Student] = {}
    for column in columns:
        for name in sorted(column.students):
            if name not in students or not students[name].lms_id:
                students[name] = column.ledger.standings[name].student
    has_roster = classroom.enrolment.has_roster
    # A folder in submitted/ that is on no roster.
    listed = [one for one in students.values() if not (has_roster and one.is_name_only and not one.name)]
    if layout == "moodle":
        identifiers = moodle.user_columns(listed or [*classroom.enrolment.roster.students.values()])
        known = {one.id for one in listed if moodle.can_map(one, identifiers)}
        summary.notes.append(moodle.import_advice(identifiers))
    else:
        known = {one.id for one in listed if one.lms_id or not one.provisional}
        items = _canvas_items(summary, classroom, columns, headings)
    summary.add(_("Not on the roster, so left out"), *(students[one].label for one in sorted(students.keys() - known)))
    columns = [
        Column(one.ledger, {name: one.scores[name] for name in one.scores.keys() & known}, one.excused & known)
        for one in columns
    ]

    def write(target: Path, some: list[Column], names: set[str]) -> None:
        people, scores = [students[name] for name in sorted(names)], {one.lesson: one.scores for one in some}
        write_table(
            target,
            moodle.grade_rows(people, identifiers, scores)
            if layout == "moodle"
            else canvas.grade_rows(people, items, scores, {one.lesson: one.excused for one in some}),
        )

    scored = [column for column in columns if column.students]
    complete = known.intersection(*(column.students for column in scored))
    write(path, scored, complete)
    for column in columns:
        beside = path.with_name(f"{path.stem}.rest-of-{column.lesson}{path.suffix}")
        if rest := column.students - complete:
            write(beside, [column], rest)
            summary.add(_("Import these too: a blank cell would erase a grade"), f"{beside}: {grades_text(len(rest))}")
        else:
            remove(beside)
    return columns


def _canvas_items(
    summary: Summary, classroom: Classroom, columns: list[Column], given: Sequence[str]
) -> dict[str, canvas.Item]:
    in_canvas = canvas.latest_assignments(entry.columns for entry in classroom.record.entries("roster"))
    named = {}
    for item in given:
        name, equals, rest = item.partition("=")
        if not equals and len(columns) > 1:
            raise UserError(_("With several lessons, --column takes LESSON=TITLE."))
        named[classroom.folder.lesson(name).name if equals else columns[0].lesson] = rest if equals else item
    items = {}
    for column in (one for one in columns if one.students):
        lesson, points, title = column.ledger.lesson, column.ledger.assignment.max_score, named.get(column.lesson)
        found = canvas.headings_for(
            [title] if title else [lesson.name, lesson.title(classroom.folder.language)], in_canvas
        )
        if title and not found and canvas.ASSIGNMENT.fullmatch(title):
            found = [title]
        if len(found) > 1 or (title and not found):
            choices = "; ".join(found or in_canvas) or _("the roster has none")
            option = f'--column "{lesson.name}=TITLE (ID)"'
            raise UserError(
                _("Which of Canvas's assignments is {lesson}? Say {option}: {choices}.").format(
                    lesson=lesson.name, option=option, choices=choices
                )
            )
        if found:
            items[lesson.name] = canvas.Item(found[0], in_canvas.get(found[0]) or points, points)
            summary.notes.append(
                _("{lesson} goes to {assignment}, out of {points}.").format(
                    lesson=lesson.name, assignment=found[0], points=points_text(items[lesson.name].points)
                )
            )
        else:
            items[lesson.name] = canvas.Item(lesson.name, points, points)
            summary.notes.append(
                _(
                    "The roster has no Canvas assignment named {lesson}, so Canvas will ask which it is. To say so "
                    'here, give its gradebook as the roster, and --column "{lesson}=TITLE".'
                ).format(lesson=lesson.name)
            )
    if len({item.heading for item in items.values()}) < len(items):
        raise UserError(_("Two lessons would go to one of Canvas's assignments. Name each one's with --column."))
    return items
