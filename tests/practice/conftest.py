from datetime import UTC, datetime, timedelta

import pytest

from tensorkata_course.practising import record
from tensorkata_course.practising.memory import Memory


class Clock:
    def __init__(self):
        self.time = datetime(2027, 3, 1, 9, tzinfo=UTC)

    def wait(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(record, "now", lambda: clock.time)
    return clock


@pytest.fixture
def memory(tmp_path, clock):
    return Memory(tmp_path / "practice.jsonl")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Practice outside a workspace is remembered in the home folder."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return tmp_path / "home"
