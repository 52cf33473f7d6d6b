"""The line that is blamed for a spoiled tensor is the only one to blame."""

from contextlib import suppress

import pytest

from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.skills import LEVELS, run
from tensorkata_course.sources.catalogue import built_in_lessons

TOPICS = {topic.name: topic for topic in topics_of(built_in_lessons()["15_writes"])}


@pytest.mark.parametrize("level", LEVELS)
def test_backward_fails_and_leaving_out_no_other_line_mends_it(level):
    for posed in sample(TOPICS["spoiling_line"], level):
        lines, done, cures = posed.code.split("\n"), run(posed.code), []
        assert done.line == len(lines)
        assert "modified by an inplace operation" in str(done.error)
        for at in range(len(lines) - 1):
            with suppress(NameError):  # the line defined something
                cures += [] if run("\n".join(lines[:at] + lines[at + 1 :])).error else [at + 1]
        assert cures == [posed.right.value], posed.code
