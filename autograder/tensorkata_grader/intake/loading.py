"""Load a learner's own answer into this process, where there is no sandbox and none is needed."""

import sys
from collections.abc import Iterator
from typing import Any

from tensorkata_grader import wire
from tensorkata_grader.intake.submission import Submission
from tensorkata_grader.key import Key
from tensorkata_grader.namespace import Attempt, Namespace
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.program import Result
from tensorkata_grader.trial import examine
from tensorkata_grader.verdict import Verdict
from tensorkata_grader.watch import Stopped, run_watched


def load_answer(submission: Submission, key: Key, prelude: dict[str, Any]) -> tuple[Any, Verdict]:
    """The answer that counts, or None if it cannot be defined, and its verdict. It starts among `prelude`'s names."""
    name = key.trial.id
    answers: dict[int, Any] = {}

    def results() -> Iterator[Result]:
        for program in submission.work[name]:
            namespace = Namespace(prelude, program, lambda step: None)
            if failure := namespace.define(name, _watched):
                report = Report(fatal=failure)
            else:
                answers[id(program)] = namespace.names[name]
                report = examine(key.trial, namespace.names[name])
            yield Result(wire.dumps(report), report.found_answer)

    main = sys.modules["__main__"]  # a namespace takes it over
    try:
        choice = submission.choose(name, results())
    finally:
        sys.modules["__main__"] = main
    return answers.get(id(choice.candidate.attempt)), choice.result.verdict(key)


def _watched(attempt: Attempt) -> Outcome | None:
    try:
        failure: Outcome | None = run_watched(attempt)
    except Stopped:
        return Outcome(stopped="endless")
    if failure and failure.error == KeyboardInterrupt.__name__:
        raise KeyboardInterrupt
    return failure
