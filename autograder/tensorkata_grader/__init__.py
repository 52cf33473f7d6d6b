"""Describe exercises and judge answers to them. This package knows no lesson and no human language.

`__all__` is what a lesson's `exercises.py` and `probes.py` use, and is public. The course may also use the other
names imported here, those that `intake`, `repair` and `sandbox` import likewise, and `wire`. All else is internal.
"""

from tensorkata_grader.compare import same
from tensorkata_grader.exercise import Broken, Case, Exercise, Mistake, Prediction, call, script
from tensorkata_grader.outcome import Outcome
from tensorkata_grader.plain import Code, Facts

__all__ = ["Broken", "Case", "Code", "Exercise", "Facts", "Mistake", "Outcome", "Prediction", "call", "same", "script"]

# For the course.
from tensorkata_grader.classes import functions_of as functions_of
from tensorkata_grader.findings.evidence import Finding as Finding
from tensorkata_grader.fresh import Fresh as Fresh
from tensorkata_grader.fresh import fresh_cases as fresh_cases
from tensorkata_grader.fresh import repeated_cases as repeated_cases
from tensorkata_grader.judging import broken_clause as broken_clause
from tensorkata_grader.key import Key as Key
from tensorkata_grader.key import make_key as make_key
from tensorkata_grader.operands import describe as describe
from tensorkata_grader.places import Place as Place
from tensorkata_grader.places import place_of as place_of
from tensorkata_grader.plain import snapshot as snapshot
from tensorkata_grader.source import show as show
from tensorkata_grader.source import show_call as show_call
from tensorkata_grader.trial import quiet as quiet
from tensorkata_grader.trial import run_script as run_script
from tensorkata_grader.verdict import Verdict as Verdict
from tensorkata_grader.verdict import judge_answer as judge_answer
from tensorkata_grader.verdict import judge_trusted as judge_trusted
from tensorkata_grader.watch import Stopped as Stopped
from tensorkata_grader.watch import run_watched as run_watched
