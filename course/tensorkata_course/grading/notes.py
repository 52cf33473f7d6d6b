"""Put into words what was repaired in a notebook, and what a person should look at."""

import re
from collections.abc import Iterable

from tensorkata_course.language import ENGLISH, _, using_language
from tensorkata_grader.intake import Note, NoteKind

NEEDS_A_LOOK: set[NoteKind] = {
    "no_answer",
    "other_answers",
    "missing_module",
    "missing_file",
    "blocked",
    "not_tried",
    "wall_clock",
}
MAX_NAMES = 4


def _wordings() -> dict[NoteKind, str]:
    return {
        "stripped": _("cell ids and metadata were missing, so cells were recognised by their content"),
        "kernel": _("saved for another kernel, and run as Python"),
        "windows_text": _("read past a BOM or CRLF line ends"),
        "duplicated": _("duplicated cells were sorted out: {names}"),
        "split": _("split cells were joined: {names}"),
        "deleted": _("deleted cells were restored: {names}"),
        "moved": _("cells had been moved, and were found"),
        "magics": _("!commands were skipped"),
        "scratch": _("scratch cells raised an error, and the run went on: {names}"),
        "not_code": _("answers in cells that are not code cells were run as code: {names}"),
        "elsewhere": _("answers were found in other cells than their own: {names}"),
        "several": _("of several answers, this one counted: {names}"),
        "name_reused": _("names that another cell had reused were restored: {names}"),
        "cell_skipped": _("code that hung or ended Python was skipped: {names}"),
        "words_elsewhere": _("written answers were gathered from other cells: {names}"),
        "no_answer": _("no cell defines: {names}"),
        "other_answers": _("the answer that counts fails, and the notebook holds a different one: {names}"),
        "missing_module": _("an answer imports what is not installed here: {names}"),
        "missing_file": _("an answer needs a file or a program that it does not have here: {names}"),
        "blocked": _("an answer needs a module or a right that it does not have here: {names}"),
        "not_tried": _("its cell ran out of time or memory before the answer could be tried: {names}"),
        "wall_clock": _("stopped by the clock and not by CPU time, so check again if the machine was busy: {names}"),
    }


def note_lines(notes: Iterable[Note]) -> list[str]:
    """One line for each kind of note, with the names that it is about."""
    wordings = _wordings()
    subjects: dict[NoteKind, dict[str, None]] = {}
    for note in notes:
        place = _("cell {number}").format(number=note.cell) if note.cell else ""
        subjects.setdefault(note.kind, {})[f"{note.name} ({place})" if note.name and place else note.name or place] = (
            None
        )
    return [
        wordings[kind].format(names=", ".join([*names][:MAX_NAMES]) + (", …" if len(names) > MAX_NAMES else ""))
        for kind, names in subjects.items()
    ]


def from_english(line: str) -> str:
    """A line that an earlier release stored, in the current language if it is one of today's."""
    with using_language(ENGLISH):
        english = _wordings()
    for kind in NEEDS_A_LOOK:
        if line.startswith(lead := english[kind].removesuffix("{names}")):
            names = re.sub(
                r"\bcell (\d+)", lambda found: _("cell {number}").format(number=found[1]), line.removeprefix(lead)
            )
            return _wordings()[kind].format(names=names)
    return line
