"""`tensorkata check`: a saved notebook's verdicts, in a terminal."""

from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.cli.help import LearnerCommand
from tensorkata_course.language import _


def check(
    notebooks: Annotated[list[Path], typer.Argument(metavar="NOTEBOOK...")],
    as_json: Annotated[bool, typer.Option("--json", help=_("Print one line of JSON for each notebook."))] = False,
) -> None:
    from tensorkata_course.workspace.check import check_notebooks

    raise typer.Exit(check_notebooks(notebooks, as_json=as_json))


def register(app: typer.Typer) -> None:
    summary = _("Check the answers in saved notebooks. Exits with 0 only if all of them pass.")
    app.command(cls=LearnerCommand, help=summary)(check)
