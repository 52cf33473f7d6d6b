"""A lesson's page. Its words and code are the learner's notebook's; only outputs come from the solved one."""

import re
from collections.abc import Iterator

from tensorkata_course.language import _, current_language
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.notebook.setup_cell import IMPORTS
from tensorkata_course.site.cell_output import CellOutputs
from tensorkata_course.site.markup import cell_anchor, fenced, lab_address, link, raw
from tensorkata_course.site.outputs import Outputs, Recordings
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_grader import Prediction

HEADING_OR_LISTING = re.compile(r"^```.*?^```|^(?P<level>#{2,6}) ", re.MULTILINE | re.DOTALL)


def lesson_page(lesson: FolderLesson, outputs: Outputs, recordings: Recordings, *, with_lab: bool) -> dict[str, bytes]:
    """The page's Markdown and the recordings of its pictures, by their paths among Sphinx's sources."""
    sources = {cell["id"]: cell["source"] for cell in render_notebook(lesson, current_language())["cells"]}
    shown = CellOutputs(lesson, outputs, recordings, handed_out="\n".join(sources.values()))
    page = "\n\n".join(_pieces(lesson, sources, shown, with_lab)) + "\n"
    return {f"{lesson.name}.md": page.encode()} | {f"_static/{path}": data for path, data in shown.files.items()}


def _pieces(lesson: FolderLesson, sources: dict[str, str], shown: CellOutputs, with_lab: bool) -> Iterator[str]:
    language = current_language()
    lab = lab_address(language, lesson.name)
    opening, *rest = lesson.cells
    title, _newline, introduction = sources[opening.id].partition("\n")
    buttons = [link(lab, _("Open in browser"), "tk-button tk-primary")] if with_lab else []
    yield from (title, raw(f'<p class="tk-buttons">{"".join(buttons)}</p>') if with_lab else "")
    yield introduction
    yield "{.tk-imports}\n" + fenced("python", IMPORTS)

    after_prediction = False
    anchors: set[str] = set()
    for cell in rest:
        # The same in every language, so that the language switch can keep the reader's place.
        anchor = f"{lesson.name.partition('_')[2]}-{cell.id}".replace("_", "-").lower()
        if cell.kind in ("text", "exercise", "question"):
            anchor += f"-{cell.kind}" if anchor in anchors else ""  # ids may differ only in case
            anchors.add(anchor)
        place = lab_address(language, lesson.name, cell.id) if with_lab else ""
        if cell.kind == "text":
            after_prediction &= all(found["level"] != "##" for found in HEADING_OR_LISTING.finditer(sources[cell.id]))
            yield _link_target(cell.id)
            yield _anchored(sources[cell.id], anchor)
        elif cell.kind in ("exercise", "question"):
            after_prediction = isinstance(lesson.exercises.get(cell.id), Prediction)
            task, _blank, notes = sources[f"{cell.id}-task"].rpartition("\n\n> ")
            yield _link_target(f"{cell.id}-task")
            yield from (_anchored(task, anchor, ".tk-task"), "{.tk-notes}\n" + notes)
            if cell.kind == "exercise":
                yield "{.tk-stub}\n" + fenced("python", sources[cell.id])
            if cell.kind == "exercise" and with_lab:
                yield raw("<p>" + link(place, _("Solve it in the browser"), "tk-solve") + "</p>")
        else:
            yield fenced("python", sources[cell.id])
            yield raw(shown.html(cell, after_prediction=after_prediction, notebook=place))


def _link_target(cell: str) -> str:
    """The glossary links to cells, and not every cell starts with a heading."""
    return raw(f'<div id="{cell_anchor(cell)}"></div>')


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
