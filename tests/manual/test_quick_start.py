"""The instructors' quick start runs as it stands, and its translations say the same."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from support.command import ROOT, tensorkata
from tensorkata_course.sources.prose import fingerprint
from tensorkata_course.teach import lab

ENGLISH = (ROOT / "docs" / "quick-start.md").read_text(encoding="utf-8")


def commands(page):
    return [line for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) for line in block.splitlines()]


def links(page):
    return [link for link in re.findall(r"\]\((.*?)\)", page) if not link.startswith("quick-start")]


@pytest.mark.slow
def test_its_commands_lead_to_the_files_that_it_names(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    opened = []
    monkeypatch.setattr(lab, "open_desk", lambda *arguments: opened.append(arguments))  # the guide's test starts it
    for line in commands(ENGLISH):
        match shlex.split(line):
            case ["python", "start.py", *arguments]:  # tests/installs does the installing
                tensorkata(*arguments).succeeded()
            case ["source", ".venv/bin/activate"]:
                pass
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["python", *arguments]:
                subprocess.run([sys.executable, *arguments], check=True)
            case ["tensorkata", *arguments]:
                tensorkata(*arguments).succeeded()
            case _:
                raise AssertionError(f"this test cannot run: {line}")

    assert opened
    files = re.findall(r"`([\w/-]+\.(?:ipynb|zip|html|csv))`", ENGLISH)
    assert len(files) == 4
    assert [name for name in files if not Path(name).is_file()] == []
    assert re.findall(r"^03_view, (\w+)", tensorkata("teach", "review").succeeded(), re.MULTILINE) == ["s005"]


@pytest.mark.parametrize("language", ["ja", "ru"])
def test_a_translation_is_current_and_differs_only_in_language_and_zone(language):
    page = (ROOT / "docs" / f"quick-start.{language}.md").read_text(encoding="utf-8")
    stamp = f"<!-- from: {fingerprint(ENGLISH)} -->"
    assert page.splitlines()[-1] == stamp, f"The English has changed. Mend the translation, then end it with {stamp}"
    zone = ZoneInfo(re.search(r"--timezone (\S+)", page)[1])
    localised = re.sub(r"--timezone \S+", f"--timezone {zone}", ENGLISH).replace("--lang en", f"--lang {language}")
    assert commands(page) == commands(localised)
    assert links(page) == links(ENGLISH)
