"""Put the lessons into a workspace, and bring copies up to date without losing any work."""

from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _
from tensorkata_course.notebook.practice_notebook import (
    PRACTICE_NOTEBOOK,
    is_practice_notebook,
    render_practice_notebook,
    renewed_practice_notebook,
)
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import identify
from tensorkata_course.notebook.render import Audience, notebook_text, render_notebook
from tensorkata_course.notebook.transplant import carry_over
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.workspace.progress import read_progress
from tensorkata_course.workspace.recording import memory_of
from tensorkata_course.workspace.start_page import write_start_page
from tensorkata_course.workspace.state import Workspace

BACKUP_FOLDER = "backups"


def refresh_workspace(workspace: Workspace, language: str) -> Iterator[str]:
    """Yields a line for each notebook that was changed or had to be left alone."""
    read_progress(workspace)  # this and the next refuse a later release's, before anything is changed
    memory = memory_of(workspace)
    workspace.save(language)
    for lesson in built_in_lessons().values():
        path = workspace.folder / f"{lesson.name}.ipynb"
        if not path.exists():
            write_atomically(path, notebook_text(render_notebook(lesson, language)))
            continue
        try:
            if backup := refresh_notebook(path, language):
                yield updated_message(path, backup)
        except UserError as error:
            yield f"{error} " + _("It was left as it is. To get a fresh copy, rename it and start again.")
    try:
        _refresh_practice_notebook(workspace.folder / PRACTICE_NOTEBOOK, language)
    except (UserError, OSError) as error:
        yield f"{error} " + _("It was left as it is. To get a fresh copy, rename it and start again.")
    write_start_page(workspace, memory.history, language)


def _refresh_practice_notebook(path: Path, language: str) -> None:
    """It needs no backup, since only our own untouched cells change."""
    if not path.exists():
        write_atomically(path, notebook_text(render_practice_notebook(language)))
    elif not is_practice_notebook(old := read_notebook(path)):
        raise UserError(_("{path} is not the course's practice notebook.").format(path=path))
    elif (new := renewed_practice_notebook(old, language)) != old:
        write_atomically(path, notebook_text(new).encode("utf-8", "backslashreplace"))


def refresh_notebook(path: Path, language: str) -> Path | None:
    """Rewrite a notebook as today's edition in `language`. Returns its backup, or None if it was that already."""
    old = read_notebook(path)
    lesson, _language, classroom = identify(old)
    audience: Audience = "classroom" if classroom else "learner"
    if old["metadata"].get("tensorkata") == render_notebook(lesson, language, audience)["metadata"]["tensorkata"]:
        return None
    text = notebook_text(carry_over(old, lesson, language, audience))
    backup = _back_up(path)
    # Half a surrogate pair is legal in JSON and in no encoding; this writes it back as the escape that it was.
    write_atomically(path, text.encode("utf-8", "backslashreplace"))
    return backup


def updated_message(path: Path, backup: Path) -> str:
    message = _("Updated {notebook} and kept your work. The old copy is {backup}.")
    return message.format(notebook=path.name, backup=backup.relative_to(path.parent))


def _back_up(path: Path) -> Path:
    stem = f"{path.stem}.{datetime.now():%Y-%m-%d_%H%M%S}"
    names = (f"{stem}{f'-{number}' if number else ''}.ipynb" for number in count())
    backup = next(candidate for name in names if not (candidate := path.parent / BACKUP_FOLDER / name).exists())
    write_atomically(backup, path.read_bytes())
    return backup
