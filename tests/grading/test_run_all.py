"""An answer that is right when its check runs in a real kernel earns its points, and a wrong one still earns none."""

import os
from random import Random

import pytest

from support.awkward import WAYS, awkward, kernel
from support.submissions import not_passed
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("03_view")
NAMES = LESSON.exercise_ids
ROUNDS = int(os.environ.get("TENSORKATA_SEEDS", 1))


def draw(seed):
    """Every way with a right answer, and a quarter of them with a wrong one too, dealt out over notebooks."""
    random = Random(seed)
    deck = [(way, False) for way in WAYS] + [(way, True) for way in random.sample(sorted(WAYS), len(WAYS) // 4)]
    random.shuffle(deck)
    for start in range(0, len(deck), len(NAMES)):
        hand = dict(zip(NAMES, deck[start:], strict=False))
        yield {name: way for name, (way, _) in hand.items()}, {name for name, (_, wrong) in hand.items() if wrong}


DRAWN = dict(enumerate(hand for seed in range(ROUNDS) for hand in draw(seed)))
NOTEBOOKS = {number: awkward(LESSON, ways, wrong) for number, (ways, wrong) in DRAWN.items()}


@pytest.fixture(scope="module")
def run_all(tmp_path_factory):
    with kernel(tmp_path_factory.mktemp("kernel")) as run:
        yield run


@pytest.fixture(scope="module")
def graded(grade_all):
    return grade_all(NOTEBOOKS)


@pytest.mark.parametrize("number", DRAWN)
def test_the_grader_passes_what_a_kernel_passes(graded, run_all, number):
    ways, wrong = DRAWN[number]
    _raised, passed = run_all(NOTEBOOKS[number])
    assert passed == ways.keys() - wrong, ways
    assert set(NAMES) - not_passed(graded[number]).keys() == passed, ways


@pytest.mark.parametrize("number", DRAWN)
def test_nbgraders_checks_pass_as_much_in_the_rebuilt_notebook(graded, run_all, number):
    ways, wrong = DRAWN[number]
    raised, _passed = run_all(graded[number].rebuilt())
    assert {name for name in NAMES if f"{name}-check" not in raised} == ways.keys() - wrong, ways
