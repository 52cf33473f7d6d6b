import pytest

from support.classes import Class


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    return Class.new(tmp_path / "テンソル class", tmp_path_factory)
