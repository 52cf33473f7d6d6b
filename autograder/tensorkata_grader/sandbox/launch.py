"""Start the processes in which students' code runs: forked from a warm parent on Linux, spawned elsewhere."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import psutil

from tensorkata_grader import wire
from tensorkata_grader.sandbox import landlock, seccomp
from tensorkata_grader.sandbox.job import SandboxFailure, Setting

SPAWN_VARIABLE = "TENSORKATA_SPAWN"
# Without these, Python may not start. No other variable of the instructor's is passed on.
NEEDED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", *(["PATH"] if sys.platform == "win32" else []))
FIXED_VARIABLES = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "Agg", "PATH": os.defpath} | dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Child:
    requests: IO[bytes]
    replies: IO[bytes]
    pid: int
    kill: Callable[[], None]


def can_fork() -> bool:
    return sys.platform == "linux" and not os.environ.get(SPAWN_VARIABLE)


def missing_isolation() -> list[str]:
    """Which of "landlock" and "seccomp" a child started here would go without."""
    available = {"landlock": landlock.version(), "seccomp": seccomp.is_available()}
    return [name for name, works in available.items() if not (works and can_fork())]


class Launcher:
    """Safe to share between threads. After `close`, no child is left and none can be started."""

    def __init__(self, setting: Setting) -> None:
        self._setting = f"{wire.dumps(setting)}\n".encode()
        self._packages = _package_folders(setting.prelude)
        self._root = tempfile.mkdtemp(prefix="tensorkata-")
        self._lock = threading.Lock()
        self._closed = False
        self._spawned: set[Callable[[], None]] = set()
        self._parent: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    @contextmanager
    def child(self) -> Iterator[Child]:
        try:
            scratch = tempfile.mkdtemp(dir=self._root)
        except OSError as error:
            raise SandboxFailure("no scratch folder", str(error)) from error
        start: AbstractContextManager[Child] = self._fork(scratch) if can_fork() else self._spawn(scratch)
        try:
            with start as child:
                yield child
        finally:
            with suppress(RecursionError):
                shutil.rmtree(scratch, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop_parent()
            for kill in list(self._spawned):
                kill()
        with suppress(RecursionError):
            shutil.rmtree(self._root, ignore_errors=True)

    def _python(self, function: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
        """A new interpreter, so that nothing of the grader's memory is in it."""
        if self._closed:
            raise SandboxFailure("grading was stopped")
        code = (  # our folders come first, or another copy of tensorkata that is installed would answer
            f"import sys; sys.path[:0] = [path for path in {self._packages!a} if path not in sys.path]\n"
            f"from tensorkata_grader.sandbox.parent import {function}; {function}(*sys.argv[1:])"
        )
        return subprocess.Popen(
            [sys.executable, "-s", "-P", "-c", code, *map(str, arguments)],
            env=FIXED_VARIABLES | {name: os.environ[name] for name in NEEDED_VARIABLES if name in os.environ},
            cwd=self._root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )

    def _send_setting(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        with suppress(OSError):  # a process that could not start will say why
            process.stdin.write(self._setting)
            process.stdin.flush()

    @contextmanager
    def _fork(self, scratch: str) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as replies, ours.makefile("wb") as requests:
            with self._lock, theirs:
                if self._parent is None or self._parent[0].poll() is not None:
                    self._stop_parent()
                    control, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
                    with far_end:
                        handle = far_end.fileno()
                        self._parent = self._python("fork_children", handle, self._root, pass_fds=[handle]), control
                    self._send_setting(self._parent[0])
                parent, control = self._parent
                with suppress(OSError):
                    socket.send_fds(control, [os.fsencode(scratch)], [theirs.fileno()])
            once = threading.Lock()

            def kill() -> None:
                with suppress(OSError):
                    if once.acquire(blocking=False):
                        control.send(os.fsencode(scratch))

            try:
                greeting = b""
                with suppress(OSError):
                    greeting = replies.readline()
                if not greeting:
                    with self._lock:
                        greeting = self._stop_parent() if self._parent == (parent, control) else b""
                yield Child(requests, replies, _child_pid(greeting), kill)
            finally:
                kill()
                with suppress(OSError):
                    requests.close()

    def _stop_parent(self) -> bytes:
        """Returns the last line that it wrote."""
        if self._parent is None:
            return b""
        (process, control), self._parent = self._parent, None
        control.close()
        said = process.communicate()[0].strip().rpartition(b"\n")[2]
        if not self._closed:
            Path(self._root).mkdir(mode=0o700, exist_ok=True)
        return said

    @contextmanager
    def _spawn(self, scratch: str) -> Iterator[Child]:
        with self._lock:
            process = self._python("serve_alone", os.getpid(), scratch)

            def kill() -> None:
                with suppress(OSError, psutil.Error):
                    if sys.platform == "win32":
                        for descendant in psutil.Process(process.pid).children(recursive=True):
                            descendant.kill()
                    else:
                        os.killpg(process.pid, signal.SIGKILL)
                with suppress(OSError):
                    process.kill()

            self._spawned.add(kill)
        assert process.stdin and process.stdout
        try:
            self._send_setting(process)
            greeting = b""
            for greeting in process.stdout:  # a warning may come first
                if greeting.startswith(b"+"):
                    break
            yield Child(process.stdin, process.stdout, _child_pid(greeting), kill)
        finally:
            self._spawned.discard(kill)
            kill()
            with suppress(OSError), process:
                pass


def _child_pid(line: bytes) -> int:
    if not line.startswith(b"+"):
        raise SandboxFailure("the sandbox did not start", line.decode(errors="replace").strip())
    return int(line[1:])


def _package_folders(prelude: str) -> list[str]:
    """Where our packages are, however they were installed. The rest of `sys.path` may hold the course itself."""
    imported = [line.split()[1] for line in prelude.splitlines() if line.startswith(("import ", "from "))]
    names = ["tensorkata_grader", "numpy", "psutil", *(name.partition(".")[0] for name in imported)]
    origins = (Path(spec.origin) for spec in map(find_spec, names) if spec and spec.origin)
    return list(dict.fromkeys(str(origin.parent.parent) for origin in origins if origin.name == "__init__.py"))
