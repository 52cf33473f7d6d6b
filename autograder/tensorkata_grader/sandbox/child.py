"""The process in which a student's code runs. It takes one request, and replies in lines:

`+PID`              ready; no student's code has run yet
`@CELL INDEX NAME`  this check starts; without a name, this step starts or goes on
`.`                 another statement or case starts
`x`                 this step raised
`=JSON<tab>..`      a check and its result, then its report; with `!` for `=` if this process should not go on
`$`                 the run is over
"""

import math
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from numpy import random as numpy_random

from tensorkata_grader import wire
from tensorkata_grader.inquiry import Reply, reply_to
from tensorkata_grader.namespace import Namespace, run_prelude
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.program import Check, Ending, Program, Result, RunAll, Step, failure_of
from tensorkata_grader.sandbox.job import Setting
from tensorkata_grader.shell import ZMQInteractiveShell
from tensorkata_grader.trial import Trial, examine

HEARTBEAT_SECONDS = 0.05


class Examiner:
    """The `Host` of a run in the sandbox."""

    def __init__(self, setting: Setting) -> None:
        self.prelude = run_prelude(setting.prelude)
        self.trials = {name: wire.loads(text, Trial) for name, text in setting.trials.items()}
        self._shell = ZMQInteractiveShell(str(Path.cwd()))

    def warm_up(self) -> None:
        """Fill the caches once, rather than in every forked child."""

        def wrong(*args: Any, **kwargs: Any) -> None:
            raise IndexError

        for trial in self.trials.values():
            wire.dumps(Result.of(examine(trial, ... if trial.is_prediction else wrong)))
        wire.loads(wire.dumps((RunAll((), (), ()), Check(Step(0), ""))), tuple)
        self._shell.warm_up()

    def serve(self, requests: BinaryIO, replies: BinaryIO, scratch: str) -> None:
        self._replies, self._pid, self._last_sent = replies, os.getpid(), 0.0
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(null, stream)
        os.chdir(scratch)
        sys.path.append(scratch)
        sys.dont_write_bytecode = True  # or a module that is rewritten within a second may be reloaded stale
        tempfile.tempdir = scratch
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch))
        # The sandbox lets no file's attributes change, which would make `shutil.copy` raise.
        shutil.copymode = shutil.copystat = lambda *args, **kwargs: None
        random.seed(0)
        numpy_random.seed(0)
        self._send(f"+{self._pid}")
        self._skipped: dict[Step | Check, Ending]
        work, self._skipped = wire.loads(requests.readline(), tuple)
        self._is_spoilt, self._inquiries, self._answered = False, work.inquiries, dict[Check, Reply]()
        if isinstance(work, Program):
            Namespace(self.prelude, work, self).run()
        else:
            sys.path.insert(0, "")
            self._shell.move_to(scratch)
            self._shell.run_all(work, self)
        self._send("$")

    def attempt(self, step: Step, run: Callable[[], Outcome | None]) -> Outcome | None:
        if step in self._skipped:
            return failure_of(self._skipped[step])
        self._announce(step)
        if (failure := run()) is None:
            return None
        self._send("x")
        return _out_of_memory(failure)

    def examine(self, check: Check, answer: Any) -> Report | None:
        if check.name not in self.trials or check in self._skipped:
            return None
        self._announce(check)
        report = examine(self.trials[check.name], answer, wall_seconds=math.inf, on_case=self.progress)
        if check in self._inquiries:
            self._answered[check] = reply_to(self._inquiries[check], self.trials[check.name], answer, self.progress)
        if not report.outcomes:
            return report
        last = _out_of_memory(report.outcomes[-1])
        self._is_spoilt = last.stopped in ("memory", "endless")
        return replace(report, outcomes=(*report.outcomes[:-1], last))

    def record(self, check: Check, result: Result) -> None:
        if check in self._answered:
            result = replace(result, report=wire.dumps(self._answered[check]))
        header = wire.dumps((check, replace(result, report="")))
        self._send(f"{'!' if self._is_spoilt else '='}{header}\t{result.report}")

    def progress(self) -> None:
        if monotonic() - self._last_sent > HEARTBEAT_SECONDS:
            self._send(".")

    def _announce(self, started: Step | Check) -> None:
        step, name = (started.step, started.name) if isinstance(started, Check) else (started, "")
        self._send(f"@{step.cell} {step.index} {name}")

    def _send(self, line: str) -> None:
        if os.getpid() != self._pid:  # the student's code forked
            os._exit(0)
        self._replies.write(f"{line}\n".encode())
        self._replies.flush()
        self._last_sent = monotonic()


def _out_of_memory(outcome: Outcome) -> Outcome:
    return replace(outcome, error=None, stopped="memory") if outcome.error == "MemoryError" else outcome
