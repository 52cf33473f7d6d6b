"""Try one submission's answers. An answer that ends its process costs only itself: the rest go on in a new one."""

import re
from contextlib import ExitStack, suppress
from dataclasses import replace

from tensorkata_grader import wire
from tensorkata_grader.outcome import Outcome, Report, Stop
from tensorkata_grader.program import Program, Result, Results, Step, Work
from tensorkata_grader.sandbox.job import Limits, SandboxFailure, Setting
from tensorkata_grader.sandbox.launch import Child, Launcher
from tensorkata_grader.sandbox.watchdog import Watchdog

MAX_SKIPPED_STEPS = 10
STEP_STARTS = re.compile(rb"@(\d{1,9}) (\d{1,9})\n")


class Sandbox:
    """Safe to share between threads. Each call of `run` has processes of its own."""

    def __init__(self, setting: Setting) -> None:
        self._limits = setting.limits
        self._launcher = Launcher(setting)

    def run(self, work: Work) -> Results:
        try:
            return self._run(work)
        except SandboxFailure:  # the warm parent may have been killed, and is started again
            return self._run(work)

    def _run(self, work: Work) -> Results:
        results: Results = {name: [] for name in work}
        with _Session(self._launcher, self._limits) as session:
            for name, programs in work.items():
                for program in programs:
                    results[name].append(session.attempt(name, program))
                    if results[name][-1].answered:
                        break
        return results

    def close(self) -> None:
        self._launcher.close()


class _Died(Exception):
    def __init__(self, reason: str | None, step: Step | None) -> None:
        self.reason, self.step = reason, step


class _Session(ExitStack):
    def __init__(self, launcher: Launcher, limits: Limits) -> None:
        super().__init__()
        self._launcher, self._limits = launcher, limits
        self._running: tuple[Child, Watchdog] | None = None
        self._fatal_steps: set[tuple[int, int]] = set()

    def attempt(self, name: str, program: Program) -> Result:
        crashed_before = False
        while True:
            steps = tuple(
                step for step in program.steps if step.required or (step.cell, step.index) not in self._fatal_steps
            )
            skipped = tuple(sorted({step.cell for step in set(program.steps) - set(steps)}))
            was_fresh = self._running is None
            try:
                return replace(self._ask(name, replace(program, steps=steps)), skipped=skipped)
            except _Died as death:
                self._stop()
                # A crash may come from outside, and an earlier answer may have left a thread or a full memory behind.
                if (death.reason is None and not crashed_before) or (death.reason == "memory" and not was_fresh):
                    crashed_before = True
                elif death.step and not death.step.required and len(self._fatal_steps) < MAX_SKIPPED_STEPS:
                    self._fatal_steps.add((death.step.cell, death.step.index))
                else:
                    stop: Stop = (
                        "crashed" if death.reason is None else "memory" if death.reason == "memory" else "endless"
                    )
                    report = wire.dumps(Report(fatal=Outcome(stopped=stop)))
                    return Result(report, death.step is None, skipped, wall_clock=death.reason == "wall_clock")

    def _stop(self) -> None:
        self._running = None
        self.close()

    def _ask(self, name: str, program: Program) -> Result:
        if self._running is None:
            child = self.enter_context(self._launcher.child())
            self._running = child, self.enter_context(Watchdog(child, self._limits))
        child, watchdog = self._running
        watchdog.next_answer()
        steps = {(step.cell, step.index): step for step in program.steps}
        step = None
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            child.requests.write(f"{wire.dumps((name, program))}\n".encode())
            child.requests.flush()
            while (line := child.replies.readline(self._limits.report_mb << 20)).endswith(b"\n"):
                watchdog.next_step()
                if started := STEP_STARTS.fullmatch(line):
                    step = steps[int(started[1]), int(started[2])]
                elif line == b".\n":
                    step = None
                else:
                    header, _tab, report = line[1:].partition(b"\t")
                    found = wire.loads(header, Result)
                    if line.startswith(b"!") or watchdog.reason:
                        self._stop()
                    return Result(
                        report.decode("ascii"), found.answered, (), _names(found.restored), _names(found.missing)
                    )
            if len(line) == self._limits.report_mb << 20:
                raise _Died("memory", None)
        raise _Died(watchdog.reason, step)


def _names(claimed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in claimed[:10] if re.fullmatch(r"[\w.]{1,80}", name))
