"""The process in which a student's code runs. It takes one request a line, and replies in lines:

`+PID`          ready; no student's code has run yet
`@CELL INDEX`   this step starts
`.`             the steps are done, or another case starts
`=JSON<tab>..`  the result, then its report; with `!` for `=` if this process should not be used again
"""

import math
import os
import random
import sys
import tempfile
from dataclasses import replace
from time import monotonic
from typing import Any, BinaryIO

from tensorkata_grader import wire
from tensorkata_grader.namespace import Namespace, run_prelude
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.program import Program, Result
from tensorkata_grader.sandbox.job import Setting
from tensorkata_grader.trial import Trial, examine

HEARTBEAT_SECONDS = 0.05


class Examiner:
    def __init__(self, setting: Setting) -> None:
        self.prelude = run_prelude(setting.prelude)
        self.trials = {name: wire.loads(text, Trial) for name, text in setting.trials.items()}

    def warm_up(self) -> None:
        """Fill the caches once, rather than in every forked child."""

        def stub(*args: Any, **kwargs: Any) -> None:
            raise NotImplementedError

        for trial in self.trials.values():
            wire.dumps(examine(trial, ... if trial.is_prediction else stub))

    def serve(self, requests: BinaryIO, replies: BinaryIO, scratch: str) -> None:
        self._replies, self._pid, self._last_sent = replies, os.getpid(), 0.0
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(null, stream)
        os.chdir(scratch)
        sys.path.append(scratch)
        tempfile.tempdir = scratch
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch))
        self._send(f"+{self._pid}")
        for request in requests:
            name, program = wire.loads(request, tuple)
            self._answer(self.trials[name], program)

    def _answer(self, trial: Trial, program: Program) -> None:
        random.seed(0)
        namespace = Namespace(self.prelude, program, lambda step: self._send(f"@{step.cell} {step.index}"))
        failure = namespace.define(trial.id)
        self._send(".")
        if failure:
            report = Report(fatal=failure)
        else:
            report = examine(trial, namespace.names[trial.id], wall_seconds=math.inf, on_case=self._heartbeat)
        last = report.fatal or (report.outcomes or [Outcome()])[-1]
        if last.error == "MemoryError":
            last = replace(last, error=None, stopped="memory")
            report = Report(fatal=last) if report.fatal else replace(report, outcomes=(*report.outcomes[:-1], last))
        is_reusable = last.stopped not in ("memory", "endless")
        found = Result("", report.found_answer, (), tuple(sorted(namespace.restored)), tuple(sorted(namespace.missing)))
        try:
            text = wire.dumps(report)
        except MemoryError:
            text, is_reusable = wire.dumps(Report(fatal=Outcome(stopped="memory"))), False
        namespace.names.clear()
        self._send(f"{'=' if is_reusable else '!'}{wire.dumps(found)}\t{text}")

    def _heartbeat(self) -> None:
        if monotonic() - self._last_sent > HEARTBEAT_SECONDS:
            self._send(".")

    def _send(self, line: str) -> None:
        if os.getpid() != self._pid:  # the student's code forked
            os._exit(0)
        self._replies.write(f"{line}\n".encode())
        self._replies.flush()
        self._last_sent = monotonic()
