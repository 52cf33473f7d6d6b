"""`tensorkata build --check` catches whatever has gone stale."""

import shutil

import pytest

from support.command import ROOT, Clone, edit

LESSON = "course/tensorkata_course/lessons/01_tensors"


@pytest.fixture
def clone(tmp_path):
    """The first lesson, with its generated notebooks as they are committed."""
    for path in ROOT.glob("[ns]*/*/01_tensors.ipynb"):
        (tmp_path / path.relative_to(ROOT)).parent.mkdir(parents=True)
        shutil.copy(path, tmp_path / path.relative_to(ROOT))
    return Clone(tmp_path, ["01_tensors"])


def test_a_changed_output_is_drift_and_building_restores_the_same_bytes(clone):
    path = clone.root / "solutions/en/01_tensors.ipynb"
    committed = path.read_bytes()
    edit(path, "passed all", "passed none")
    result = clone.tensorkata("build", "01", "--lang", "en", "--check")
    assert (result.code, result.out.splitlines()[0]) == (1, "out of date: solutions/en/01_tensors.ipynb")
    assert path.read_bytes() != committed
    said = clone.tensorkata("build", "01", "--lang", "en", TENSORKATA_LANG="ru").succeeded()
    assert said.startswith("обновлён: solutions/en/01_tensors.ipynb\n")  # the system's language changes no byte
    assert path.read_bytes() == committed


@pytest.mark.parametrize(
    ("path", "old", "new", "says"),
    [
        ("notebooks/ja/01_tensors.ipynb", "import numpy", "import  numpy", "out of date: notebooks/ja/01_tensors"),
        (f"{LESSON}/lesson.py", "tk.tensor(", "tk.tensor( ", "out of date: notebooks/ru/01_tensors"),
        (f"{LESSON}/en.md", "# 1. ", "# 1. New: ", "ja.md:1: stale: `opening`"),
        (f"{LESSON}/ru.md", "block: shape_of.hint1", "block: shape_of.hint0", "missing: `shape_of.hint1`"),
        ("course/tensorkata_course/glossary/en.md", "### axis", "### axle", "stale: `01_tensors.axis`"),
        ("course/tensorkata_course/learner.py", "has no hints", "lacks hints", "missing: '{name} lacks hints.'"),
        ("course/tensorkata_course/locale/ru/checking.po", 'msgstr "{name}', 'msgstr "{nom}', "{fields} differ"),
        ("course/tensorkata_course/locale/ru/checking.po", 'msgstr "{name}', 'msgstr "! {name}', "checking.mo"),
    ],
)
def test_staleness_fails_the_check(clone, path, old, new, says):
    edit(clone.root / path, old, new)
    result = clone.tensorkata("build", "--check")
    assert result.code != 0
    assert says in result.out + result.err


def test_a_notebook_without_a_lesson_fails_the_check(clone):
    (clone.root / "notebooks/en/99_gone.ipynb").write_text("{}")
    assert "out of date: notebooks/en/99_gone.ipynb" in clone.tensorkata("build", "--check").out
