from dataclasses import replace

import pytest

from support.pictures import cells, texts
from tensorkata_course.checking.picture import counterexample_html
from tensorkata_course.sources.catalogue import built_in_lessons, lesson_with
from tensorkata_grader import Outcome
from tensorkata_grader.trial import examine
from tensorkata_grader.verdict import decide

ODD_VALUES = [None, "<b>", float("nan"), [], (10**30,), [[1], 2], ((10**9,) * 3, (1, 1, 1), 0), {"a": 1}]
DRAWN = [name for lesson in built_in_lessons().values() for name in lesson.exercise_ids if lesson.picture(name)]


def verdict_on(exercise, answer):
    key = lesson_with(exercise).key(exercise)
    return decide(key, examine(key.trial, answer))


@pytest.mark.parametrize("exercise", DRAWN)
def test_a_known_mistake_is_drawn_and_no_odd_answer_crashes_the_drawing(exercise):
    lesson = lesson_with(exercise)
    mistakes = lesson.exercises[exercise].known_mistakes.values()
    verdicts = (verdict_on(exercise, mistake.solution) for mistake in mistakes)
    drawn = next((verdict for verdict in verdicts if counterexample_html(verdict, lesson)), None)
    assert drawn
    for value in ODD_VALUES:
        svg = counterexample_html(replace(drawn, actual=Outcome(value=value)), lesson)
        assert svg is None or 0 < len(cells(svg)) < 400


def test_no_exercise_has_lost_its_picture():
    assert len(DRAWN) >= 21


def test_the_cells_that_wrong_strides_misplace_are_marked():
    def sizes_for_strides(shape):
        return (*shape[1:], 1)[: len(shape)]

    verdict = verdict_on("contiguous_strides", sizes_for_strides)
    (shape,) = verdict.case.args
    svg = counterexample_html(verdict, lesson_with("contiguous_strides"))
    assert {"Expected", "Yours"} <= set(texts(svg))
    assert len(cells(svg, "bad")) == (shape[0] - 1) * shape[1] * shape[2]


def test_a_hidden_case_is_never_drawn():
    verdict = verdict_on("contiguous_strides", lambda shape: shape)
    hidden = replace(verdict, hidden=True, case=None, expected=None, actual=None)
    assert counterexample_html(hidden, lesson_with("contiguous_strides")) is None
