"""The softmax problems can be answered exactly, without a calculator."""

import pytest

from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.catalogue import built_in_lessons

TOPICS = {topic.name: topic for topic in topics_of(built_in_lessons()["14_softmax"])}


@pytest.mark.parametrize("name", ["softmax_values", "softmax_gradient", "nan_or_number"])
@pytest.mark.parametrize("level", LEVELS)
def test_every_number_of_an_answer_is_a_whole_number_of_eighths(name, level):
    for posed in sample(TOPICS[name], level):
        assert all(token != token or (8 * token).is_integer() for token in posed.right.tokens), posed.code
