"""Commands for instructors."""

import codecs
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tensorkata_course.cli.several_lessons import SeveralLessons
from tensorkata_course.errors import UserError

if TYPE_CHECKING:
    from tensorkata_course.teach.classroom import Classroom

teach = typer.Typer(help="Run a class: hand out lessons, grade them, give feedback.", no_args_is_help=True)


def _known_encoding(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError) as error:
        raise UserError(f"There is no encoding {name!r}. Try utf-8, cp932 or cp1251.") from error
    return codecs.lookup(name).name


Course = Annotated[Path, typer.Option("--course", metavar="DIR", help="The class folder.")]
Encoding = Annotated[str, typer.Option(help="Of a CSV file, such as cp932 or cp1251.", callback=_known_encoding)]
OneStudent = Annotated[str, typer.Argument(help="Their id, number, address or name.")]
Students = Annotated[list[str], typer.Argument(metavar="STUDENT...", help="Ids, numbers, addresses or names.")]
Matches = Annotated[
    list[str] | None,
    typer.Option(metavar="SENDER=STUDENT", help="Say whose a file is; for a group, A,B. May be repeated."),
]
OneLesson = Annotated[str, typer.Argument(metavar="LESSON", help="Its name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(metavar="[LESSON]", help="Its name or number. Default: all.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: in the class folder.")]
HERE = Path()


def _open(course: Path) -> AbstractContextManager["Classroom"]:
    from tensorkata_course.teach.classroom import open_class
    from tensorkata_course.teach.folder import ClassFolder
    from tensorkata_course.teach.privacy import warn_if_open

    warn_if_open(ClassFolder.open(course).root)
    return open_class(course)


@teach.command(cls=SeveralLessons)
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="The same as --course.")] = None,
    lessons: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help="Names, numbers, or folders of your own. A new class's default: all."),
    ] = None,
    language: Annotated[str | None, typer.Option("--lang", help="The handouts' language. Default: en.")] = None,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="The students, as CSV or xlsx.")] = None,
    encoding: Encoding = "utf-8",
    due: Annotated[
        list[str] | None,
        typer.Option(metavar="[LESSON=]DATE", help='Such as "2027-01-15 23:59", or none. May be repeated.'),
    ] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as Asia/Tokyo.")] = None,
    late_penalty: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Of a lesson's points, for each started day.")
    ] = None,
    late_cap: Annotated[str | None, typer.Option(metavar="PERCENT", help="The most that lateness can cost.")] = None,
    grace: Annotated[
        str | None, typer.Option(metavar="TIME", help="How long after a deadline lateness begins: minutes, 2h or 1d.")
    ] = None,
    install_from: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Of tensorkata's wheel, for Colab and other bare kernels.")
    ] = None,
    course: Course = HERE,
) -> None:
    """Make a class folder, or add lessons, students and dates to one."""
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


@teach.command()
def collect(
    lesson: OneLesson,
    path: Annotated[Path, typer.Argument(help="An LMS's zip, a folder of notebooks, or a worksheet alone.")],
    worksheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Moodle's grading worksheet, or any table of submission times.")
    ] = None,
    match: Matches = None,
    encoding: Encoding = "utf-8",
    zip_encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of names in a zip, such as cp866. Default: as --encoding.")
    ] = None,
    course: Course = HERE,
) -> None:
    """Bring the students' notebooks into the class."""
    from tensorkata_course.teach.collect import collect

    encodings = {"encoding": encoding, "zip_encoding": _known_encoding(zip_encoding or encoding)}
    with _open(course) as classroom:
        found = classroom.folder.lesson(lesson)
        print(collect(classroom, found, path, worksheet=worksheet, pairs=match or [], **encodings))


@teach.command()
def grade(
    lesson: AnyLesson = None,
    force: Annotated[bool, typer.Option("--force", help="Also grade work that has not changed.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many at once. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    course: Course = HERE,
) -> None:
    """Grade all new or changed work. Exits with 1 if a sound notebook is left without a result."""
    from tensorkata_course.teach.grade import grade_class

    has_failed = False
    with _open(course) as classroom:
        lessons = classroom.folder.chosen_lessons(lesson)
        for summary in grade_class(classroom, lessons, force=force, jobs=jobs, scheduler=scheduler):
            print(summary, flush=True)
            has_failed |= summary.has_failed
    if has_failed:
        raise typer.Exit(1)


@teach.command()
def review(lesson: AnyLesson = None, course: Course = HERE) -> None:
    """List each grade that is held, with its evidence and the command that settles it."""
    from tensorkata_course.teach.review import review

    with _open(course) as classroom:
        print(review([classroom.settle(found) for found in classroom.folder.chosen_lessons(lesson)]))


@teach.command()
def show(lesson: OneLesson, student: OneStudent, course: Course = HERE) -> None:
    """Trace one grade: the file, why it is theirs, its time, the deadline, each exercise and the penalty."""
    from tensorkata_course.teach.decide import find_standing
    from tensorkata_course.teach.trace import trace

    with _open(course) as classroom:
        ledger = classroom.settle(classroom.folder.lesson(lesson))
        print(trace(ledger, find_standing(ledger, student)))


@teach.command()
def decide(
    lesson: OneLesson,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="Without one, --accept and --on-time are for all held.")
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Let the grade stand, as for a draft.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Count their files so far as not handed in.")] = False,
    file: Annotated[str | None, typer.Option(metavar="ID", help="The one of their files that counts.")] = None,
    score: Annotated[str | None, typer.Option(metavar="POINTS", help="Their points, before any late penalty.")] = None,
    time: Annotated[str | None, typer.Option(metavar="DATE", help="When they handed in.")] = None,
    on_time: Annotated[bool, typer.Option("--on-time", help="Charge no late penalty for their files so far.")] = False,
    deadline: Annotated[str | None, typer.Option(metavar="DATE", help="Their own due date.")] = None,
    match: Matches = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="SENDER", help="A sender who is no student.")] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Of the dates in this lesson's zips.")] = None,
    due_from: Annotated[
        str | None, typer.Option(metavar="class|worksheet", help="Whose due date holds, where they differ.")
    ] = None,
    course: Course = HERE,
) -> None:
    """Settle a doubt, or overrule the evidence."""
    from tensorkata_course.teach.decide import Ruling, decide

    ruling = Ruling(
        student, file, time, deadline, score, on_time, accept, reject, match or [], ignore or [], timezone, due_from
    )
    with _open(course) as classroom:
        print(decide(classroom, classroom.folder.lesson(lesson), ruling))


