"""Commands for a class on JupyterHub."""

from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.cli.teach import HERE, Course, _open
from tensorkata_course.language import _


def hub(
    exchange: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help=_("nbgrader's exchange. Default: nbgrader's setting, else /srv/nbgrader/exchange.")
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help=_("The class's name on the hub. Default: nbgrader's course id.")),
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help=_("What accounts have before the hub's user names, such as jupyter-.")),
    ] = None,
    python: Annotated[
        Path | None, typer.Option(metavar="FILE", help=_("The Python of the users' servers. Default: this one."))
    ] = None,
    feedback_after_due: Annotated[
        bool | None,
        typer.Option(
            "--feedback-after-due/--feedback-at-once",
            help=_("Whether a grade and its feedback wait for the student's due date. Default: at once."),
        ),
    ] = None,
    keeps_nbgrader: Annotated[
        bool | None,
        typer.Option(
            "--show-nbgrader/--hide-nbgrader",
            help=_("Whether students keep nbgrader's menus, as for another class. Default: hidden."),
        ),
    ] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.hub.check import set_up_hub
    from tensorkata_course.teach.hub.settings import require_own_class

    given = {
        "exchange": exchange and str(exchange),
        "course": name,
        "prefix": prefix,
        "python": python and str(python.expanduser().absolute()),
        "feedback_after_due": feedback_after_due,
        "keeps_nbgrader": keeps_nbgrader,
    }
    require_own_class(course)
    with _open(course) as classroom:
        summary = set_up_hub(classroom, {field: value for field, value in given.items() if value is not None})
    print(summary)
    raise typer.Exit(int(summary.has_failed))


def sync(
    release: Annotated[
        list[str] | None,
        typer.Option(metavar="LESSON", help=_("Hand this lesson out: its name or number, or all. May be repeated.")),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=_("How many at once. Default: one for each core."))
    ] = None,
    course: Course = HERE,
) -> None:
    from tensorkata_course.teach.hub.settings import require_own_class
    from tensorkata_course.teach.hub.sync import sync

    has_failed = False
    require_own_class(course)
    with _open(course) as classroom:
        for summary in sync(classroom, release or [], jobs=jobs):
            print(summary, end="\n\n", flush=True)
            has_failed |= summary.has_failed
    raise typer.Exit(int(has_failed))


def register(app: typer.Typer, teach: typer.Typer) -> None:
    teach.command(help=_("Set the class up on an existing JupyterHub, and check that it can work there."))(hub)
    teach.command(help=_("On a hub: release lessons, collect new work, grade it and return feedback."))(sync)
