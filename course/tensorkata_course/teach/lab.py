"""JupyterLab on a class, open at the marking desk."""

import json
from collections.abc import Sequence
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.hub.address import hub_address
from tensorkata_course.language import _, current_language
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.render import Json, notebook_text
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.handouts import back_up
from tensorkata_course.teach.privacy import warn_if_open
from tensorkata_course.workspace.lab_extension import DESK
from tensorkata_course.workspace.launch import launch
from tensorkata_course.workspace.state import STATE_FOLDER

# Our JupyterLab extension runs this text and no other.
DESK_CODE = "from tensorkata_course.teach.desk import desk\n\ndesk()"


def open_desk(root: Path, options: Sequence[str]) -> None:
    with open_class(root) as classroom:
        folder = classroom.folder
        warn_if_open(folder.root)
        for ledger in classroom.settle_all():
            classroom.remove_phantoms(ledger.lesson)
        write_desk(folder)
    if address := hub_address(folder.root / DESK):
        message = _("JupyterLab is running already, on the hub. Open {path} in its file browser, or go to {address}.")
        print(message.format(path=folder.root / DESK, address=address))
        return
    _lay_out(folder)
    print(_("Starting JupyterLab on {folder}; Ctrl+C stops it.").format(folder=folder.root))
    launch(folder.root, current_language(), options=options, page_config={"tensorkataDesk": DESK})


def _lay_out(folder: ClassFolder) -> None:
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    pane = f"notebook:{DESK}"
    main = {"dock": {"type": "tab-area", "currentIndex": 0, "widgets": [pane]}, "current": pane}
    layout = {
        "layout-restorer:data": {"main": main, "left": {"collapsed": True}},
        pane: {"data": {"path": DESK, "factory": "Notebook"}},
    }
    workspaces = WorkspacesManager(str(folder.root / STATE_FOLDER / "jupyter" / "workspaces"))
    workspaces.save("default", json.dumps({"data": layout, "metadata": {"id": "default"}}))


def write_desk(folder: ClassFolder) -> None:
    """Another notebook of that name is moved to backups/."""
    path = folder.root / DESK
    if _is_desk(path):
        return
    if path.exists():
        print(_("{file} has been moved to {backup}.").format(file=path, backup=back_up(folder, path)))
    cell: Json = {"cell_type": "code", "id": "desk", "source": DESK_CODE, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [cell | {"metadata": {"editable": False, "deletable": False}}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    write_atomically(path, notebook_text(notebook))


def _is_desk(path: Path) -> bool:
    try:
        return path.is_file() and ["".join(cell["source"]) for cell in read_notebook(path)["cells"]] == [DESK_CODE]
    except UserError:
        return False
