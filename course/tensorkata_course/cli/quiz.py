"""`tensorkata quiz`."""

from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.cli.several_lessons import SeveralLessons
from tensorkata_course.language import _, current_language, using_language
from tensorkata_course.quiz import help as words
from tensorkata_course.sources.catalogue import find_language


def quiz(
    out: Annotated[Path, typer.Argument(metavar="OUT", help=_("Where to write the quiz."))],
    lessons: Annotated[list[str] | None, typer.Option("--lessons", metavar="NAME...", help=words.LESSONS)] = None,
    count: Annotated[int, typer.Option("--count", metavar="N", help=words.COUNT)] = words.DEFAULT_COUNT,
    versions: Annotated[int, typer.Option("--versions", metavar="V", help=words.VERSIONS)] = 1,
    level: Annotated[int | None, typer.Option("--level", metavar="LEVEL", help=words.LEVEL)] = None,
    seed: Annotated[str | None, typer.Option("--seed", metavar="TEXT", help=words.SEED)] = None,
    language: Annotated[str | None, typer.Option("--lang", metavar="LANG", help=words.LANGUAGE)] = None,
    format_name: Annotated[str | None, typer.Option("--format", metavar="FORMAT", help=words.FORMAT)] = None,
) -> None:
    from tensorkata_course.quiz.make import make_quiz

    with using_language(current_language() if language is None else find_language(language)):
        said = make_quiz(
            out, lessons or [], count=count, versions=versions, level=level, seed=seed, format_name=format_name
        )
    print("\n".join(said))


def register(app: typer.Typer) -> None:
    app.command(cls=SeveralLessons, help=words.COMMAND)(quiz)
