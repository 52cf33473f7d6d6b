"""Find the answers in a notebook, however damaged, how to run them, and which one counts."""

from tensorkata_grader.intake.answers import Candidate as Candidate
from tensorkata_grader.intake.cells import Blueprint as Blueprint
from tensorkata_grader.intake.cells import Cell as Cell
from tensorkata_grader.intake.cells import checksum as checksum
from tensorkata_grader.intake.inquiries import Plan as Plan
from tensorkata_grader.intake.inquiries import with_inquiries as with_inquiries
from tensorkata_grader.intake.loading import load_answer as load_answer
from tensorkata_grader.intake.notes import Note as Note
from tensorkata_grader.intake.notes import NoteKind as NoteKind
from tensorkata_grader.intake.parsing import names_defined_in as names_defined_in
from tensorkata_grader.intake.remarks import notes_on as notes_on
from tensorkata_grader.intake.scoring import Choice as Choice
from tensorkata_grader.intake.scoring import Scores as Scores
from tensorkata_grader.intake.scoring import Scoring as Scoring
from tensorkata_grader.intake.scoring import score as score
from tensorkata_grader.intake.submission import Submission as Submission
from tensorkata_grader.intake.submission import TooMuchCode as TooMuchCode
