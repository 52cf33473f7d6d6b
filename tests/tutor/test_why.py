"""`why`, `tensorkata check --why`, and what a class is told."""

import json
import shutil
from contextlib import suppress

import pytest

from support.answers import defined
from support.classes import Class, secrets_of, text_of
from support.command import tensorkata
from support.submissions import add, cell, not_passed, save, solved
from tensorkata_course import CheckFailed, check, setup, why
from tensorkata_course.notebook.setup_cell import RELEASED_IMPORT, with_setup_renewed
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.sources.folder import FolderLesson

LESSON = find_lesson("03_view")
RIGHT = """

def is_contiguous(shape, strides):
    needed = 1  # mine
    for size, stride in zip(shape[::-1], strides[::-1]):
        if size != 1 and stride != needed:
            return False
        needed = needed * size
    return True"""
SLIP = RIGHT.replace("needed * size", "needed + size")
SUMS = """
def running_sums(numbers):
    sums, total = [], 0
    for number in numbers:
        total = total + abs(number)
        sums.append(total)
    return sums
"""


def steps(capsys, name, source, count):
    with suppress(CheckFailed):
        check(name, defined(name, source))
    said = []
    for _ in range(count):
        capsys.readouterr()
        why(name)
        said.append(capsys.readouterr().out)
    return said


def test_each_call_goes_one_step_further(capsys):
    line, run, change, again = steps(capsys, "running_sums", SUMS, 4)
    assert "One change in line 4 makes all 28 cases pass." in line
    assert "of the loop in line 3 is the first that goes wrong" in run
    assert "total + number" not in line + run
    assert "-         total = total + abs(number)\n  +         total = total + number" in change
    assert again == line


def test_a_class_notebook_never_shows_the_change(capsys):
    setup("07_scan", classroom=True)
    said = steps(capsys, "running_sums", SUMS, 3)
    assert "line 4" in said[0]
    assert said[2] == said[0]
    assert "total + number" not in "".join(said)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "for x in xs:\n        out.append(x % 2 + 4)",
            "Round 1 of the loop in line 3 is the first to put a wrong item",
        ),
        ("for x in xs * 3:\n        out.append(out and out.no)", "Round 2 of the loop in line 3 raises"),
        ("while True:\n        x = 1", "of the loop in line 3 changes no variable"),
    ],
)
def test_the_round_that_goes_wrong_without_a_repair(capsys, monkeypatch, body, words):
    monkeypatch.setattr("tensorkata_grader.repair.search.BUDGET", 1)
    monkeypatch.setattr("tensorkata_grader.watch.ENDLESS_STEPS", 10_000)
    monkeypatch.setattr("tensorkata_course.explorers.tracing.MOST_LINES", 10_000)
    line, run = steps(capsys, "running_sums", f"def running_sums(xs):\n    out = []\n    {body}\n    return out", 2)
    assert "None of the small changes" in line
    assert words in run


def test_why_says_when_there_is_nothing_to_look_into(capsys):
    why("running_sums")
    assert "run its check first" in capsys.readouterr().out
    assert "has passed" in steps(capsys, "running_sums", SUMS.replace("abs", ""), 1)[0]
    assert "no code" in steps(capsys, "predict_view_order", "predict_view_order = 1", 1)[0]


def test_an_older_first_cell_is_renewed_without_a_second_import():
    assert with_setup_renewed(f'{RELEASED_IMPORT}\nsetup("03_view")\nmine = 1', "03_view", "fresh") == "fresh\nmine = 1"


def findings(path):
    report = json.loads(tensorkata("check", path, "--json", "--why").out)
    return {item["id"]: item["findings"] for item in report["exercises"] if "findings" in item}


def test_the_json_has_findings_and_a_cell_that_passes(tmp_path):
    raises = "\ndef channels_first(image):\n    return image.permute(2, 0, 0)"
    notebook = solved(audience="learner", is_contiguous=SLIP, channels_first=raises, memory_runs="def memory_runs(:")
    found = findings(save(add(notebook, 'why("is_contiguous")'), tmp_path / "a.ipynb"))
    assert found.keys() == {"is_contiguous", "channels_first", "memory_runs"}
    assert all(it.keys() == {"kind", "text", "lines", "mended"} for each in found.values() for it in each)
    repair = found["is_contiguous"][-1]
    assert (repair["kind"], repair["lines"], repair["mended"]) == ("repair", [8], RIGHT)
    assert [(it["kind"], it["lines"]) for it in found["channels_first"]] == [("error", [3]), ("repair", [3])]
    assert "SyntaxError" in found["memory_runs"][0]["text"]


@pytest.mark.parametrize("is_private", [False, True])
def test_a_class_notebook_borrows_nothing(tmp_path, is_private):
    lesson = FolderLesson(shutil.copytree(LESSON.folder, tmp_path / "own_views")) if is_private else LESSON
    notebook = solved(lesson, is_contiguous=SLIP, channels_first="def channels_first(image):\n    return None")
    found = findings(save(notebook, tmp_path / "a.ipynb"))
    assert found["is_contiguous"][-1]["mended"] == RIGHT
    assert [it["kind"] for it in found["channels_first"]] == ["pattern"]


def test_a_call_of_why_costs_no_points(grade_all):
    notebook = solved(is_contiguous=f'why("is_contiguous")\n{RIGHT}')
    cell(notebook, "setup")["source"] = cell(notebook, "setup")["source"].replace(", why", "")
    assert not_passed(grade_all({"old": notebook})["old"]) == {}


def test_a_class_gets_findings_always_the_line_on_request_and_never_the_change(tmp_path, tmp_path_factory):
    course = Class.new(tmp_path / "class", tmp_path_factory)
    course.hand_in("a", solved(is_contiguous=SLIP))
    course.hand_in("b", solved(is_contiguous=SLIP.replace("needed", "block") + "  # <script>"))
    course.hand_in("c", solved(is_contiguous=RIGHT.replace("= 1  #", "= 1 if shape else shape[0]  #")))
    scores = course.scores()
    course.teach("feedback", "--why")
    page = text_of(course.page("a"))
    assert "One change in line 8 makes all 219 cases pass." in page
    assert "needed * size" not in page
    assert [secret for secret in secrets_of(course) if secret in page] == []
    course.teach("feedback")
    page = text_of(course.page("a"))
    assert "of 219 cases pass" in page
    assert "it fails exactly when shape is empty" in text_of(course.page("c"))
    assert "One change" not in page
    assert course.scores() == scores

    course.teach("report")
    report = (course.root / "report.html").read_text(encoding="utf-8")
    alike = text_of(report.partition("Wrong in the same way")[2].partition("</table>")[0])
    assert alike.count("def is_contiguous") == 1
    assert alike.split()[-2:] == ["a,", "b"]
    assert "<script>" not in report
