"""Run one of the programs that the site is made with."""

import os
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tensorkata_course.errors import UserError


def require_extra(modules: Iterable[str]) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise UserError(f'The site needs {", ".join(missing)}. From a clone, install it with: pip install -e ".[site]"')


def run_tool(module: str, *arguments: str | Path, folder: Path) -> str:
    """Returns what it wrote to stderr."""
    run = subprocess.run(
        [sys.executable, "-P", "-m", module, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        raise UserError(f"{module} failed:\n{run.stdout[-2000:]}{run.stderr[-4000:]}")
    return run.stderr
