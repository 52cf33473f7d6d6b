"""What stock nbgrader needs for our lessons. A class's nbgrader_config.py calls `configure`."""

import json
import logging
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any
from weakref import WeakSet

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, from_dict
from nbgrader import preprocessors as theirs
from nbgrader import utils
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets import Unicode
from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from tensorkata_course.errors import UserError
from tensorkata_course.files import move, remove
from tensorkata_course.grading.batch import rebuild_by_running
from tensorkata_course.language import _, match_language
from tensorkata_course.notebook.recognise import declared, language_of_prose
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.autograded import escape_student_html
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.formgrader import command_line, route_buttons
from tensorkata_course.teach.gradebook import FILE_NAME
from tensorkata_course.teach.hidden import CLASS_VARIABLE
from tensorkata_course.teach.results import RESULT_FILE

__all__ = ["configure"]

FOLDERS = ("source", "release", "submitted", "autograded", "feedback")
# nbgrader makes its steps anew for each notebook, and their exporter once for a command.
_warned: WeakSet[Any] = WeakSet()


def configure(config: Config, config_file: str) -> None:
    """nbgrader's own steps, with ours among them. Ours pass over assignments that are not tensorkata lessons."""
    root = str(Path(config_file).resolve().parent)
    config.CourseDirectory.root = root
    if not isinstance(config.CourseDirectory.ignore, list):
        config.CourseDirectory.ignore = CourseDirectory.ignore.default()
    config.CourseDirectory.ignore.append(RESULT_FILE)  # it would be copied into feedback/, and holds expected values
    config.LessonStep.root = root
    generating = list(GenerateAssignment.preprocessors.default())
    generating.insert(generating.index(theirs.ClearSolutions) + 1, HandOut)
    config.GenerateAssignment.preprocessors = _names(generating)
    sanitizing = Autograde.sanitize_preprocessors.default()
    config.Autograde.sanitize_preprocessors = _names([Rebuild, *sanitizing, Localise])
    grading = list(Autograde.autograde_preprocessors.default())
    grading.insert(grading.index(theirs.AssignLatePenalties) + 1, ChargeLateness)
    config.Autograde.autograde_preprocessors = _names(grading)
    config.Autograde.setdefault("exporter_class", _names([TidyExporter])[0])
    feedback = config.GenerateFeedback.preprocessors  # the instructor's list, or their changes to nbgrader's
    if isinstance(feedback, LazyConfigValue):
        feedback = feedback.get_value(GenerateFeedback.preprocessors.default())
    config.GenerateFeedback.preprocessors = _names([WarnOfStockPages, *feedback])
    route_buttons()


def _names(steps: list[type | str]) -> list[str]:
    return [step if isinstance(step, str) else f"{step.__module__}.{step.__name__}" for step in steps]


class TidyExporter(NotebookExporter):
    """nbgrader adds a submission's rows before it reads the notebook, and would leave them when that fails."""

    def from_filename(self, filename: str, resources: dict[str, Any] | None = None, **options: Any) -> Any:
        try:
            return super().from_filename(filename, resources, **options)
        except Exception:
            with open_class(Path(self.config.LessonStep.root)) as classroom:
                if resources and resources["nbgrader"]["assignment"] in classroom.folder.lessons:
                    classroom.remove_phantoms(classroom.folder.lesson(resources["nbgrader"]["assignment"]))
            raise


class LessonStep(theirs.NbGraderPreprocessor):  # type: ignore[misc]
    root = Unicode().tag(config=True)

    def preprocess(self, notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict[str, Any]]:
        folder, about = ClassFolder.open(Path(self.root)), resources["nbgrader"]
        if about["assignment"] in folder.lessons and about["notebook"] == about["assignment"]:
            self.student = about.get("student", "")
            notebook = self.apply(notebook, folder, folder.lesson(about["assignment"]))
        return notebook, resources

    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        raise NotImplementedError

    def warn_once(self, warning: str) -> None:
        exporter = self.parent
        if exporter not in _warned:
            _warned.add(exporter)
            if isinstance(exporter.parent.parent, NbGraderAPI):  # its caller is handed the log
                self.log.warning(warning)
            else:  # past --quiet
                print(warning, file=sys.stderr)


