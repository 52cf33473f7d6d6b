"""Whether a view exists cannot be read off the surface of a problem."""

import pytest

from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.skills import LEVELS, run
from tensorkata_course.sources.catalogue import built_in_lessons


@pytest.mark.parametrize("level", LEVELS)
def test_both_methods_meet_both_outcomes_on_tensors_that_are_not_contiguous(level):
    topics = {topic.name: topic for topic in topics_of(built_in_lessons()["03_view"])}
    problems = sample(topics["view_copy_or_error"], level)
    seen = {
        ("reshape" in posed.code, posed.right.value) for posed in problems if not run(posed.code)["y"].is_contiguous()
    }
    assert seen == {(False, "view"), (False, "error"), (True, "view"), (True, "copy")}
