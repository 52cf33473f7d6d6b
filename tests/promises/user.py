"""Reach the product as a user does: by its command, through IPython, and in its files."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import chdir
from pathlib import Path

from support import command

SCRIPTS = sysconfig.get_path("scripts")


def run(folder, program, *arguments, given=None, **variables):
    """A program of this environment, in a new process."""
    path = os.pathsep.join([SCRIPTS, os.environ.get("PATH", "")])
    environment = os.environ | {"PATH": path, "PYTHONUTF8": "1", "TENSORKATA_LANG": "en"} | variables
    words = [shutil.which(program, path=path), *map(str, arguments)]
    done = subprocess.run(
        words, cwd=folder, env=environment, input=given, capture_output=True, encoding="utf-8", timeout=300
    )
    return command.Result(done.returncode, done.stdout, done.stderr)


def tensorkata(folder, *arguments):
    with chdir(folder):
        return command.tensorkata(*arguments)


def open_workspace(folder, *options):
    """All that `lab` does to a workspace. With `--version` JupyterLab would start no server, but still take seconds."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as stand_in:
        Path(stand_in, "jupyterlab.py").touch()
        path = os.pathsep.join(filter(None, [stand_in, os.environ.get("PYTHONPATH")]))
        run(folder, "tensorkata", "lab", "--dir", ".", *options, "--version", PYTHONPATH=path).succeeded()


def check_json(folder, *notebooks):
    """The exit code of `check --json`, and what it printed by lesson, with the exercises by id."""
    result = tensorkata(folder, "check", "--json", *notebooks)
    assert result.out, result.err
    printed = map(json.loads, result.out.splitlines())
    lessons = {one["lesson"]: one | {"exercises": _by_id(one["exercises"])} for one in printed}
    return {"exit code": result.code, "lessons": lessons}


def _by_id(exercises):
    for exercise in exercises:
        if exercise["status"] == "failed" and exercise["mistake"] is None:
            del exercise["mistake"]  # a later release may learn to name it
    return {exercise["id"]: exercise for exercise in exercises}


def run_notebooks(folder, notebooks):
    """Takes `{name: {cell id: code}}`, and gives each cell's `error`, `mistake` and `output` in the same shape."""
    script = Path(__file__).with_name("run_cells.py")
    return json.loads(run(folder, sys.executable, "-P", script, given=json.dumps(notebooks)).succeeded())


def read_json(path):
    return json.loads(path.read_bytes())


def cell_sources(path, kind=None):
    cells = read_json(path)["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells if kind in (None, cell["cell_type"])}


def language_of(path):
    return read_json(path)["metadata"]["tensorkata"]["language"]
