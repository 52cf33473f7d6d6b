"""Other points for an exercise, a grace period, a cap on the penalty, an excuse, and a folder closed to others."""

import json
import stat
import sys

import pytest

from support.classes import LESSON, QUESTION, answered, killed_at_write
from support.command import tensorkata
from support.desk import Marker

ON_TIME, LATER = "2027-01-10 00:00:00 UTC", "2027-01-11 00:00:00 UTC"
BEFORE = {"ada": 17, "bob": 14.5, "cy": 15}


def hand_in(course, student, *wrong, when=ON_TIME, words="My words."):
    course.hand_in(student, json.loads(answered(*wrong, **({QUESTION: words} if words else {}))), when)


@pytest.fixture
def marked(due_course):
    """Ada has two of three items ticked. Bob has 1 typed for his words, and 0.5 for failed code."""
    hand_in(due_course, "ada")
    hand_in(due_course, "bob", "infer_shape")
    hand_in(due_course, "cy", words=None)
    due_course.teach("grade")
    Marker(due_course).tick("ada", 1, 2)
    due_course.score_by_hand("bob", 1)
    due_course.score_by_hand("bob", 0.5, answer="infer_shape")
    assert exported(due_course) == BEFORE
    return due_course


def exported(course):
    """Without grading again."""
    return {student: float(score) for student, score in course.column().items() if score}


def test_scores_keep_their_share_of_new_points_here_and_in_nbgrader(marked):
    marked.teach("points", "3", "infer_shape", "5")
    marked.teach("points", "3", QUESTION.upper(), "1,5")
    expected = {"ada": 19, "bob": 14.75, "cy": 18}
    assert (exported(marked), set(marked.column("max_score").values())) == (expected, {"19.5"})
    with marked.gradebook() as gradebook:
        assert {name: gradebook.find_submission(LESSON, name).score for name in expected} == expected
        assert gradebook.find_assignment(LESSON).max_score == 19.5
    shown = json.loads(marked.read("autograded", "ada", f"{LESSON}.ipynb"))
    assert next(one for one in shown["cells"] if one["id"] == QUESTION)["metadata"]["nbgrader"]["points"] == 1.5
    assert "graded 0 submissions; 3 unchanged" in marked.teach("grade")
    marked.teach("grade", "--force")
    assert exported(marked) == expected
    assert [item["points"] for item in Marker(marked).state["items"]] == [0.5] * 3
    assert "handed out as 2" in marked.teach("points", "3")


@pytest.mark.parametrize("way", [["0"], ["7", "0", "1"], ["1", "0.1"]])
def test_any_way_back_to_the_first_points_restores_every_mark(marked, way):
    before = marked.records()
    for name, first in ((QUESTION, "3"), ("infer_shape", "2")):
        for points in (*way, first):
            marked.teach("points", LESSON, name, points)
    assert marked.records() == before
    assert Marker(marked).state["students"]["ada"]["mark"] == {"ticks": ["rubric-1", "rubric-2"]}


def test_a_question_left_out_awaits_nobody_and_a_mark_does_not_return_to_other_words(marked):
    hand_in(marked, "dee", words="Other words.")
    hand_in(marked, "eve")  # the very file that Ada's mark was given to
    entry = marked.teach("points", LESSON, QUESTION, "0").split("`teach undo ")[1].partition("`")[0]
    hand_in(marked, "ada", when=LATER, words="Other words.")
    assert marked.scores() == {"ada": 15, "bob": 13.5, "cy": 15, "dee": 15, "eve": 15}
    assert set(marked.column("status").values()) == {"graded"}
    marked.teach("undo", entry)
    assert exported(marked) == {"ada": 15, "bob": 14.5, "cy": 15, "dee": 15}
    assert [name for name, status in marked.column("status").items() if status != "graded"] == ["ada", "dee", "eve"]
    assert marked.held() == {"eve"}


def test_partial_credit_returns_for_a_look_if_the_work_changed_while_it_was_left_out(marked):
    marked.teach("points", LESSON, "infer_shape", "0")
    hand_in(marked, "bob", "infer_shape", "is_contiguous", when=LATER)
    marked.teach("grade")
    assert marked.held() == set()
    marked.teach("points", LESSON, "infer_shape", "2")
    assert "infer_shape has changed since it was given 0.5 by hand" in marked.teach("review")


