"""The class that the grading benchmarks use, and how they measure a command."""

import ctypes
import os
import platform
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryFile

import psutil

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples" / "class"))
from sample_work import LESSON, SLIPS, saved, work

from tensorkata_course.teach.gradebook import open_gradebook

TEACH = [sys.executable, "-m", "tensorkata_course", "teach"]
# Without compiled bytecode, each of stock nbgrader's kernels would compile its imports afresh.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
PR_SET_CHILD_SUBREAPER = 36
SECONDS_BETWEEN_SAMPLES = 0.1


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    machine_cpu: float
    peak_bytes: int


def make_class(root: Path, size: int) -> Path:
    """Each answer is skipped one time in ten and wrong three in ten. No two students have the same variable names."""
    subprocess.run([*TEACH, "init", root, "--lessons", LESSON.name], check=True, env=ENVIRONMENT, capture_output=True)
    random = Random(0)
    for number in range(size):
        draws = {name: random.random() for name in LESSON.exercise_ids}
        notebook = work(
            language=("en", "ja", "ru")[number % 3],
            slips={name: random.randrange(len(SLIPS[name])) for name, draw in draws.items() if draw < 0.3},
            skipped=[name for name, draw in draws.items() if draw > 0.9],
            words=f"The words of student {number}.",
            suffix=f"_{number}",
        )
        place = root / "submitted" / f"s{number:05}" / LESSON.name
        place.mkdir(parents=True)
        (place / f"{LESSON.name}.ipynb").write_bytes(saved(notebook))
        (place / "timestamp.txt").write_text("2027-01-15 12:00:00.000000 UTC")
    return root


def auto_scores(root: Path, size: int) -> dict[tuple[str, str], float | None]:
    """By student and cell. Stops unless every student has been graded and has a page."""
    with open_gradebook(root) as gradebook:
        submissions = gradebook.submissions(gradebook.assignment(LESSON.name))
    pages = len(list(root.glob("feedback/*/*/*.html")))
    if not len(submissions) == pages == size:
        sys.exit(f"Of {size} submissions, {len(submissions)} were graded and {pages} have feedback.")
    return {(student, cell): grade.auto for student, done in submissions.items() for cell, grade in done.grades.items()}


def measure(command: list[str], folder: Path, *, watch_memory: bool = False) -> Cost:
    """From its start to the end of its last descendant. Orphans become our children, so their CPU counts too."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("This needs Linux.")
    started, cpu, machine, peak = time.perf_counter(), _children_cpu(), _machine_cpu(), 0
    with TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while watch_memory and process.poll() is None:
            peak = max(peak, _memory_of_descendants())
            time.sleep(SECONDS_BETWEEN_SAMPLES)
        if process.wait():
            log.seek(0)
            sys.exit(log.read().decode(errors="replace"))
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(_children_cpu() - cpu, time.perf_counter() - started, _machine_cpu() - machine, peak)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _machine_cpu() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def _memory_of_descendants() -> int:
    """Proportional set size, which counts a page that forked processes share only once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            try:
                total += process.memory_full_info().pss
            except psutil.AccessDenied:  # a sandbox that lets nobody look inside
                total += process.memory_info().rss
    return total


def describe_machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "nbgrader", "ipykernel"))
    return f"{len(os.sched_getaffinity(0))} cores, Python {platform.python_version()}, {packages}."
