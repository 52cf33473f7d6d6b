import pytest

from support.command import tensorkata


@pytest.fixture
def lesson(tmp_path):
    """The folder of a newly scaffolded lesson."""
    folder = tmp_path / "my lessons" / "sums"
    tensorkata("author", "new", folder).succeeded()
    return folder
