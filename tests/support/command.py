"""Run `tensorkata` as a user would, and keep what it printed."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Result:
    code: int
    out: str
    err: str

    def succeeded(self):
        assert self.code == 0, self.out + self.err
        return self.out

    def refused(self):
        """The single line that a user's slip gets."""
        assert self.code == 2, self.out + self.err
        (line,) = self.err.splitlines()
        return line


def tensorkata(*arguments):
    """In this process, which saves starting one."""
    from tensorkata_course.cli import main

    out, err, code = io.StringIO(), io.StringIO(), 0
    with mock.patch("sys.argv", ["tensorkata", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = int(stop.code or 0)
    return Result(code, out.getvalue(), err.getvalue())


class Clone:
    """A copy of the course's sources that a test may change, with only the lessons named."""

    def __init__(self, root, lessons=None):
        self.root, self.package = root, root / "course" / "tensorkata_course"
        shutil.copytree(ROOT / "course", root / "course")
        shutil.copy(ROOT / "pyproject.toml", root)
        for folder in (self.package / "lessons").iterdir():
            if lessons is not None and folder.name not in lessons:
                (folder / "lesson.py").unlink()  # the rest stays, since the catalogues hold its pictures' words

    def python(self, *arguments, **variables):
        path = os.pathsep.join([str(self.root / "course"), str(ROOT / "tests")])
        environment = os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"} | variables
        command = [sys.executable, *map(str, arguments)]
        run = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, encoding="utf-8")
        return Result(run.returncode, run.stdout, run.stderr)

    def tensorkata(self, *arguments, **variables):
        return self.python("-m", "tensorkata_course", *arguments, **variables)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
