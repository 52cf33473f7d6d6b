"""The setup cell in a Python that lacks tensorkata. `installs/test_colab.py` has it in real kernels."""

import ast
import io
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

import tensorkata as tk
from support.serving import serving
from support.submissions import cell, handed_out
from tensorkata_course import explore
from tensorkata_course.explorers import explorer
from tensorkata_course.explorers.explorer import WIDGET_VIEW
from tensorkata_course.notebook.installer import with_address
from tensorkata_course.notebook.setup_cell import IMPORTS

NAME = "tensorkata-0.1.0-py3-none-any.whl"


def packed(*modules, text=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for module in modules:
            archive.writestr(f"{module}/__init__.py", f"text = __version__ = {text!r}")
    return content.getvalue()


def whole(text="ours"):
    return packed("tensorkata_course", "numpy", "markdown_it", text=text)


@pytest.fixture
def here(tmp_path):
    (tmp_path / "temporary").mkdir()
    (folder := tmp_path / "山田 [1]").mkdir()
    return folder


def run(here, address="", language="en", audience="classroom", before="", **variables):
    """The lines above the imports, with no site-packages. Returns the error's message, or else what was printed."""
    source = with_address(cell(handed_out(language=language, audience=audience), "setup")["source"], address)
    code = f"{before}\n{source.partition(IMPORTS)[0]}\nprint(__import__('tensorkata_course').text)"
    variables = os.environ | {"TMPDIR": str(here.parent / "temporary"), "no_proxy": "*"} | variables
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-"]
    done = subprocess.run(command, input=code, cwd=here, env=variables, capture_output=True, encoding="utf-8")
    assert not any((here.parent / "temporary").iterdir())
    return done.stderr.rpartition("\nImportError: ")[2] if done.returncode else done.stdout


@pytest.mark.parametrize(("language", "words"), [("en", "instructor"), ("ja", "教員"), ("ru", "преподавателя")])
def test_without_a_wheel_it_says_what_to_do(here, language, words):
    said = run(here, language=language)
    assert words in said
    assert str(here) in said
    assert len(said.splitlines()) == 1
    assert "python start.py" in run(here, language=language, audience="learner")


def test_the_newest_sound_wheel_is_taken_whatever_a_browser_called_it(here):
    files = {
        here / NAME: whole("older"),
        here.parent / NAME.replace(".whl", " (1).whl"): whole("newer"),
        here / f"{NAME}.crdownload": whole()[:-30],
    }
    for age, (path, content) in enumerate(files.items()):
        path.write_bytes(content)
        os.utime(path, (1e9 + age, 1e9 + age))
    assert run(here).endswith("(1).whl.\nnewer\n")


@pytest.mark.parametrize(
    "content", [b"", b"<html>Sign in</html>", whole()[:200], whole().replace(b"ours", b"bent"), packed("other")]
)
def test_a_wrong_file_is_named(here, content):
    (here / NAME).write_bytes(content)
    assert run(here).startswith(f"{here / NAME} is not tensorkata's wheel")


def test_the_address_comes_first_and_a_file_stands_in_for_it(here):
    with serving({"/a.whl": whole("served"), "/page": b"<html>"}) as (address, _requests):
        assert "404" in run(here, f"{address}/absent.whl")
        assert "is not tensorkata's wheel" in run(here, f"{address}/page")
        (here / NAME).write_bytes(whole("local"))
        assert run(here, f"{address}/a.whl").endswith("served\n")
        assert run(here, f"{address}/absent.whl").endswith("local\n")


def test_what_else_the_kernel_lacks_is_named(here):
    (here / NAME).write_bytes(packed("tensorkata_course"))
    assert "`%pip install numpy`" in run(here)
    (here / NAME).write_bytes(whole("1.26.4"))
    assert "needs NumPy 2" in run(here)
    assert "needs Python 3.11" in run(here, before="import sys; sys.version_info = (3, 10)")
    ast.parse(cell(handed_out(), "setup")["source"], feature_version=(3, 6))


def test_nothing_is_fetched_where_it_is_installed_or_graded(here):
    zipfile.ZipFile(io.BytesIO(whole("installed"))).extractall(here / "packages")
    with serving({"/a.whl": whole()}) as (address, requests):
        assert run(here, f"{address}/a.whl", before="import sys; sys.path.append('packages')") == "installed\n"
        assert "No module named" in run(here, f"{address}/a.whl", NBGRADER_EXECUTION="autograde")
        pyodide = "import sys, shutil, tempfile, zipfile; sys.platform = 'emscripten'"
        assert "No module named" in run(here, f"{address}/a.whl", before=pyodide)
    assert requests == []


def test_an_explorer_passes_on_what_anywidget_has_to_tell_colab(monkeypatch):

    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="url"))
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    monkeypatch.setattr(explorer, "running_shell", lambda: SimpleNamespace(kernel=None))
    data, metadata = explore.layout(tk.ones(2))._repr_mimebundle_()
    assert WIDGET_VIEW in data
    assert metadata == {WIDGET_VIEW: {"colab": {"custom_widget_manager": {"url": "url"}}}}
