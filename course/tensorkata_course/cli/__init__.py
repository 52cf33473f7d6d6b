"""The `tensorkata` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import io
import sys

import typer

from tensorkata_course.cli import hub, learn, maintain, quiz, site, teach
from tensorkata_course.cli.usage import run
from tensorkata_course.errors import UserError
from tensorkata_course.files import os_cause
from tensorkata_course.language import _

app = typer.Typer(
    help=_("Learn what happens inside a tensor library by building one, a small function at a time."),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
learn.register(app)
app.command(help=_("Generate notebooks/ and solutions/ from the lessons' sources."))(maintain.build)
app.command(help=_("Build the course as a static site, with exercises that run in the browser."))(site.site)
quiz.register(app)
hub.register(app, teach.teach)
app.add_typer(teach.teach, name="teach")
app.add_typer(maintain.author, name="author")
app.add_typer(maintain.translate, name="translate")


def main() -> None:
    # Importing nbformat has jsonschema build a parser of IRIs, which takes a second. No notebook's schema uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal that lacks a letter must not end the command
    try:
        sys.exit(run(app, "tensorkata"))
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"{error.filename}: {os_cause(error)}" if error.filename else os_cause(error), file=sys.stderr)
        sys.exit(2)
