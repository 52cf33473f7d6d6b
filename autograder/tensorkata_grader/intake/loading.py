"""Load a learner's own answer into this process, where there is no sandbox and none is needed."""

import atexit
import builtins
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from tensorkata_grader.intake.scoring import repaired_choice, score
from tensorkata_grader.intake.submission import Submission
from tensorkata_grader.key import Key
from tensorkata_grader.namespace import Namespace
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.program import Check, Program, Result, Results, Step, Work
from tensorkata_grader.trial import examine, no_input
from tensorkata_grader.verdict import Verdict
from tensorkata_grader.watch import Stopped, run_watched


def load_answer(submission: Submission, key: Key, prelude: dict[str, Any]) -> tuple[Any, Verdict]:
    """The answer that counts, or None if it cannot be defined, and its verdict. Repairs start among `prelude`.

    Nothing confines a cell here, so the rest of the notebook runs only if the answer does not pass without it.
    """
    name, host = key.trial.id, _Here(key, prelude)

    def judge(name: str, result: Result) -> Verdict:
        return result.verdict(key)

    program = submission.repaired([name], only_needed=True)
    choice = repaired_choice(submission, name, program, host.run(program), judge)
    edited = (cell for cell in submission.cells if not cell.untouched)
    if not choice.passed and any(cell.role == name or name in cell.source for cell in edited):
        scoring = score(submission, [name], judge)
        try:
            work = next(scoring)
            while True:
                work = scoring.send(host.run(work))
        except StopIteration as finished:
            choice = finished.value.choices[name]
    return host.answers.get(id(choice.result.report)), choice.verdict


class _Here:
    """The `Host` of a run in this process. It tries one exercise, and keeps each answer by its report's `id`."""

    def __init__(self, key: Key, prelude: dict[str, Any]) -> None:
        self._key, self._prelude = key, prelude
        self.answers: dict[int, Any] = {}
        self._recorded: list[Result] = []
        self._answer: Any = None

    def run(self, work: Work) -> Results:
        self._results = Results()
        with _in_scratch_folder() as folder:
            if isinstance(work, Program):
                Namespace(self._prelude, work, self).run()
            else:
                from tensorkata_grader.shell import ZMQInteractiveShell

                shell = ZMQInteractiveShell(folder)
                atexit.unregister(shell.atexit_operations)  # it would empty the answer's globals
                shell.run_all(work, self)
        return self._results

    def attempt(self, step: Step, run: Callable[[], Outcome | None]) -> Outcome | None:
        try:
            failure: Outcome | None = run_watched(run)
        except Stopped:
            return Outcome(stopped="endless")
        if failure and failure.error == KeyboardInterrupt.__name__:
            raise KeyboardInterrupt
        if failure:
            self._results.raised.add(step)
        return failure

    def examine(self, check: Check, answer: Any) -> Report | None:
        if check.name != self._key.trial.id:
            return None
        self._answer = answer
        return examine(self._key.trial, answer)

    def record(self, check: Check, result: Result) -> None:
        self._results.checks.pop(check, None)
        self._results.checks[check] = result
        self._recorded.append(result)  # alive, so that its id stays its own
        self.answers[id(result.report)], self._answer = self._answer, None

    def progress(self) -> None:
        pass


@contextmanager
def _in_scratch_folder() -> Iterator[str]:
    """Cells write their files elsewhere, still import the learner's modules, and leave the built-ins as they were."""
    path, built_in, main = list(sys.path), dict(vars(builtins)), sys.modules["__main__"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sys.path[:0] = [folder, str(Path.cwd())]
        builtins.input = no_input
        try:
            with chdir(folder):
                yield folder
        finally:
            sys.path[:], sys.modules["__main__"] = path, main
            for name in vars(builtins).keys() - built_in.keys():
                delattr(builtins, name)
            vars(builtins).update(built_in)
