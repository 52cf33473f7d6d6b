"""The Python that runs in the browser: the part of a Pyodide distribution that the course needs, and our wheels."""

import hashlib
import json
import urllib.request
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.files import os_cause
from tensorkata_course.language import _
from tensorkata_course.site.wheels import PACKAGES, write_wheel

LOCK = "pyodide-lock.json"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
# What JupyterLite's kernel loads for itself.
KERNEL_NEEDS = ("micropip", "ipython", "jedi")
TIMEOUT_SECONDS = 60

Entries = dict[str, dict[str, Any]]


def write_runtime(source: str, folder: Path) -> None:
    """`source` is the address or the folder of a distribution. The whole of one is hundreds of megabytes."""
    folder.mkdir(parents=True)
    try:
        lock = json.loads(_read(source, LOCK))
        taken = needed_packages(lock["packages"])
    except (ValueError, LookupError, TypeError) as error:
        if isinstance(error, UserError):
            raise
        raise UserError(
            _("{lock} in {source} is not that of a full Pyodide distribution: {cause}").format(
                lock=LOCK, source=source, cause=repr(error)
            )
        ) from error
    for entry in taken.values():
        content = _read(source, entry["file_name"])
        if hashlib.sha256(content).hexdigest() != entry["sha256"]:
            raise UserError(
                _("{name} in {source} does not match its checksum in {lock}.").format(
                    name=entry["file_name"], source=source, lock=LOCK
                )
            )
        (folder / Path(entry["file_name"]).name).write_bytes(content)
    for name in CORE:
        (folder / name).write_bytes(_read(source, name))
    ours = {package.name: write_wheel(package, folder) for package in PACKAGES}
    (folder / LOCK).write_text(json.dumps(lock | {"packages": taken | ours}, sort_keys=True), encoding="utf-8")
    # For the page, which looks for these when Python is slow to start.
    names = sorted(path.name for path in folder.iterdir())
    (folder / "files.json").write_text(json.dumps(names), encoding="utf-8")


def needed_packages(offered: Entries) -> Entries:
    ours = {package.name for package in PACKAGES}
    taken: Entries = {}

    def take(names: Iterable[str]) -> None:
        for name in (name.lower().replace("_", "-") for name in names):
            if name not in ours and name not in taken:
                taken[name] = offered[name]
                take(offered[name]["depends"])

    take([*KERNEL_NEEDS, *(name for package in PACKAGES for name in package.depends)])
    return taken


def _read(source: str, name: str) -> bytes:
    try:
        if not source.startswith(("http://", "https://")):
            return Path(source, name).read_bytes()
        with urllib.request.urlopen(f"{source.rstrip('/')}/{name}", timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        message = _(
            "Cannot get {name} from {source}: {cause}. "
            "Name an unpacked Pyodide distribution with --pyodide, or build the pages alone with --no-lab."
        )
        cause = os_cause(error) if isinstance(error, OSError) else error
        raise UserError(message.format(name=name, source=source, cause=cause)) from error
