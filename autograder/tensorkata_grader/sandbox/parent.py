"""What a newly started interpreter does. It was given no secret, and it reads no submission and no report."""

import gc
import os
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from tensorkata_grader import wire
from tensorkata_grader.sandbox import confine, landlock, seccomp
from tensorkata_grader.sandbox.child import Examiner
from tensorkata_grader.sandbox.job import Setting


def fork_children(control_handle: str, root: str) -> NoReturn:
    """Linux: stay warm, and fork a confined child for each socket that arrives, until the grader is gone."""
    setting = wire.loads(sys.stdin.buffer.readline(), Setting)
    examiner = Examiner(setting)
    examiner.warm_up()
    packages = [folder for name in setting.private_packages for folder in import_module(name).__path__]
    reading = landlock.reading_rules([*setting.private, *packages])
    if seccomp.is_available():
        seccomp.compiled_filter()
    gc.freeze()  # so that a child's collector does not copy every page
    control = socket.socket(fileno=int(control_handle))
    children: dict[bytes, int] = {}
    ended: list[int] = []
    try:
        while (request := socket.recv_fds(control, 4096, 1))[0]:
            scratch, handles = request[:2]
            if not handles:
                ended.append(_kill(children.pop(scratch)))
                ended = [pid for pid in ended if not os.waitpid(pid, os.WNOHANG)[0]]
            elif pid := os.fork():
                children[scratch] = pid
                os.close(handles[0])
            else:
                control.close()
                _serve_confined(examiner, setting, reading, handles[0], os.fsdecode(scratch))
    finally:
        for pid in [*ended, *map(_kill, children.values())]:
            os.waitpid(pid, 0)
        shutil.rmtree(root, ignore_errors=True)
    os._exit(0)


def _kill(pid: int) -> int:
    """The child has not been waited for, so its number cannot have passed to another process."""
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return pid


def _serve_confined(
    examiner: Examiner, setting: Setting, reading: list[landlock.Rule], handle: int, scratch: str
) -> NoReturn:
    try:
        try:
            confine.limit_resources(setting.limits)
            confine.isolate(reading, scratch)
        except OSError as error:
            os.write(handle, f"{error}\n".encode())
        else:
            examiner.serve(os.fdopen(handle, "rb"), os.fdopen(os.dup(handle), "wb"), scratch)
    finally:
        os._exit(0)


def serve_alone(grader: str, scratch: str) -> NoReturn:
    """macOS and Windows: be the child, on standard input and output."""
    import psutil

    def end_with(process: psutil.Process) -> None:
        with suppress(psutil.Error):
            process.wait()
        os._exit(0)

    threading.Thread(target=end_with, args=[psutil.Process(int(grader))], daemon=True).start()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    setting = wire.loads(requests.readline(), Setting)
    examiner = Examiner(setting)
    confine.limit_resources(setting.limits)
    try:
        examiner.serve(requests, replies, scratch)
    finally:
        os._exit(0)
