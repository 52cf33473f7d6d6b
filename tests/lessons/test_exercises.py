"""What every built-in lesson and exercise must live up to."""

import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from tensorkata_course.build.proofs import exercise_faults, verdict_on
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.structure import source_faults
from tensorkata_grader import Exercise

LESSONS = built_in_lessons()
EXERCISES = [(name, exercise) for name, lesson in LESSONS.items() for exercise in lesson.exercise_ids]


def is_function(lesson, exercise):
    return any(
        line.startswith((f"def {exercise}(", f"class {exercise}")) for line in lesson.cell(exercise).source.split("\n")
    )


FUNCTIONS = [(name, exercise) for name, exercise in EXERCISES if is_function(LESSONS[name], exercise)]


@cache
def right_answers(name):
    return runpy.run_path(Path(__file__).parent.parent / "right_answers" / f"{name}.py", run_name="right_answers")


@pytest.mark.parametrize("name", LESSONS)
def test_sources_fit_together_in_every_language(name):
    assert [str(fault) for fault in source_faults(LESSONS[name])] == []


@pytest.mark.parametrize("name", LESSONS)
def test_lesson_mixes_every_kind_of_exercise(name):
    lesson = LESSONS[name]
    functions = [exercise for exercise in lesson.exercise_ids if isinstance(lesson.exercises[exercise], Exercise)]
    assert functions == [exercise for owner, exercise in FUNCTIONS if owner == name]
    mended = [exercise for exercise in functions if "NotImplementedError" not in lesson.stub(exercise)]
    assert len(lesson.exercise_ids) >= 6
    assert 0 < len(mended) < len(functions) < len(lesson.exercise_ids)
    assert lesson.question_ids
    assert any("explore." in cell.source for cell in lesson.cells)


@pytest.mark.parametrize("name", LESSONS)
def test_code_cells_hold_no_prose(name):
    for cell in LESSONS[name].cells:
        for line in f"{cell.solved}\n{cell.stub or ''}".splitlines():
            assert "# " not in line.removesuffix("# ...") and '"""' not in line, f"{cell.id}: {line}"


def test_ids_are_unique_across_the_course():
    counts = Counter(name for lesson in LESSONS.values() for name in lesson.exercise_ids + lesson.question_ids)
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_solution_passes_stub_is_not_attempted_and_each_mistake_is_diagnosed(name, exercise):
    assert [str(fault) for fault in exercise_faults(LESSONS[name], exercise)] == []


@pytest.mark.parametrize(("name", "exercise"), FUNCTIONS)
def test_function_has_two_known_mistakes(name, exercise):
    assert len(LESSONS[name].exercises[exercise].mistakes) >= 2


@pytest.mark.parametrize(("name", "exercise"), FUNCTIONS)
def test_a_differently_built_answer_passes(name, exercise):
    verdict = verdict_on(LESSONS[name], exercise, right_answers(name)[exercise], "proof")
    assert verdict.status == "passed", verdict_card(verdict, LESSONS[name]).text()
