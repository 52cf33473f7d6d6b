"""What Formgrader's buttons do for our lessons. tests/browser/test_formgrader.py clicks them."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from support.classes import LESSON, run_each_notebook_once
from support.lab import running
from support.submissions import solved
from tensorkata_course.cli.buttons import press
from tensorkata_course.teach import grade
from tensorkata_course.teach.folder import exclusively


@pytest.fixture
def pressed(course, monkeypatch, capsys):
    run_each_notebook_once(monkeypatch)
    monkeypatch.setattr(sys, "argv", [])
    for student in ("ada", "bob"):
        course.hand_in(student, solved())
    return lambda command, student: (press(command, course.root, LESSON, student), "".join(capsys.readouterr()))


def test_autograde_grades_that_student_again_and_keeps_their_marks(course, pressed):
    course.teach("grade")
    course.score_by_hand("ada", 2)
    has_worked, said = pressed("grade", "ada")
    assert has_worked and "graded 1 submission; 1 unchanged" in said
    assert course.column()["ada"] == "17"


def test_success_is_about_the_student_who_was_clicked(course, pressed, monkeypatch):
    course.hand_in("eve", solved()).write_text('{"cells": [')
    assert not pressed("feedback", "")[0]
    has_worked, said = pressed("grade", "eve")
    assert not has_worked and "The work of eve was not graded." in said and "The grade of eve is held:" in said
    assert [pressed("feedback", student)[0] for student in ("ada", "eve", "")] == [True, False, True]

    monkeypatch.setattr(grade, "add_verdicts", lambda *_given: 1 / 0)
    has_worked, said = pressed("grade", "ada")
    assert not has_worked and "ZeroDivisionError" in said


def test_a_refusal_is_shown(course, pressed):
    (course.root / ".tensorkata" / "class.json").write_text("{")
    has_worked, said = pressed("grade", "ada")
    assert not has_worked and "class.json is damaged" in said


def ask(server, path, method="POST"):
    request = Request(f"{server.url}/{path}", headers={"Authorization": f"token {server.token}"}, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=90) as response:
        return json.loads(response.read()) if "api/" in path else response.read().decode()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows")
def test_the_server_waits_for_the_lock_and_leaves_other_assignments_to_nbgrader(course, tmp_path):
    (tmp_path / "exchange").mkdir()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!a}\n")
    shutil.copytree(course.root / "source" / LESSON, course.root / "source" / "own")
    course.hand_in("ada", solved())
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path / "data")}

    with running(["teach", "lab", "--course", course.root], tmp_path / "jupyter", env=environment) as server:
        with ThreadPoolExecutor() as pool, exclusively(course.root):  # the lock is given up first
            click = pool.submit(ask, server, f"formgrader/api/submission/{LESSON}/ada/autograde")
            assert 'id="tensorkata"' not in ask(server, "formgrader/manage_submissions/own", "GET")
            stock = ask(server, "formgrader/api/submission/own/ada/autograde")
            assert not stock["success"] and "No notebooks were matched" in stock["error"]
            assert not click.done()
        assert click.result()["success"]
        for button in ("generate_feedback", "release_feedback"):
            assert ask(server, f"formgrader/api/assignment/{LESSON}/ada/{button}")["success"]

        with (course.root / "nbgrader_config.py").open("a") as config:  # it is read again for each page
            config.write("from tensorkata_course.teach import formgrader\nformgrader.IS_WINDOWS = True\n")
        assert "warning-windows" in ask(server, "formgrader/manage_assignments", "GET")
        refusal = ask(server, f"formgrader/api/assignment/{LESSON}/release_feedback")
        assert not refusal["success"] and "--zip" in refusal["log"] and "error" not in refusal
    (released,) = (tmp_path / "exchange").rglob("*.html")
    assert released.read_text(encoding="utf-8") == course.page("ada")
    assert "Your answer" in course.page("ada")
