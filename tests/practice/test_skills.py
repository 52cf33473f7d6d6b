"""Every built-in skill, on thousands of its problems."""

import json
from collections import Counter
from functools import cache

import pytest

from support.torch_as_tk import torch_as_tk
from tensorkata_course.build.skill_proofs import sample, skill_faults
from tensorkata_course.card import Picture
from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.cards import verdict_card
from tensorkata_course.practising.problems import right_answer, topics_of
from tensorkata_course.skills import LEVELS, run, using_library
from tensorkata_course.sources.catalogue import built_in_lessons

TOPICS = {topic.name: topic for topic in topics_of(*built_in_lessons().values())}
each_skill = pytest.mark.parametrize("name", TOPICS)
each_lesson = pytest.mark.parametrize("lesson", built_in_lessons().values(), ids=lambda lesson: lesson.name)


@cache
def drawn(name):
    return {level: sample(TOPICS[name], level) for level in LEVELS}


@each_skill
def test_it_passes_the_proofs_that_an_authors_skill_must(name):
    assert list(map(str, skill_faults(TOPICS[name]))) == []


@each_skill
def test_pytorch_gives_the_same_answers(name):
    problems = [posed for level in drawn(name).values() for posed in level]
    with using_library(torch_as_tk()):
        for posed in problems:
            theirs = right_answer(posed.problem)
            assert any(theirs.text("[]") == ours.text("[]") for ours in [posed.right, *posed.also_right]), posed.code


@each_skill
def test_problems_rarely_repeat_and_no_answer_is_usually_right(name):
    for level, problems in drawn(name).items():
        assert len({posed.code for posed in problems}) >= 0.85 * len(problems), level
        (answer, count), *_rest = Counter(posed.right.tokens for posed in problems).most_common()
        assert count <= (0.55 if TOPICS[name].skill.few_answers else 0.4) * len(problems), (level, answer)


@each_skill
def test_every_verdict_has_a_picture_and_the_steps(name):
    for problems in drawn(name).values():
        assert all(posed.problem.picture and posed.problem.working for posed in problems)
        assert any(isinstance(part, Picture) for part in verdict_card(problems[-1], None).parts)
    assert TOPICS[name].section_title


@each_skill
def test_answer_is_one_tensor_or_plain_data(name):
    """A program that checks a quiz need not look for tensors inside a tuple."""
    values = [
        run(posed.code).answer for level in drawn(name).values() for posed in level[:10] if not posed.problem.solve
    ]
    for value in values:
        data = value.tolist() if hasattr(value, "tolist") else value
        assert Answer(json.loads(json.dumps(data))).is_like(Answer.of(value))


@each_lesson
def test_every_exercise_leads_to_a_skill(lesson):
    assert {name for skill in lesson.skills.values() for name in skill.exercises} == set(lesson.exercise_ids)
    assert any(skill.form == "value" for skill in lesson.skills.values())  # so that a quiz in JSON covers it


def test_no_two_lessons_use_one_name():
    assert len(TOPICS) == sum(len(lesson.skills) for lesson in built_in_lessons().values())
