"""What an answer draws on: modules that are not installed, and helpers in other cells."""

import pytest

from support.submissions import add, not_passed, solved
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.sources.catalogue import find_lesson

LESSON, NAME = find_lesson("03_view"), "is_contiguous"
RIGHT = LESSON.cell(NAME).solved
WRONG = f"def {NAME}(shape, strides):\n    return True"


def using(expression):
    return RIGHT.replace("block = 1", f"block = {expression}")


def notebook(answer, *above, below=()):
    made = solved(**{NAME: answer})
    for source in above:
        add(made, source, before=NAME)
    for source in below:
        add(made, source)
    return made


MISSING = {
    "in its cell": notebook("from absent import prod\n" + using("prod([])")),
    "in a cell of its own": notebook(using("prod([])"), "from absent import prod"),
    "in a helper's cell": notebook(using("one()"), "from absent import prod\ndef one():\n    return prod([])"),
    "inside the function": notebook(using("1; from absent import prod")),
    "under another name": notebook("import absent.core as c\n" + using("c.prod([])")),
    "with a star": notebook("from absent import *\n" + using("prod([])")),
    "behind a constant": notebook(using("ONE"), "import absent", "ONE = absent.prod([])"),
    "above it in its cell": notebook("import absent\nONE = absent.prod([])\n" + using("ONE")),
    "as a decorator": notebook("from absent import jit\n@jit\n" + RIGHT),
    "in place of NumPy": notebook(using("np.only_there()"), "import absent as np"),
}
UNUSED = {
    "unused": notebook(f"import absent\n{WRONG}"),
    "an unused star": notebook(f"from absent import *\n{WRONG}"),
    "beside a typo": notebook("import absent\n" + using("onne")),
    "imported again": notebook(using("prod([2])"), "from absent import prod", "from math import prod"),
    "imported further down": notebook(using("prod([2])"), "from math import prod", below=["from absent import prod"]),
    "with a fallback": notebook(
        using("prod([2])"), "try:\n    from absent import prod\nexcept ImportError:\n    from math import prod"
    ),
}
INNER, OUTER = "def inner():\n    return 2", "def outer():\n    return inner()"
HELPERS = {
    "through another": (notebook(using("outer()"), INNER, "unused = 1", OUTER), [INNER, OUTER]),
    "the last of two": (notebook(using("inner()"), INNER.replace("2", "3"), INNER, below=["inner = 0"]), [INNER]),
    "further down": (notebook(using("inner()"), below=[INNER]), [INNER]),
    "built in steps": (notebook(using("T[0]"), "T = [1]", "T += [1]", "T[0] = 2"), ["T = [1]", "T += [1]", "T[0] = 2"]),
    "local names": (notebook(using("K"), "i = 1", "K = sum(i for i in [2])"), ["K = sum(i for i in [2])"]),
    "in the same cell": (notebook(f"{INNER}\n{using('inner()')}", INNER), []),
}


@pytest.fixture(scope="module")
def graded(grade_all):
    right = {"right": notebook(f"import absent\n{RIGHT}")}
    return grade_all(MISSING | UNUSED | right | {name: pair[0] for name, pair in HELPERS.items()})


def said(result):
    return verdict_card(result.verdicts[NAME], LESSON, offer_hint=False).text()


@pytest.mark.parametrize("form", MISSING)
def test_a_missing_module_is_named(graded, form):
    assert "needs the module `absent`, which is not installed" in said(graded[form])
    assert "NameError" not in said(graded[form])
    assert graded[form].attention == ["an answer imports what is not installed here: absent"]


@pytest.mark.parametrize("form", UNUSED)
def test_an_import_that_made_no_difference_is_no_excuse(graded, form):
    assert not_passed(graded[form]) == {NAME: "failed"}
    assert "absent" not in said(graded[form])
    assert graded[form].attention == []


def test_nor_does_it_cost_anything(graded):
    assert (not_passed(graded["right"]), graded["right"].attention) == ({}, [])


@pytest.mark.parametrize("form", HELPERS)
def test_helpers_are_the_cells_that_it_uses(graded, form):
    assert graded[form].helpers.get(NAME, []) == HELPERS[form][1]
