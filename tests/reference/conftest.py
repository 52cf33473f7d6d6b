import importlib
import os
import sys
from pathlib import Path

import pytest

# The recorder and the replay are scripts that import each other by their bare names.
sys.path.append(str(Path(__file__).parent / "oracle"))


@pytest.fixture(scope="session")
def torch():
    if os.environ.get("CI") == "true":
        return importlib.import_module("torch")
    return pytest.importorskip("torch", reason="needs live PyTorch: pip install -e '.[torch]'")
