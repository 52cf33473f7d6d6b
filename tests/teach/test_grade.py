"""Grading a class: what is graded, what is kept, and what survives a kill."""

import json
import shutil
import subprocess
import sys
import time

import nbformat
import pytest

from support.classes import LESSON, QUESTION, Class
from support.submissions import add, cell, duplicate, handed_out, solved, wrong
from tensorkata_course.teach import grade, results
from tensorkata_course.teach.gradebook import Gradebook

EXERCISES = ["predict_view_order", "channels_first", "infer_shape", "is_contiguous", "memory_runs", "view_strides"]


def test_a_mixed_class(course):
    course.enrol("id,name\nada,Ada Sample\nnobody,Finn Standin\n")
    course.hand_in("ada", solved(), "2027-01-10 00:00:00.000000 UTC")
    course.hand_in("renamed", duplicate(solved(language="ru"), "infer_shape"), name="Работа (2).ipynb")
    course.hand_in("two", handed_out(), "last Tuesday")
    course.hand_in("two", wrong(LESSON, "view_strides"), name="mine/copy.ipynb")
    course.hand_in("blank", handed_out(language="ja"))
    course.hand_in("cut", solved()).write_text('{"cells": [')
    course.hand_in("other", solved("01_tensors"))
    course.hand_in("blocked", solved())
    (course.root / "autograded").mkdir()
    (course.root / "autograded" / "blocked").touch()
    course.hand_in("pdf", solved(), name="work.pdf")

    result = course.run("grade")
    assert result.code == 1
    said = result.out
    assert "graded 4 submissions; 0 unchanged, 4 not graded" in said
    for line in [
        "cut: 03_view.ipynb: The notebook is damaged",
        "other: 03_view.ipynb: This is the lesson '01_tensors'",
        "pdf: work.pdf is not a notebook",
        "blocked: its result could not be saved",
        "renamed: the file had been renamed: Работа (2).ipynb; duplicated",
        "two: of 2 files, mine/copy.ipynb counts",
        "3 grades held",
        "with `teach lab`: 3 answers",
    ]:
        assert line in said
    graded = {"ada": "15", "renamed": "15", "two": "11", "blank": "0"}
    assert course.column() == graded | dict.fromkeys(["blocked", "cut", "other", "pdf", "nobody"], "")
    for student in graded:
        nbformat.validate(json.loads(course.read("autograded", student, f"{LESSON}.ipynb")))
    assert "graded 0 submissions; 4 unchanged, 4 not graded" in course.run("grade").out
    assert course.held() == {"cut", "other", "pdf"}
    course.teach("init", "--due", "2027-01-15", "--late-penalty", "10")
    assert course.held() == {"cut", "other", "pdf", "two"}
    assert "'last Tuesday'" in course.teach("review")


def test_regrading_keeps_manual_scores_and_points_out_a_changed_answer(course):
    for student in ("ada", "ben"):
        course.hand_in(student, wrong(LESSON, "infer_shape"))
    course.teach("grade")
    for student in ("ada", "ben"):
        course.score_by_hand(student, 2, "Say why.")
        course.score_by_hand(student, 1, answer="infer_shape")
    records = course.records()
    course.teach("grade", "--force")
    assert course.records() == records

    course.hand_in("ben", solved(infer_shape=cell(wrong(), "infer_shape")["source"], why_view_fails="New words."))
    assert course.column() == {"ada": "16", "ben": ""}
    said = course.teach("grade")
    assert "graded 1 submission; 1 unchanged" in said
    assert f"ben: {QUESTION} has changed since it was scored by hand" in said
    assert course.column("status") == {"ada": "graded", "ben": "held"}
    course.teach("decide", LESSON, "ben", "--accept")
    assert course.column() == {"ada": "16", "ben": "16"}
    assert course.records()[1] == records[1]


def test_lateness_follows_the_due_date_extensions_and_manual_scores(course):
    course.teach("init", "--due", "2027-01-15 23:59", "--late-penalty", "10%")
    times = {"in_time": "15 14:59:59", "just": "15 15:00:00", "two_days": "16 15:00:00", "weeks": "31 00:00:00"}
    for student, time_in_utc in times.items():
        course.hand_in(student, solved(), f"2027-01-{time_in_utc} UTC")
    course.teach("grade")
    assert course.column() == {"in_time": "15", "just": "13.2", "two_days": "11.4", "weeks": "0"}
    course.score_by_hand("weeks", 3)
    assert "Late penalty: 1.8" in course.teach("extend", LESSON, "two_days", 1)
    assert course.column() == {"in_time": "15", "just": "13.2", "two_days": "13.2", "weeks": "0"}
    with course.gradebook() as gradebook:
        theirs = gradebook.find_submission(LESSON, "two_days")
        assert (theirs.total_seconds_late, theirs.late_submission_penalty) == (60, 1.8)
    assert "no student" in course.run("extend", LESSON, "nobody", 1).refused()
    course.teach("init", "--due", "none")
    assert course.column() == {"in_time": "15", "just": "15", "two_days": "15", "weeks": "18"}


