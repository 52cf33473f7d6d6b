"""Find the exercises whose cases or expected results differ from run to run, by working them out in new processes."""

import hashlib
import json
import os
import pickle
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.sources.faults import Fault
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.structure import line_of
from tensorkata_grader import Key, show, show_call

# 26 hours apart, so that the date differs too.
TIME_ZONES = ("EAST-14", "WEST+12")
CLOCK_SHIFT_SECONDS = 40_000_000
PROOF_RUNS, GRADING_RUNS = 4, 2
DRAWS = " draws"

Digests = dict[str, list[str]]

# Stock nbgrader asks again for each submission.
_accepted: set[object] = set()


def repeatability_faults(lesson: FolderLesson) -> list[Fault]:
    runs = _runs(lesson, "proof", PROOF_RUNS, exactly=True)
    varying = [name for name in lesson.exercise_ids if any(run[name] != runs[0][name] for run in runs)]
    drawing = [name for name in lesson.exercise_ids if runs[1][name + DRAWS] != runs[2][name + DRAWS]]
    return [_fault(lesson, name) for name in lesson.exercise_ids if name in varying or name in drawing]


def require_repeatable(lesson: Lesson, seed: str | None) -> None:
    """Refuses only what can change a grade: not the order of the cases, nor which of several right results is kept."""
    if not isinstance(lesson, FolderLesson) or lesson.is_built_in:
        return
    version = (lesson.folder, *(path.read_bytes() for path in lesson.checking_files()), seed)
    if version in _accepted:
        return
    runs = _runs(lesson, seed, GRADING_RUNS, exactly=False)
    for name in lesson.exercise_ids:
        if any(sorted(run[name]) != sorted(runs[0][name]) for run in runs):
            raise UserError(
                _("{lesson} was not graded, since its grades could vary. {fault}").format(
                    lesson=lesson.name, fault=_fault(lesson, name)
                )
            )
    _accepted.add(version)


def _fault(lesson: FolderLesson, name: str) -> Fault:
    message = _(
        "the cases or expected results of `{name}` differ from run to run: draw only from the generator that `cases` "
        "is given, and depend on neither the clock nor the order of a set"
    ).format(name=name)
    return Fault(lesson.folder / "exercises.py", line_of(lesson, name), message)


def _runs(lesson: FolderLesson, seed: str | None, count: int, *, exactly: bool) -> list[Digests]:
    here = {name: _digests(lesson.key(name, seed), exactly) for name in lesson.exercise_ids}
    with ThreadPoolExecutor(count) as pool:
        return [here, *pool.map(partial(_run_elsewhere, lesson, seed, exactly), range(count))]


def _digests(key: Key, exactly: bool) -> list[str]:
    calls = [show_call(key.trial.id, case) for case in key.trial.cases] or [""]
    results = [outcome.error or ("" if key.judge and not exactly else show(outcome.value)) for outcome in key.expected]
    return [hashlib.sha256(ascii(pair).encode()).hexdigest() for pair in zip(calls, results, strict=False)]


def _run_elsewhere(lesson: FolderLesson, seed: str | None, exactly: bool, number: int) -> Digests:
    variables = {"PYTHONHASHSEED": str(number), "TZ": TIME_ZONES[number % 2], "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=json.dumps([str(lesson.folder), seed, exactly, number]).encode(),
        env=os.environ | variables,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(
            _("{path} failed when it was run again: {cause}").format(path=lesson.folder / "exercises.py", cause=cause)
        )
    digests: Digests = json.loads(done.stdout.splitlines()[-1])
    return digests


def _print_digests(folder: str, seed: str | None, exactly: bool, number: int) -> None:
    now = time.time
    time.time = lambda: now() + number * CLOCK_SHIFT_SECONDS
    lesson = FolderLesson(Path(folder))
    # A generator that the exercises share is in another state once the handout's keys have been made.
    for name in lesson.exercise_ids if number % 2 else ():
        lesson.key(name, None if seed else "other")
    digests = {}
    for name in lesson.exercise_ids:
        before = _shared_generators()
        digests[name] = _digests(lesson.key(name, seed), exactly)
        # A draw shows here even if its result rarely varies. Once seeded, they end alike in every process.
        digests[name + DRAWS] = [state for state in _shared_generators() if state not in before]
    print(f"\n{json.dumps(digests)}")


def _shared_generators() -> list[str]:
    return [hashlib.sha256(pickle.dumps(state)).hexdigest() for state in (random.getstate(), np.random.get_state())]


if __name__ == "__main__":
    _print_digests(*json.load(sys.stdin))
