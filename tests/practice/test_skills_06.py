"""The lines of `silent_shape_bug` are listed as sound or faulty. Running them must say the same."""

import pytest

from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.catalogue import built_in_lessons


@pytest.mark.parametrize("level", LEVELS)
def test_the_one_line_that_differs_from_its_formula_is_the_one_that_was_drawn_as_faulty(level):
    (topic,) = (topic for topic in topics_of(*built_in_lessons().values()) if topic.name == "silent_shape_bug")
    for posed in sample(topic, level, 200):
        with_formula = {number for number, line in enumerate(posed.code.split("\n"), 1) if "#" in line}
        assert with_formula - set(posed.problem.mistakes.values()) == {posed.right.value}, posed.code
