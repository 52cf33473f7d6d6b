"""Stock nbgrader works in our class folder, and gives the scores that we give."""

import json
import shutil
import sys
from contextlib import chdir
from unittest import mock

import pytest
from nbgrader import apps
from nbgrader.preprocessors import Execute
from nbgrader.validator import Validator
from traitlets.config import Config

from support.classes import LESSON, QUESTION, Class, passes_only_public_cases, secrets_of, text_of
from support.submissions import cell, duplicate, handed_out, save, solved
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.teach.stock import configure

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows"),
    pytest.mark.filterwarnings("ignore:Object of type .* not in session"),  # SQLAlchemy, of nbgrader's own code
]
NOTEBOOK = f"{LESSON}.ipynb"


def nbgrader(app_class, folder, *arguments):
    """One of its commands, without starting Python again."""
    with chdir(folder):
        app = app_class(config=Config())
        app.initialize(list(arguments))
        try:
            app.start()
        finally:
            app.deinit_logging()


def exchanging(app_class, folder, home, *arguments):
    places = [f"--Exchange.root={home / 'exchange'}", f"--Exchange.cache={home / 'cache'}"]
    nbgrader(app_class, folder, LESSON, "--course=tensors101", *places, *arguments)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("stock")
    (home / "exchange").mkdir(mode=0o777)
    (home / "exchange").chmod(0o777)
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            patch.setenv(variable, str(home / variable))
        yield home


@pytest.fixture(scope="module")
def collected(home, tmp_path_factory):
    """Three students fetch the English release, work in their own languages, and submit."""
    course = Class.new(home / "collected", tmp_path_factory)
    course.teach("init", "--due", "2020-01-01", "--late-penalty", "0.001")
    exchanging(apps.ReleaseAssignmentApp, course.root, home)
    untouched = {item["id"]: item["source"] for item in handed_out(language="ja")["cells"]}
    works = {
        "ada": duplicate(solved(), "infer_shape"),
        "hanako": solved(
            language="ja",
            predict_view_order="predict_view_order = [[1, 4], [2, 5], [3, 6]]",
            **{name: untouched[name] for name in ("channels_first", "view_strides", QUESTION)},
        ),
        "ivan": solved(language="ru", is_contiguous=passes_only_public_cases(), memory_runs="def memory_runs(:"),
    }
    for student, work in works.items():
        (home / student).mkdir()
        exchanging(apps.FetchAssignmentApp, home / student, home)
        assert read_notebook(home / student / LESSON / NOTEBOOK)["metadata"]["tensorkata"]["classroom"]
        save(work, home / student / LESSON / NOTEBOOK)
        exchanging(apps.SubmitApp, home / student, home, f"--student={student}")
    # It checks that each folder's owner is the student, and here one user plays them all.
    exchanging(apps.CollectApp, course.root, home, "--ExchangeCollect.check_owner=False")
    return course


@pytest.fixture(scope="module")
def theirs(collected, home):
    course = collected.copy(home / "theirs")
    nbgrader(apps.AutogradeApp, course.root, LESSON)
    return course


@pytest.fixture(scope="module")
def ours(collected, home):
    course = collected.copy(home / "ours")
    course.teach("grade")
    return course


def test_every_score_comment_and_penalty_is_the_same(ours, theirs):
    assert ours.records() == theirs.records()
    assert theirs.column("raw_score") == ours.column("raw_score") == {"ada": "15", "hanako": "9", "ivan": "11"}
    assert theirs.column("status") == {"ada": "1 answer to grade", "hanako": "graded", "ivan": "1 answer to grade"}
    assert all(float(penalty) > 0 for penalty in theirs.column("late_submission_penalty").values())


@pytest.mark.parametrize("grader", ["ours", "theirs"])
def test_stock_feedback_and_export_work_and_keep_the_secrets(request, grader):
    course = request.getfixturevalue(grader)
    nbgrader(apps.GenerateFeedbackApp, course.root, LESSON)
    assert "predict_view_order：まだ正しくありません" in text_of(course.page("hanako"))
    assert "new_strides.append" not in text_of(course.page("hanako"))
    assert "скрыт" in text_of(course.page("ivan"))
    delivered = text_of(course.page("ivan")) + text_of(course.page("ada"))
    assert [secret for secret in secrets_of(course) if secret in delivered] == []
    assert {path.suffix for path in (course.root / "feedback").rglob("*.*")} == {".html", ".txt"}

    nbgrader(apps.ExportApp, course.root)
    rows = [line.split(",") for line in (course.root / "grades.csv").read_text().splitlines()[1:]]
    assert {(row[0], row[3], row[7]) for row in rows} == {
        (LESSON, "ada", "15.0"),
        (LESSON, "hanako", "9.0"),
        (LESSON, "ivan", "11.0"),
    }


