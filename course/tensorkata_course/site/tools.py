"""Run one of the programs that the site is made with."""

import os
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import _


def require_extra(modules: Iterable[str]) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        message = _("The site needs {modules}. From a clone, install it with: {command}")
        raise UserError(message.format(modules=", ".join(missing), command='pip install -e ".[site]"'))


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
        raise UserError(_("{module} failed:").format(module=module) + f"\n{run.stdout[-2000:]}{run.stderr[-4000:]}")
    return run.stderr
