"""`tensorkata site`: the course as static files."""

from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.cli.maintain import Languages, find_languages, listed
from tensorkata_course.language import _, available_languages
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson


def site(
    out: Annotated[Path, typer.Argument(metavar="OUT", help=_("The folder to build the site in."))],
    languages: Languages = None,
    lessons: Annotated[
        list[str] | None,
        typer.Option("--lessons", metavar="NAME", help=_("Only these lessons, such as 1,3. May be repeated.")),
    ] = None,
    no_lab: Annotated[bool, typer.Option("--no-lab", help=_("Build the pages alone, without JupyterLite."))] = False,
    pyodide: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help=_("Take Pyodide from here instead of its standard address."))
    ] = None,
) -> None:
    from tensorkata_course.site.assemble import build_site

    named = [find_lesson(name) for name in listed(lessons)]
    chosen = sorted(set(named or built_in_lessons().values()), key=lambda lesson: lesson.name)
    wanted = find_languages(languages) or available_languages()
    build_site(out, chosen, wanted, with_lab=not no_lab, pyodide=pyodide)
    command = f'python -m http.server --bind 127.0.0.1 --directory "{out}"'
    print(_("Built the site. To look at it, run: {command}").format(command=command))
