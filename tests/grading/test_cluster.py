"""Grading on a real Dask scheduler with two workers, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

from support.submissions import damaged, save, wrong
from tensorkata_course.errors import UserError
from tensorkata_course.grading.batch import grade_files
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.sandbox import cluster

LESSON = find_lesson("03_view")


@pytest.fixture
def scheduler(tmp_path):
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", file)
        options = ["--scheduler-file", file, "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
        workers = [start("worker", *options) for _ in range(2)]
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2, 120)
        yield address, workers


def test_grades_are_the_same_when_a_worker_is_killed_midway(scheduler, tmp_path):
    address, workers = scheduler
    notebooks = [*list(damaged().values())[:6], *(wrong(LESSON, name) for name in LESSON.exercise_ids[:6])]
    paths = [save(notebook, tmp_path / "work" / f"{number}.ipynb") for number, notebook in enumerate(notebooks)]
    remote = {}
    for result in grade_files(LESSON, paths, seed="secret", scheduler=address):
        remote[result.path] = repr(result)
        if len(remote) == 3:
            workers[0].kill()
    assert remote == {result.path: repr(result) for result in grade_files(LESSON, paths, seed="secret")}
    assert all(text.startswith("Graded") for text in remote.values())


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            next(grade_files(LESSON, [], scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}"))
