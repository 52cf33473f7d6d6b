"""Tell which lesson a saved notebook is, and find the work in it. Whatever reads answers starts at `find_work`."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

from tensorkata_course.errors import UserError, require_format
from tensorkata_course.language import ENGLISH, _, available_languages, match_language
from tensorkata_course.notebook.installer import without_installer
from tensorkata_course.notebook.render import NOTEBOOK_FORMAT, Json, shared_notebook
from tensorkata_course.notebook.setup_cell import SETUP_CALL
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.handout import IN_SETUP_CELL, Handout
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader.intake import Blueprint, Cell, Submission, TooMuchCode, names_defined_in

# The solved notebooks of release 0.1.0 mark their model answers as handed out. These are those marks.
MODEL_ANSWER_MARKS = Path(__file__).with_name("model_answer_marks.txt").read_text(encoding="ascii").split()
LANGUAGE_ARGUMENT = re.compile(r"""["']([\w-]+)["']""")


def find_work(lesson: Lesson, notebook: Json) -> Submission:
    """`notebook` is as `read_notebook` gives it. Nothing is run."""
    cells = [cell | {"source": _text_to_grade(cell["source"])} for cell in notebook["cells"]]
    try:
        return Submission(cells, _blueprint(lesson))
    except TooMuchCode as error:
        message = _("The notebook holds more than {characters} characters or {statements} statements.")
        raise UserError(message.format(characters=error.characters, statements=error.statements)) from error


@lru_cache(maxsize=16)
def _blueprint(lesson: Lesson) -> Blueprint:
    wordings: dict[str, list[str]] = defaultdict(list)
    for language in available_languages():
        for notebook in (shared_notebook(lesson, language, "classroom"), shared_notebook(lesson, language, "learner")):
            for cell in notebook["cells"]:
                wordings[_text_to_grade(cell["source"]).strip()].append(cell["id"])
    original = shared_notebook(lesson, lesson.languages[0], "classroom")["cells"]
    cells = [
        Cell(0, cell["cell_type"], _text_to_grade(cell["source"]), cell["id"], untouched=True) for cell in original
    ]
    return Blueprint(cells, dict(wordings), lesson.exercise_ids, lesson.question_ids, SETUP_ID, MODEL_ANSWER_MARKS)


def _text_to_grade(source: str) -> str:
    """Without the installer, the packed handout (a class must not trust it) and lone surrogates (UTF-8 has none)."""
    return IN_SETUP_CELL.sub('handout=""', without_installer(source)).encode("utf-8", "replace").decode("utf-8")


def identify(notebook: Json) -> tuple[Lesson, str, bool]:
    """The notebook's lesson, its language, and whether it is a class assignment."""
    name, language, classroom = declared(notebook)
    for cell in notebook["cells"]:
        if SETUP_CALL.search(cell["source"]) and (packed := IN_SETUP_CELL.search(cell["source"])):
            return Handout(packed[1]), language or ENGLISH, classroom
    lesson = built_in_lessons().get(name) if name else _by_exercises(notebook)
    if lesson is None and name:
        message = _("The lesson {name} is not built in, and the notebook's setup cell does not carry it.")
        raise UserError(message.format(name=repr(name)))
    if lesson is None:
        raise UserError(_("This notebook is not a tensorkata lesson."))
    return lesson, language or language_of_prose(notebook, lesson), classroom


def declared(notebook: Json) -> tuple[str | None, str | None, bool]:
    """What the metadata, or else the setup cell, says: the lesson's name, the language, and whether for a class."""
    about = notebook["metadata"].get("tensorkata", {})
    require_format(about.get("format", NOTEBOOK_FORMAT), NOTEBOOK_FORMAT, _("This notebook"))
    if isinstance(about.get("lesson"), str):
        return about["lesson"], match_language(str(about.get("language"))), about.get("classroom") is True
    for cell in notebook["cells"]:
        if call := SETUP_CALL.search(cell["source"]):
            language = LANGUAGE_ARGUMENT.search(call["options"])
            return (
                call["lesson"],
                match_language(language[1]) if language else None,
                "classroom=True" in call["options"],
            )
    return None, None, False


def language_of_prose(notebook: Json, lesson: Lesson) -> str:
    sources = {cell["source"].strip() for cell in notebook["cells"]}
    return max(lesson.languages, key=lambda language: len(sources.intersection(lesson.texts(language).values())))


def _by_exercises(notebook: Json) -> Lesson | None:
    names = {name for cell in notebook["cells"] for name in names_defined_in(cell["source"])}
    counts = Counter({lesson: len(names.intersection(lesson.exercise_ids)) for lesson in built_in_lessons().values()})
    lesson, count = counts.most_common(1)[0]
    return lesson if count else None