@teach.command()
def extend(
    lesson: OneLesson,
    student: OneStudent,
    days: Annotated[int, typer.Argument(min=0, max=1000, help="0 takes an extension back.")],
    course: Course = HERE,
) -> None:
    """Move one student's due date by whole days."""
    from tensorkata_course.teach.decide import extend

    with _open(course) as classroom:
        print(extend(classroom, classroom.folder.lesson(lesson), student, days))


@teach.command()
def excuse(lesson: OneLesson, students: Students, course: Course = HERE) -> None:
    """Excuse students from a lesson. It then gives them no grade, and is no part of their total."""
    from tensorkata_course.teach.allowances import excuse

    with _open(course) as classroom:
        print(excuse(classroom, classroom.folder.lesson(lesson), students))


@teach.command()
def points(
    lesson: OneLesson,
    exercise: Annotated[
        str | None, typer.Argument(metavar="[EXERCISE]", help="Its id. Without one, lists them with their points.")
    ] = None,
    worth: Annotated[str, typer.Argument(metavar="[POINTS]", help="0 leaves it out.", show_default=False)] = "",
    course: Course = HERE,
) -> None:
    """Set what an exercise or a question is worth, or leave it out. Scores keep their share of it."""
    from tensorkata_course.teach.allowances import list_points, set_points

    with _open(course) as classroom:
        found = classroom.folder.lesson(lesson)
        print(
            list_points(classroom.settle(found)) if exercise is None else set_points(classroom, found, exercise, worth)
        )


@teach.command()
def drop(students: Students, course: Course = HERE) -> None:
    """Leave someone on the roster, such as a teacher, out of all grades."""
    from tensorkata_course.teach.decide import drop

    with _open(course) as classroom:
        print(drop(classroom, students))


@teach.command()
def undo(
    entry: Annotated[int | None, typer.Argument(metavar="[NUMBER]", help="Without one, lists the entries.")] = None,
    course: Course = HERE,
) -> None:
    """Take back a decision, a download, a worksheet or a roster."""
    from tensorkata_course.teach.undo import list_entries, undo

    with _open(course) as classroom:
        print(list_entries(classroom) if entry is None else undo(classroom, entry))


@teach.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context, course: Course = HERE) -> None:
    """Open the marking desk: answers in words, partial credit and held grades. Other options go to JupyterLab."""
    from tensorkata_course.teach.lab import open_desk

    open_desk(course, context.args)


@teach.command()
def feedback(
    lesson: AnyLesson = None,
    archive: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Also pack the pages for the LMS's bulk upload.")
    ] = None,
    why: Annotated[
        bool, typer.Option("--why", help="Also name the lines that a small change would mend. Takes seconds an answer.")
    ] = False,
    course: Course = HERE,
) -> None:
    """Write a page for each student, in their language, into feedback/."""
    from tensorkata_course.teach.feedback import write_feedback

    with _open(course) as classroom:
        print(write_feedback(classroom, classroom.folder.chosen_lessons(lesson), archive, why=why))


@teach.command()
def report(lesson: AnyLesson = None, output: Output = None, course: Course = HERE) -> None:
    """Write one page on the whole class: scores, misconceptions, missing and similar work."""
    from tensorkata_course.teach.report import write_report

    with _open(course) as classroom:
        folder = classroom.folder
        print(write_report(classroom, folder.chosen_lessons(lesson), output or folder.root / "report.html"))


@teach.command()
def export(
    lesson: AnyLesson = None,
    layout: Annotated[str, typer.Option("--format", metavar="csv|moodle-worksheet|moodle|canvas")] = "csv",
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Leave work out until its answers in words are graded.")
    ] = False,
    column: Annotated[
        list[str] | None, typer.Option(metavar="[LESSON=]TITLE", help="Canvas's assignment. May be repeated.")
    ] = None,
    output: Output = None,
    course: Course = HERE,
) -> None:
    """Write the grades for a spreadsheet or an LMS. Those that are held are left out."""
    from tensorkata_course.teach.export import export_grades

    with _open(course) as classroom:
        lessons, layout = classroom.folder.chosen_lessons(lesson), layout.lower()
        print(export_grades(classroom, lessons, layout, output, finished_only=finished_only, headings=column or []))
