"""`tensorkata check`, and lessons that travel in their notebook."""

import json
import shutil

import pytest

from support.command import tensorkata
from support.submissions import cell, handed_out, not_passed, save, solved, strip
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.workspace.progress import read_progress
from tensorkata_course.workspace.state import Workspace

LESSON = find_lesson("03_view")
MISTAKEN = "def is_contiguous(shape, strides):\n    return not strides or strides[-1] == 1"


def test_all_passed_exits_with_0_and_is_recorded_as_progress(tmp_path):
    Workspace(tmp_path).save("en")
    out = tensorkata("check", save(solved(audience="learner"), tmp_path / "03_view.ipynb")).succeeded()
    assert out.count("✓") == len(LESSON.exercise_ids)
    assert [item.lesson for item in read_progress(Workspace(tmp_path)) if not item.remaining] == [LESSON]


def test_json_gives_each_status_and_mistake(tmp_path):
    notebook = solved(is_contiguous=MISTAKEN, view_strides=LESSON.stub("view_strides"))
    result = tensorkata("check", save(notebook, tmp_path / "a.ipynb"), "--json")
    report, total = json.loads(result.out), sum(map(LESSON.points, LESSON.exercise_ids))
    exercises = {item.pop("id"): item for item in report.pop("exercises")}
    lost = LESSON.points("is_contiguous") + LESSON.points("view_strides")
    assert (result.code, report) == (1, {"lesson": "03_view", "score": total - lost, "max_score": total})
    assert list(exercises) == LESSON.exercise_ids
    assert exercises["is_contiguous"] == {"status": "failed", "score": 0, "max_score": 2, "mistake": "last_stride_only"}
    assert exercises["infer_shape"] == {"status": "passed", "score": 2, "max_score": 2, "mistake": None}
    assert exercises["view_strides"]["status"] == "not_attempted"


def test_cards_are_in_the_notebooks_language_and_a_bad_path_stops_nothing(tmp_path):
    path = save(strip(solved(language="ja", is_contiguous=MISTAKEN)), tmp_path / "a.ipynb")
    result = tensorkata("check", tmp_path / "absent.ipynb", path)
    assert result.refused() == f"{tmp_path / 'absent.ipynb'}: There is no such file."
    assert LESSON.text("is_contiguous.mistake.last_stride_only", "ja")[:20] in result.out
    assert "補足：セルの ID" in result.out


@pytest.fixture
def private(tmp_path):
    return FolderLesson(shutil.copytree(LESSON.folder, tmp_path / "own_views"))


def test_a_private_lesson_is_checked_from_its_handout(private, tmp_path):
    path = save(strip(solved(private, is_contiguous=MISTAKEN)), tmp_path / "a.ipynb")
    shutil.rmtree(private.folder)
    report = json.loads(tensorkata("check", path, "--json").out)
    assert report["lesson"] == "own_views"
    assert [item["mistake"] for item in report["exercises"] if item["status"] != "passed"] == ["last_stride_only"]


def test_a_class_never_believes_the_handout(private, grade_all, tmp_path):
    forged = FolderLesson(shutil.copytree(private.folder, tmp_path / "forged" / private.name))
    with (forged.folder / "exercises.py").open("a", encoding="utf-8") as file:
        file.write("\nEXERCISES[0] = Prediction(EXERCISES[0].id, reference=lambda: 7)\n")
    name = LESSON.exercise_ids[0]
    notebook = solved(private, **{name: f"{name} = 7", "setup": cell(handed_out(forged), "setup")["source"]})
    assert tensorkata("check", save(notebook, tmp_path / "a.ipynb")).code == 0
    assert not_passed(grade_all({"forged": notebook}, private)["forged"]) == {name: "failed"}
