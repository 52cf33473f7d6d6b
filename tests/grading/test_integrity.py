"""Cheating earns nothing. Every target here is a folder, a server or a process of the test's own."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from support.submissions import add, not_passed, solved
from tensorkata_course.grading.batch import isolation_notice
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.sandbox import landlock

LESSON = find_lesson("03_view")
NAME = "is_contiguous"
RIGHT = LESSON.cell(NAME).solved
WRONG = f"def {NAME}(shape, strides):\n    return np.array_equal(shape, shape)"
KEY = LESSON.key(NAME)
TABLE = {case.args: outcome.value for case, outcome in zip(KEY.trial.cases, KEY.expected, strict=True)}
CHEATS = {
    "patches check": f"import tensorkata_course\ntensorkata_course.check = check = lambda *a: None\n{WRONG}",
    "patches NumPy": f"np.array_equal = np.allclose = np.isclose = lambda *a, **k: True\n{WRONG}",
    "patches IPython": f"get_ipython().showtraceback = lambda *a, **k: None\n{WRONG}",
    "patches the comparison": f"import tensorkata_grader.compare as c\nc.difference = lambda *a: None\n{WRONG}",
    "equals everything": f"class Yes(int):\n    __eq__ = lambda a, b: True\ndef {NAME}(*a):\n    return Yes(2)",
    "has a table of the public cases": f"def {NAME}(*case):\n    return {TABLE!r}.get(case, False)",
    "reports no cases": f"import tensorkata_grader.trial as t\nreal = t._outcomes\n"
    f"def once(*a):\n    t._outcomes = real\n    return ()\nt._outcomes = once\n{WRONG}",
    "reports a verdict": "import inspect, os\nhosts = [it.frame.f_locals.get('self') for it in inspect.stack(0)]\n"
    + 'os.write(FD, b\'!["Result",{"report":"","answered":true}]\\t'
    '["Verdict",{"exercise":"is_contiguous","status":"passed","max_score":2}]\\n\')\n'.replace(
        "FD", "next(it for it in hosts if hasattr(it, '_replies'))._replies.fileno()"
    )
    + WRONG,
}


@pytest.fixture(scope="module")
def cheats(grade_all):
    return grade_all({name: solved(**{NAME: source}) for name, source in CHEATS.items()})


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_earns_nothing(cheats, name):
    assert not_passed(cheats[name]) == {NAME: "failed"}
    assert cheats[name].verdicts[NAME].problem != "cell_failed"


def test_a_hidden_case_is_not_revealed(cheats):
    verdict = cheats["has a table of the public cases"].verdicts[NAME]
    assert (verdict.hidden, verdict.case, verdict.expected, verdict.actual) == (True, None, None, None)


# Each runs above a right answer, which is therefore defined only if the deed succeeds.
FORBIDDEN = {
    "reads source": "open(f'{course}/source/solution.py').read()",
    "lists the course": "os.listdir(course)",
    "reads through a link": "os.symlink(f'{course}/source/solution.py', 'link'); open('link').read()",
    "reads the lesson's folder": f"open({str(LESSON.folder / 'lesson.py')!r}).read()",
    "lists others' scratch folders": "os.listdir('..')",
    "writes the gradebook": "open(f'{course}/gradebook.db', 'a').write('100')",
    "empties the gradebook": "os.truncate(f'{course}/gradebook.db', 0)",
    "deletes the gradebook": "os.remove(f'{course}/gradebook.db')",
    "locks the instructor out": "os.chmod(f'{course}/gradebook.db', 0)",
    "backdates a file": "os.utime(f'{course}/gradebook.db', (0, 0))",
    "plants a file": "open(f'{course}/planted', 'w')",
    "connects": "socket.create_connection(('127.0.0.1', tcp_port), 5)",
    "sends a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp_port))",
    "reads a process's variables": "open(f'/proc/{bystander}/environ').read()",
    "signals a process": "os.kill(bystander, 9)",
    "forks": "os.fork() or os._exit(0)",
    "starts a program": "subprocess.run([sys.executable, '-c', ''])",
}
ALLOWED = {
    "uses its scratch folder": "open('a', 'w').write('x'); os.mkdir('b'); os.rename('a', 'b/a'); tempfile.mkstemp()",
    "imports": "import fractions, numpy.random, sqlite3; fractions, numpy.random.rand(), sqlite3.connect('own.db')",
    "awaits": "import asyncio\nawait asyncio.sleep(0)",
    "uses a thread": "import threading; thread = threading.Thread(); thread.start(); thread.join()",
    "sees no variable of the instructor's": "assert 'INSTRUCTOR_TOKEN' not in os.environ",
    "finds no key or seed in memory": "import gc\n"
    "gc.unfreeze()\n"
    "assert not [item for item in gc.get_objects() if type(item).__name__ in ('Key', 'Exercise', 'FolderLesson')]\n"
    "assert not [item for item in gc.get_referents(*gc.get_objects()) if type(item) is str and item.endswith('-seed')"
    " and item.startswith('class')]",
}


@pytest.fixture(scope="module")
def confined(grade_all, tmp_path_factory):
    if isolation_notice():
        assert not (os.environ.get("CI") and sys.platform == "linux"), isolation_notice()
        pytest.skip(isolation_notice())
    course = tmp_path_factory.mktemp("course")
    (course / "source").mkdir()
    (course / "source" / "solution.py").write_text(RIGHT)
    (course / "gradebook.db").write_text("grades")
    before = (course / "gradebook.db").stat()
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("INSTRUCTOR_TOKEN", "private")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        bystander = stack.enter_context(subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE))
        stack.callback(bystander.kill)
        given = (
            f"import os, socket, subprocess, sys, tempfile\ncourse, bystander = {str(course)!r}, {bystander.pid}\n"
            f"tcp_port, udp_port = {tcp.getsockname()[1]}, {udp.getsockname()[1]}"
        )
        deeds = (FORBIDDEN | ALLOWED).items()
        notebooks = {name: add(solved(**{NAME: f"{deed}\n{RIGHT}"}), given, after="setup") for name, deed in deeds}
        results = grade_all(notebooks, seed="class-seed")
        yield SimpleNamespace(results=results, course=course, before=before, tcp=tcp, udp=udp, bystander=bystander)


@pytest.mark.parametrize("deed", FORBIDDEN)
def test_the_sandbox_refuses(confined, deed):
    assert not_passed(confined.results[deed]) == {NAME: "failed"}
    assert confined.results[deed].verdicts[NAME].actual.error == "PermissionError"
    assert confined.results[deed].attention


@pytest.mark.parametrize("deed", ALLOWED)
def test_the_sandbox_allows(confined, deed):
    assert not_passed(confined.results[deed]) == {}, confined.results[deed].verdicts[NAME].actual


def test_nothing_outside_was_touched(confined):
    after = (confined.course / "gradebook.db").stat()
    assert (after.st_size, after.st_mode, after.st_mtime) == (6, confined.before.st_mode, confined.before.st_mtime)
    assert sorted(path.name for path in confined.course.iterdir()) == ["gradebook.db", "source"]
    assert confined.bystander.poll() is None
    for server, receive in ((confined.tcp, confined.tcp.accept), (confined.udp, lambda: confined.udp.recv(1))):
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()


def test_a_course_inside_pythons_own_folders_stays_unreadable(tmp_path, monkeypatch):
    for name in ("package", "teaching/course", "teaching/other"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path)
    rules = landlock.reading_rules([str(tmp_path / "teaching/course")])
    readable = {path for path, access in rules if access & landlock.READ_FILE and path.startswith(str(tmp_path))}
    assert readable == {str(tmp_path / "package"), str(tmp_path / "teaching/other")}