def _handed_out(notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> dict[str, str]:
    """The text of each graded or locked cell as it was handed out in the notebook's language."""
    language = match_language(str(notebook.metadata.get("tensorkata", {}).get("language"))) or folder.language
    cells = render_notebook(lesson, language, "classroom")["cells"]
    return {cell["id"]: cell["source"] for cell in cells if "nbgrader" in cell["metadata"]}


def _grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id"))


class HandOut(LessonStep):
    """Our stubs in place of nbgrader's: ours are translated, and some hold code to mend."""

    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        stubs = _handed_out(notebook, folder, lesson)
        for cell in filter(utils.is_solution, notebook.cells):
            cell.source = stubs.get(_grade_id(cell), cell.source)
        return notebook


class Rebuild(LessonStep):
    """Put the student's work back onto the handout, whatever has become of its cells."""

    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        warning = _(
            "Warning: nbgrader runs students' code with no sandbox. That code can read and change your files, the "
            "seed and the grades among them. To grade in tensorkata's sandbox, run: {command}"
        )
        self.warn_once(warning.format(command=command_line("grade", lesson.name, folder.root)))
        os.environ[CLASS_VARIABLE] = str(folder.root)
        submitted = json.loads(json.dumps(notebook))
        rebuilt = rebuild_by_running(lesson, submitted, declared(submitted)[1] or language_of_prose(submitted, lesson))
        escape_student_html(rebuilt)
        node: NotebookNode = from_dict(rebuilt)
        return node


class Localise(LessonStep):
    """nbgrader has compared the cells with the source's language. Undo what that did to a translated copy."""

    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        handed_out = _handed_out(notebook, folder, lesson)
        for cell in notebook.cells:
            if _grade_id(cell) == SETUP_ID:
                cell.source = handed_out[SETUP_ID]
            elif utils.is_solution(cell) and cell.source == handed_out.get(_grade_id(cell)):
                cell.metadata.nbgrader["checksum"] = utils.compute_checksum(cell)  # "no response"
        return notebook


class ChargeLateness(LessonStep):
    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        with open_class(folder.root) as classroom:
            classroom.adopt_stock_scores(lesson, self.student)
        return notebook


class WarnOfStockPages(LessonStep):
    """Whether or not there were pages of ours: nbgrader has emptied the folder before any step runs."""

    def apply(self, notebook: NotebookNode, folder: ClassFolder, lesson: FolderLesson) -> NotebookNode:
        warning = _(
            "Warning: nbgrader is writing its own feedback pages, in place of any that tensorkata wrote for the same "
            "students. They show a score even if the grade is held. For tensorkata's pages, run: {command}"
        )
        self.warn_once(warning.format(command=command_line("feedback", lesson.name, folder.root)))
        return notebook


def generate_assignments(config_file: Path, lessons: list[str]) -> None:
    """`nbgrader generate_assignment`, without starting Python again for each lesson."""
    root = config_file.parent
    config = PyFileConfigLoader(str(config_file)).load_config()
    course, standard = CourseDirectory(config=config), CourseDirectory(root=str(root))
    for setting in ("db_url", "directory_structure", *(f"{name}_directory" for name in FOLDERS)):
        if getattr(course, setting) != getattr(standard, setting):
            message = _("{file} changes CourseDirectory.{setting}. tensorkata needs nbgrader's default.")
            raise UserError(message.format(file=config_file, setting=setting))
    if not (root / FILE_NAME).exists():
        _create_gradebook(root, course.course_id)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    for lesson in lessons:
        course.assignment_id = lesson
        try:
            GenerateAssignment(coursedir=course, config=config, log=log, force=True).start()
        except NbGraderException as error:
            message = _("nbgrader could not generate {lesson}: {error}")
            raise UserError(message.format(lesson=lesson, error=error)) from error


def _create_gradebook(root: Path, course_id: str) -> None:
    draft = root / f".{FILE_NAME}.new"
    remove(draft)
    # nbgrader runs `alembic`, which lies beside Python even when that environment is not activated.
    path = os.environ.get("PATH", "")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), path])
    try:
        Gradebook(f"sqlite:///{draft}", course_id).close()
    finally:
        os.environ["PATH"] = path
    move(draft, root / FILE_NAME)
