"""The sheets and their key."""

import html
import re
from dataclasses import replace

import pytest

from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.quiz.drawing import Quiz, draw_quiz, plan
from tensorkata_course.quiz.sheets import key_html, sheets_html
from tensorkata_course.skills import LEVELS


def drawn(lesson, count, versions=1):
    return draw_quiz(plan(find_topics([str(lesson)]), LEVELS, count, "seed"), versions, "s3cret")


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def rows(key):
    return list(map(text_of, re.findall(r"<tr><td>.*?</tr>", key, re.DOTALL)))


def test_sheets_have_each_problem_and_depend_on_no_answer_and_no_seed(own):
    quiz = drawn(own, 8, 3)
    sheets = sheets_html(quiz)
    listings = re.findall(r"<pre>(.*?)</pre>", sheets, re.DOTALL)
    assert list(map(html.unescape, listings)) == [posed.listing for posed in quiz.problems]
    assert sheets.count('class="box') == 24
    assert sheets.count("<section>") == sheets.count("Your name") == 3
    assert not re.search("Title of|Rule of|Slip of", sheets)
    blank = {"right": Answer(0), "also_right": [], "wrong": {}, "level": 0}
    assert sheets == sheets_html(Quiz("", [[replace(posed, **blank) for posed in each] for each in quiz.versions]))


def test_the_key_has_the_seed_each_answer_and_what_the_wrong_ones_mean(own):
    quiz = drawn(own / "shape", 3, 2)
    key = key_html(quiz)
    assert "Seed: s3cret" in key
    for row, posed in zip(rows(key), quiz.problems, strict=True):
        assert f"Title of shape{posed.level}\n{posed.right.text()}" in row
        assert f"A: {posed.wrong['slip'].text()} B: {posed.wrong['other'].text()}" in row
    assert "ASlip of shape.BThe other slip." in text_of(key)


def test_a_sheet_and_its_key_have_one_stamp_that_another_quiz_lacks(own):
    quiz, other = drawn(own / "total", 3, 2), drawn(own / "third", 3, 2)
    pages = [sheets_html(quiz), key_html(quiz), key_html(other)]
    sheet, key, other_key = (re.findall(r"Version \d · \w+", page) for page in pages)
    assert len(set(sheet)) == 2
    assert sheet == key != other_key


def test_a_few_right_orders_are_listed_and_many_get_the_rule(own):
    quiz = drawn(own / "order", 3)
    *few, many = rows(key_html(quiz))
    for row, posed in zip(few, quiz.problems, strict=False):
        assert "Any valid order is right." in row
        assert all(also.text() in row for also in posed.also_right)
    assert "Any valid order is right. Rule of order." in many


def test_an_authors_text_and_the_seed_stay_text(quiz, own):
    folder = quiz("exam", "--lessons", own / "awkward", "--seed", "<i>\udcff")
    sheets, key = ((folder / name).read_text(encoding="utf-8") for name in ("sheets.html", "key.html"))
    assert not re.search(r"<script|<i>|<b>bold|<b>\]\]|https?:|<link|<img", sheets + key)
    assert "<script>alert(1)</script> costs $$5 & {{ more }}" in text_of(key)
    assert "Seed: <i>" in text_of(key)


@pytest.mark.parametrize("language", ["ja", "ru"])
def test_both_are_translated(quiz, own, language):
    for path in quiz("exam", "--lessons", own / "order", "--lang", language).iterdir():
        page = path.read_text(encoding="utf-8")
        assert f'<html lang="{language}">' in page
        assert not re.search(r"Version|Answer|Your name|Seed:|Skill|Any valid|Also right", page)
