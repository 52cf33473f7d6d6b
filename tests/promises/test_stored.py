"""What a release stored opens whole today, and gives the answers that the release itself gave."""

import pytest

from promises.compare import assert_none, losses
from promises.record import STORED


@pytest.mark.parametrize("name", STORED)
def test_it_opens_as_it_did(release, name, tmp_path):
    today = STORED[name].observe(release.unpack(name, tmp_path))
    assert_none(losses(release.recorded(name), today))
