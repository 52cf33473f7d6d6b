"""Start a lesson of one's own, and put it through every proof that ours pass."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tensorkata_course.build.generate import cell_fault, executed
from tensorkata_course.build.proofs import exercise_faults
from tensorkata_course.build.skill_proofs import skill_faults
from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _
from tensorkata_course.notebook.render import Json, notebook_text, render_notebook
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.sources.faults import Fault, SourceError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.repeatability import repeatability_faults
from tensorkata_course.sources.structure import name_problem, source_faults

TEMPLATE = Path(__file__).parent.parent / "template"
TERMINAL_COLOUR = re.compile(r"(\x1b|#x1B)\[[\d;]*m")


def new_lesson(folder: Path, language: str) -> list[Path]:
    if problem := name_problem(folder.resolve().name):
        raise UserError(f"{folder}: {problem}")
    if folder.exists() and any(folder.iterdir()):
        raise UserError(_("{folder} is not empty. Choose a new folder.").format(folder=folder))
    files = {name: name for name in ("lesson.py", "exercises.py", "skills.py")} | {f"{language}.md": "en.md"}
    for name, template in files.items():
        write_atomically(folder / name, (TEMPLATE / template).read_bytes())
    return [folder / name for name in files]


def lesson_faults(lesson: FolderLesson, languages: list[str] | None, *, notebooks: bool) -> list[Fault]:
    """The faults of the first stage that has any, since each stage builds on the one before."""
    faults = source_faults(lesson, languages)
    faults = faults or [fault for name in lesson.exercise_ids for fault in exercise_faults(lesson, name)]
    faults = faults or [fault for topic in topics_of(lesson) for fault in skill_faults(topic)]
    faults = faults or repeatability_faults(lesson)
    if faults or not notebooks:
        return faults
    try:
        return _nbval_faults(lesson, languages or lesson.languages)
    except SourceError as error:
        return list(error.faults)


def _nbval_faults(lesson: FolderLesson, languages: list[str]) -> list[Fault]:
    """Run each solution once to record its outputs, then let nbval repeat it, and run each learner's notebook."""
    notebooks: dict[str, Json] = {}
    for language in languages:
        notebooks[f"solution_{language}"] = executed(lesson, render_notebook(lesson, language, "solution"))
        notebooks[f"learner_{language}"] = render_notebook(lesson, language)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stem, notebook in notebooks.items():
            write_atomically(folder / f"{stem}.ipynb", notebook_text(notebook))
        write_atomically(folder / "pytest.ini", "[pytest]\n")  # keeps out the settings of any folder above
        options = ["--nbval", "--nbval-current-env", "--junitxml=report.xml"]
        run = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, capture_output=True, check=False)
        if run.returncode not in (0, 1):
            raise UserError(_("nbval could not run:") + "\n" + (run.stdout + run.stderr).decode(errors="replace"))
        report = ElementTree.parse(folder / "report.xml")

    faults: dict[str, Fault] = {}
    for test in report.iter("testcase"):
        for failure in [*test.iter("failure"), *test.iter("error")]:
            stem = test.attrib["classname"].partition(".")[0]
            code = [cell["id"] for cell in notebooks[stem]["cells"] if cell["cell_type"] == "code"]
            cell_id = code[int(test.attrib["name"].removeprefix("Cell "))]
            detail = TERMINAL_COLOUR.sub("", failure.text or "").strip().splitlines()
            advice = _("its output changes from run to run")
            if stem.startswith("learner"):
                advice = _("it fails until an exercise is solved, so make it [yours]")
            faults.setdefault(cell_id, cell_fault(lesson, cell_id, "\n    ".join([advice, *detail[-12:]])))
    return list(faults.values())
