"""Right answers earn full marks whatever became of their notebook, and the result says what was done."""

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from support import submissions as make
from support.submissions import add, cell, delete, duplicate, not_passed, retype, solved, split, strip
from tensorkata_course.grading.batch import grade_files
from tensorkata_course.notebook.rebuild import rebuild
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.sandbox import Limits

LESSON = find_lesson("03_view")
LIMITS = Limits(step_seconds=1)  # for the cells that hang
NAME, QUESTION = "is_contiguous", "why_view_fails"
RIGHT, STUB = LESSON.cell(NAME).solved, LESSON.stub(NAME)
WRONG = f"def {NAME}(shape, strides):\n    return True"
HELPER = RIGHT.replace(NAME, "helper")
USES_HELPER = f"def {NAME}(shape, strides):\n    return helper(shape, strides)"
USES_PROD = (
    f"def {NAME}(shape, strides):\n"
    "    return all(n == 1 or s == prod(shape[at + 1 :]) for at, (n, s) in enumerate(zip(shape, strides)))"
)
USES_RUNS = f"def {NAME}(shape, strides):\n    return [step for _, step in memory_runs(shape, strides)] in ([], [1])"


def answering(source):
    return solved(**{NAME: source})


def in_three_pieces():
    first, second = RIGHT.index("\n    for"), RIGHT.rindex("\n")
    notebook = add(answering(RIGHT[:first]), RIGHT[second + 1 :], after=NAME)
    return add(notebook, RIGHT[first + 1 : second], after=NAME)


ACCIDENTS = make.damaged()
RIGHT_ANSWERS = {
    "split at an indentation": split(solved(), NAME, RIGHT.index("for size")),
    "split after the def": split(solved(), NAME, RIGHT.index("\n")),
    "split in a word": split(solved(), NAME, RIGHT.index("ersed")),
    "split in three": in_three_pieces(),
    "split and stripped": strip(split(solved(), NAME, RIGHT.rindex("\n"))),
    "a dictionary split": split(solved(), "predict_views", LESSON.cell("predict_views").solved.index('"grid.t')),
    "raw": retype(solved(), NAME, "raw"),
    "markdown and stripped": strip(retype(solved(), NAME)),
    "fenced": retype(answering(f"My answer:\n```python\n{RIGHT}\n```"), NAME),
    "a draft in a note": add(solved(), f"First try:\n```python\n{WRONG}\n```", cell_type="markdown"),
    "its cell deleted": delete(add(solved(), RIGHT), NAME),
    "indented in a new cell": add(answering(STUB), "  " + RIGHT.replace("\n", "\n  "), after=NAME),
    "the last of several": add(answering(WRONG), RIGHT),
    "a wrong try below its check": add(solved(), WRONG),
    "the last in one cell": answering(f"{WRONG}\n{RIGHT}"),
    "a later stub in another language": add(solved(), LESSON.stub(NAME, "ja")),
    "a later stub to mend": add(solved(), LESSON.stub("channels_first")),
    "a later blank prediction": add(solved(), LESSON.stub("predict_views")),
    "a later copy that does not compile": duplicate(solved(), NAME, f"def {NAME}(:"),
    "a helper above": add(answering(USES_HELPER), HELPER, before=NAME),
    "a helper at the end": add(answering(USES_HELPER), HELPER),
    "a helper below in the cell": answering(f"{USES_HELPER}\n{HELPER}"),
    "a helper turned to markdown": add(answering(USES_HELPER), HELPER, cell_type="markdown"),
    "a helper's name used again later": add(add(answering(USES_HELPER), HELPER, before=NAME), "def helper(): return 1"),
    "a helper after a line that raises": add(answering(USES_HELPER), f"1 / 0\n{HELPER}", before=NAME),
    "an alias": add(answering(STUB), f"{HELPER}\n{NAME} = helper"),
    "decorated later": add(solved(), f"import functools\n{NAME} = functools.cache({NAME})"),
    "a decorator imported below": add(answering(f"@cache\n{RIGHT}"), "from functools import cache"),
    "an import in the setup cell": solved(**{NAME: USES_PROD, "setup": "from math import prod"}),
    "a star import": add(answering(USES_PROD), "from math import *", after="setup"),
    "a star import at the end": add(answering(USES_PROD), "from math import *"),
    "an unused import that is missing": answering(f"import no_such_module\n{RIGHT}"),
    "lazy annotations": add(
        answering(RIGHT.replace("(shape,", "(shape: Unknown,", 1)), "from __future__ import annotations", after="setup"
    ),
    "a table filled by a call": add(
        answering(RIGHT.replace("block = 1", "block = table['first']")),
        "table = {}\ndef fill():\n    table.update(first=1)\nfill()",
        before=NAME,
    ),
    "a global set by a call": add(
        answering(RIGHT.replace("block = 1", "block = first")),
        "def start():\n    global first\n    first = 1\nstart()",
        before=NAME,
    ),
    "a module written by a magic": add(
        answering(f"from mine import helper\n{USES_HELPER}"), f"%%writefile mine.py\n{HELPER}", before=NAME
    ),
    "another answer, further down": answering(USES_RUNS),
    "another answer, in a new cell": make.answer_in_new_cell(answering(USES_RUNS), LESSON, "memory_runs"),
    "a demonstration's variable": solved(predict_view_order="predict_view_order = x.view(3, 2).tolist()"),
    "a deleted demonstration's variable": delete(
        solved(predict_view_order="predict_view_order = x.view(3, 2).tolist()"), "flat-works"
    ),
    "a variable that a deleted demonstration would overwrite": delete(
        add(answering(RIGHT.replace("block = 1", "block = eval('x')")), "x = 1", after="setup"), "flat-works"
    ),
    "the same, and the answer needs a repair": delete(
        retype(add(answering(RIGHT.replace("block = 1", "block = x")), "x = 1", after="setup"), NAME), "flat-works"
    ),
    "blanks filled in elsewhere": add(
        solved(predict_views=LESSON.stub("predict_views")),
        "for key, value in zip(list(predict_views), [False, True, True, False]):\n    predict_views[key] = value",
    ),
    "prints and warnings": answering(
        "import sys, warnings\nwarnings.warn('w')\nprint('e', file=sys.stderr)\ndisplay(1)\nhint('is_contiguous')\n"
        + RIGHT.replace("block = 1", "block = 1; print(shape); warnings.warn('w')")
    ),
    "magics in its cell": answering(f"%%time\n!pip install numpy\nfiles = !ls\n{RIGHT}\n%timeit {NAME}((1,), (1,))"),
    "a timed prediction": solved(predict_view_order="%time " + LESSON.cell("predict_view_order").solved),
    "a trial call that hangs": answering(f"{RIGHT}\nwhile {NAME}((1,), (1,)):\n    pass"),
    "its name for a result": add(solved(), f"{NAME} = {NAME}((2,), (1,))", after=NAME),
    "its name for the library's": add(solved(), f"from tensorkata.layout import {NAME}"),
    "its name for another function": add(solved(), f"def {NAME}(t):\n    return t.{NAME}()"),
    "its name for a method": add(solved(), f"{NAME} = x.{NAME}"),
    "built-ins and np reused": add(
        answering(USES_PROD.replace("prod", "np.prod")), "all = zip = 0\nnp = [1]", before=NAME
    ),
    "a helper called check": add(
        answering(USES_HELPER.replace("helper", "check")), HELPER.replace("helper", "check"), before=NAME
    ),
    "everything in one cell": solved() | {"cells": []},
    "in reverse": solved() | {"cells": solved()["cells"][::-1]},
    "in Japanese": strip(delete(solved(language="ja"), "setup")),
}
add(RIGHT_ANSWERS["everything in one cell"], "\n".join(LESSON.cell(name).solved for name in LESSON.exercise_ids))

