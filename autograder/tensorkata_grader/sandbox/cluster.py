"""Run the sandbox on Dask workers. They get code and cases, and return reports: no file, seed or key leaves here."""

import threading
import uuid
from contextlib import suppress
from time import monotonic
from typing import Literal

from tensorkata_grader import wire
from tensorkata_grader.program import Results, Work
from tensorkata_grader.sandbox.job import SandboxFailure, Setting
from tensorkata_grader.sandbox.launch import missing_isolation
from tensorkata_grader.sandbox.runner import Sandbox

CONNECT_SECONDS = 15
NO_WORKER_SECONDS = 60
# A grader that is killed cannot say that it has finished, so a worker keeps only the latest few batches warm.
MAX_WARM_BATCHES = 4

_warm: dict[str, Sandbox] = {}
_warm_lock = threading.Lock()

Trouble = Literal["no_dask", "no_scheduler", "no_worker", "connection_lost", "workers_lost"]


class ClusterError(Exception):
    """The cluster cannot be used at all. The course puts it into words."""

    def __init__(self, kind: Trouble, address: str) -> None:
        super().__init__(kind, address)
        self.kind, self.address = kind, address


class Cluster:
    """Used as a `Sandbox` is. `missing_isolation` has that function's result on each worker."""

    def __init__(self, address: str, setting: Setting) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise ClusterError("no_dask", address) from error
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError("no_scheduler", address) from error
        self._address, self._batch, self._closed = address, uuid.uuid4().hex, False
        try:
            self._client.wait_for_workers(1, NO_WORKER_SECONDS)
            self.missing_isolation: dict[str, list[str]] = self._client.run(missing_isolation)
        except Exception as error:
            self._client.close()
            raise ClusterError("no_worker", address) from error
        self.threads: int = sum(self._client.nthreads().values())
        # A task, not scattered data: the scheduler can make it again when the worker that held it is lost.
        self._setting = self._client.submit(str, wire.dumps(setting), key=f"setting-{self._batch}")

    def run(self, work: Work) -> Results:
        future = self._client.submit(_run, self._batch, self._setting, _HiddenFromDask(work), pure=False, retries=2)
        last_seen = monotonic()
        while not self._closed:
            try:
                with suppress(TimeoutError):
                    results: Results = future.result(timeout=1)
                    return results
            except Exception:
                if self._client.status == "running":
                    raise
            if self._client.status != "running":
                raise ClusterError("connection_lost", self._address)
            if self._client.nthreads():
                last_seen = monotonic()
            elif monotonic() - last_seen > NO_WORKER_SECONDS:
                raise ClusterError("workers_lost", self._address)
        raise SandboxFailure("grading was stopped")

    def close(self) -> None:
        self._closed = True
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_release, self._batch, on_error="ignore")
        self._client.close()


class _HiddenFromDask:
    """Dask looks inside dictionaries and dataclasses, and would take a student's string for the name of a task."""

    def __init__(self, work: Work) -> None:
        self.work = work


def _run(batch: str, setting_text: str, hidden: _HiddenFromDask) -> Results:
    with _warm_lock:
        if batch not in _warm:
            _warm[batch] = Sandbox(wire.loads(setting_text, Setting))
        sandbox = _warm[batch] = _warm.pop(batch)
        if len(_warm) > MAX_WARM_BATCHES:
            _warm.pop(next(iter(_warm))).close()
    return sandbox.run(hidden.work)


def _release(batch: str) -> None:
    with _warm_lock:
        if sandbox := _warm.pop(batch, None):
            sandbox.close()