@pytest.mark.parametrize("write", range(1, 7))
def test_leaving_out_survives_a_kill(marked, write):
    with killed_at_write(write):
        marked.run("points", LESSON, QUESTION, "0")
    assert exported(marked) in (BEFORE, {"ada": 15, "bob": 13.5, "cy": 15})
    marked.teach("points", LESSON, QUESTION, "3")
    assert exported(marked) == BEFORE


def test_points_survive_a_new_handout(marked):
    marked.teach("points", LESSON, QUESTION, "6")
    marked.teach("init", "--lang", "ja")
    assert exported(marked) == {"ada": 19, "bob": 15.5, "cy": 15}


def test_a_total_given_by_hand_is_held_when_the_lessons_total_changes(marked):
    marked.teach("decide", LESSON, "cy", "--score", "18")
    marked.teach("points", LESSON, QUESTION, "0")
    assert "You gave 18 of 18 points by hand, and the lesson is now worth 15." in marked.teach("review")
    marked.teach("decide", LESSON, "cy", "--score", "15")
    assert exported(marked)["cy"] == 15


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["infer_shap", "1"], "infer_shape"), ([QUESTION], "Give points"), ([QUESTION, "inf"], "Give points")],
)
def test_bad_points_are_refused(course, arguments, cause):
    assert cause in course.run("points", LESSON, *arguments).refused()


def test_grace_moves_the_start_of_lateness_and_the_cap_ends_its_cost(due_course):
    times = {"ada": "01-15 15:29:59", "bob": "01-15 15:30:00", "cy": "01-16 15:29:00", "dee": "01-25 00:00:00"}
    for student, time in times.items():  # due at 14:59 UTC
        hand_in(due_course, student, when=f"2027-{time} UTC", words=None)
    assert due_course.scores() == {"ada": 13.2, "bob": 13.2, "cy": 11.4, "dee": 0}
    said = due_course.teach("init", "--grace", "0,5h", "--late-cap", "25%")
    assert "30 minutes" in said
    assert exported(due_course) == {"ada": 15, "bob": 13.2, "cy": 13.2, "dee": 10.5}
    assert "at most 25%" in due_course.teach("show", LESSON, "dee")
    for option, text in (("--grace", "soon"), ("--grace", "31d"), ("--late-cap", "101")):
        assert option in due_course.run("init", option, text).refused()


def test_an_excused_student_gets_no_grade_and_holds_none(marked):
    marked.enrol("Student,ID,SIS Login ID,Section\nAda,1,ada,A\nBob,2,bob,A\nCy,3,cy,A\nDee,4,dee,A\n")
    marked.hand_in("cy", json.loads(answered()), LATER).write_text("{")
    marked.teach("feedback")
    said = marked.teach("excuse", LESSON, "bob", "cy", "dee")
    assert (exported(marked), marked.column("status")["dee"], marked.held()) == ({"ada": 17}, "excused", set())
    assert [row[-1] for row in marked.table("--format", "canvas")[2:]] == ["17", "EX", "EX", "EX"]
    assert len(marked.table("--format", "moodle")) == 2
    marked.teach("feedback")
    assert not (marked.root / "feedback" / "bob" / LESSON / f"{LESSON}.html").exists()
    marked.teach("undo", said.split("`teach undo ")[1].partition("`")[0])
    assert (exported(marked), marked.column("status")["dee"]) == ({"ada": 17, "bob": 14.5}, "excused")


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX's permissions")
def test_a_new_class_is_closed_and_an_open_one_gets_a_warning(course, tmp_path):
    assert stat.S_IMODE(course.root.stat().st_mode) == 0o700
    assert course.run("review").err == ""
    for mode, cure in ((0o755, "chmod go-rwx"), (0o750, "chmod go-rwx"), (0o2775, "chmod o-rwx"), (0o2770, "")):
        course.root.chmod(mode)
        for command in ("review", "init"):
            warning = course.run(command).err
            assert cure in warning if cure else not warning
        assert stat.S_IMODE(course.root.stat().st_mode) == mode

    (existing := tmp_path / "made by hand").mkdir(mode=0o755)
    with killed_at_write(1):
        assert tensorkata("teach", "init", existing).code == 9
    assert stat.S_IMODE(existing.stat().st_mode) == 0o700
