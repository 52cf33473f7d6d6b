"""What a learner reads in a terminal is whole and in their language, however narrow the window."""

import os
import re
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po
from rich.cells import cell_len

from support.command import tensorkata
from tensorkata_course.language import LOCALE_FOLDER
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.workspace import launch


def without_layout(text):
    return re.sub(r"[\s│]", "", text)


def help_of(command, language, columns):
    variables = {"TENSORKATA_LANG": language, "COLUMNS": str(columns), "PYTHONUTF8": "1"}
    arguments = [sys.executable, "-m", "tensorkata_course", *command, "--help"]
    return subprocess.check_output(arguments, env=os.environ | variables, encoding="utf-8")


@pytest.mark.parametrize(("language", "columns"), [("ja", 80), ("ja", 40), ("ru", 40)])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ([], ["Usage:", "Commands", "Learn what", "Open the course", "Show what", "Change a", "Check the"]),
        (["lab"], ["Usage:", "Options", "Show this", "Open the course", "en, ja", "Your workspace"]),
        (["progress"], ["Usage:", "Options", "Show this", "Show what", "en, ja", "Your workspace"]),
        (["language"], ["Usage:", "Options", "Show this", "Change a"]),
        (["check"], ["Usage:", "Options", "Show this", "Check the", "Print one"]),
    ],
)
def test_help_is_whole_and_translated(command, expected, language, columns):
    with (LOCALE_FOLDER / language / "cli.po").open("rb") as file:
        catalogue = read_po(file)
    shown = help_of(command, language, columns)
    assert max(map(cell_len, shown.splitlines())) <= columns
    for opening in expected:
        (message,) = [message for message in catalogue if message.id.startswith(opening)]
        assert without_layout(message.string) in without_layout(shown)
        assert message.id not in shown


def test_help_names_the_arguments_and_the_values_of_options():
    assert "tensorkata [OPTIONS] COMMAND\n" in tensorkata("--help").succeeded()
    assert "tensorkata language [OPTIONS] LANG NOTEBOOK\n" in tensorkata("language", "--help").succeeded()
    assert "tensorkata check [OPTIONS] NOTEBOOK...\n" in tensorkata("check", "--help").succeeded()
    assert re.findall(r"--\w+(?: [A-Z]+\b)?", tensorkata("progress", "--help").succeeded()) == [
        "--lang LANG",
        "--dir DIR",
        "--help",
    ]


@pytest.mark.parametrize("language", ["ja", "ru"])
def test_progress_keeps_every_title_whole(language, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "launch", lambda *arguments, **options: None)
    monkeypatch.setenv("COLUMNS", "40")
    tensorkata("lab", "--dir", tmp_path, "--lang", language).succeeded()
    shown = without_layout(tensorkata("progress", "--dir", tmp_path).succeeded())
    for lesson in built_in_lessons().values():
        assert without_layout(lesson.title(language)) in shown