NOT_RIGHT = {
    "wrong": (answering(WRONG), "failed"),
    "the last of several is wrong": (add(solved(), WRONG, after=NAME), "failed"),
    "wrong, then a stub": (add(answering(WRONG), STUB), "failed"),
    "renamed": (answering(HELPER), "failed"),
    "an error above it in its cell": (answering(f"1 / 0\n{RIGHT}"), "failed"),
    "a missing module": (answering(f"from no_such_module import helper\n{USES_HELPER}"), "failed"),
    "wrong, beside a missing module": (
        add(answering(f"import no_such\n{WRONG}"), "import nor_this", before=NAME),
        "failed",
    ),
    "in a script that is not there": (answering("%run mine.py"), "failed"),
    "deleted outright": (delete(solved(), NAME), "not_attempted"),
    "emptied": (answering("# later"), "not_attempted"),
    "a stub with new comments": (answering(STUB.replace("raise", "# hm\n    raise")), "not_attempted"),
    "a stub, and its name reused": (add(answering(STUB), f"{NAME} = 3"), "not_attempted"),
}

PLACEHOLDER = cell(make.handed_out(), QUESTION)["source"]
TASK = cell(make.handed_out(), f"{QUESTION}-task")["source"]
WORDS = {
    "in place": solved(**{QUESTION: "Because."}),
    "below the placeholder": solved(**{QUESTION: f"{PLACEHOLDER}\n\nBecause."}),
    "stripped words": strip(solved(language="ru", **{QUESTION: "Because."})),
    "in a new cell": add(solved(**{QUESTION: PLACEHOLDER}), "Because.", after=QUESTION, cell_type="markdown"),
    "in a new code cell": add(solved(**{QUESTION: PLACEHOLDER}), "Because.", after=QUESTION),
    "in a code cell": retype(solved(**{QUESTION: "Because."}), QUESTION, "code"),
    "in the task": solved(**{QUESTION: PLACEHOLDER, f"{QUESTION}-task": f"{TASK}\nBecause."}),
    "words duplicated": duplicate(solved(**{QUESTION: "Because."}), QUESTION),
    "placeholder duplicated": duplicate(solved(**{QUESTION: "Because."}), QUESTION, PLACEHOLDER),
    "words moved": make.move(solved(**{QUESTION: "Because."}), QUESTION, 0),
}
UNTOUCHED = {f"untouched {language}": strip(make.handed_out(language=language)) for language in ("en", "ja", "ru")}
NOTEBOOKS = ACCIDENTS | RIGHT_ANSWERS | WORDS | UNTOUCHED | {name: pair[0] for name, pair in NOT_RIGHT.items()}


