"""Commands for instructors."""

import codecs
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tensorkata_course.cli.several_lessons import SeveralLessons
from tensorkata_course.errors import UserError
from tensorkata_course.language import _

if TYPE_CHECKING:
    from tensorkata_course.teach.classroom import Classroom

teach = typer.Typer(help=_("Run a class: hand out lessons, grade them, give feedback."), no_args_is_help=True)


def _known_encoding(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError) as error:
        raise UserError(
            _("There is no encoding {name}. Try utf-8, cp932 or cp1251.").format(name=repr(name))
        ) from error
    return codecs.lookup(name).name


Course = Annotated[Path, typer.Option("--course", metavar="DIR", help=_("The class folder. Default: the current one."))]
Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME", help=_("Of a CSV file, such as cp932 or cp1251. Default: utf-8."), callback=_known_encoding
    ),
]
OneStudent = Annotated[str, typer.Argument(help=_("Their id, number, address or name."))]
Students = Annotated[list[str], typer.Argument(metavar="STUDENT...", help=_("Ids, numbers, addresses or names."))]
Matches = Annotated[
    list[str] | None,
    typer.Option(metavar="SENDER=STUDENT", help=_("Say whose a file is; for a group, A,B. May be repeated.")),
]
OneLesson = Annotated[str, typer.Argument(metavar="LESSON", help=_("The lesson's name or number."))]
AnyLesson = Annotated[
    str | None, typer.Argument(metavar="[LESSON]", help=_("The lesson's name or number. Default: all."))
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help=_("The file to write. Default: in the class folder.")),
]
HERE = Path()


def _open(course: Path) -> AbstractContextManager["Classroom"]:
    from tensorkata_course.teach.classroom import open_class
    from tensorkata_course.teach.folder import ClassFolder
    from tensorkata_course.teach.privacy import warn_if_open

    warn_if_open(ClassFolder.open(course).root)
    return open_class(course)


@teach.command(cls=SeveralLessons, help=_("Make a class folder, or add lessons, students and dates to one."))
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=_("The same as --course."))] = None,
    lessons: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help=_("Names, numbers, or folders of your own. A new class's default: all.")),
    ] = None,
    language: Annotated[
        str | None, typer.Option("--lang", metavar="LANG", help=_("The handouts' language. Default: en."))
    ] = None,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help=_("The students, as CSV or xlsx."))] = None,
    encoding: Encoding = "utf-8",
    due: Annotated[
        list[str] | None,
        typer.Option(metavar="[LESSON=]DATE", help=_('Such as "2027-01-15 23:59", or none. May be repeated.')),
    ] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help=_("Such as Asia/Tokyo."))] = None,
    late_penalty: Annotated[
        str | None, typer.Option(metavar="PERCENT", help=_("Of a lesson's points, for each started day."))
    ] = None,
    late_cap: Annotated[str | None, typer.Option(metavar="PERCENT", help=_("The most that lateness can cost."))] = None,
    grace: Annotated[
        str | None,
        typer.Option(metavar="TIME", help=_("How long after a deadline lateness begins: minutes, 2h or 1d.")),
    ] = None,
    install_from: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help=_("Of tensorkata's wheel, for Colab and other bare kernels."))
    ] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.create import set_up

    summary = set_up(
        folder or course,
        lessons=lessons or [],
        language=language,
        roster=roster,
        encoding=encoding,
        due=due or [],
        timezone=timezone,
        late_penalty=late_penalty,
        late_cap=late_cap,
        grace=grace,
        install_from=install_from,
    )
    print(summary)


@teach.command(help=_("Bring the students' notebooks into the class."))
def collect(
    lesson: OneLesson,
    path: Annotated[Path, typer.Argument(help=_("An LMS's zip, a folder of notebooks, or a worksheet alone."))],
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=_("Moodle's grading worksheet, or any table of submission times.")),
    ] = None,
    match: Matches = None,
    encoding: Encoding = "utf-8",
    zip_encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help=_("Of names in a zip, such as cp866. Default: as --encoding."))
    ] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.collect import collect

    encodings = {"encoding": encoding, "zip_encoding": _known_encoding(zip_encoding or encoding)}
    with _open(course) as classroom:
        found = classroom.folder.lesson(lesson)
        print(collect(classroom, found, path, worksheet=worksheet, pairs=match or [], **encodings))


@teach.command(help=_("Grade all new or changed work. Exits with 1 if a sound notebook is left without a result."))
def grade(
    lesson: AnyLesson = None,
    force: Annotated[bool, typer.Option("--force", help=_("Also grade work that has not changed."))] = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help=_("How many at once. Default: one for each core."))
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help=_("Grade on this Dask cluster."))] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.grade import grade_class

    has_failed = False
    with _open(course) as classroom:
        lessons = classroom.folder.chosen_lessons(lesson)
        for summary in grade_class(classroom, lessons, force=force, jobs=jobs, scheduler=scheduler):
            print(summary, flush=True)
            has_failed |= summary.has_failed
    if has_failed:
        raise typer.Exit(1)


@teach.command(help=_("List each grade that is held, with its evidence and the command that settles it."))
def review(lesson: AnyLesson = None, course: Course = HERE) -> None:
    from tensorkata_course.teach.review import review

    with _open(course) as classroom:
        print(review([classroom.settle(found) for found in classroom.folder.chosen_lessons(lesson)]))


@teach.command(
    help=_("Trace one grade: the file, why it is theirs, its time, the deadline, each exercise and the penalty.")
)
def show(lesson: OneLesson, student: OneStudent, course: Course = HERE) -> None:
    from tensorkata_course.teach.decide import find_standing
    from tensorkata_course.teach.trace import trace

    with _open(course) as classroom:
        ledger = classroom.settle(classroom.folder.lesson(lesson))
        print(trace(ledger, find_standing(ledger, student)))


