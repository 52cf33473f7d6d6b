"""Run one notebook. A step or a check that ends its process costs only itself: a new process runs all the rest."""

import re
from contextlib import suppress

from tensorkata_grader import wire
from tensorkata_grader.outcome import Report
from tensorkata_grader.program import Check, Ending, Program, Result, Results, RunAll, Step, Work, failure_of
from tensorkata_grader.sandbox.job import Limits, SandboxFailure, Setting
from tensorkata_grader.sandbox.launch import Child, Launcher
from tensorkata_grader.sandbox.watchdog import Watchdog

MAX_STOPPED_STEPS = 10
MAX_CHECKS = 500
MAX_RAISED = 3000
STARTS = re.compile(r"@(\d{1,9}) (\d{1,9}) (\w*)\n")


class Sandbox:
    """Safe to share between threads. Each call of `run` has processes of its own."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._launcher = Launcher(setting)

    def run(self, work: Work) -> Results:
        try:
            return _Run(work, self._setting).complete(self._launcher)
        except SandboxFailure:  # the warm parent may have been killed, and is started again
            return _Run(work, self._setting).complete(self._launcher)

    def close(self) -> None:
        self._launcher.close()


class _Run:
    def __init__(self, work: Work, setting: Setting) -> None:
        self._work, self._exercises = work, setting.trials.keys()
        self._limits: Limits = setting.limits
        self._skipped: dict[Step | Check, Ending] = dict(work.skipped) if isinstance(work, RunAll) else {}
        self._results = Results(stopped=dict(self._skipped))

    def complete(self, launcher: Launcher) -> Results:
        results, forgiven = self._results, set[Step | Check | None]()
        while len(results.stopped) <= MAX_STOPPED_STEPS + 2 * len(self._exercises):
            self._current: Step | Check | None = None
            self._reported = 0
            with launcher.child() as child, Watchdog(child, self._limits) as watchdog:
                ending = self._follow(child, watchdog)
            current = self._current
            if ending is None:
                break
            # A crash may come from outside, and an earlier answer may have left a full memory behind.
            if current not in forgiven and (ending == "crashed" or (ending == "memory" and self._reported)):
                forgiven.add(current)
            elif current is None:
                raise SandboxFailure("the sandbox ended before it ran anything")
            elif current in results.stopped:
                break
            else:
                results.stopped[current] = self._skipped[current] = ending
                if isinstance(current, Check) and not self._is_reported:
                    results.checks[current] = Result(wire.dumps(Report(fatal=failure_of(ending))), answered=True)
            if isinstance(self._work, Program):  # whose finished checks need not be repeated
                done = (check for check, result in results.checks.items() if "NameError" not in result.errors)
                self._skipped |= dict.fromkeys(done, ending)
        return results

    def _follow(self, child: Child, watchdog: Watchdog) -> Ending | None:
        """Read the child's replies. Returns why it did not finish, if it did not."""
        most, step = self._limits.report_mb << 20, None
        room, started, finished = most * len(self._exercises), set[str](), set[str]()
        self._is_reported = False
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            child.requests.write(f"{wire.dumps((self._work, self._skipped))}\n".encode())
            child.requests.flush()
            while (line := child.replies.readline(most)).endswith(b"\n"):
                watchdog.next_step()
                if line == b"$\n":
                    return None
                if line.startswith(b"@") and (found := STARTS.fullmatch(line.decode())):
                    if not found[3]:
                        self._current = step = Step(int(found[1]), int(found[2]))
                        continue
                    self._current = Check(Step(int(found[1]), int(found[2])), found[3])
                    self._reset_clock(watchdog, found[3], started)
                elif line == b"x\n":
                    if step and len(self._results.raised) < MAX_RAISED:
                        self._results.raised.add(step)
                elif line != b".\n":
                    room -= len(line)
                    if room < 0 or len(self._results.checks) > MAX_CHECKS:
                        return "memory"
                    check = self._keep(line)
                    self._reset_clock(watchdog, check.name, finished)
                    if line.startswith(b"!"):
                        self._current, self._is_reported = check, True
                        return "endless"
                    self._current = step
            if len(line) == most:
                return "memory"
        return watchdog.reason or "crashed"

    def _reset_clock(self, watchdog: Watchdog, name: str, seen: set[str]) -> None:
        """Once for each exercise, so that no code can win time without end."""
        if name in self._exercises and name not in seen:
            seen.add(name)
            watchdog.next_answer()

    def _keep(self, line: bytes) -> Check:
        header, _tab, report = line[1:].partition(b"\t")
        check, found = wire.loads(header, tuple)
        if not (isinstance(check, Check) and isinstance(found, Result) and check.name in self._exercises):
            raise TypeError("not a result")
        self._results.checks.pop(check, None)  # so that the latest comes last
        self._results.checks[check] = Result(
            report.decode("ascii"), found.answered, *map(_names, (found.errors, found.missing, found.restored))
        )
        self._reported += 1
        return check


def _names(claimed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in claimed[:10] if re.fullmatch(r"[\w.]{1,80}", name))
