import pytest

from tensorkata_course import language
from tensorkata_course.checking import api


@pytest.fixture(autouse=True)
def english_outside_any_notebook(monkeypatch):
    """Whatever the machine's language, and whatever an earlier test passed to `setup`."""
    monkeypatch.setattr(language, "_chosen", language.ENGLISH)
    monkeypatch.setattr(api, "_notebook", api._Notebook())
