"""`tensorkata build`: write the generated files, or say which have drifted from their sources."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from tensorkata_course.build import messages
from tensorkata_course.build.execute import CellFailed, execute
from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import ENGLISH, LOCALE_FOLDER, _, available_languages
from tensorkata_course.notebook.render import Json, notebook_text, render_notebook
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.faults import Fault, SourceError
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.glossary import glossary_faults, glossary_source
from tensorkata_course.sources.structure import source_faults
from tensorkata_course.workspace.lab_extension import EXTENSION, WORDS, extension_words, in_every_language

Files = Iterable[tuple[Path, bytes]]


def checkout() -> Path:
    root = messages.PACKAGE.parent.parent
    if not (root / "pyproject.toml").is_file():
        raise UserError(
            _("This command works on tensorkata's own sources: run it from a clone, with `python start.py`.")
        )
    return root


def build(lessons: list[FolderLesson], languages: list[str], *, check: bool) -> list[Path]:
    """Build `lessons`, or with none named, everything. Returns the files that were out of date."""
    root, everything = checkout(), not lessons
    if not all(lesson.is_built_in for lesson in lessons):
        raise UserError(_("`build` is for the built-in lessons. For your own, use `tensorkata author preview`."))
    lessons = lessons or list(built_in_lessons().values())
    wanted = languages or available_languages()
    faults = [fault for lesson in lessons for fault in source_faults(lesson, wanted)]
    translated = [language for language in wanted if language != ENGLISH and everything]
    faults += [fault for language in translated for fault in messages.message_faults(language)]
    if everything:
        faults += [fault for language in wanted for fault in glossary_faults(glossary_source(), language)]
    if faults:
        raise SourceError(*faults)

    # In this order, because each step uses the one before, and `check` can skip the slow last one.
    changed = _write_changed(_catalogues(translated), check)
    changed += _write_changed(_learner_notebooks(root, lessons, wanted), check)
    if everything and not languages:
        changed += _write_changed([(EXTENSION / WORDS, in_every_language(extension_words))], check)
        changed += _remove_strays(root, check)
    if not (check and changed):
        changed += _write_changed(_solutions(root, lessons, wanted), check)
    return changed


def _write_changed(files: Files, check: bool) -> list[Path]:
    changed = []
    for path, content in files:
        if not path.is_file() or path.read_bytes() != content:
            changed.append(path)
            if not check:
                write_atomically(path, content)
    return changed


def _catalogues(languages: list[str]) -> Files:
    for language in languages:
        for path in sorted((LOCALE_FOLDER / language).glob("*.po")):
            yield path.with_suffix(".mo"), messages.compiled(language, path.stem)


def _learner_notebooks(root: Path, lessons: list[FolderLesson], languages: list[str]) -> Files:
    for lesson in lessons:
        for language in languages:
            text = notebook_text(render_notebook(lesson, language))
            yield root / "notebooks" / language / f"{lesson.name}.ipynb", text.encode()


def _solutions(root: Path, lessons: list[FolderLesson], languages: list[str]) -> Files:
    def solve(lesson: FolderLesson, language: str) -> tuple[Path, bytes]:
        notebook = executed(lesson, render_notebook(lesson, language, "solution"))
        return root / "solutions" / language / f"{lesson.name}.ipynb", notebook_text(notebook).encode()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(lambda job: solve(*job), product(lessons, languages))


def executed(lesson: FolderLesson, notebook: Json) -> Json:
    try:
        return execute(notebook)
    except CellFailed as error:
        raise SourceError(cell_fault(lesson, error.cell_id, str(error))) from error


def cell_fault(lesson: FolderLesson, cell_id: str, message: str) -> Fault:
    line = next((cell.line for cell in lesson.cells if cell.id == cell_id.removesuffix("-check")), 1)
    return Fault(lesson.folder / "lesson.py", line, _("cell `{cell}`: {message}").format(cell=cell_id, message=message))


def _remove_strays(root: Path, check: bool) -> list[Path]:
    strays = [
        path
        for folder in ("notebooks", "solutions")
        for path in sorted((root / folder).glob("*/*.ipynb"))
        if path.stem not in built_in_lessons() or path.parent.name not in available_languages()
    ]
    for path in [] if check else strays:
        path.unlink()
    return strays
