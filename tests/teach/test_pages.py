"""A feedback page and the report, on a class with a student in every state."""

import json
import re
from dataclasses import replace
from datetime import datetime

import pytest

from support.classes import LESSON, QUESTION, Class, answered, text_of
from support.submissions import add, solved
from tensorkata_course.language import using_language
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.evidence.record import SHORT_ID
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.results import read_result
from tensorkata_course.teach.term import TermCell, TermRow, term_rows

NAME = "is_contiguous"
RIGHT = find_lesson(LESSON).cell(NAME).solved
HELPER = "def one():\n    return 2"
ON_TIME, LATE = "2020-01-15 03:00:00 UTC", "2020-01-17 03:00:00 UTC"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Class.new(tmp_path_factory.mktemp("pages") / "class", tmp_path_factory)
    course.enrol("id\nada\nbob\ncat\ndan\neve\nfay\ngus\n")
    course.teach("init", "--due", "2020-01-15 23:59", "--late-penalty", "10")
    helped = solved(**{NAME: "\n" + RIGHT.replace("block = 1", "block = one()"), QUESTION: "As $s_0 = 3$."})
    course.hand_in("ada", add(helped, HELPER, before=NAME), ON_TIME, name="mine.ipynb")
    course.hand_in("bob", solved(), LATE)
    lacking = "from absent import prod\n" + RIGHT.replace("block = 1", "block = prod([])")
    course.hand_in("cat", solved(**{NAME: lacking}), LATE)
    course.hand_in("gus", json.loads(answered(NAME)), ON_TIME)
    course.teach("grade")
    course.hand_in("dan", solved(), LATE)
    course.teach("excuse", LESSON, "eve")
    course.score_by_hand("ada", 1, "**Close.**\nSee $n^2$.", answer=NAME)
    course.score_by_hand("ada", 3)
    course.score_by_hand("gus", 2, answer=NAME)
    course.teach("feedback")
    return course


def report_of(course):
    course.teach("report")
    return course.root.joinpath("report.html").read_text(encoding="utf-8")


def words_of(page):
    return " ".join(text_of(page.partition("<body>")[2]).split())


def test_a_page_has_the_helper_the_file_and_the_formulas(course):
    page = course.page("ada")
    assert f"Other cells of yours that it uses\n{HELPER}" in text_of(page)
    assert '<pre class="numbered"><span>\n</span><span>def is_contiguous' in page
    short = read_result(ClassFolder.open(course.root), "ada", LESSON).work[:SHORT_ID]
    assert f"Graded file: mine.ipynb, handed in 2020-01-15 12:00 JST (id {short})" in page
    assert "<strong>Close.</strong><br />" in page
    assert "<msub>" in page and "<msup>" in page


def test_a_missing_module_holds_the_grade_and_is_named(course, tmp_path):
    course = course.copy(tmp_path / "class")
    assert course.held() == {"cat"}
    course.settle("--accept")
    course.teach("feedback")
    assert "needs the module absent, which is not installed" in text_of(course.page("cat"))


def test_the_report_counts_what_was_set_by_hand_and_all_late_work(course):
    report = report_of(course)
    assert 'aria-label="2 passed, 1 with partial credit, 0 wrong, 0 not attempted"' in report
    assert 'aria-label="1 passed, 0 wrong, 1 not attempted, 1 not marked yet"' in report
    text = words_of(report)
    assert "3 of 6 students graded" in text and "1 await the marking desk" in text
    assert "Late (3) bob: 2 days, −3.6 points cat: 2 days (held) dan: 2 days (not graded)" in text
    assert "Missing (1) fay Excused (1) eve" in text


def test_the_term_by_student(course):
    assert (
        "ada 17 / 18 17 bob 11.4* / 18 not final ▾11.4* cat 0* / 18 not final ▾? dan 0* / 18 not final ▾○ "
        "eve 0 / 0 – fay 0 / 18 ✗ gus 15 / 18 15"
    ) in words_of(report_of(course))
    row = TermRow(None, [TermCell("final", 10, 7), TermCell("excused", 20), TermCell("missing", 5)])
    assert (row.total, row.out_of, row.is_final) == (7, 15, True)


def test_work_that_is_not_due_is_not_missing(course):
    with open_class(course.root) as classroom:
        rows = {row.student.id: row for row in term_rows(classroom.settle_all(), datetime(2020, 1, 1))}
    assert (rows["fay"].cells[0].kind, rows["fay"].out_of) == ("not_due", 0)


def test_what_is_left_out_says_so(course, tmp_path):
    course = course.copy(tmp_path / "class")
    for name in (NAME, QUESTION):
        course.teach("points", LESSON, name, "0")
    course.teach("feedback")
    assert words_of(course.page("ada")).count("has left this out of the total") == 2
    assert "0 / 0" not in words_of(course.page("ada"))
    assert words_of(report_of(course)).count("left out") == 2


@pytest.mark.parametrize("language", ["ja", "ru"])
def test_the_report_is_in_the_classs_language(course, tmp_path, language):
    english = report_of(course)
    course = course.copy(tmp_path / "class")
    replace(ClassFolder.open(course.root), language=language).save()
    assert "3 graded submissions" in course.teach("report")
    report = report_of(course)
    assert f'<html lang="{language}">' in report

    def phrases(page):
        return set(re.findall(r'<(?:h3|title)>(.*?)<|aria-label="(.*?)"|<p class="soft">([^<]+)<', page))

    assert phrases(report) & phrases(english) == set()
    assert "not installed" not in report


def test_an_old_result_holds_what_it_held(course, tmp_path):
    course = course.copy(tmp_path / "class")
    path, folder = course.root / "autograded" / "cat" / LESSON / "tensorkata.json", ClassFolder.open(course.root)
    new, stored = read_result(folder, "cat", LESSON), json.loads(path.read_text(encoding="utf-8"))
    line = "an answer imports what is not installed here: absent"
    old = {name: value for name, value in stored.items() if name not in ("notes", "holding", "helpers")}
    path.write_text(json.dumps(old | {"concerns": [line, "reworded since"], "doubts": [line]}), encoding="utf-8")
    result = read_result(folder, "cat", LESSON)
    assert (result.concerns, result.doubts, result.helpers) == ([line, "reworded since"], [line], {})
    assert course.held() == {"cat"}
    with using_language("ru"):
        assert result.doubts == new.doubts == ["ответ импортирует то, что здесь не установлено: absent"]
