"""Practice as a learner meets it: in a terminal, in a widget's pages, and on the start page."""

import io
import json
from pathlib import Path
from random import Random

import pytest

from promises.release import all_releases
from support.command import tensorkata
from tensorkata_course import CheckFailed, check, mark, practice, setup
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.as_text import drawing_text
from tensorkata_course.explorers.drawing import Box, Drawing, legend, titled
from tensorkata_course.language import using_language
from tensorkata_course.notebook.practice_notebook import PRACTICE_NOTEBOOK
from tensorkata_course.practising.marking import Marking
from tensorkata_course.practising.panels import SittingPanel
from tensorkata_course.practising.practice import Practice
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson
from tensorkata_course.workspace.practice_calls import new_placement, new_practice
from tensorkata_course.workspace.recording import memory_of
from tensorkata_course.workspace.refresh import refresh_workspace
from tensorkata_course.workspace.state import Workspace

SKILL = "view_copy_or_error"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path / "course")
    workspace.save("en")
    monkeypatch.chdir(workspace.folder)
    return workspace


@pytest.fixture
def type_in(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def start_page(workspace):
    return (workspace.folder / "00_start.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
def test_a_terminal_names_the_misconception_and_remembers_it(workspace, type_in, language):
    with using_language(language):
        posed = new_practice(workspace, [SKILL], None, "7").posed
        mistake, answer = next(iter(posed.wrong.items()))
        type_in("1 + 1", answer.text(), "q")
        wanted = [posed.topic.text("mistake", mistake), posed.topic.place, "03_view.ipynb", "`+ 1`"]
        wanted += [posed.code.splitlines()[-1], *drawing_text(posed.problem.picture().poster().drawing).splitlines()]
    out = tensorkata("practice", SKILL, "--seed", "7", "--lang", language).succeeded()
    assert [text for text in wanted if text not in out] == []
    assert list(memory_of(workspace).history.reviews[SKILL]) == [mistake]
    assert "1 mistake is due for review.\n\n- View, copy or error" in start_page(workspace)
    assert "| View, copy or error | ○○○ | **due** |" in start_page(workspace)
    assert "1 mistake is due" in tensorkata("progress").succeeded()


def test_a_terminal_gets_a_pictures_cells_in_their_places():
    cells = Drawing()
    for at, box in enumerate([Box("1", under="0"), Box("20", "now", under="1"), Box("3", "ghost"), Box("<")]):
        cells.cell(32 * (at % 3), 45 * (at // 3), 32, box)
    cells.place(0, 90, legend([("now", "a colour")]))
    assert drawing_text(titled("行列", cells)).split("\n") == ["行列", "[ 1]<20>( 3)", "  0   1", "[ <]"]


def test_without_a_workspace_the_home_folder_remembers(home, tmp_path, type_in, monkeypatch):
    monkeypatch.chdir(tmp_path)
    type_in("?", "?", "?")
    assert "0 of 2 right" in tensorkata("practice", "7", "--count", "2").succeeded()
    assert "2 mistakes are due" in tensorkata("practice", "--skills").succeeded()
    assert [path.name for path in home.rglob("*") if path.is_file()] == ["practice.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["view_copy"], "Did you mean"),
        (["18"], "no lesson or skill"),
        (["--level", "4"], "1, 2 or 3"),
        (["3", "--placement"], "chooses its own"),
    ],
)
def test_a_slip_gets_one_line(arguments, message):
    assert message in tensorkata("practice", *arguments).refused()


def test_the_placement_test_changes_what_the_start_page_says_is_next(workspace, type_in):
    first = new_placement(workspace, "1").posed
    type_in(first.right.text(), *"?" * 12)
    out = tensorkata("practice", "--placement", "--seed", "1").succeeded()
    assert out.index("4. ") < out.index("You can skip these") < out.rindex("2. Strides") < out.index("12. Capstone")
    assert f"Next: [{find_lesson('4').title('en')}]" in start_page(workspace)
    assert start_page(workspace).count("you can skip it") == 3


def test_a_failed_check_brings_a_problem_on_the_same_misconception(workspace):
    setup("03_view")
    with pytest.raises(CheckFailed):
        check("predict_views", find_lesson("3").exercises["predict_views"].mistakes["needs_contiguous"])
    assert "1 mistake is due" in start_page(workspace)
    sitting = new_practice(workspace, [], None)
    assert "needs_contiguous" in sitting.posed.wrong
    assert sitting.status().startswith("Review")


def test_an_exercise_not_attempted_is_no_mistake(workspace):
    setup("03_view")
    with pytest.raises(CheckFailed):
        check("predict_view_order", ...)
    assert not memory_of(workspace).path.exists()


def test_in_a_lesson_practice_is_on_that_lesson(workspace, type_in):
    setup("13_indexing")
    type_in(*"?" * 5)
    practice()
    assert set(memory_of(workspace).history.mastery) <= set(find_lesson("13").skills)
    assert len(memory_of(workspace).history.mastery) >= 3


@pytest.mark.parametrize("release", all_releases()[:1], ids=lambda release: release.folder.name)
def test_the_first_releases_failed_checks_become_reviews_once(release, tmp_path):
    workspace = Workspace(release.unpack("workspace", tmp_path))
    before = workspace.progress_path.read_bytes()
    due = {skill for skill, reviews in memory_of(workspace).history.reviews.items() if reviews}
    record = memory_of(workspace).path.read_bytes()
    assert due == {"strides_and_offset", "writes_that_arrive"}
    assert (workspace.progress_path.read_bytes(), memory_of(workspace).path.read_bytes()) == (before, record)


def test_the_practice_notebook_follows_the_language_and_keeps_the_learners_cells(workspace):
    list(refresh_workspace(workspace, "en"))
    path = workspace.folder / PRACTICE_NOTEBOOK
    notebook = json.loads(path.read_bytes())
    assert f"]({PRACTICE_NOTEBOOK})" in start_page(workspace)
    notebook["cells"][3]["source"] = ["# mine"]
    path.write_text(json.dumps(notebook))
    list(refresh_workspace(workspace, "ru"))
    sources = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    assert (sources[0][:12], sources[1][-23:], sources[3]) == ("# Тренировка", 'practice(language="ru")', "# mine")

    path.write_text(own := json.dumps({"nbformat": 4, "metadata": {}, "cells": []}))
    assert "left as it is" in list(refresh_workspace(workspace, "ru"))[-1]
    assert path.read_text() == own


def test_a_page_gives_nothing_away_and_a_stale_key_press_counts_for_nothing(memory):
    sitting = Practice(memory, Random(0), find_topics([SKILL]))
    panel = SittingPanel(sitting, Path(), None)
    assert panel.page()["result"] == ""
    panel.act(0, "go", {"answer": "<img src=x>"})
    assert ("<img" in panel.page()["complaint"], sitting.answered) == (False, 0)
    for _press in range(2):
        panel.act(0, "go", {"answer": sitting.posed.right.text()})
    assert "tensorkata-passed" in panel.page()["result"]
    panel.act(1, "topics", {"topics": "07_scan", "level": "3"})
    assert (sitting.posed.topic.lesson.name, sitting.posed.level, sitting.answered) == ("07_scan", 3, 1)


def test_a_learner_marks_their_own_answer(workspace, type_in, capsys):
    setup("03_view")
    type_in("y", "maybe", "N", "yes")
    mark("why_view_fails")
    assert "Your own mark: 2 of 3" in capsys.readouterr().out
    assert "in words: 2/3" in start_page(workspace)
    assert Marking(memory_of(workspace), find_lesson("3"), "why_view_fails").points == [True, False, True]
    with pytest.raises(UserError, match="not answered in words"):
        mark("view_strides")


def test_a_class_assignment_keeps_its_rubric_back(workspace, capsys):
    setup("03_view", classroom=True)
    mark("why_view_fails")
    assert capsys.readouterr().out == "○ why_view_fails: in a class assignment, your instructor marks this\n"


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
def test_every_rubric_has_a_tick_for_each_point(memory, language):
    with using_language(language):
        counts = {len(Marking(memory, lesson, lesson.question_ids[0]).items) for lesson in built_in_lessons().values()}
    assert counts == {3}
