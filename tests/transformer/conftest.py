import runpy
from pathlib import Path

import pytest

from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.transformer import train
from tensorkata_course.transformer.diagnosis import NAMES


@pytest.fixture(scope="session")
def answers():
    lesson = find_lesson("16")
    return {name: answer_from(lesson, name, lesson.cell(name).solved) for name in NAMES}


@pytest.fixture(scope="session")
def other_answers():
    names = runpy.run_path(Path(__file__).parent.parent / "right_answers" / "16_attention.py", run_name="right_answers")
    return {name: names[name] for name in NAMES}


@pytest.fixture(scope="session")
def by_view():
    def split_by_view(x, count):
        return x.view(x.shape[0], count, x.shape[1], -1)

    return split_by_view


@pytest.fixture(scope="session")
def model(answers):
    return train(**answers)


@pytest.fixture(scope="session")
def spoiled(answers, by_view):
    return train(**answers | {"split_heads": by_view}, unchecked="split_heads")
