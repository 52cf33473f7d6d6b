"""JupyterLab on a class, with Formgrader open beside the rubrics."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from jupyterlab_server.workspaces_handler import WorkspacesManager

from tensorkata_course.files import write_atomically
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.workspace.launch import launch
from tensorkata_course.workspace.state import STATE_FOLDER

RUBRICS = "RUBRICS.md"
FORMGRADER_PANE = "nbgrader-formgrader:nbgrader-formgrader"
RUBRICS_PANE = f"markdownviewer-widget:{RUBRICS}"
INTRODUCTION = """\
## Rubrics

In Formgrader, choose **Manual Grading**, a lesson, its notebook and a submission. Scores and comments save as you go.
`tensorkata teach lab` writes this page afresh each time."""


def open_desk(root: Path, options: Sequence[str]) -> NoReturn:
    with open_class(root) as classroom:
        folder = classroom.folder
        for ledger in classroom.settle_all():
            classroom.remove_phantoms(ledger.lesson)
    write_atomically(folder.root / RUBRICS, rubrics(folder))
    # Inside JupyterLab, not as a page of its own: opened first, that page cannot save a grade.
    panes = [{"type": "tab-area", "currentIndex": 0, "widgets": [pane]} for pane in (FORMGRADER_PANE, RUBRICS_PANE)]
    dock = {"type": "split-area", "orientation": "horizontal", "sizes": [0.74, 0.26], "children": panes}
    layout = {
        "layout-restorer:data": {"main": {"dock": dock, "current": FORMGRADER_PANE}, "left": {"collapsed": True}},
        FORMGRADER_PANE: {"data": {}},
        RUBRICS_PANE: {"data": {"path": RUBRICS, "factory": "Markdown Preview"}},
    }
    workspaces = WorkspacesManager(str(folder.root / STATE_FOLDER / "jupyter" / "workspaces"))
    workspaces.save("default", json.dumps({"data": layout, "metadata": {"id": "default"}}))
    print(f"Starting JupyterLab on {folder.root}; Ctrl+C stops it.")
    launch(folder.root, folder.language, options=options)


def rubrics(folder: ClassFolder) -> str:
    """Kept out of the autograded notebooks, which stock feedback shows to students."""
    parts = [INTRODUCTION]
    for lesson in folder.chosen_lessons(None):
        for question in lesson.question_ids:
            heading, rubric, answer = (
                lesson.heading(f"{question}.task", folder.language),
                lesson.text(f"{question}.rubric", folder.language),
                lesson.text(f"{question}.answer", folder.language),
            )
            parts += [
                f"#### {lesson.name}: {heading}",
                rubric,
                "**A model answer**",
                answer,
            ]
    return "\n\n".join(parts) + "\n"
