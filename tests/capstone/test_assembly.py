"""Taking the learner's answers out of their saved notebooks."""

import json
import sys

import pytest

from support.awkward import awkward
from support.submissions import add, not_passed
from support.submissions import save as save_notebook
from support.submissions import solved as solved_notebook
from tensorkata_course.capstone import BrokenPart, assemble, train
from tensorkata_course.capstone.parts import BORROWED
from tensorkata_course.errors import UserError
from tensorkata_course.language import using_language
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_grader import watch
from tensorkata_grader.sandbox.launch import SPAWN_VARIABLE

INDEX = "def storage_index(index, strides, offset):\n    return offset + {}"
DOT = "sum(i * s for i, s in zip(index, strides))"
RIGHT = INDEX.format(DOT)


def state(name):
    (row,) = (line for line in repr(assemble()).splitlines() if f" {name} " in line)
    return row.split(maxsplit=3)[3]


def test_an_empty_folder_borrows_everything(save):
    assert assemble().yours == []
    assert state("scan_list") == "borrowed: the notebook is not in this folder"


def test_solved_notebooks_supply_every_part_of_the_library(solved):
    library = assemble()
    assert library.yours == list(BORROWED)
    assert all(library.functions[name].__module__ == "__main__" for name in BORROWED)
    assert "13 of its 18 parts" in repr(library) and "✗" not in repr(library)


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
def test_stubs_are_borrowed_even_where_the_stub_is_code_to_mend(save, language):
    save("permute_backward", language=language)
    assert state("permute_backward") == state("sum_to_shape") == "borrowed: not attempted yet"


@pytest.mark.parametrize(
    "cells",
    [
        [
            "from operator import mul",
            "def dot(a, b):\n    return sum(map(mul, a, b))",
            INDEX.format("dot(index, strides)"),
        ],
        [INDEX.format("int(np.dot(index, strides))")],
        ["%load_ext autoreload\n!echo hello", f"%%time\n{RIGHT}"],
        ["1 / 0", "def broken(:", "while True:\n    pass", RIGHT],
        ["ZERO = 0", "print(ZERO)\nZERO + input()", "check('storage_index', ZERO)", INDEX.format(f"ZERO + {DOT}")],
        ["ZERO = 0", "while ZERO == 0:\n    pass", INDEX.format(f"ZERO + {DOT}")],
    ],
    ids=["helpers", "numpy", "magics", "bad cells nearby", "noisy cells that it needs", "endless cell that it needs"],
)
def test_an_answer_is_loaded_with_what_it_needs_and_nothing_shows(save, cells, capsys, monkeypatch):
    monkeypatch.setattr(watch, "ENDLESS_STEPS", 20_000)
    main = sys.modules["__main__"]
    save("storage_index", *cells)
    assert state("storage_index") == "yours"
    assert capsys.readouterr() == ("", "")
    assert sys.modules["__main__"] is main


@pytest.mark.parametrize("way", ["a view", "eval", "the last output", "a file appended to", "a check of another name"])
def test_a_part_that_takes_the_whole_notebook_is_loaded_as_it_is_graded(save, tmp_path, way, capsys):
    lesson, main = lesson_with("view_strides"), sys.modules["__main__"]
    path = save_notebook(awkward(lesson, {"view_strides": way}), tmp_path / f"{lesson.name}.ipynb")
    assert state("view_strides") == "yours"
    assert capsys.readouterr() == ("", "")
    assert sys.modules["__main__"] is main and list(tmp_path.iterdir()) == [path]