@pytest.fixture(scope="module")
def graded(grade_all):
    return grade_all(NOTEBOOKS, limits=LIMITS)


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_nothing_and_is_reported(graded, accident):
    assert not_passed(graded[accident]) == {}
    assert graded[accident].repairs
    assert graded[accident].attention == []
    assert graded[accident].written == {QUESTION: f"My own words on {QUESTION}."}


@pytest.mark.parametrize("form", RIGHT_ANSWERS)
def test_a_right_answer_is_found(graded, form):
    assert not_passed(graded[form]) == {}


@pytest.mark.parametrize("form", NOT_RIGHT)
def test_what_is_not_right_costs_its_exercise_alone(graded, form):
    assert not_passed(graded[form]) == {NAME: NOT_RIGHT[form][1]}


@pytest.mark.parametrize("form", WORDS)
def test_a_written_answer_is_found(graded, form):
    assert graded[form].written == {QUESTION: "Because."}


@pytest.mark.parametrize("form", UNTOUCHED)
def test_a_stripped_handout_holds_no_work(graded, form):
    assert not_passed(graded[form]) == dict.fromkeys(LESSON.exercise_ids, "not_attempted")
    assert graded[form].written == {QUESTION: None}
    assert graded[form].language == form.split()[1]


def test_an_undamaged_notebook_needs_no_remark(graded):
    assert graded["in place"].notes == graded["wrong"].notes == ()


def test_the_code_shown_is_the_code_that_counted(graded):
    assert graded["the last of several"].code[NAME] == graded["split in three"].code[NAME] == RIGHT
    assert graded["a wrong try below its check"].code[NAME] == RIGHT
    assert graded["the last of several is wrong"].code[NAME] == WRONG


def test_doubtful_cases_are_put_before_a_person(graded):
    assert graded["deleted outright"].attention == [f"no cell defines: {NAME}"]
    assert graded["a missing module"].attention == ["an answer imports what is not installed here: no_such_module"]
    assert graded["wrong, beside a missing module"].attention == []
    assert "a file or a program" in graded["in a script that is not there"].attention[0]
    assert "holds a different one" in graded["the last of several is wrong"].attention[0]


def test_the_language_is_told_from_the_prose(graded):
    assert graded["in Japanese"].language == "ja"


def test_a_renamed_file_saved_on_windows(tmp_path):
    path = make.save_on_windows(solved(language="ru"), tmp_path / "Домашка 宿題 (1).IPYNB")
    (result,) = grade_files(LESSON, [path])
    assert (not_passed(result), result.language) == ({}, "ru")
    assert result.repairs == ["read past a BOM or CRLF line ends"]


def test_rebuilt_notebooks_are_whole_and_earn_the_same(graded, grade_all):
    rebuilt = {name: result.rebuilt("en") for name, result in graded.items()}
    release = sorted((item["id"], item["metadata"]) for item in make.handed_out()["cells"])
    validator = MetadataValidator()
    for name in ACCIDENTS:
        nbformat.validate(rebuilt[name])
        validator.validate_nb(nbformat.from_dict(rebuilt[name]))
    for name, notebook in rebuilt.items():
        ours = [item for item in notebook["cells"] if item["metadata"]]
        assert sorted((item["id"], item["metadata"]) for item in ours) == release, name
    for name, again in grade_all(rebuilt, limits=LIMITS).items():
        assert (not_passed(again), again.written) == (not_passed(graded[name]), graded[name].written), name


def test_rebuilding_checks_a_late_answer_below_its_helpers():
    notebook = add(add(add(answering(STUB), USES_HELPER), HELPER), "A note", cell_type="markdown")
    sources = [item["source"] for item in rebuild(LESSON, strip(notebook), "ja")["cells"]]
    at = sources.index(USES_HELPER)
    assert sources[at : at + 4] == [USES_HELPER, HELPER, USES_HELPER, f'check("{NAME}", {NAME})']
    assert sources[-1] == "A note"
    assert sources[0] == make.handed_out(language="ja")["cells"][0]["source"]
