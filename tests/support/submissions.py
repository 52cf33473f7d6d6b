"""Make submissions: solved, wrong, and damaged as students damage them."""

import json
from copy import deepcopy

from tensorkata_course.notebook.render import notebook_text, render_notebook
from tensorkata_course.sources.catalogue import find_lesson


def handed_out(lesson="03_view", language="en", audience="classroom"):
    """`lesson` is a name, a folder or a Lesson."""
    return render_notebook(_lesson(lesson), language, audience)


def solved(lesson="03_view", language="en", audience="classroom", **answers):
    """Every exercise and question answered rightly, but for those whose source is given by id."""
    lesson = _lesson(lesson)
    notebook = handed_out(lesson, language, audience)
    right = {name: lesson.cell(name).solved for name in lesson.exercise_ids}
    right |= {name: f"My own words on {name}." for name in lesson.question_ids}
    for name, source in (right | answers).items():
        cell(notebook, name)["source"] = source
    return notebook


def wrong(lesson="03_view", *exercises, language="en"):
    """Solved, except that these exercises (by default all) have an answer that runs and fails."""
    lesson = _lesson(lesson)
    answers = {
        name: f"{name} = 'wrong'"
        if lesson.key(name).trial.is_prediction
        else f"def {name}(*a, **k):\n    return 'wrong'"
        for name in exercises or lesson.exercise_ids
    }
    return solved(lesson, language, **answers)


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook_text(notebook).encode())
    return path


def save_on_windows(notebook, path):
    """With a BOM, and CRLF both between the lines of the file and inside its cells."""
    cells = [item | {"source": item["source"].replace("\n", "\r\n")} for item in notebook["cells"]]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False), "utf-8-sig", newline="\r\n")
    return path


def _lesson(lesson):
    return lesson if hasattr(lesson, "exercise_ids") else find_lesson(str(lesson))


# ---- Edits. Each changes the notebook in place and returns it.


def cell(notebook, cell_id):
    return notebook["cells"][_index(notebook, cell_id)]


def _index(notebook, cell_id):
    return [item.get("id") for item in notebook["cells"]].index(cell_id)


def add(notebook, source, *, after=None, before=None, cell_type="code"):
    """A cell of the student's own; by default at the end."""
    cells = notebook["cells"]
    own = {"cell_type": cell_type, "id": f"own-{len(cells)}", "metadata": {}, "source": source}
    at = _index(notebook, before) if before else _index(notebook, after) + 1 if after else len(cells)
    cells.insert(at, own | {"outputs": [], "execution_count": None} if cell_type == "code" else own)
    return notebook


def duplicate(notebook, cell_id, source=None):
    """As JupyterLab does: a new id and the same metadata."""
    copy = deepcopy(cell(notebook, cell_id)) | {"id": f"copy-{len(notebook['cells'])}"}
    notebook["cells"].insert(_index(notebook, cell_id) + 1, copy if source is None else copy | {"source": source})
    return notebook


def split(notebook, cell_id, at):
    """With the cursor before the character `at`."""
    source = cell(notebook, cell_id)["source"]
    cell(notebook, cell_id)["source"] = source[:at].strip("\n")
    return duplicate(notebook, cell_id, source[at:].strip("\n"))


def delete(notebook, *cell_ids):
    for cell_id in cell_ids:
        del notebook["cells"][_index(notebook, cell_id)]
    return notebook


def move(notebook, cell_id, to):
    notebook["cells"].insert(to, notebook["cells"].pop(_index(notebook, cell_id)))
    return notebook


def retype(notebook, cell_id, cell_type="markdown"):
    changed = cell(notebook, cell_id)
    changed["cell_type"] = cell_type
    if cell_type == "code":
        changed |= {"outputs": [], "execution_count": None}
    else:
        del changed["outputs"], changed["execution_count"]
    return notebook


def strip(notebook):
    """As Colab does."""
    for number, item in enumerate(notebook["cells"]):
        item.pop("id", None)
        item["metadata"] = {"id": f"colab{number}"}
    notebook |= {"metadata": {"colab": {"provenance": []}}, "nbformat_minor": 0}
    return notebook


def rename_kernel(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml", "language": "python"}
    return notebook


def answer_in_new_cell(notebook, lesson, name, **place):
    source = cell(notebook, name)["source"]
    cell(notebook, name)["source"] = _lesson(lesson).stub(name)
    return add(notebook, source, **place)


def damaged(lesson="03_view", language="en"):
    """Solved notebooks that must all earn full marks, by the name of their accident."""
    lesson = _lesson(lesson)
    name = [name for name in lesson.exercise_ids if not lesson.key(name).trial.is_prediction][-1]
    answer = lesson.cell(name).solved
    accidents = {
        "duplicated": lambda nb: duplicate(duplicate(nb, name), f"{name}-check"),
        "stub duplicated": lambda nb: duplicate(nb, name, lesson.stub(name)),
        "split": lambda nb: split(nb, name, answer.rindex("\n")),
        "deleted": lambda nb: delete(nb, "setup", f"{name}-check", f"{name}-task"),
        "moved": lambda nb: move(nb, name, 0),
        "markdown": lambda nb: retype(nb, name),
        "new cell above": lambda nb: answer_in_new_cell(nb, lesson, name, before=name),
        "new cell at the end": lambda nb: answer_in_new_cell(nb, lesson, name),
        "stripped": strip,
        "kernel": rename_kernel,
        "magics": lambda nb: add(nb, "%load_ext autoreload\n!echo hello\nnp.pi?", after="setup"),
        "scratch raises": lambda nb: add(nb, "1 / 0", before=name),
        "scratch hangs": lambda nb: add(nb, "while True:\n    pass", before=name),
        "scratch exits": lambda nb: add(nb, "import os\nos._exit(0)", before=name),
        "scratch reuses names": lambda nb: add(nb, f"check = np = tk = len = tuple = {name} = 0", after=name),
    }
    return {accident: damage(solved(lesson, language)) for accident, damage in accidents.items()}


def not_passed(graded):
    """The status of each exercise that did not pass."""
    assert hasattr(graded, "verdicts"), graded
    return {name: verdict.status for name, verdict in graded.verdicts.items() if verdict.status != "passed"}
