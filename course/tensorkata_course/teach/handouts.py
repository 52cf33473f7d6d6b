"""The files that nbgrader hands out from: its configuration, private lessons, and `source/` and `release/`."""

import json
import shutil
from datetime import datetime
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import move, remove, write_atomically
from tensorkata_course.language import _, language_name, match_language, using_language
from tensorkata_course.notebook.installer import installer, with_address
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.render import Json, notebook_text, render_notebook
from tensorkata_course.notebook.setup_cell import with_installer
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import FILE_NAME, open_gradebook
from tensorkata_course.teach.roster import usable_id
from tensorkata_course.teach.summary import Summary

CONFIG_FILE = "nbgrader_config.py"
OUR_CONFIG = """\
from tensorkata_course.teach.stock import configure

configure(c, __file__)  # noqa: F821
"""
NEW_CONFIG = """\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = {course_id}
# To hand out and collect through a shared folder, as on JupyterHub (not on Windows):
# c.Exchange.root = "/srv/nbgrader/exchange"
"""
HIDDEN_TEST = """
### BEGIN HIDDEN TESTS
from tensorkata_course.teach.hidden import check_hidden
check_hidden({lesson}, "{exercise}", {exercise})
### END HIDDEN TESTS"""


def write_config(root: Path) -> None:
    """Our lines are added to the end of an existing file, which is otherwise left alone."""
    path = root / CONFIG_FILE
    text = path.read_bytes() if path.exists() else NEW_CONFIG.format(course_id=ascii(usable_id(root.name))).encode()
    if OUR_CONFIG.partition("\n")[0].encode() not in text:
        write_atomically(path, text + b"\n" + OUR_CONFIG.encode())


def copy_if_private(folder: ClassFolder, lesson: FolderLesson) -> None:
    copy = folder.own_lesson(lesson.name)
    if lesson.is_built_in or lesson.folder == copy:
        return
    draft = copy.with_name(f".{lesson.name}.new")
    remove(draft, folder=True)
    shutil.copytree(lesson.folder, draft, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    if copy.exists() and _files(copy) == _files(draft):
        remove(draft, folder=True)
        return
    if copy.exists():
        back_up(folder, copy)
    move(draft, copy)


def _files(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def back_up(folder: ClassFolder, path: Path) -> Path:
    backup = folder.root / "backups" / f"{datetime.now():%Y-%m-%d_%H%M%S_%f}" / path.name
    backup.parent.mkdir(parents=True)
    move(path, backup)
    return backup


def generate_handouts(folder: ClassFolder, renewed: set[str], change_language: bool) -> Summary:
    """A source notebook, which the instructor may have edited, gives way only to another edition or language."""
    summary, stale = Summary(), []
    for name in folder.lessons:
        path = folder.handout("source", name)
        about = read_notebook(path)["metadata"].get("tensorkata", {}) if path.exists() else {}
        if not path.exists() or name in renewed:
            language = folder.language if change_language else about.get("language", folder.language)
            source = source_notebook(folder.lesson(name), language)
            if about != source["metadata"]["tensorkata"]:
                remove(folder.handout("release", name))
                if path.exists():
                    backup = back_up(folder, path).relative_to(folder.root)
                    line = _("{lesson}, in {language}; the old source is {backup}")
                    summary.add(_("Renewed"), line.format(lesson=name, language=language_name(language), backup=backup))
                write_atomically(path, notebook_text(source))
        _renew_installer(folder, path)
        if not _is_whole(release := folder.handout("release", name)) or not _is_in_gradebook(folder, name):
            stale.append(name)
        elif _renew_installer(folder, release):
            line = _("{lesson}: only where its first cell gets tensorkata from")
            summary.add(_("Renewed"), line.format(lesson=name))
    if stale:
        from tensorkata_course.teach.stock import generate_assignments

        generate_assignments(folder.root / CONFIG_FILE, stale)
    return summary


def _renew_installer(folder: ClassFolder, path: Path) -> bool:
    """In place, since the instructor may have edited the rest. Returns whether it had to be."""
    notebook, address = read_notebook(path), folder.install_from or ""
    marked = (cell for cell in notebook["cells"] if cell["metadata"].get("nbgrader", {}).get("grade_id") == SETUP_ID)
    if (setup := next(marked, None)) is None:
        return False
    language = match_language(str(notebook["metadata"].get("tensorkata", {}).get("language")))
    with using_language(language or folder.language):
        source = with_address(with_installer(setup["source"], installer(address)), address)
    if source == setup["source"]:
        return False
    setup["source"] = source
    setup["metadata"].setdefault("jupyter", {})["source_hidden"] = True
    if "checksum" in setup["metadata"]["nbgrader"]:  # or `nbgrader validate` would report a changed cell
        from nbformat import from_dict
        from nbgrader.utils import compute_checksum

        setup["metadata"]["nbgrader"]["checksum"] = compute_checksum(from_dict(setup))
    write_atomically(path, notebook_text(notebook))
    return True


def _is_whole(path: Path) -> bool:
    """nbgrader does not write a handout atomically."""
    try:
        return bool(path.is_file() and read_notebook(path))
    except UserError:
        return False


def _is_in_gradebook(folder: ClassFolder, name: str) -> bool:
    if not (folder.root / FILE_NAME).exists():
        return False
    with open_gradebook(folder.root) as gradebook:
        return gradebook.find_assignment(name) is not None


def is_handed_out(folder: ClassFolder, lesson: FolderLesson) -> bool:
    """Whether the source notebook is of the lesson as it is now."""
    about = read_notebook(folder.handout("source", lesson.name))["metadata"].get("tensorkata", {})
    return bool(about == source_notebook(lesson, about.get("language", folder.language))["metadata"]["tensorkata"])


def source_notebook(lesson: FolderLesson, language: str) -> Json:
    """The instructor's version: the handout with its solutions and hidden tests."""
    notebook = render_notebook(lesson, language, "classroom")
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for exercise in lesson.exercise_ids:
        cells[exercise]["source"] = lesson.cell(exercise).source
        cells[f"{exercise}-check"]["source"] += HIDDEN_TEST.format(lesson=json.dumps(lesson.name), exercise=exercise)
    for question in lesson.question_ids:
        cells[question]["source"] = lesson.text(f"{question}.answer", language)
    return notebook
