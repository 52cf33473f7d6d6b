"""Add an LMS's download and its worksheet to the record. Bad input is refused before anything is stored."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, ngettext
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.decide import matches
from tensorkata_course.teach.downloads import file_problem, unpack
from tensorkata_course.teach.evidence.cases import Case, Findings
from tensorkata_course.teach.evidence.contents import read_content
from tensorkata_course.teach.evidence.doubts import stray_reason
from tensorkata_course.teach.evidence.owners import Line
from tensorkata_course.teach.evidence.record import Entry, Upload, file_id
from tensorkata_course.teach.listings import worksheet_listings
from tensorkata_course.teach.lms import manaba, moodle
from tensorkata_course.teach.lms.labels import Sender
from tensorkata_course.teach.lms.names import read_labels
from tensorkata_course.teach.matters import row_label
from tensorkata_course.teach.summary import Summary
from tensorkata_course.teach.tables import read_table

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")


def collect(
    classroom: Classroom,
    lesson: FolderLesson,
    path: Path,
    *,
    worksheet: Path | None,
    pairs: list[str],
    encoding: str,
    zip_encoding: str,
) -> Summary:
    """`path` may be a worksheet alone."""
    before, record, summary = classroom.findings(lesson), classroom.record, Summary()
    if classroom.folder.root.is_relative_to(path.resolve()):
        raise UserError(_("{path} holds the class itself. Put the download in a folder of its own.").format(path=path))
    with TemporaryDirectory() as name:
        scratch, uploads = Path(name), []
        if path.suffix.lower() in TABLE_ENDINGS and not worksheet:
            worksheet = path
        else:
            uploads = unpack(path, scratch, zip_encoding)
        for table in [one for one in uploads if manaba.TABLE.fullmatch(PurePosixPath(one.name).name)]:
            uploads.remove(table)
            if not worksheet and table.file.endswith(".xlsx"):
                worksheet = (scratch / table.file).rename(scratch / PurePosixPath(table.name).name)
            elif not worksheet:
                summary.notes.append(
                    _("For the times in {name}, save it as .xlsx and give it as --worksheet.").format(name=table.name)
                )
        labels = read_labels([one.name for one in uploads], lesson.name, before.owners.roster)
        files: dict[Sender, list[str]] = {}
        for upload, label in zip(uploads, labels, strict=True):
            files.setdefault(label.sender, []).append(upload.file or upload.name)
        senders = set(files)
        if worksheet != path:
            _require_this_lesson(path, uploads, senders, scratch, lesson)
        sheet = _read_worksheet(classroom, lesson, worksheet, encoding) if worksheet else None
        if sheet and not moodle.is_of_one_assignment(senders, [row.student for row in sheet.rows]):
            raise UserError(
                _("{worksheet} has none of the participants in {path}. Is it of another assignment?").format(
                    worksheet=worksheet, path=path
                )
            )
        said = matches(pairs, [], before.owners, files, (Line(sheet, row).key for row in sheet.rows) if sheet else ())

        download = None
        for upload in (one for one in uploads if one.file):
            record.keep(upload.name, (scratch / upload.file).read_bytes())
        if uploads:
            # Collecting the same again is news only if its files have been removed in between.
            were_removed = any(
                one.kind == "removed" for case in before.cases.values() for _entry, one in case.decisions
            )
            add = record.add if were_removed else record.add_once
            download = add(Entry("download", lesson.name, path.resolve().name, uploads))
        if sheet and worksheet:
            record.keep(worksheet.name, worksheet.read_bytes())
            sheet = record.add_once(replace(sheet, refers_to=download.number if download else 0))
    if said:
        record.add(
            Entry("decision", lesson.name, " ".join(["collect", *(f"--match {one}" for one in pairs)]), decisions=said)
        )

    after = classroom.publish(lesson)
    classroom.charge_lateness(lesson, after)
    summary.headline = (
        ngettext("{lesson}: read {count} row.", "{lesson}: read {count} rows.", len(sheet.rows)).format(
            lesson=lesson.name, count=len(sheet.rows)
        )
        if sheet
        else ""
    )
    if download:
        _tell_of_files(summary, classroom, lesson, download, before, after)
    emptied = (name for name, case in before.cases.items() if case.attempt and name in after.cases)
    summary.add(
        _("Left without a file"), *(after.cases[one].student.label for one in emptied if not after.cases[one].attempt)
    )
    if sheet:
        _tell_of_rows(summary, classroom, sheet, after)
    elif after.deadlines and not record.entries("worksheet", lesson=lesson.name):
        summary.notes.append(_without_worksheet(senders))
    summary.notes = [note for note in summary.notes if note]
    return summary


def _require_this_lesson(
    path: Path, uploads: list[Upload], senders: set[Sender], scratch: Path, lesson: FolderLesson
) -> None:
    if not uploads:
        raise UserError(_("{path} holds no notebook.").format(path=path))
    notebooks = [scratch / upload.file for upload in uploads if not upload.problem]
    kinds = (read_content(notebook, lesson).kind for notebook in notebooks)
    if len(senders) > 2 and len(notebooks) > 2 and not any(kind in ("work", "blank", "unreadable") for kind in kinds):
        raise UserError(
            _("No notebook in {path} is {lesson}. Is it the download of another lesson?").format(
                path=path, lesson=lesson.name
            )
        )


def _read_worksheet(classroom: Classroom, lesson: FolderLesson, path: Path, encoding: str) -> Entry:
    table = read_table(path, encoding)
    rows = worksheet_listings(path, table, classroom.folder.zone)
    if "submitted" not in table.columns and not any(row.student.participants or row.student.groups for row in rows):
        raise UserError(_("{path} has no times. It needs a column such as `Submitted at`.").format(path=path))
    modified = datetime.fromtimestamp(int(path.stat().st_mtime), UTC).isoformat()
    file = file_id(path.name, path.read_bytes())
    return Entry("worksheet", lesson.name, path.name, rows=rows, file=file, encoding=encoding, modified=modified)


def _tell_of_files(
    summary: Summary, classroom: Classroom, lesson: FolderLesson, download: Entry, before: Findings, after: Findings
) -> None:
    outcomes: Counter[str] = Counter()
    for name, case in after.cases.items():
        files = {one.file for one in after.owners.files.get(name, ()) if one.entry is download}
        if not files:
            continue
        outcomes[outcome := _outcome(case, before.cases.get(name), files)] += 1
        label, attempt = case.student.label, case.attempt
        if name in classroom.enrolment.dropped:
            summary.add(_("Dropped, so not to be graded"), label)
        elif attempt and attempt.problem:
            summary.add(
                _("Nothing to grade"), f"{label}: {file_problem(PurePosixPath(attempt.name).name, attempt.problem)}"
            )
        elif attempt and case.choice.rivals:
            summary.add(_("Several files, and `teach review` asks which counts"), label)
        elif attempt and (
            outcome == "set aside" or sum(one.file in files and not one.problem for one in case.attempts) > 1
        ):
            summary.add(
                _("Several files"),
                _("{student}: {name} counts, as {reason}").format(
                    student=label, name=attempt.name, reason=case.choice.why
                ),
            )
        if case.student.provisional and name not in before.cases:
            summary.add(_("On no roster, so known by their files' names"), label)
    summary.headline = _collected(lesson.name, outcomes)
    for stray in after.owners.strays:
        if any(one.entry is download for one in stray.sightings):
            reason = stray_reason(stray, after.owners.roster)
            if stray.may_be_work:
                option = f'--match "{stray.sender.key}=STUDENT"'
                reason = _("{reason} To settle it: {option}").format(reason=reason, option=option)
            summary.add(_("Not matched, so not collected"), reason)


def _collected(lesson: str, outcomes: Counter[str]) -> str:
    if not (total := outcomes.total()):
        return _("{lesson}: collected 0 submissions.").format(lesson=lesson)
    words = {
        "new": _("{count} new"),
        "replaced": _("{count} replaced"),
        "unchanged": _("{count} unchanged"),
        "set aside": _("{count} set aside"),
    }
    tally = ", ".join(text.format(count=outcomes[kind]) for kind, text in words.items() if outcomes[kind])
    return ngettext(
        "{lesson}: collected {count} submission ({tally}).", "{lesson}: collected {count} submissions ({tally}).", total
    ).format(lesson=lesson, count=total, tally=tally)


def _outcome(case: Case, earlier: Case | None, files: set[str]) -> str:
    if case.attempt is None or case.attempt.file not in files:
        return "set aside"
    if earlier is None or earlier.attempt is None:
        return "new"
    return "unchanged" if earlier.attempt.file == case.attempt.file else "replaced"


def _tell_of_rows(summary: Summary, classroom: Classroom, sheet: Entry, after: Findings) -> None:
    strays = [line for line in after.owners.stray_lines if line.entry is sheet]
    summary.add(_("Worksheet rows that match nobody"), *(f"{line.row.where}: {row_label(line)}" for line in strays))
    for case in after.cases.values():
        if len(places := [line.row.where for line in case.lines if line.entry is sheet]) > 1:
            summary.add(_("Several worksheet rows for one student"), f"{case.student.label}: {', '.join(places)}")
    zone, deadlines = classroom.folder.zone, after.deadlines
    if deadlines and (usual := deadlines.usual.get(sheet.number, deadlines.due)) != deadlines.due:
        summary.notes.append(
            _("The worksheet's due date is {listed}; the class's is {due}.").format(
                listed=show_time(usual, zone), due=show_time(deadlines.due, zone)
            )
        )
    elif not deadlines and any(row.due for row in sheet.rows):
        summary.notes.append(
            _("The class has no due date for this lesson, so nothing is late. `teach init --due` sets one.")
        )


def _without_worksheet(senders: set[Sender]) -> str:
    if any(sender.lms == "Moodle" for sender in senders):
        return _("A zip knows nothing of groups, drafts, extensions, or when Submit was pressed. --worksheet does.")
    if all(sender.lms == "Blackboard" for sender in senders):
        return ""
    return _(
        "Often the files' dates are those of the download. Where that leaves lateness in doubt, the grade "
        "is held. --worksheet gives real times."
    )
