import pytest

from promises.release import all_releases


@pytest.fixture(scope="module", params=all_releases(), ids=lambda release: release.folder.name)
def release(request):
    return request.param