def test_our_feedback_goes_out_through_the_exchange(ours, home):
    course = ours.copy(home / "delivering")
    course.hand_in("by_email", solved())  # with neither a timestamp nor a secret
    course.teach("grade")
    course.teach("feedback")
    exchanging(apps.ReleaseFeedbackApp, course.root, home)
    exchanging(apps.FetchFeedbackApp, home / "hanako", home, "--student=hanako")
    pages = {path.read_text(encoding="utf-8") for path in (home / "hanako" / LESSON / "feedback").rglob("*.html")}
    assert course.page("hanako") in pages


def test_we_take_over_what_stock_nbgrader_graded(ours, theirs, home):
    course = theirs.copy(home / "both")
    assert "graded by stock nbgrader" in course.teach("feedback")
    assert "3 graded submissions" in course.teach("report")
    assert "graded 3 submissions" in course.teach("grade")
    assert course.records() == ours.records()


def test_a_notebook_that_stops_autograde_leaves_nothing_to_grade(collected, home):
    course = collected.copy(home / "damaged")
    course.hand_in("ada", solved()).write_text('{"cells": [')
    with pytest.raises(SystemExit):
        nbgrader(apps.AutogradeApp, course.root, LESSON, "--student=ada")
    assert course.records() == ([], [])


def test_new_work_that_autograde_takes_holds_a_score_by_hand(ours, home):
    course = ours.copy(home / "again")
    course.score_by_hand("ada", 1)
    course.hand_in("ada", solved(why_view_fails="Better words."))
    nbgrader(apps.AutogradeApp, course.root, LESSON, "--student=ada", "--force")
    assert course.held() == {"ada"}


def test_autograde_warns_once_that_it_has_no_sandbox(collected, home, capsys):
    course = collected.copy(home / "warned")
    with mock.patch.object(Execute, "preprocess", lambda _self, *given: given):
        nbgrader(apps.AutogradeApp, course.root, LESSON, "--quiet")
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "no sandbox" in line)
    assert f"tensorkata teach grade {LESSON} --course" in warning


def test_generate_feedback_keeps_our_pages_or_says_that_it_does_not(ours, home, capsys):
    course = ours.copy(home / "replacing")
    course.teach("feedback")
    page = course.page("ada")
    nbgrader(apps.GenerateFeedbackApp, course.root, LESSON)
    assert course.page("ada") == page
    assert "in place of" not in capsys.readouterr().err
    nbgrader(apps.GenerateFeedbackApp, course.root, LESSON, "--force", "--quiet", "--student=[ai]*")
    assert course.page("ada") != page
    assert capsys.readouterr().err.count("in place of any that tensorkata wrote") == 1
    course.teach("feedback")
    assert course.page("ada") == page


def test_an_instructors_own_feedback_steps_stay(ours):
    listed, added = Config(), Config()
    listed.GenerateFeedback.preprocessors = ["own.Step"]
    added.GenerateFeedback.preprocessors.append("own.Step")
    for config, count in ((listed, 2), (added, 4)):
        configure(config, str(ours.root / "nbgrader_config.py"))
        assert config.GenerateFeedback.preprocessors[count - 1 :] == ["own.Step"]


def test_validate_passes_the_source_with_its_hidden_tests(collected):
    assert Validator().validate(str(collected.root / "source" / LESSON / NOTEBOOK)) == {}


def test_validate_tells_a_student_what_fails(collected, home):
    failed = Validator().validate(str(home / "hanako" / LESSON / NOTEBOOK))["failed"]
    assert [item["source"].split('"')[1] for item in failed] == ["predict_view_order", "channels_first", "view_strides"]


def test_generate_assignment_makes_our_release_and_leaves_other_assignments_to_nbgrader(collected, home):
    course = collected.copy(home / "generating")
    (course.root / "source" / "own").mkdir()
    shutil.copy(course.root / "source" / LESSON / NOTEBOOK, course.root / "source" / "own" / "own.ipynb")
    for assignment in (LESSON, "own"):
        nbgrader(apps.GenerateAssignmentApp, course.root, assignment, "--force")
    before, after = (
        json.loads((root / "release" / LESSON / NOTEBOOK).read_bytes()) for root in (collected.root, course.root)
    )
    assert after == before
    assert (
        "YOUR CODE HERE" in cell(read_notebook(course.root / "release" / "own" / "own.ipynb"), "infer_shape")["source"]
    )
