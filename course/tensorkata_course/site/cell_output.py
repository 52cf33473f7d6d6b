"""What a page shows under a cell: its outputs, folded or left out where they would spoil an exercise."""

import gzip
import json
from dataclasses import dataclass, field
from functools import cached_property
from html import escape, unescape

from tensorkata_course.language import _
from tensorkata_course.notebook.render import Json
from tensorkata_course.site.markup import link
from tensorkata_course.site.outputs import Outputs, Recordings, is_picture, output_html
from tensorkata_course.sources.cells import LessonCell
from tensorkata_course.sources.folder import FolderLesson

# A shorter line, such as `return result`, tells nothing of an answer.
TELLING_LENGTH = 20


@dataclass
class CellOutputs:
    """Those of one lesson. `files` collects the recordings that its page needs, by their paths in `_static`."""

    lesson: FolderLesson
    outputs: Outputs
    recordings: Recordings
    handed_out: str
    files: dict[str, bytes] = field(default_factory=dict)

    def html(self, cell: LessonCell, *, after_prediction: bool, notebook: str) -> str:
        """`notebook` is the cell's address in JupyterLite, if the site has that."""
        outputs, recordings = self.outputs[cell.id], self.recordings.get(cell.id, [])
        pieces, is_yours = list(map(output_html, outputs)), cell.kind == "yours"
        if not any(pieces):
            return "<!-- no output -->"
        # An explorer may list the code that it steps through: an answer, or the library's version of one.
        steps = [page["picture"] for recording in recordings for page in recording["pages"]["wide"]]
        text = unescape("".join([*pieces, *steps]))
        if (is_yours and recordings) or any(line in text for line in self._lines_of_answers):
            return _note(_("This output would give an answer away, so run the cell in the notebook."), notebook)
        pictures = [at for at, output in enumerate(outputs) if is_picture(output)]
        for at, recording in zip(pictures, recordings, strict=True):
            pieces[at] = self._live(f"{cell.id}-{at}", pieces[at], recording)
        html = "".join(pieces)
        if any(recording["needs_python"] for recording in recordings):
            html += _note(_("In the notebook, this picture has more controls. They need Python."), notebook)
        if not is_yours and not after_prediction:
            return f'<div class="tk-output">{html}</div>'
        label = _("What it shows once your answers are right") if is_yours else _("Predict first, then look")
        return f'<details class="tk-output"><summary>{escape(label)}</summary>{html}</details>'

    @cached_property
    def _lines_of_answers(self) -> set[str]:
        answers = (self.lesson.cell(name).solved for name in self.lesson.exercise_ids)
        lines = {line.strip() for answer in answers for line in answer.splitlines()}
        return {line for line in lines if len(line) >= TELLING_LENGTH and line not in self.handed_out}

    def _live(self, name: str, still: str, recording: Json) -> str:
        stem = f"pictures/{self.lesson.name}-{name}"
        for width, pages in recording["pages"].items():
            # One step is much like the next. Not named `.gz`, which some servers would unpack on the way.
            self.files[f"{stem}-{width}.gzip"] = gzip.compress(json.dumps(pages).encode(), mtime=0)
        return f'<div data-recording="_static/{escape(stem)}">{still}</div>'


def _note(text: str, notebook: str) -> str:
    way = " " + link(notebook, _("Go to this cell"), "tk-solve") if notebook else ""
    return f'<p class="tk-notes">{escape(text)}{way}</p>'
