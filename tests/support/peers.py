"""Large tools that a contributor may lack, but CI may not."""

import importlib
import os

import pytest


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must run this test")
    pytest.skip(reason, allow_module_level=True)


def needs(module):
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        skip_outside_ci(f"{module} is not installed")