@teach.command(help=_("Settle a doubt, or overrule the evidence."))
def decide(
    lesson: OneLesson,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help=_("Without one, --accept and --on-time are for all held."))
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help=_("Let the grade stand, as for a draft."))] = False,
    reject: Annotated[bool, typer.Option("--reject", help=_("Count their files so far as not handed in."))] = False,
    file: Annotated[str | None, typer.Option(metavar="ID", help=_("The one of their files that counts."))] = None,
    score: Annotated[
        str | None, typer.Option(metavar="POINTS", help=_("Their points, before any late penalty."))
    ] = None,
    time: Annotated[str | None, typer.Option(metavar="DATE", help=_("When they handed in."))] = None,
    on_time: Annotated[
        bool, typer.Option("--on-time", help=_("Charge no late penalty for their files so far."))
    ] = False,
    deadline: Annotated[str | None, typer.Option(metavar="DATE", help=_("Their own due date."))] = None,
    match: Matches = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="SENDER", help=_("A sender who is no student."))] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help=_("Of the dates in this lesson's zips."))] = None,
    due_from: Annotated[
        str | None, typer.Option(metavar="class|worksheet", help=_("Whose due date holds, where they differ."))
    ] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.decide import Ruling, decide

    ruling = Ruling(
        student, file, time, deadline, score, on_time, accept, reject, match or [], ignore or [], timezone, due_from
    )
    with _open(course) as classroom:
        print(decide(classroom, classroom.folder.lesson(lesson), ruling))


@teach.command(help=_("Move one student's due date by whole days."))
def extend(
    lesson: OneLesson,
    student: OneStudent,
    days: Annotated[int, typer.Argument(min=0, max=1000, help=_("From 0 to 1000. 0 takes an extension back."))],
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.decide import extend

    with _open(course) as classroom:
        print(extend(classroom, classroom.folder.lesson(lesson), student, days))


@teach.command(help=_("Excuse students from a lesson. It then gives them no grade, and is no part of their total."))
def excuse(lesson: OneLesson, students: Students, course: Course = HERE) -> None:
    from tensorkata_course.teach.allowances import excuse

    with _open(course) as classroom:
        print(excuse(classroom, classroom.folder.lesson(lesson), students))


@teach.command(help=_("Set what an exercise or a question is worth, or leave it out. Scores keep their share of it."))
def points(
    lesson: OneLesson,
    exercise: Annotated[
        str | None, typer.Argument(metavar="[EXERCISE]", help=_("Its id. Without one, lists them with their points."))
    ] = None,
    worth: Annotated[str, typer.Argument(metavar="[POINTS]", help=_("0 leaves it out."), show_default=False)] = "",
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.allowances import list_points, set_points

    with _open(course) as classroom:
        found = classroom.folder.lesson(lesson)
        print(
            list_points(classroom.settle(found)) if exercise is None else set_points(classroom, found, exercise, worth)
        )


@teach.command(help=_("Leave someone on the roster, such as a teacher, out of all grades."))
def drop(students: Students, course: Course = HERE) -> None:
    from tensorkata_course.teach.decide import drop

    with _open(course) as classroom:
        print(drop(classroom, students))


@teach.command(help=_("Take back a decision, a download, a worksheet or a roster."))
def undo(
    entry: Annotated[int | None, typer.Argument(metavar="[NUMBER]", help=_("Without one, lists the entries."))] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.undo import list_entries, undo

    with _open(course) as classroom:
        print(list_entries(classroom) if entry is None else undo(classroom, entry))


@teach.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    help=_("Open the marking desk: answers in words, partial credit and held grades. Other options go to JupyterLab."),
)
def lab(context: typer.Context, course: Course = HERE) -> None:
    from tensorkata_course.teach.lab import open_desk

    open_desk(course, context.args)


@teach.command(help=_("Write a page for each student, in their language, into feedback/."))
def feedback(
    lesson: AnyLesson = None,
    archive: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help=_("Also pack the pages for the LMS's bulk upload."))
    ] = None,
    why: Annotated[
        bool,
        typer.Option("--why", help=_("Also name the lines that a small change would mend. Takes seconds an answer.")),
    ] = False,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.feedback import write_feedback

    with _open(course) as classroom:
        print(write_feedback(classroom, classroom.folder.chosen_lessons(lesson), archive, why=why))


@teach.command(help=_("Write one page on the whole class: scores, misconceptions, missing and similar work."))
def report(lesson: AnyLesson = None, output: Output = None, course: Course = HERE) -> None:
    from tensorkata_course.teach.report import write_report

    with _open(course) as classroom:
        folder = classroom.folder
        print(write_report(classroom, folder.chosen_lessons(lesson), output or folder.root / "report.html"))


@teach.command(help=_("Write the grades for a spreadsheet or an LMS. Those that are held are left out."))
def export(
    lesson: AnyLesson = None,
    layout: Annotated[
        str,
        typer.Option(
            "--format", metavar="csv|moodle-worksheet|moodle|canvas", help=_("What will read the file. Default: csv.")
        ),
    ] = "csv",
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help=_("Leave work out until its answers in words are graded."))
    ] = False,
    column: Annotated[
        list[str] | None, typer.Option(metavar="[LESSON=]TITLE", help=_("Canvas's assignment. May be repeated."))
    ] = None,
    output: Output = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.export import export_grades

    with _open(course) as classroom:
        lessons, layout = classroom.folder.chosen_lessons(lesson), layout.lower()
        print(export_grades(classroom, lessons, layout, output, finished_only=finished_only, headings=column or []))
