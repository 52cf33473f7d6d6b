"""The cell that tries a learner's own answers under real PyTorch."""

import sys

import pytest

import tensorkata as tk
from support.answers import defined
from support.peers import needs
from tensorkata_course import check, check_in_pytorch, setup
from tensorkata_course.errors import UserError
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("14_softmax")
NAME = "stable_softmax"


def shown_after(capsys, **sources):
    setup(LESSON.name)
    answers = {name: defined(name, source) for name, source in sources.items()}
    for name, answer in answers.items():
        check(name, answer)
    capsys.readouterr()
    check_in_pytorch()
    return capsys.readouterr().out, answers


def with_first_line(line):
    head, _, body = LESSON.cell(NAME).solved.partition("\n")
    return f"{head}\n    {line}\n{body}"


def test_passed_answers_run_on_pytorchs_tensors_and_the_rest_are_named(capsys):
    needs("torch")
    source = "seen = set()\n" + with_first_line("seen.add((tk.__name__, type(scores).__module__))")
    prediction = "predict_negative_axes"
    shown, answers = shown_after(capsys, **{NAME: source, prediction: LESSON.cell(prediction).solved})
    assert "gives the same results for 2 of 2 answers" in shown and "`log_sum_exp`" in shown
    assert answers[NAME].__globals__["seen"] == {("tensorkata", "tensorkata.core"), ("torch", "torch")}
    assert answers[NAME].__globals__["tk"] is tk


def test_an_answer_that_only_tk_runs_gets_its_line(capsys):
    needs("torch")
    shown, _answers = shown_after(capsys, **{NAME: with_first_line("scores.creator")})
    assert "passes in tensorkata, but not in PyTorch" in shown and "scores.creator" in shown
    assert "0 of 1 answer" in shown


def test_nothing_needs_pytorch(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "Nothing to try" in shown_after(capsys)[0]
    assert "PyTorch is not installed here" in shown_after(capsys, **{NAME: LESSON.cell(NAME).solved})[0]


def test_a_lesson_of_part_one_says_that_it_is_not_for_pytorch():
    setup("03_view")
    with pytest.raises(UserError, match="lessons 13 to 16"):
        check_in_pytorch()
