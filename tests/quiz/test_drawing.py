"""Which problems a quiz gets."""

from collections import Counter
from types import SimpleNamespace

import pytest

from tensorkata_course.language import using_language
from tensorkata_course.practising.problems import Topic
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.quiz.drawing import draw_quiz, plan
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.faults import SourceError

LESSONS = [[Topic(SimpleNamespace(name=name), None) for _skill in range(1 + name % 4)] for name in range(17)]
TOPICS = [topic for lesson in LESSONS for topic in lesson]


def is_even(counts):
    return max(counts) - min(counts) <= 1


def codes(quiz):
    return [[posed.code for posed in version] for version in quiz.versions]


@pytest.mark.parametrize("count", [1, 5, 17, 20, 50, 131, 1000])
def test_problems_are_spread_over_lessons_then_skills_then_levels(count):
    slots = plan(TOPICS, LEVELS, count, "seed")
    skills, levels = Counter(topic for topic, _level in slots), Counter(level for _topic, level in slots)
    assert len(slots) == count
    assert is_even([sum(skills[topic] for topic in lesson) for lesson in LESSONS])
    assert all(is_even([skills[topic] for topic in lesson]) for lesson in LESSONS)
    assert all(is_even([slots.count((topic, level)) for level in LEVELS]) for topic in TOPICS)
    assert is_even([levels[level] for level in LEVELS])


def test_every_skill_and_level_comes_up_with_some_seed():
    assert len({slot for seed in range(300) for slot in plan(TOPICS, LEVELS, 10, str(seed))}) == 3 * len(TOPICS)


def test_one_level_alone(quiz, own):
    bank = quiz("q.xml", "--lessons", own / "total", "--level", 2).read_text(encoding="utf-8")
    assert bank.count("level-") == bank.count("level-2") == 20


def test_versions_are_equally_hard_and_differ_and_more_can_be_added():
    slots = plan(find_topics([]), LEVELS, 20, "seed")
    quiz = draw_quiz(slots, 4, "seed")
    assert all([(posed.topic, posed.level) for posed in version] == slots for version in quiz.versions)
    assert len({posed.code for posed in quiz.problems}) == 80
    for language in ("ja", "ru"):
        with using_language(language):
            assert codes(draw_quiz(slots, 2, "seed")) == codes(quiz)[:2]


def test_a_skill_that_runs_out_repeats_as_little_as_it_can(own):
    slots = plan(find_topics([str(own / "scarce")]), LEVELS, 3, "seed")
    quiz = draw_quiz(slots, 8, "seed")
    assert all(len(set(version)) == 3 for version in codes(quiz))
    assert list(Counter(posed.code for posed in quiz.problems).values()) == [6] * 4
    assert quiz.repeats() == {"own/scarce": 20}
    assert codes(draw_quiz(slots, 3, "seed")) == codes(quiz)[:3]


def test_a_skill_with_nothing_that_the_format_can_hold_is_named(own):
    with pytest.raises(SourceError, match="`total` drew no problem"):
        draw_quiz(plan(find_topics([str(own / "total")]), LEVELS, 1, "seed"), 1, "seed", lambda posed: False)
