"""Find the answers in a notebook, however damaged, what each needs in order to run, and which one counts."""

from tensorkata_grader.intake.answers import Candidate
from tensorkata_grader.intake.cells import Blueprint, Cell, checksum
from tensorkata_grader.intake.loading import load_answer
from tensorkata_grader.intake.notes import Note, NoteKind
from tensorkata_grader.intake.parsing import names_defined_in
from tensorkata_grader.intake.submission import Submission, TooMuchCode

__all__ = [
    "Blueprint",
    "Candidate",
    "Cell",
    "Note",
    "NoteKind",
    "Submission",
    "TooMuchCode",
    "checksum",
    "load_answer",
    "names_defined_in",
]
