"""Watch a child from outside, where its code cannot interfere, and end it when it passes a limit."""

import threading
from types import TracebackType
from typing import Literal, Self

import psutil

from tensorkata_grader.sandbox.job import Limits
from tensorkata_grader.sandbox.launch import Child

POLL_SECONDS = 0.1
ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)


class Watchdog:
    """`reason` says why it ended the child, if it did. Time is counted in polls, so a suspend adds none."""

    def __init__(self, child: Child, limits: Limits) -> None:
        self.reason: Literal["endless", "memory", "wall_clock"] | None = None
        self._child, self._limits = child, limits
        self._answers = self._steps = 0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._done.set()
        self._thread.join()

    def next_answer(self) -> None:
        self._answers += 1
        self._steps += 1

    def next_step(self) -> None:
        self._steps += 1

    def _watch(self) -> None:
        limits, process = self._limits, None
        answer = step = -1
        asleep = wall = answer_start = step_start = 0.0
        while not self._done.wait(POLL_SECONDS):
            try:
                process = process or psutil.Process(self._child.pid)
                status, cpu, memory = process.status(), process.cpu_times(), process.memory_info().rss
            except psutil.Error:
                break
            if status == psutil.STATUS_ZOMBIE:
                break
            if status in ASLEEP:
                asleep += POLL_SECONDS
            spent, wall = cpu.user + cpu.system + asleep, wall + POLL_SECONDS
            if answer != self._answers:
                answer, answer_start = self._answers, spent
            if step != self._steps:
                step, step_start, wall = self._steps, spent, 0.0
            if memory > limits.memory_mb << 20:
                self.reason = "memory"
            elif spent - step_start > limits.step_seconds or spent - answer_start > limits.answer_seconds:
                self.reason = "endless"
            elif wall > limits.wall_seconds:
                self.reason = "wall_clock"
            if self.reason:
                break
        else:
            return
        self._child.kill()  # if it is dead already, this ends whatever it left holding its pipes
