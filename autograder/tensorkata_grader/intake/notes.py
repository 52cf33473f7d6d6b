"""What was found amiss in a notebook. The course puts it into words."""

from dataclasses import dataclass
from typing import Literal

NoteKind = Literal[
    "stripped",
    "kernel",
    "windows_text",
    "duplicated",
    "split",
    "deleted",
    "moved",
    "magics",
    "scratch",
    "not_code",
    "elsewhere",
    "several",
    "name_reused",
    "cell_skipped",
    "words_elsewhere",
    "no_answer",
    "other_answers",
    "missing_module",
    "missing_file",
    "blocked",
    "not_tried",
    "wall_clock",
]


@dataclass(frozen=True)
class Note:
    """`name` is a cell's id, or whatever else the note is about. `cell` counts the submission's cells from 1."""

    kind: NoteKind
    name: str = ""
    cell: int = 0
