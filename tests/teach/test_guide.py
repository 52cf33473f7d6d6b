"""Every command in the instructor's guide, in order, on the example class."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from support.command import ROOT, tensorkata
from support.lab import running

GUIDE = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")


def blocks(kind):
    return [line for block in re.findall(rf"```{kind}\n(.*?)```", GUIDE, re.DOTALL) for line in block.splitlines()]


def test_the_guide(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    said = ""
    for line in blocks("sh"):
        match shlex.split(line):
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["python", *arguments]:
                subprocess.run([sys.executable, *arguments], check=True)
            case ["tensorkata", "teach", "lab"]:
                with running(["teach", "lab"], tmp_path / "jupyter"):
                    assert "desk()" in Path("desk.ipynb").read_text(encoding="utf-8")
            case ["tensorkata", *arguments]:
                said += tensorkata(*arguments).succeeded()
            case _:
                raise AssertionError(f"this test cannot run: {line}")

    assert [line for line in blocks("text") if line.removesuffix("...") not in said] == []
    with Path("grades-moodle-worksheet.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = [row["Grade"] for row in csv.DictReader(file)]
    assert scores == ["15", "7", "9", "7", "5", "9", "4", "9", "4"]
    assert Path("release/sums/sums.ipynb").exists()
