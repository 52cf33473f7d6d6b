import pytest

from support.classes import Class, run_each_notebook_once


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    return Class.new(tmp_path / "テンソル class", tmp_path_factory)


@pytest.fixture
def due_course(course, monkeypatch):
    """Due on 15 January 2027 at 23:59 in Tokyo. Each day costs 1.8 of the 18 points."""
    run_each_notebook_once(monkeypatch)
    course.teach("init", "--due", "2027-01-15 23:59", "--late-penalty", "10")
    return course
