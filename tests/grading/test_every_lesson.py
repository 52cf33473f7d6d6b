"""Every built-in lesson can be graded in the sandbox."""

import pytest

from support.submissions import handed_out, not_passed, solved, strip
from tensorkata_course.sources.catalogue import built_in_lessons


@pytest.mark.parametrize("lesson", built_in_lessons().values(), ids=built_in_lessons())
def test_solutions_earn_full_marks_and_handouts_are_not_attempted(grade_all, lesson):
    notebooks = {
        (language, audience): handed_out(lesson, language, audience)
        for language in lesson.languages
        for audience in ("solution", "classroom")
    }
    results = grade_all(notebooks | {"stripped": strip(solved(lesson))}, lesson)
    stripped = results.pop("stripped")
    assert not_passed(stripped) == {}
    assert stripped.written == {name: f"My own words on {name}." for name in lesson.question_ids}
    for (language, audience), result in results.items():
        is_solved = audience == "solution"
        assert not_passed(result) == ({} if is_solved else dict.fromkeys(lesson.exercise_ids, "not_attempted"))
        assert [text is not None for text in result.written.values()] == [is_solved] * len(lesson.question_ids)
        assert (result.language, result.notes) == (language, ())
