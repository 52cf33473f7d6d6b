"""Hints, model answers, cards and the one-line errors."""

import subprocess
import sys

import pytest

from tensorkata_course import CheckFailed, check, hint, setup, solution
from tensorkata_course.card import Card, Listing, Rows
from tensorkata_course.errors import UserError


def test_hints_come_one_at_a_time_and_start_again(capsys):
    titles = []
    for _ in range(4):
        hint("view_strides")
        titles.append(capsys.readouterr().out.splitlines()[0])
    assert titles == [f"› view_strides: hint {number} of 3" for number in (1, 2, 3, 1)]


def test_the_model_answer_is_shown_in_self_study_and_passes(capsys):
    setup("03_view")
    solution("is_contiguous")
    names = {}
    exec("\n".join(line[2:] for line in capsys.readouterr().out.splitlines()[1:]), names)
    assert check("is_contiguous", names["is_contiguous"]) is None


@pytest.mark.parametrize("name", ["is_contiguous", "why_view_fails"])
def test_a_class_release_declines_to_show_it(name, capsys):
    setup("03_view", classroom=True)
    solution(name)
    assert capsys.readouterr().out == f"○ {name}: model answers are not shown in a class assignment\n"


@pytest.mark.parametrize(("language", "letters"), [("ja", "ぁ-ん"), ("ru", "а-я"), ("RU_ru.UTF-8", "а-я")])
def test_the_verdict_and_its_diagnosis_are_in_the_notebooks_language(language, letters):
    setup("03_view", language)
    with pytest.raises(CheckFailed, match=rf"\A.*[{letters}].*\n(.*\n)*.*[{letters}].*\Z") as caught:
        check("channels_first", lambda image: image.transpose(0, 2))
    assert caught.value.mistake == "swaps_two_axes"
    assert "swapping" not in str(caught.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check("view_stride", len), "There is no exercise 'view_stride'. Did you mean 'view_strides'?"),
        (lambda: hint("zzz"), "There is no exercise 'zzz'."),
        (lambda: check(len, len), "The first argument is the name of the exercise, in quotes."),
        (lambda: check("why_view_fails", "because"), "why_view_fails is answered in words, so a person checks it."),
    ],
)
def test_a_wrong_id_gets_one_line_and_no_traceback(call, message):
    with pytest.raises(UserError) as caught:
        call()
    assert caught.value._render_traceback_() == [message]


def test_a_learners_text_stays_text():
    card = Card("failed", "<b>", [Rows([("got", "<script>\x1b[2J")]), Listing("<img src=x>")])
    assert not any(tag in card.html() for tag in ("<b>", "<script", "<img"))
    assert "\x1b" not in card.text()


def test_a_check_loads_nothing_slow_or_tied_to_one_platform():
    program = """
import sys
from tensorkata_course import check
check("channels_first", lambda image: image.permute(2, 0, 1))
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.split()
    unwanted = b"nbgrader nbformat IPython ipywidgets anywidget jupyterlab multiprocessing resource torch babel"
    assert set(unwanted.split()) & set(loaded) == set()
