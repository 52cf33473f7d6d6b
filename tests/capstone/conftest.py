from functools import cache

import pytest

from tensorkata_course.capstone.parts import BORROWED
from tensorkata_course.notebook.render import notebook_text, render_notebook
from tensorkata_course.sources.catalogue import lesson_with


@cache
def _rendered(lesson, language, audience):
    return render_notebook(lesson, language, audience)


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves the notebook that has the exercise `name` in the current folder, with `cells` in place of its answer."""
    monkeypatch.chdir(tmp_path)

    def save(name, *cells, audience="learner", language="en"):
        lesson = lesson_with(name)
        notebook = _rendered(lesson, language, audience)
        edited = list(notebook["cells"])
        at = next(at for at, cell in enumerate(edited) if cell["id"] == name)
        if cells:
            own = [edited[at] | {"id": f"own-{n}", "metadata": {}, "source": code} for n, code in enumerate(cells[:-1])]
            edited[at : at + 1] = [*own, edited[at] | {"source": cells[-1]}]
        path = tmp_path / f"{lesson.name}.ipynb"
        path.write_text(notebook_text(notebook | {"cells": edited}), encoding="utf-8")
        return path

    return save


@pytest.fixture
def solved(save):
    for name in {lesson_with(name): name for name in BORROWED}.values():
        save(name, audience="solution")
