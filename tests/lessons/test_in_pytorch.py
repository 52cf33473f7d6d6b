"""The answers of part two are ordinary PyTorch."""

import pytest

from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.checking.in_pytorch import verdict_in
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.sources.catalogue import built_in_lessons

torch = needs("torch")

LESSONS = {name: lesson for name, lesson in built_in_lessons().items() if "13" <= name < "17"}


@pytest.mark.parametrize(
    ("name", "exercise"), [(name, exercise) for name, lesson in LESSONS.items() for exercise in lesson.exercise_ids]
)
def test_the_model_answer_gives_the_same_results_in_pytorch(name, exercise):
    lesson = LESSONS[name]
    verdict = verdict_in(torch, lesson, exercise, answer_from(lesson, exercise, lesson.cell(exercise).solved))
    assert verdict.status == "passed", verdict_card(verdict, lesson).text()


@pytest.mark.parametrize("name", LESSONS)
def test_the_lesson_ends_by_trying_the_learners_answers_in_pytorch(name):
    last = LESSONS[name].cells[-1]
    assert (last.id, last.source.splitlines()[-1]) == ("pytorch-answers", "check_in_pytorch()")
