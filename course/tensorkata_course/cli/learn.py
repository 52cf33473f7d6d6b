"""Commands for learners."""

import sys
from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, language_name, system_language, using_language
from tensorkata_course.practising.overview import due_sentence, mastery_sentence
from tensorkata_course.practising.selection import built_in_topics
from tensorkata_course.sources.catalogue import find_language
from tensorkata_course.workspace.progress import next_step, read_progress, summary
from tensorkata_course.workspace.recording import memory_of
from tensorkata_course.workspace.start_page import START_PAGE
from tensorkata_course.workspace.state import Workspace, find_workspace, workspace_around

# A whole training log may be piped in, and the error stands at its end.
LAST_LINES = 5000

Folder = Annotated[
    Path | None,
    typer.Option("--dir", metavar="DIR", help=_("Your workspace. Default: tensorkata-workspace in your home folder.")),
]
Language = Annotated[
    str | None,
    typer.Option(
        "--lang", metavar="LANG", help=_("en, ja or ru. Default: the language that you used last, else the system's.")
    ),
]


def _choose_language(context: typer.Context, workspace: Workspace, asked: str | None) -> str:
    saved = workspace.language()
    language = find_language(asked) if asked is not None else saved or system_language()
    context.with_resource(using_language(language))
    return language


def lab(context: typer.Context, language: Language = None, folder: Folder = None) -> None:
    from tensorkata_course.hub.address import hub_address
    from tensorkata_course.workspace.launch import launch
    from tensorkata_course.workspace.refresh import refresh_workspace

    workspace = find_workspace(folder)
    chosen = _choose_language(context, workspace, language)
    if workspace.folder.exists() and not workspace.folder.is_dir():
        raise UserError(_("{path} is a file. A workspace is a folder.").format(path=workspace.folder))
    address = hub_address(workspace.folder / START_PAGE)
    for line in refresh_workspace(workspace, chosen):
        print(line)
    if address:
        message = _(
            "JupyterLab is running already, on the hub. For study on your own, open {path} in its file browser, or go "
            "to {address}. A class's assignments are on the start page that opens when you log in."
        )
        print(message.format(path=workspace.folder / START_PAGE, address=address))
        return
    print(_("Your notebooks are in {folder}. Starting JupyterLab; Ctrl+C stops it.").format(folder=workspace.folder))
    launch(workspace.folder, chosen, START_PAGE, context.args, with_formgrader=False)


def progress(context: typer.Context, language: Language = None, folder: Folder = None) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    workspace = find_workspace(folder)
    chosen = _choose_language(context, workspace, language)
    if not workspace.state.is_dir():
        message = _("There is no workspace in {folder} yet. `tensorkata lab` makes one.")
        raise UserError(message.format(folder=workspace.folder))
    lessons = read_progress(workspace)
    table = Table(
        Column(no_wrap=True), Column(no_wrap=True), Column(overflow="fold"), box=None, show_header=False, pad_edge=False
    )
    for item in lessons:
        table.add_row(item.bar, item.fraction, item.lesson.title(chosen))
    Console(markup=False, highlight=False).print(table)
    history, topics = memory_of(workspace).history, built_in_topics()
    print(f"\n{mastery_sentence(history, topics)} {due_sentence(history, topics)}")
    print(f"{summary(lessons)}\n{next_step(lessons, history, chosen)}")


def practice(
    context: typer.Context,
    subjects: Annotated[
        list[str] | None, typer.Argument(metavar="[LESSON|SKILL]...", help=_("Only these lessons or skills."))
    ] = None,
    level: Annotated[
        int | None, typer.Option("--level", metavar="N", help=_("1, 2 or 3. Default: it follows your progress."))
    ] = None,
    count: Annotated[int | None, typer.Option("--count", metavar="N", min=1, help=_("Stop after N problems."))] = None,
    placement: Annotated[
        bool, typer.Option("--placement", help=_("Take the placement test, which says what lessons to skip."))
    ] = False,
    skills: Annotated[bool, typer.Option("--skills", help=_("List the skills, with your mastery of each."))] = False,
    seed: Annotated[str | None, typer.Option("--seed", metavar="TEXT", help=_("Fix the random draws."))] = None,
    language: Language = None,
    folder: Folder = None,
) -> None:
    from tensorkata_course.practising import terminal
    from tensorkata_course.practising.selection import find_topics
    from tensorkata_course.workspace.practice_calls import new_placement, new_practice

    workspace = find_workspace(folder) if folder else workspace_around(Path.cwd())
    _choose_language(context, workspace, language)
    if skills:
        terminal.list_skills(memory_of(workspace).history, find_topics(subjects or []))
    elif not placement:
        terminal.sit(new_practice(workspace, subjects or [], level, seed), count)
    elif subjects or level or count:
        raise UserError(_("The placement test chooses its own problems. Leave out the lessons, --level and --count."))
    else:
        terminal.sit(new_placement(workspace, seed))


def switch_language(
    context: typer.Context,
    language: Annotated[str, typer.Argument(metavar="LANG", help=_("The language to change to: en, ja or ru."))],
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK", help=_("The notebook to change."))],
) -> None:
    from tensorkata_course.workspace.refresh import refresh_notebook, updated_message

    chosen = find_language(language)
    context.with_resource(using_language(chosen))
    if backup := refresh_notebook(notebook, chosen):
        print(updated_message(notebook, backup))
    else:
        print(
            _("{notebook} is already in this language: {name}.").format(notebook=notebook, name=language_name(chosen))
        )


def check(
    notebooks: Annotated[list[Path], typer.Argument(metavar="NOTEBOOK...", help=_("The notebooks to check."))],
    as_json: Annotated[bool, typer.Option("--json", help=_("Print one line of JSON for each notebook."))] = False,
    why: Annotated[
        bool, typer.Option("--why", help=_("Also look for the lines at fault in each failed answer."))
    ] = False,
) -> None:
    from tensorkata_course.workspace.check import check_notebooks

    raise typer.Exit(check_notebooks(notebooks, as_json=as_json, why=why))


def explain(context: typer.Context, language: Language = None) -> None:
    from tensorkata_course import explore

    _choose_language(context, find_workspace(None), language)
    if sys.stdin.isatty():
        print(_("Paste the traceback, then press Ctrl+D (on Windows, Ctrl+Z and Enter)."), file=sys.stderr)
    text = b"".join(deque(sys.stdin.buffer, LAST_LINES)).decode(errors="replace")
    if not text.strip():
        raise UserError(_("No traceback came in. To pass one, write: python train.py 2>&1 | tensorkata explain"))
    explore.explain(text)


def register(app: typer.Typer) -> None:
    app.command(
        help=_("Open the course in JupyterLab. Other options, such as --no-browser, go to JupyterLab."),
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )(lab)
    app.command(help=_("Show what is done and what comes next."))(progress)
    app.command(help=_("Solve new problems, and review your mistakes."))(practice)
    text = _("Change a notebook's language, keeping your work.")
    app.command("language", help=text)(switch_language)
    text = _("Check the answers in saved notebooks. Exits with 0 only if all of them pass.")
    app.command(help=text)(check)
    app.command(help=_("Explain the traceback that comes in on standard input."))(explain)
