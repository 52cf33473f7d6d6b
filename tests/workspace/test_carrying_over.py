"""A change of language or edition changes no verdict, and loses nothing that the learner wrote."""

import os
from pathlib import Path
from random import Random
from uuid import UUID

import nbformat
import pytest

from support.command import tensorkata
from support.rearranging import Learner, as_older_edition
from support.submissions import add, cell, delete, handed_out, move, save, solved, strip
from tensorkata_course.notebook.installer import without_installer
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.setup_cell import IMPORTS, SETUP_CALL
from tensorkata_course.notebook.transplant import carry_over
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.intake import checksum

LANGUAGES = ["en", "ja", "ru"]
SEEDS = range(int(os.environ.get("TENSORKATA_SEEDS", 40)))
LESSON, NAME = find_lesson("03_view"), "is_contiguous"


def outcome(graded):
    return {name: (verdict.status, verdict.mistake) for name, verdict in graded.verdicts.items()}, graded.written


def is_in_order(wanted, found):
    remaining = iter(found)
    return all(item in remaining for item in wanted)


def without_our_setup(source):
    """The letters that are the learner's, in a cell that calls `setup`."""
    comments = [cell(handed_out(language=language), "setup")["source"].partition("\n")[0] for language in LANGUAGES]
    lines = SETUP_CALL.sub("", without_installer(source)).split("\n")
    return "".join(line for line in lines if line not in [*comments, *IMPORTS.split("\n")])


def texts(sources):
    return [without_our_setup(source) if SETUP_CALL.search(source) else source for source in sources]


@pytest.mark.parametrize("name", ["03_view", "05_broadcasting", "09_backward_loop"])
def test_whatever_was_done_to_the_cells(name, grade_all):
    lesson, learners, notebooks = find_lesson(name), {}, {}
    for seed in SEEDS:
        random = Random(f"{name} {seed}")
        notebook, is_older = handed_out(lesson, random.choice(LANGUAGES), "learner"), random.random() < 0.4
        notebook = as_older_edition(notebook, random) if is_older else notebook
        learners[seed] = Learner(lesson, notebook, random).work(may_strip=not is_older)
        notebooks[seed, 0] = notebook
        for step, language in enumerate(random.sample(LANGUAGES, 2), 1):
            notebook = notebooks[seed, step] = carry_over(notebook, lesson, language, "learner")
            cells = notebook["cells"]
            assert nbformat.validator.isvalid(notebook), seed
            assert len({item["id"] for item in cells}) == len(cells), seed
            assert {item["id"] for item in cells} >= {item["id"] for item in handed_out(lesson)["cells"]}, seed
            assert f'language="{language}"' in cell(notebook, "setup")["source"], seed
            assert is_in_order(texts(learners[seed].own_sources()), texts(item["source"] for item in cells)), seed
    graded = grade_all(notebooks, lesson, seed=None)
    for (seed, step), result in graded.items():
        assert outcome(result) == outcome(graded[seed, 0]), (seed, step, learners[seed].history)
    statuses = {verdict.status for result in graded.values() for verdict in result.verdicts.values()}
    assert statuses == {"passed", "failed", "not_attempted"}


def passes_in_every_language(path):
    for language in ("ja", "ru", "en"):
        tensorkata("check", path).succeeded()
        tensorkata("language", language, path).succeeded()
    return read_notebook(path)


def test_a_right_answer_dragged_below_its_check_and_a_wrong_try(tmp_path):
    notebook = add(solved(audience="learner"), f"def {NAME}(shape, strides):\n    return True", after=f"{NAME}-check")
    move(notebook, NAME, [item["id"] for item in notebook["cells"]].index(f"{NAME}-check") + 1)
    carried = passes_in_every_language(save(notebook, tmp_path / "a.ipynb"))
    assert carried["cells"] == notebook["cells"]


@pytest.mark.parametrize("release", ["this", "0.1.0"])
def test_a_solved_notebook_keeps_its_answers(tmp_path, release):
    notebook = handed_out(audience="solution")
    if release == "0.1.0":
        notebook = read_notebook(Path(__file__).with_name("03_view_solved_0_1_0.json"))
    carried = passes_in_every_language(save(notebook, tmp_path / "a.ipynb"))
    for name in LESSON.exercise_ids + LESSON.question_ids:
        assert cell(carried, name)["source"] == cell(notebook, name)["source"]


@pytest.mark.parametrize("damage", [lambda notebook: notebook, strip], ids=["whole", "stripped"])
def test_a_notebook_that_nobody_wrote_in_becomes_the_fresh_one(damage):
    carried = carry_over(damage(handed_out(audience="learner")), LESSON, "ja", "learner")
    fresh = handed_out(language="ja", audience="learner")
    assert [(item["id"], item["source"]) for item in carried["cells"]] == [
        (item["id"], item["source"]) for item in fresh["cells"]
    ]


def marked(source, cell_id):
    metadata = {"tensorkata": {"handed_out": checksum(source)}}
    return {"cell_type": "code", "id": cell_id, "metadata": metadata, "source": source}


def test_an_older_editions_cells_go_unless_an_answer_needs_them_and_pasted_ones_stay():
    notebook = solved(audience="learner", predict_view_order="predict_view_order = needed")
    cells = [marked("needed = 1", "first"), marked("dropped = 2", "second"), marked("pasted = 3", str(UUID(int=7)))]
    cells.append(cell(handed_out("01_tensors", "ja"), "recursive-total"))
    notebook["cells"][2:2] = cells
    carried = [item["source"] for item in carry_over(notebook, LESSON, "en", "learner")["cells"]]
    assert [item["source"] in carried for item in cells] == [True, False, True, True]


def test_an_older_editions_code_to_mend_is_no_answer_and_gives_way_to_todays(grade_all):
    name = "channels_first"
    old = marked(LESSON.stub(name).replace("image", "picture"), name)
    untouched, answered = handed_out(), solved()
    cell(untouched, name).update(old)
    answered["cells"].append(old | {"id": "copy", "metadata": old["metadata"] | {"nbgrader": {"grade_id": name}}})
    graded = grade_all({"not_attempted": untouched, "passed": answered})
    assert all(result.verdicts[name].status == status for status, result in graded.items())
    assert cell(carry_over(untouched, LESSON, "en", "classroom"), name)["source"] == LESSON.stub(name)


def test_lines_added_to_the_setup_cell_stay_around_the_fresh_one():
    setup = cell(handed_out(audience="learner"), "setup")["source"]
    edited = "!pip install sympy\n" + setup.replace("\n\nsetup", "\nx = tk.ones(2)\nsetup") + "  # mine"
    carried = carry_over(strip(solved(audience="learner", setup=edited)), LESSON, "ja", "learner")
    fresh = cell(handed_out(language="ja", audience="learner"), "setup")["source"]
    assert cell(carried, "setup")["source"] == f"!pip install sympy\n{fresh}\nx = tk.ones(2)\n# mine"


def test_a_restored_stub_does_not_override_the_answer_in_a_kernel():
    both = "\n".join(LESSON.cell(name).solved for name in LESSON.exercise_ids[:2])
    first, second = LESSON.exercise_ids[:2]
    carried = carry_over(delete(solved(**{first: both}), second), LESSON, "ja", "classroom")
    ids = [item["id"] for item in carried["cells"]]
    assert ids.index(second) < ids.index(first)
