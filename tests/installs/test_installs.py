"""Each way to install, outside the checkout, through to a checked lesson and a graded class.

They install the last commit. Between them they run as a user who is not root, in a home folder with spaces and
Japanese letters, and in a locale that is not UTF-8.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import submissions
from support.command import ROOT
from support.lab import running
from support.peers import skip_outside_ci

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="makes a locale with localedef")]

UV = [sys.executable, "-m", "uv"]
NOBODY = 65534


@pytest.fixture
def place():
    """Not pytest's own folder, which other users cannot enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        run("git", "clone", "--quiet", ROOT, Path(name) / "clone")
        yield Path(name)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-3000:]
    return done.stdout


def install_with_uv(place, *arguments):
    run(*UV, "venv", "--quiet", "--python", sys.executable, place / "env")
    run(*UV, "pip", "install", "--quiet", "--python", place / "env/bin/python", *arguments, cwd=place)


def study_and_teach(place, locale="C.UTF-8", user=None):
    home, python = place / "山田 さん", place / "env/bin/python"
    submissions.save(submissions.solved(language="ja"), home / "inbox/s1.ipynb")
    submissions.save(submissions.wrong(language="ru"), home / "inbox/s2.ipynb")
    (home / "roster.csv").write_text("id,first_name,last_name\ns1,例,見本\ns2,Образец,Пример\n", encoding="utf-8")
    shutil.copy(place / "clone/solutions/ja/03_view.ipynb", home / "solved.ipynb")
    environment = {"HOME": str(home), "PATH": f"{python.parent}:/usr/bin:/bin", "LC_ALL": locale}
    if locale != "C.UTF-8":
        name, encoding = locale.split(".")
        run("localedef", "-i", name, "-f", encoding, place / locale)
        environment |= {"LOCPATH": str(place), "PYTHONUTF8": "0"}
    if user is not None:
        run("chown", "-R", user, home)
    options = {"cwd": home, "env": environment, "user": user}
    in_force = run(python, "-c", "import sys; print(sys.getfilesystemencoding())", **options)
    assert in_force.decode().strip() == locale.partition(".")[2].lower()

    def tensorkata(*arguments):
        return run(python.parent / "tensorkata", *arguments, **options)

    with running(["lab", "--lang", "ja"], home, python=python, **options):
        assert len(list(home.glob("tensorkata-workspace/*.ipynb"))) == 17
    assert (place / "env/share/jupyter/labextensions/tensorkata/words.json").is_file()  # for a JupyterLab not ours
    run(python, "-m", "pytest", "--nbval", "--nbval-current-env", "solved.ipynb", **options)
    verdict = json.loads(tensorkata("check", "--json", "solved.ipynb"))
    assert verdict["score"] == verdict["max_score"] > 0
    assert tensorkata("progress")

    tensorkata("teach", "init", "class", "--lessons", "03_view", "--roster", "roster.csv")
    for command in (["collect", "03_view", "inbox"], ["grade"], ["feedback"], ["export", "-o", "grades.csv"]):
        tensorkata("teach", *command, "--course", "class")
    assert "view_strides" in next(home.glob("class/feedback/s2/03_view/*.html")).read_text(encoding="utf-8")
    with (home / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        grades = [(row["last_name"], int(row["score"])) for row in csv.DictReader(file)]
    assert grades == [("見本", verdict["max_score"]), ("Пример", 0)]


def test_the_wheel_in_a_russian_8_bit_locale(place):
    run(*UV, "build", "--quiet", "--wheel", "--out-dir", place, place / "clone")
    install_with_uv(place, next(place.glob("*.whl")))
    study_and_teach(place, "ru_RU.KOI8-R")


def test_pip_from_git(place):
    run(sys.executable, "-m", "venv", place / "env")
    run(place / "env/bin/pip", "install", "--quiet", "--no-compile", f"git+{(place / 'clone').as_uri()}")
    study_and_teach(place)


def test_the_lowest_versions_that_we_declare(place):
    install_with_uv(place, "--resolution", "lowest-direct", "--requirement", "clone/pyproject.toml")
    run(*UV, "pip", "install", "--quiet", "--python", place / "env/bin/python", "--no-deps", place / "clone")
    study_and_teach(place)


def test_conda_as_an_ordinary_user(place):
    if not shutil.which("micromamba"):
        skip_outside_ci("there is no micromamba on PATH")
    run("micromamba", "create", "--yes", "--prefix", place / "env", "--file", "environment.yml", cwd=place / "clone")
    study_and_teach(place, user=NOBODY if os.geteuid() == 0 else None)