def test_work_is_graded_again_when_its_records_are_lost(course):
    blank = (course.root / "gradebook.db").read_bytes()
    course.hand_in("ada", solved())
    course.teach("grade")
    records = course.records()
    (course.root / "gradebook.db").write_bytes(blank)
    assert "graded 1" in course.teach("grade")
    shutil.rmtree(course.root / "autograded")
    assert "graded 1" in course.teach("grade")
    assert course.records() == records


def test_an_answer_cannot_reach_the_class(course):
    if grade.isolation_notice():
        pytest.skip("this system has no sandbox")
    settings, database = (str(course.root / name) for name in (".tensorkata/class.json", "gradebook.db"))
    reads = f"def infer_shape(*args):\n    raise KeyError(open({settings!r}).read())"
    writes = f"def memory_runs(*args):\n    open({database!r}, 'w').close()"
    course.hand_in("eve", solved(infer_shape=reads, memory_runs=writes))
    course.teach("grade")
    course.teach("feedback")
    assert course.column() == {"eve": "11"}
    assert course.page("eve").count("PermissionError") == 2


def test_the_scheduler_runs_the_same_work(course):
    distributed = pytest.importorskip("distributed")
    course.hand_in("ada", wrong(LESSON, "view_strides"))
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        course.teach("grade", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks
    assert course.column() == {"ada": "11"}


# ---- Kills and rivals


@pytest.fixture(scope="module")
def ungraded(tmp_path_factory):
    course = Class.new(tmp_path_factory.mktemp("kills") / "class", tmp_path_factory)
    for number, exercise in enumerate(EXERCISES):
        course.hand_in(f"s{number}", add(wrong(LESSON, exercise), f"# {number}"), f"2027-01-1{number} 00:00:00 UTC")
    course.teach("init", "--due", "2027-01-12", "--late-penalty", "5")
    return course


def outcome(course):
    written = (path for path in (course.root / "autograded").rglob("*") if path.is_file())
    return course.records(), {path.relative_to(course.root): path.read_bytes() for path in written}


@pytest.fixture(scope="module")
def uninterrupted(ungraded):
    course = ungraded.copy(ungraded.root.with_name("uninterrupted"))
    course.teach("grade")
    return outcome(course)


def grader(course):
    command = [sys.executable, "-m", "tensorkata_course", "teach", "grade", "--course", course.root]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def test_a_killed_grader_is_simply_run_again(ungraded, uninterrupted, tmp_path):
    course = ungraded.copy(tmp_path / "class")
    with grader(course) as process:
        while process.poll() is None and not any(course.root.glob("autograded/*/*/*.ipynb")):
            time.sleep(0.005)
        process.kill()
    (course.root / "autograded" / "s0" / LESSON).mkdir(parents=True, exist_ok=True)
    (course.root / "autograded" / "s0" / LESSON / f".{LESSON}.ipynb.1.tmp").write_text("half a fi")
    course.teach("grade")
    assert outcome(course) == uninterrupted


@pytest.mark.parametrize(
    ("owner", "step"),
    [(Gradebook, "save_scores"), (results.GradingRecord, "save"), (Gradebook, "set_lateness")],
)
def test_so_is_one_that_stops_in_the_middle_of_saving(ungraded, uninterrupted, tmp_path, monkeypatch, owner, step):
    course, real, calls = ungraded.copy(tmp_path / "class"), getattr(owner, step), []

    def stop_the_second_time(*arguments):
        real(*arguments)
        calls.append(arguments)
        if len(calls) == 2:
            raise SystemExit(9)

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, stop_the_second_time)
        assert course.run("grade").code == 9
    course.teach("grade")
    assert outcome(course) == uninterrupted


def test_two_graders_at_once_take_turns(ungraded, uninterrupted, tmp_path):
    course = ungraded.copy(tmp_path / "class")
    with grader(course) as first, grader(course) as second:
        said = sorted(process.communicate()[0].partition("\n")[0] for process in (first, second))
    assert said == [
        "03_view: graded 0 submissions; 6 unchanged, 0 not graded.",
        "03_view: graded 6 submissions; 0 unchanged, 0 not graded.",
    ]
    assert outcome(course) == uninterrupted
    assert course.query("PRAGMA integrity_check") == [("ok",)]
