"""A lesson's page. Its words and code are the learner's notebook's; only outputs come from the solved one."""

import re
from collections.abc import Iterator
from html import escape, unescape

from tensorkata_course.language import _, current_language
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.site.markup import fenced, lab_address, link, raw
from tensorkata_course.site.outputs import Outputs, is_picture, output_html
from tensorkata_course.sources.cells import SETUP_ID, LessonCell
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_grader import Prediction

HEADING_OR_LISTING = re.compile(r"^```.*?^```|^(?P<level>#{2,6}) ", re.MULTILINE | re.DOTALL)
# A shorter line, such as `return result`, tells nothing of an answer.
TELLING_LENGTH = 20


def lesson_page(lesson: FolderLesson, outputs: Outputs, *, with_lab: bool) -> str:
    return "\n\n".join(_pieces(lesson, outputs, with_lab)) + "\n"


def _pieces(lesson: FolderLesson, outputs: Outputs, with_lab: bool) -> Iterator[str]:
    language = current_language()
    sources = {cell["id"]: cell["source"] for cell in render_notebook(lesson, language)["cells"]}
    lab = lab_address(language, lesson.name)
    opening, *rest = lesson.cells
    title, _newline, introduction = sources[opening.id].partition("\n")
    buttons = [link(lab, _("Open in browser"), "tk-button tk-primary")] if with_lab else []
    yield from (title, raw(f'<p class="tk-buttons">{"".join(buttons)}</p>') if with_lab else "")
    yield introduction
    imports = [line for line in sources[SETUP_ID].splitlines() if "import " in line]
    yield "{.tk-imports}\n" + fenced("python", "\n".join(imports))

    secrets = _lines_of_answers(lesson, handed_out="\n".join(sources.values()))
    after_prediction = False
    for cell in rest:
        # The same in every language, so that the language switch can keep the reader's place.
        anchor = f"{lesson.name.partition('_')[2]}-{cell.id}".replace("_", "-").lower()
        place = lab_address(language, lesson.name, cell.id)
        if cell.kind == "text":
            after_prediction &= all(found["level"] != "##" for found in HEADING_OR_LISTING.finditer(sources[cell.id]))
            yield _anchored(sources[cell.id], anchor)
        elif cell.kind in ("exercise", "question"):
            after_prediction = isinstance(lesson.exercises.get(cell.id), Prediction)
            task, _blank, notes = sources[f"{cell.id}-task"].rpartition("\n\n> ")
            yield from (_anchored(task, anchor, ".tk-task"), "{.tk-notes}\n" + notes)
            if cell.kind == "exercise":
                yield "{.tk-stub}\n" + fenced("python", sources[cell.id])
            if cell.kind == "exercise" and with_lab:
                yield raw("<p>" + link(place, _("Solve it in the browser"), "tk-solve") + "</p>")
        else:
            yield fenced("python", sources[cell.id])
            yield raw(_shown(cell, outputs, after_prediction, secrets))


def _lines_of_answers(lesson: FolderLesson, handed_out: str) -> set[str]:
    lines = {line.strip() for name in lesson.exercise_ids for line in lesson.cell(name).solved.splitlines()}
    return {line for line in lines if len(line) >= TELLING_LENGTH and line not in handed_out}


def _shown(cell: LessonCell, outputs: Outputs, after_prediction: bool, secrets: set[str]) -> str:
    html = "".join(map(output_html, outputs[cell.id]))
    if not html:
        return "<!-- no output -->"
    # An explorer may list the code that it steps through: an answer, or the library's version of one.
    draws_an_answer = cell.kind == "yours" and any(map(is_picture, outputs[cell.id]))
    text = unescape(html)
    if draws_an_answer or any(line in text for line in secrets):
        note = _("This output would give an answer away, so run the cell in the notebook.")
        return f'<p class="tk-notes">{escape(note)}</p>'
    if cell.kind != "yours" and not after_prediction:
        return f'<div class="tk-output">{html}</div>'
    label = _("What it shows once your answers are right") if cell.kind == "yours" else _("Predict first, then look")
    return f'<details class="tk-output"><summary>{escape(label)}</summary>{html}</details>'


def _anchored(markdown: str, anchor: str, style: str = "") -> str:
    count = 0

    def name(found: re.Match[str]) -> str:
        nonlocal count
        if not found["level"]:
            return found[0]
        count += 1
        suffix = f"-{count}" if count > 1 else ""
        return f"{{#{anchor}{suffix} {style}}}\n{found[0]}"

    return HEADING_OR_LISTING.sub(name, markdown)
