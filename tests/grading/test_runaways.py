"""Code that hangs, floods or dies costs its own exercise, and a failure of ours costs nothing."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from support.submissions import add, not_passed, save, solved
from tensorkata_course.grading import setting
from tensorkata_course.grading.batch import Unreadable, grade_files, isolation_notice
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.sandbox import Limits
from tensorkata_grader.sandbox.launch import SPAWN_VARIABLE

LESSON = find_lesson("03_view")
NAME = "infer_shape"
RIGHT = LESSON.cell(NAME).solved
SHORT = Limits(step_seconds=1, answer_seconds=2, memory_mb=400)
BODIES = {
    "loops": ("while True: pass", "endless"),
    "swallows interrupts": (
        "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
        "endless",
    ),
    "loops inside C": ("return sum(range(10**15))", "endless"),
    "sleeps": ("import time; time.sleep(10**6)", "endless"),
    "is slow on every case": ("import time; time.sleep(0.3)", "endless"),
    "floods": ("while True: print('x' * 1000)", "endless"),
    "floods past Python": ("import os\n    while True: os.write(1, b'x' * 1000)", "endless"),
    "asks for input": ("return input()", "EOFError"),
    "exits": ("raise SystemExit", "SystemExit"),
    "interrupts": ("raise KeyboardInterrupt", "crashed"),
    "exits hard": ("import os; os._exit(0)", "crashed"),
    "closes its files": ("import os; os.closerange(0, 256)", "crashed"),
    "has a syntax error": ("return (", "cell_failed"),
    "has a NUL": ("return '\0'", "cell_failed"),
    "is nested absurdly": ("return " + "-" * 50_000 + "1", "cell_failed"),
    "hoards memory": ("global kept\n    kept = []\n    while True: kept.append(b'x' * 10**7)", "memory"),
}
AT_TOP = {"hangs above its def": ("while True: pass", "endless"), "exits above its def": ("exit()", "cell_failed")}
RUNAWAYS = {name: (f"def {NAME}(numel, shape):\n    {body}", problem) for name, (body, problem) in BODIES.items()}
RUNAWAYS |= {name: (f"{line}\n{RIGHT}", problem) for name, (line, problem) in AT_TOP.items()}
NEEDS_SCRATCH = RIGHT.replace("known = 1", "known = one[0]")
SCRATCH = {"scratch hangs": "while one: pass", "scratch exits": "import os\nos._exit(len(one))"}


def notebooks(*names):
    made = {name: solved(**{NAME: source}) for name, (source, _problem) in RUNAWAYS.items()}
    for name, source in SCRATCH.items():
        made[name] = add(solved(**{NAME: NEEDS_SCRATCH}), f"one = [1]\n{source}", before=NAME)
    return {name: made[name] for name in names or made}


@pytest.fixture(scope="module")
def graded(grade_all):
    others = notebooks()
    hoarder = {"hoards memory": others.pop("hoards memory")}
    # Filling the memory can take longer than SHORT allows, and then the wrong limit would stop it.
    return grade_all(others, limits=SHORT, jobs=4) | grade_all(hoarder, limits=Limits(memory_mb=SHORT.memory_mb))


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_costs_its_exercise_alone(graded, name):
    assert not_passed(graded[name]) == {NAME: "failed"}
    actual = graded[name].verdicts[NAME].actual
    assert (actual.stopped or actual.error) == RUNAWAYS[name][1]


def test_only_an_answer_that_was_never_tried_asks_for_a_look(graded):
    assert [name for name in RUNAWAYS if graded[name].attention] == ["hangs above its def"]
    assert "before the answer could be tried" in graded["hangs above its def"].attention[0]


@pytest.mark.parametrize("name", SCRATCH)
def test_a_deadly_statement_beside_what_an_answer_needs_is_skipped(graded, name):
    assert not_passed(graded[name]) == {}
    assert "was skipped" in graded[name].repairs[0]


def test_a_syntax_error_is_shown_with_its_line(graded):
    actual = graded["has a syntax error"].verdicts[NAME].actual
    assert (actual.error, actual.line_number, actual.line) == ("SyntaxError", 2, "return (")


def test_the_backstop_asks_for_a_look(grade_all):
    result = grade_all(notebooks("sleeps"), limits=Limits(wall_seconds=1))["sleeps"]
    assert not_passed(result) == {NAME: "failed"}
    assert "stopped by the clock" in result.attention[0]


def test_a_busy_machine_changes_no_grade(grade_all):
    """Each needs 0.4 s of CPU, and waits longer than the limit for it, as six of them share one core."""
    burn = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass"
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        pytest.skip("this platform cannot pin a process to a core")
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        results = grade_all(dict.fromkeys(range(6), solved(**{NAME: f"{burn}\n{RIGHT}"})), limits=SHORT, jobs=6)
    finally:
        process.cpu_affinity(cores)
    assert [not_passed(result) for result in results.values()] == [{}] * 6


def test_spawned_processes_give_the_same_grades_and_say_what_they_lack(graded, grade_all, monkeypatch):
    monkeypatch.setenv(SPAWN_VARIABLE, "1")
    for name, result in grade_all(notebooks("loops inside C", "exits hard", "scratch exits"), limits=SHORT).items():
        assert (result.verdicts, result.notes) == (graded[name].verdicts, graded[name].notes)
    assert isolation_notice().startswith("Isolation is weaker here")
    assert "\n" not in isolation_notice()


@pytest.mark.parametrize("spawn", ["", "1"])
def test_a_sandbox_that_cannot_start_gives_no_grade(grade_all, monkeypatch, spawn):
    monkeypatch.setenv(SPAWN_VARIABLE, spawn)
    monkeypatch.setattr(setting, "PRELUDE", "raise OSError('out of order')")
    result = grade_all({"solved": solved()})["solved"]
    assert isinstance(result, Unreadable)
    assert result.cause.startswith("The grader failed") and "out of order" in result.cause


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm parent")
def test_killing_the_sandbox_midway_changes_no_grade(tmp_path):
    paths = [save(solved(), tmp_path / f"{number}.ipynb") for number in range(8)]
    others = set(psutil.Process().children())
    results = grade_files(LESSON, paths, jobs=2)
    first = next(results)
    (parent,) = set(psutil.Process().children()) - others
    parent.kill()
    assert [not_passed(result) for result in (first, *results)] == [{}] * len(paths)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("spawn", ["", "1"])
def test_no_process_outlives_a_killed_grader(tmp_path, spawn):
    path = save(
        solved(**{NAME: f"import time\nopen('started', 'w')\ntime.sleep(10**6)\n{RIGHT}"}), tmp_path / "a.ipynb"
    )
    variables = os.environ | {SPAWN_VARIABLE: spawn} | dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))
    with subprocess.Popen([sys.executable, "-m", "tensorkata_course", "check", path], env=variables) as grader:
        wait_until(lambda: any(tmp_path.glob("*/*/started")))
        descendants = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert descendants
    wait_until(lambda: all(map(is_gone, descendants)))
