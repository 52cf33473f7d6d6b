"""The notebook that Formgrader shows: the student's work on the handout, with a verdict under each check."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import using_language
from tensorkata_course.notebook.render import Json
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.teach.pages import embed_pictures, student_html
from tensorkata_grader import Verdict, wire

# A tag, a link, a picture, or a formula: MathJax needs the network, and obeys `\href` and `\style`.
MAY_BE_ACTIVE = re.compile(r"[<$\\]|\]\(|\]:")
# One line is one block of HTML, and some Markdown readers look for formulas even inside one.
AS_ENTITIES = {ord(letter): f"&#{ord(letter)};" for letter in "\n$\\"}


def add_verdicts(notebook: Json, lesson: Lesson, language: str, verdicts: Mapping[str, str]) -> None:
    """The outputs that stock nbgrader would have got. `verdicts` are as `wire` writes them."""
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for number, (exercise, verdict) in enumerate(verdicts.items(), 1):
        cells[f"{exercise}-check"] |= {"execution_count": number, "outputs": _outputs(verdict, lesson, language)}


@lru_cache(maxsize=1024)
def _outputs(stored: str, lesson: Lesson, language: str) -> list[Json]:
    verdict = wire.loads(stored, Verdict)
    with using_language(language):
        card = verdict_card(verdict, lesson, offer_hint=False)
    shown = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"text/plain": card.text(), "text/html": card.html()},
    }
    if verdict.status == "passed":
        return [shown]
    error = "NotAttempted" if verdict.status == "not_attempted" else "CheckFailed"
    return [shown, {"output_type": "error", "ename": error, "evalue": card.title, "traceback": []}]


def show_points(notebook: Json, points: Mapping[str, float]) -> None:
    """Formgrader reads what a cell is worth from the notebook."""
    for cell in notebook["cells"]:
        about = cell["metadata"].get("nbgrader", {})
        if about.get("grade_id") in points and about.get("points") != points[about["grade_id"]]:
            about["points"] = points[about["grade_id"]]


def escape_student_html(notebook: Json) -> None:
    """For a rebuilt notebook: Formgrader shows HTML as it is, in a page that holds the instructor's session."""
    for cell in notebook["cells"]:
        is_ours = "handed_out" in cell["metadata"].get("tensorkata", {}) and "nbgrader" not in cell["metadata"]
        if cell["cell_type"] == "code" or is_ours:
            continue
        cell["cell_type"] = "markdown"
        if MAY_BE_ACTIVE.search(cell["source"]):
            html = student_html(embed_pictures(cell["source"], cell.get("attachments", {})))
            cell["source"] = str(html).translate(AS_ENTITIES)
        cell.pop("attachments", None)
