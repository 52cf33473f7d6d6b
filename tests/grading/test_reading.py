"""A file that cannot be graded is named with its cause, and the batch goes on."""

import json

import pytest

from support.submissions import add, delete, handed_out, not_passed, save, solved, strip
from tensorkata_course.errors import UserError
from tensorkata_course.grading.batch import Unreadable, grade_files
from tensorkata_course.notebook.read import MAX_NOTEBOOK_MB, read_notebook
from tensorkata_course.notebook.recognise import identify
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("03_view")


def dumped(notebook):
    return json.dumps(notebook).encode()


def with_cells(*cells):
    return dumped(solved() | {"cells": [*solved()["cells"], *cells]})


def newer():
    notebook = solved()
    notebook["metadata"]["tensorkata"]["format"] = 99
    return notebook


CODE = {"cell_type": "code", "source": "a = 1\n"}
UNREADABLE = {
    "empty": (b" \n", "empty"),
    "cut short": (dumped(solved())[:5000], "cut short"),
    "a page": (b"<!DOCTYPE html><html></html>", "not a Jupyter notebook"),
    "a zip": (b"PK\x03\x04\xff\xfe\xfd", "not UTF-8"),
    "other JSON": (b"[1, 2]", "not a Jupyter notebook"),
    "a huge number": (b"1" * 10_000, "not a Jupyter notebook"),
    "version 3": (b'{"worksheets": [], "nbformat": 3}', "old format"),
    "nested beyond the parser": (b"[" * 200_000, "nested"),
    "nested": (b'{"cells": [], "metadata": {"a": ' + b"[" * 200 + b"]" * 200 + b"}}", "nested"),
    "a cell that is none": (with_cells(7), "not a valid cell"),
    "a source that is no text": (with_cells(CODE | {"source": [1]}), "not a valid cell"),
    "too many cells": (with_cells(*[CODE] * 2001), "2000 cells"),
    "too many statements": (with_cells(CODE | {"source": "a = 1\n" * 3001}), "3000 statements"),
    "too much code": (with_cells(*[CODE | {"source": "#" * 90_000}] * 6), "500000 characters"),
    "newer": (dumped(newer()), "newer tensorkata"),
    "another lesson": (dumped(solved("02_strides")), "'02_strides', not 03_view"),
    "no lesson": (dumped({"cells": [CODE]}), "None of the exercises"),
}
READABLE = {
    "odd metadata": with_cells(CODE | {"id": 5, "metadata": {"nbgrader": 1}}, CODE | {"metadata": None}),
    "an odd grade id": with_cells(CODE | {"metadata": {"nbgrader": {"grade_id": []}}}),
    "half a surrogate pair": dumped(solved(why_view_fails="a\ud83d")),
    "a pasted picture": dumped(add(solved(), f"![](data:image/png;base64,{'A' * 2_000_000})", cell_type="markdown")),
    "a wall of magics": dumped(add(solved(), "!ls\n" * 20_000)),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name, content in (READABLE | {name: pair[0] for name, pair in UNREADABLE.items()}).items():
        (folder / name).write_bytes(content)
    with (folder / "too large").open("wb") as file:
        file.truncate(MAX_NOTEBOOK_MB * 1_000_000 + 1)
    (folder / "a folder").mkdir()
    return {result.path.name: result for result in grade_files(LESSON, [*folder.iterdir(), folder / "absent"])}


CAUSES = {name: pair[1] for name, pair in UNREADABLE.items()}
CAUSES |= {"too large": "larger than 30 MB", "a folder": "not a file", "absent": "no such file"}


@pytest.mark.parametrize("name", CAUSES)
def test_an_unreadable_file_has_a_cause_and_no_grade(results, name):
    assert isinstance(results[name], Unreadable)
    assert CAUSES[name] in results[name].cause
    assert "\n" not in results[name].cause


@pytest.mark.parametrize("name", READABLE)
def test_an_odd_file_is_graded_all_the_same(results, name):
    assert not_passed(results[name]) == {}
    assert json.dumps(results[name].rebuilt(), ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("damage", "classroom"),
    [(lambda notebook: notebook, True), (strip, True), (lambda notebook: strip(delete(notebook, "setup")), False)],
    ids=["by metadata", "by the setup cell", "by its exercises"],
)
def test_the_lesson_and_language_are_identified(tmp_path, damage, classroom):
    path = save(damage(handed_out(language="ru")), tmp_path / "a.ipynb")
    assert identify(read_notebook(path)) == (LESSON, "ru", classroom)


def test_a_notebook_of_no_lesson_is_refused():
    with pytest.raises(UserError, match="not a tensorkata lesson"):
        identify({"cells": [CODE], "metadata": {}})
