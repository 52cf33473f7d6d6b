"""Every way to name the clashing axis is right, and no other axis is."""

import pytest

from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.practising.typed import judge
from tensorkata_course.skills import LEVELS, run
from tensorkata_course.sources.catalogue import built_in_lessons


@pytest.mark.parametrize("level", LEVELS)
def test_the_clashing_axis_may_be_counted_from_either_end(level):
    topics = {topic.name: topic for topic in topics_of(built_in_lessons()["05_broadcasting"])}
    for posed in sample(topics["shape_or_clashing_axis"], level, 20):
        done = run(posed.code)
        a, b = done["a"].shape, done["b"].shape
        rank = max(len(a), len(b))
        clashing = [axis for axis in range(-min(len(a), len(b)), 0) if 1 != a[axis] != b[axis] != 1]
        assert len(clashing) == (1 if done.error else 0)
        for axis in range(-rank, rank + 1):
            for typed in (f"axis {axis}", str(axis)):
                assert judge(posed, typed).is_right == (axis in clashing or axis - rank in clashing), posed.code
