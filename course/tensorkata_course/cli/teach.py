"""Commands for instructors."""

import codecs
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from tensorkata_course.errors import UserError

if TYPE_CHECKING:
    from tensorkata_course.teach.folder import ClassFolder

teach = typer.Typer(help="Run a class: hand out lessons, grade them, give feedback.", no_args_is_help=True)


def _known_encoding(name: str) -> str:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError) as error:
        raise UserError(f"--encoding: there is no encoding {name!r}. Try utf-8, cp932 or cp1251.") from error
    return codecs.lookup(name).name


Course = Annotated[Path, typer.Option("--course", metavar="DIR", help="The class folder.")]
Encoding = Annotated[
    str, typer.Option(help="Of CSV files and names in a zip, such as cp932 or cp1251.", callback=_known_encoding)
]
OneLesson = Annotated[str, typer.Argument(metavar="LESSON", help="Its name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(metavar="[LESSON]", help="Its name or number. Default: all.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: in the class folder.")]
HERE = Path()


def _open(course: Path) -> "ClassFolder":
    from tensorkata_course.teach.folder import ClassFolder

    return ClassFolder.open(course)


@contextmanager
def _locked(course: Path) -> Iterator["ClassFolder"]:
    from tensorkata_course.teach.folder import exclusively

    with exclusively((folder := _open(course)).root):
        yield folder


class _SeveralLessons(TyperCommand):
    """Lets one `--lessons` take every value up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = ""
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option == "--lessons" and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)


@teach.command(cls=_SeveralLessons)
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
        late_penalty=None if late_penalty is None else _percentage(late_penalty),
    )
    print(summary)


def _percentage(text: str) -> float:
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise UserError(f"--late-penalty takes a percentage from 0 to 100, not {text!r}.")
    return number


@teach.command()
def collect(
    lesson: OneLesson,
    path: Annotated[Path, typer.Argument(help="A Moodle or Canvas zip, or a folder of notebooks.")],
    worksheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Moodle's grading worksheet, or any table of submission times.")
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="SENDER=STUDENT", help="Say whose an unmatched file is. May be repeated."),
    ] = None,
    encoding: Encoding = "utf-8",
    course: Course = HERE,
) -> None:
    """Bring the students' notebooks into submitted/."""
    from tensorkata_course.teach.collect import collect

    pairs = [item.rpartition("=") for item in match or []]
    if not all(sender and student for sender, _equals, student in pairs):
        raise UserError("--match takes SENDER=STUDENT, as the list of unmatched files shows it.")
    matches = {sender: student for sender, _equals, student in pairs}
    with _locked(course) as folder:
        print(collect(folder, folder.lesson(lesson), path, worksheet=worksheet, matches=matches, encoding=encoding))


@teach.command()
def grade(
    lesson: AnyLesson = None,
    force: Annotated[bool, typer.Option("--force", help="Also grade work that has not changed.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many at once. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    course: Course = HERE,
) -> None:
    """Grade all new or changed work."""
    from tensorkata_course.teach.grade import grade_class

    with _locked(course) as folder:
        for summary in grade_class(folder, folder.chosen_lessons(lesson), force=force, jobs=jobs, scheduler=scheduler):
            print(summary, flush=True)


@teach.command()
def extend(
    lesson: OneLesson,
    student: Annotated[str, typer.Argument(help="Their id, number or address.")],
    days: Annotated[int, typer.Argument(min=0, max=1000, help="0 takes an extension back.")],
    course: Course = HERE,
) -> None:
    """Move one student's due date, once their work is graded."""
    from tensorkata_course.teach.lateness import grant_extension

    folder = _open(course)
    print(grant_extension(folder, folder.lesson(lesson).name, student, days))


@teach.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context, course: Course = HERE) -> None:
    """Open Formgrader, to grade the answers in words. Other options go to JupyterLab."""
    from tensorkata_course.teach.lab import open_formgrader

    open_formgrader(_open(course), context.args)


@teach.command()
def feedback(
    lesson: AnyLesson = None,
    archive: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Also pack the pages for the LMS's bulk upload.")
    ] = None,
    course: Course = HERE,
) -> None:
    """Write a page for each student, in their language, into feedback/."""
    from tensorkata_course.teach.feedback import write_feedback

    with _locked(course) as folder:
        print(write_feedback(folder, folder.chosen_lessons(lesson), archive))


@teach.command()
def report(lesson: AnyLesson = None, output: Output = None, course: Course = HERE) -> None:
    """Write one page on the whole class: scores, misconceptions, missing and similar work."""
    from tensorkata_course.teach.report import write_report

    with _locked(course) as folder:
        print(write_report(folder, folder.chosen_lessons(lesson), output or folder.root / "report.html"))


@teach.command()
def export(
    lesson: AnyLesson = None,
    layout: Annotated[str, typer.Option("--format", metavar="csv|moodle|canvas")] = "csv",
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Leave work blank until its answers in words are graded.")
    ] = False,
    output: Output = None,
    course: Course = HERE,
) -> None:
    """Write the grades for a spreadsheet or an LMS."""
    from tensorkata_course.teach.export import export_grades

    with _locked(course) as folder:
        print(export_grades(folder, folder.chosen_lessons(lesson), layout.lower(), output, finished_only))
