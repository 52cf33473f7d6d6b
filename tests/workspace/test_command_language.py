"""Every command's help and usage errors, and what authors are told, follow the system's language."""

import ast
import json
import os
import re
import subprocess
import sys
from typing import Annotated

import pytest
import typer
from rich.cells import cell_len

from support.command import ROOT, edit, tensorkata
from tensorkata_course.cli.help import wrap
from tensorkata_course.cli.usage import run
from tensorkata_course.errors import UserError
from tensorkata_course.language import using_language

LETTERS = {"ja": "[ぁ-ヶ一-龥]", "ru": "[а-яё]"}
# Names, such as Moodle, cp932 and wheel, stay in a translation. These words are in none.
ENGLISH_WORDS = re.compile(
    r"(?<![\w-])(the|an|is|of|to|for|and|or|no|not|with|usage|default|error|try|missing|invalid|required)(?![\w-])",
    re.IGNORECASE,
)
# Help is translated when the commands are imported, so each language needs a process.
WALK = """
import json
from typer.main import get_command
from support.command import tensorkata
from tensorkata_course.cli import app
from tensorkata_course.cli.help import help_of

def walk(words, command):
    slips = [["--help=1"]]
    if hasattr(command, "commands"):
        slips += [["zzz"], ["--"]]
    elif any(parameter.required for parameter in command.params):
        slips.append([])
    yield " ".join(words), {
        "texts": [command.help, *(help_of(command, parameter) for parameter in command.params)],
        "help": tensorkata(*words, "--help").succeeded(),
        "slips": [vars(tensorkata(*words, *slip)) for slip in slips],
    }
    for word, below in getattr(command, "commands", {}).items():
        yield from walk([*words, word], below)

print(json.dumps(dict(walk([], get_command(app)))))
"""
COLUMNS = 50


def is_in(language, text):
    return bool(re.search(LETTERS[language], text or "")) and not ENGLISH_WORDS.search(text)


@pytest.mark.parametrize("language", LETTERS)
def test_the_whole_tree(language, tmp_path):
    path = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    variables = {"TENSORKATA_LANG": language, "COLUMNS": str(COLUMNS), "PYTHONPATH": path}
    tree = json.loads(subprocess.check_output([sys.executable, "-c", WALK], env=os.environ | variables, cwd=tmp_path))
    assert {"", "quiz", "teach decide", "author verify", "translate accept"} <= tree.keys()
    for name, found in tree.items():
        assert is_in(language, found["help"]), found["help"]
        assert max(map(cell_len, found["help"].splitlines())) <= COLUMNS, name
        for text in found["texts"]:
            assert is_in(language, text), (name, text)
            assert re.sub(r"\s", "", text) in re.sub(r"[\s│]", "", found["help"]), (name, text)
        for slip in found["slips"]:
            assert slip["code"] == 2, (name, slip)
            assert all(is_in(language, line) for line in slip["err"].splitlines()), (name, slip)
            assert f"tensorkata {name}".strip() + " --help" in slip["err"]


SLIPS = {
    "teech": "There is no command 'teech'. Did you mean 'teach'?",
    "teach zzz": "There is no command 'zzz'.",
    "teach --": "Name a command.",
    "teach grade --forse": "There is no option '--forse'. Did you mean '--force'?",
    "teach grade --zz": "There is no option '--zz'.",
    "teach grade --force=1": "The option --force takes no value.",
    "teach report -o": "The option -o needs a value.",
    "teach show 3": "The argument STUDENT is missing.",
    "teach undo x": "[NUMBER] must be a whole number.",
    "teach grade --jobs 0": "--jobs must be a whole number, 1 or more.",
    "teach extend 3 ada 1001": "DAYS must be a whole number from 0 to 1000.",
    "quiz out --count 1.5": "--count must be a whole number.",
    "teach show 3 Ada Sample": "Too many arguments: 'Sample'. Put quotes around a value that has spaces.",
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_usage_error_names_the_slip(slip):
    result = tensorkata(*slip.split())
    assert (result.code, result.out, result.err.splitlines()[0]) == (2, "", SLIPS[slip])
    for language in LETTERS:
        with using_language(language):
            assert is_in(language, tensorkata(*slip.split()).err.splitlines()[0])


def test_a_group_alone_shows_its_help():
    result = tensorkata("teach")
    assert (result.out.strip(), result.err) == (tensorkata("teach", "--help").succeeded().strip(), "")


def test_a_command_added_later_needs_nothing_but_its_words(monkeypatch, capsys):
    app = typer.Typer(add_completion=False)

    @app.command(help="Ask.")
    def ask(name: Annotated[str, typer.Option(help="Whom.")]):
        raise EOFError

    with using_language("ru"):
        monkeypatch.setattr(sys, "argv", ["ask", "--help"])
        assert run(app, "ask") == 0
        assert re.search(r"Параметры.*--name NAME +Whom", capsys.readouterr().out, re.DOTALL)
        monkeypatch.setattr(sys, "argv", ["ask", "--name", "Ada"])
        assert (run(app, "ask"), capsys.readouterr().err.strip()) == (1, "Прервано.")
        monkeypatch.setattr(sys, "argv", ["ask"])
        with pytest.raises(UserError, match="Не указан параметр --name"):
            run(app, "ask")


@pytest.mark.parametrize("width", range(16, 40))
def test_japanese_wraps_between_letters_and_strands_no_punctuation(width):
    text = "名簿（CSV または xlsx）を、クラスのフォルダーに取り込みます。--encoding も指定できます。"
    lines = list(wrap(text, width))
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(cell_len(line) <= width and line[0] not in "、。）ー " and line[-1] != "（" for line in lines)
    assert all(any(word in line for line in lines) for word in ("フォルダー", "--encoding"))


@pytest.mark.parametrize("language", LETTERS)
def test_an_author_is_answered_in_their_language(language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with using_language(language):
        said = tensorkata("author", "new", "sums").succeeded().splitlines()
        said += [tensorkata("author", "new", name).refused() for name in ("sums", "file", "03_view")]
        said += [tensorkata("build", "sums").refused(), tensorkata("translate", "new", "?").refused()]
        said += tensorkata("translate", "status", "ru", "sums").succeeded().splitlines()[:1]
        edit(tmp_path / "sums" / "lesson.py", "### BEGIN SOLUTION", "")
        fault = tensorkata("author", "verify", "sums").out.strip()
    assert re.search(r"lesson\.py:\d+: ", fault)
    assert [line for line in [*said, fault.partition("lesson.py")[2]] if not is_in(language, line)] == []


def test_no_fault_or_refusal_is_written_in_english_alone():
    def english(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext"):
            return
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and ENGLISH_WORDS.search(node.value):
            yield node.value
        for child in ast.iter_child_nodes(node):
            yield from english(child)

    package = ROOT / "course" / "tensorkata_course"
    assert [
        (path.name, text)
        for part in ("cli", "sources", "build", "site")
        for path in (package / part).glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Fault", "UserError", "CellFailed", "print")
        for text in english(node)
    ] == []
