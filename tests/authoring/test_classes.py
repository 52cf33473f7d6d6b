"""An author's lesson that checks a class, step by step or whole, and keeps a data file."""

import shutil
from pathlib import Path

import pytest

from support.answers import defined
from support.command import edit, tensorkata
from support.submissions import not_passed, solved
from tensorkata_course.sources.cells import LessonCell
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.handout import Handout, pack
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.results import lesson_key
from tensorkata_grader import Exercise, judge_answer, make_key, script

EXAMPLE = Path(__file__).parents[2] / "examples" / "lessons" / "shape_class"
WRONG_COUNTING = "class Counting:\n    def numel(self):\n        return sum(self.sizes)"
FLATTENING = "    def flattened(self):\n        return Shape((self.numel(),))"


@pytest.fixture
def shapes(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / EXAMPLE.name)


@pytest.fixture(scope="module")
def handout():
    return Handout(pack(FolderLesson(EXAMPLE)))


def test_the_example_is_sound():
    assert tensorkata("author", "verify", EXAMPLE, "--quick").succeeded() == "shape_class is sound.\n"


@pytest.mark.parametrize(
    ("name", "source", "status", "mistake"),
    [
        ("Counting", WRONG_COUNTING, "failed", "adds_sizes"),
        ("Counting", "class Counting:\n    pass", "failed", None),
        ("Counting", "class Counting:\n    def numel(self):\n        return super().numel()", "failed", None),
        ("Counting", "def Counting(self):\n    return 1", "failed", None),
        ("Counting", "class Counting:\n    def numel(self):\n        raise NotImplementedError", "not_attempted", None),
        ("Flattening", f"class Flattening:\n{FLATTENING}", "passed", None),
        ("Flattening", f"from functools import cache\nclass Flattening:\n    @cache\n{FLATTENING}", "passed", None),
        ("Flattening", f"{WRONG_COUNTING}\nclass Flattening(Counting):\n{FLATTENING}", "passed", None),
        ("Flattening", f"class Flattening:\n    def numel(self):\n        return -1\n{FLATTENING}", "passed", None),
    ],
)
def test_a_handout_judges_a_step_by_its_own_methods_alone(handout, name, source, status, mistake):
    verdict = judge_answer(handout.key(name), defined(name, source))
    assert (verdict.status, verdict.mistake) == (status, mistake)


@pytest.mark.parametrize("names", [{}, {"Shape": "the learner's"}])
def test_a_check_leaves_the_notebooks_names_as_they_were(handout, names):
    answer = defined("Flattening", f"class Flattening:\n{FLATTENING}", **names)
    assert judge_answer(handout.key("Flattening"), answer).status == "passed"
    assert answer.flattened.__globals__.get("Shape") == names.get("Shape")


def test_in_a_class_a_wrong_step_costs_that_step_alone(shapes, grade_all):
    lesson = FolderLesson(shapes)
    graded = grade_all({"wrong": solved(lesson, Counting=WRONG_COUNTING)}, lesson)["wrong"]
    assert not_passed(graded) == {"Counting": "failed"}


def test_a_changed_data_file_is_a_reason_to_grade_again_and_changed_words_are_not(shapes, tmp_path):
    def key():
        return lesson_key(ClassFolder(tmp_path, "seed"), FolderLesson(shapes))

    before = key()
    edit(shapes / "en.md", "two steps", "2 steps")
    assert key() == before
    edit(shapes / "shapes.json", "[4]", "[5]")
    assert key() != before


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('part_of="Shape"', 'part_of="Shap"', "probes.py has nothing named 'Shap'"),
        ("reference=RightCounting", "reference=len", "its reference is a class"),
        ("shapes.json", "absent.json", "absent.json"),
    ],
)
def test_an_authors_slip_is_named(shapes, old, new, says):
    path = shapes / "exercises.py"
    path.write_text(path.read_text().replace(old, new))
    result = tensorkata("author", "verify", shapes, "--quick")
    assert result.code != 0 and says in result.out + result.err


def test_a_class_whose_whole_body_is_the_solution_can_be_defined_and_is_not_attempted():
    method = "    def size(self):\n        return 0\n"
    cell = LessonCell("exercise", "Pile", f"class Pile:\n    ### BEGIN SOLUTION\n{method}    ### END SOLUTION")
    stub, solution = cell.blanked("here"), defined("Pile", cell.solved)
    exercise = Exercise("Pile", cases=lambda random: [script("pile = Pile()", "pile.size()")], reference=solution)
    assert judge_answer(make_key(exercise, stub=stub), defined("Pile", stub)).status == "not_attempted"


def test_a_whole_class_is_checked_under_its_own_name():
    class Pile(list):
        push = list.append

    def cases(random):
        yield script("pile = Pile()\npile.push(1)\npile.push(2)", "pile.pop()", "len(pile)")

    key = make_key(Exercise("Pile", cases=cases, reference=Pile))
    source = "class Pile(list):\n    def push(self, item):\n        self.insert({}, item)"
    assert judge_answer(key, defined("Pile", source.format("len(self)"))).status == "passed"
    assert judge_answer(key, defined("Pile", source.format("0"))).actual.value == {"pile.pop()": 1, "len(pile)": 1}
