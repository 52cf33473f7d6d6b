"""A real handout in a kernel with the versions that Colab pins, and in one that has next to nothing."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from nbformat import from_dict, v4

from support.classes import LESSON, Class
from support.peers import skip_outside_ci
from support.serving import serving
from support.submissions import cell, solved, strip
from tensorkata_course.explorers.explorer import WIDGET_VIEW
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="uses a Unix environment's layout")]

UV = [sys.executable, "-m", "uv"]
PINS = ["ipython==7.34.0", "ipykernel==6.17.1", "ipywidgets==7.7.1", "notebook==6.5.7"]
ALSO_ON_COLAB = ["numpy", "anywidget", "markdown-it-py"]
# A wrong answer in practice is the one thing that needs fsrs.
EXTRA_CELLS = ["practice()", 'hint("is_contiguous")', "import fsrs"]


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout.strip()


def python_313(folder):
    found = subprocess.run([*UV, "python", "find", "--no-python-downloads", "3.13"], capture_output=True, text=True)
    if found.returncode == 0:
        return found.stdout.strip()
    if not shutil.which("micromamba"):
        skip_outside_ci("there is neither Python 3.13 nor micromamba on PATH")
    run("micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "-c", "conda-forge", "python=3.13")
    return folder / "bin/python"


def environment(folder, python, packages):
    """It has no pip."""
    run(*UV, "venv", "--quiet", "--python", python, folder)
    run(*UV, "pip", "install", "--quiet", "--python", folder / "bin/python", *packages)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


@contextmanager
def kernel_of(prefix, folder):
    """Yields a function that runs a notebook to its end, in the one kernel, and returns it with its outputs."""
    folder.mkdir(exist_ok=True)
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(argv=[str(prefix / "bin/python"), "-m", "ipykernel", "-f", "{connection_file}"])
    manager.start_kernel(cwd=folder, env={"HOME": str(folder), "PATH": os.defpath, "LANG": "C.UTF-8"})

    def run_all(notebook):
        client = NotebookClient(from_dict(notebook), km=manager, allow_errors=True, timeout=60)
        try:
            return json.loads(json.dumps(client.execute()))
        finally:
            client.kc.stop_channels()

    try:
        yield run_all
    finally:
        manager.shutdown_kernel()


def answered_handout(course):
    notebook = read_notebook(course.root / "release" / LESSON / f"{LESSON}.ipynb")
    for name in find_lesson(LESSON).exercise_ids:
        cell(notebook, name)["source"] = cell(solved(), name)["source"]
    notebook["cells"] += map(v4.new_code_cell, EXTRA_CELLS)
    return notebook


def outputs(notebook):
    return [output for item in notebook["cells"] for output in item.get("outputs", ())]


def assert_ran_cleanly(notebook):
    meant_to_fail = {item.id for item in find_lesson(LESSON).cells if item.kind == "error"}
    failed = {item["id"] for item in notebook["cells"] if any("ename" in one for one in item.get("outputs", ()))}
    assert failed == meant_to_fail
    assert str(outputs(notebook)).count("tensorkata-passed") == len(find_lesson(LESSON).exercise_ids)


def widgets_in(notebook):
    return sum(WIDGET_VIEW in output.get("data", {}) for output in outputs(notebook))


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    return Class.new(tmp_path / "class", tmp_path_factory)


def test_on_colabs_versions_from_a_file_and_from_an_address(course, tmp_path):
    prefix = environment(tmp_path / "colab", python_313(tmp_path / "python"), PINS + ALSO_ON_COLAB)
    before, wheel = contents(prefix), next(course.root.glob("release/*.whl"))
    course.teach("init", "--lang", "ja")
    with kernel_of(prefix, tmp_path / "content") as run_all:
        without = outputs(run_all(answered_handout(course)))
        assert {output["output_type"] for output in without} == {"stream"}
        (message,) = set("".join(output["text"] for output in without if output["name"] == "stderr").splitlines())
        assert "教員からファイル" in message
        shutil.copy(wheel, tmp_path / "content" / wheel.name.replace(".whl", " (1).whl"))
        from_file = run_all(answered_handout(course))
        assert outputs(run_all(v4.new_notebook(cells=[v4.new_code_cell("slip")])))[0]["ename"] == "NameError"

    with serving({"/tensorkata.whl": wheel.read_bytes()}) as (address, requests):
        course.teach("init", "--install-from", f"{address}/tensorkata.whl")
        with kernel_of(prefix, tmp_path / "empty") as run_all:
            from_address = run_all(answered_handout(course))
        for student, notebook in {"ada": from_file, "ben": from_address}.items():
            assert_ran_cleanly(notebook)
            assert widgets_in(notebook) > 1
            course.hand_in(student, strip(notebook))
        assert course.scores() == {"ada": 15, "ben": 15}
    assert requests == ["/tensorkata.whl"]
    assert contents(prefix) == before


def test_a_kernel_with_numpy_alone_shows_still_pictures(course, tmp_path):
    prefix = environment(tmp_path / "bare", sys.executable, ["ipykernel", "numpy"])
    with kernel_of(prefix, shutil.copytree(course.root / "release", tmp_path / "release") / LESSON) as run_all:
        notebook = run_all(answered_handout(course))
    assert_ran_cleanly(notebook)
    assert widgets_in(notebook) == 0
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs(notebook))
    assert "%pip install anywidget" in str(notebook["cells"][-len(EXTRA_CELLS)]["outputs"])
