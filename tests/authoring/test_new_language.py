"""A language is added without touching any code, and then nothing that a learner sees is left in English."""

import ast
import inspect
import json
import re
from pathlib import Path

import tensorkata as tk
from support.command import ROOT, Clone, edit
from tensorkata.backward import propagate
from tensorkata_course.sources.catalogue import built_in_lessons

SCRIPT = Path(__file__).with_name("pseudo_language.py")
PACKAGE = ROOT / "course" / "tensorkata_course"
# Code, formulas, links, and the checksum by which feedback names the graded file.
LITERAL = re.compile(r"```.*?```|`[^`]*`|\$\$.+?\$\$|\$[^$\n]+\$|\]\([^)]*\)| [0-9a-f]{8}\)", re.DOTALL)
WORD = re.compile(r"[A-Za-z_]{2,}")


def test_a_partly_translated_language_builds_with_marked_english(tmp_path):
    clone = Clone(tmp_path, ["01_tensors"])
    clone.tensorkata("translate", "new", "pt-br").succeeded()
    assert "| stride | |" in (clone.package / "locale/pt_BR/glossary.md").read_text(encoding="utf-8")
    status = clone.tensorkata("translate", "status").succeeded()
    assert re.findall(r"pt_BR (\w+): \d+ missing", status) == ["01_tensors", "glossary"]
    clone.tensorkata("build", "--lang", "pt_BR").succeeded()
    opening = "".join(json.loads((tmp_path / "notebooks/pt_BR/01_tensors.ipynb").read_bytes())["cells"][0]["source"])
    assert opening.startswith("# 1. Tensors")
    assert opening.endswith("*(not translated yet)*")


def names_that_are_code():
    """The lessons' code and ids, the loop that an explorer lists, and what the run itself types or gets from Python."""
    lessons = built_in_lessons()
    code = [cell.solved for lesson in lessons.values() for cell in lesson.cells]
    code += [name for lesson in lessons.values() for name in lesson.exercise_ids + lesson.question_ids]
    loop = [node.id for node in ast.walk(ast.parse(inspect.getsource(propagate))) if isinstance(node, ast.Name)]
    typed = "view_stride inbox ipynb en ja ru xx English wrong My own words SyntaxError syntax numpy torch itertools"
    return set(WORD.findall(" ".join([*code, *lessons, *loop, *dir(tk.Tensor), "mul propagate", typed])))


def test_no_text_for_learners_is_hard_coded(tmp_path):
    clone = Clone(tmp_path)
    planted = "Run this cell again for the next hint."  # shows that the search finds such a thing
    edit(clone.package / "learner.py", f'_("{planted}")', f'"{planted}"')
    clone.tensorkata("translate", "new", "xx").succeeded()
    clone.python(SCRIPT, "translate").succeeded()
    said = json.loads(clone.python(SCRIPT, "say", TENSORKATA_LANG="xx").succeeded())
    names = names_that_are_code()
    lines = {line.strip() for text in said for line in LITERAL.sub("", text).splitlines()}
    assert {line for line in lines if set(WORD.findall(line)) - names} == {planted}


def test_no_message_hides_in_an_f_string():
    """Before Python 3.12, Babel does not look there, so no translator would be given it."""
    hidden = [
        f"{path}:{call.lineno}"
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.JoinedStr)
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("_", "ngettext")
    ]
    assert hidden == []