def test_an_answer_may_call_another_answer(save):
    path = save("storage_index", RIGHT)
    notebook = json.loads(path.read_bytes())
    next(cell for cell in notebook["cells"] if cell["id"] == "slice_axis")["source"] = (
        "def slice_axis(shape, strides, offset, axis, start, stop, step):\n"
        "    offset, shape, strides = storage_index([start], [strides[axis]], offset), list(shape), list(strides)\n"
        "    shape[axis], strides[axis] = len(range(start, stop, step)), strides[axis] * step\n"
        "    return shape, strides, offset"
    )
    for cell in notebook["cells"]:  # as some editors save it
        del cell["id"]
        cell["metadata"] = {}
    path.write_text(json.dumps(notebook), encoding="utf-8")
    library = assemble()
    assert library.yours == ["storage_index", "slice_axis"]
    assert library.tensor([[1, 2], [3, 4]])[:, 1].tolist() == [2, 4]


def test_assembling_writes_nothing(save, tmp_path):
    path = save("storage_index", "%%writefile mine.py\nold = 1", RIGHT)
    before = path.read_bytes()
    assert assemble().yours == ["storage_index"]
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_damaged_notebook_is_named_and_costs_only_its_own_parts(save):
    save("storage_index", RIGHT)
    path = save("scan_list")
    path.write_bytes(path.read_bytes()[:500])
    assert state("scan_list").startswith("borrowed: The notebook is damaged or cut short")
    assert state("storage_index") == "yours"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (RIGHT + "(", "SyntaxError"),
        (f"import no_such_module\n{INDEX.format('no_such_module.dot(index, strides)')}", "no_such_module"),
        (INDEX.format("dot(index, strides)"), "NameError"),
        ("def storage_index(index, strides, offset):\n    while True:\n        offset += 1", "never ends"),
        ("from tensorkata.layout import storage_index", "build yourself"),
    ],
)
def test_an_answer_that_cannot_run_is_not_quietly_replaced(save, source, shown, monkeypatch):
    monkeypatch.setattr(watch, "ENDLESS_STEPS", 20_000)
    save("storage_index", source)
    library = assemble()
    assert "yours, but it fails its check" in repr(library)
    for use in (train, lambda library: library.tensor([1])):
        with pytest.raises(BrokenPart, match=shown) as caught:
            use(library)
        assert caught.value.part == "storage_index"


def test_a_mended_notebook_is_read_afresh_and_a_part_can_be_borrowed(save):
    save("storage_index", INDEX.format("0"))
    assert state("storage_index") == "yours, but it fails its check"
    for borrow in ("storage_index", ["storage_index"]):
        assert len(train(assemble(borrow=borrow), steps=1).losses) == 1
    save("storage_index", RIGHT)
    assert state("storage_index") == "yours"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"borrow": ["view_stride"]}, "Did you mean 'view_strides'"),
        ({"rnnstep": print}, "Did you mean 'rnn_step'"),
        ({"borrow": [print]}, "in quotes"),
        ({"borrow": print}, "in quotes"),
    ],
)
def test_a_wrong_name_gets_one_line(save, arguments, message):
    with pytest.raises(UserError, match=message):
        assemble(**arguments)


@pytest.mark.parametrize(("language", "word"), [("ja", "借用"), ("ru", "из эталона")])
def test_the_list_of_parts_is_in_the_learners_language(save, language, word):
    with using_language(language):
        assert word in assemble()._repr_html_()


def test_a_graded_capstone_has_a_library_but_neither_the_networks_parts_nor_its_training(grade_all, monkeypatch):
    monkeypatch.setenv(SPAWN_VARIABLE, "1")  # where nothing else would keep them from running
    lesson = lesson_with("rnn_step")
    trying = f"print(library, table, library.tensor([1.0]).sum())\n{lesson.cell('descend').solved}"
    probing = add(solved_notebook(lesson, descend=trying), "assert 'network' not in dir()", after="your-training")
    borrowing = solved_notebook(lesson, descend="descend = library.functions['descend']")
    results = grade_all({"solved": probing, "borrowing": borrowing}, lesson)
    assert (not_passed(results["solved"]), results["solved"].notes) == ({}, ())
    assert not_passed(results["borrowing"]) == {"descend": "failed"}
