"""Describe exercises and judge answers to them. This package knows no lesson and no human language.

The names below are what a lesson's `exercises.py` and `probes.py` use. The submodules are internal.
"""

from tensorkata_grader.compare import same
from tensorkata_grader.exercise import Case, Exercise, Mistake, Prediction, call
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import Code, Facts

__all__ = ["Case", "Code", "Exercise", "Facts", "Mistake", "Outcome", "Prediction", "call", "same"]
