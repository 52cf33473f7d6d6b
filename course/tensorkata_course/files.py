"""Read and write what we store."""

import json
import os
from pathlib import Path
from typing import Any

from tensorkata_course.errors import require_format


def read_versioned(stored: Path | bytes, supported: int, what: object = None) -> dict[str, Any]:
    """The other fields of a JSON object that has a `format`. Empty if it is missing or damaged."""
    try:
        fields: dict[str, Any] = json.loads(stored.read_bytes() if isinstance(stored, Path) else stored)
        version = fields.pop("format")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    require_format(version, supported, what or stored)
    return fields


def read_entries(log: Path, supported: int) -> list[dict[str, Any]]:
    """The lines of a log. One that a crash has torn costs only itself."""
    lines = log.read_bytes().splitlines() if log.is_file() else []
    return list(filter(None, (read_versioned(line, supported, log) for line in lines)))


def append_entries(log: Path, version: int, entries: list[dict[str, Any]]) -> None:
    """Appending lets several kernels record at once. The leading newline closes a torn line."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", encoding="utf-8") as file:
        file.write("".join("\n" + json.dumps({"format": version, **entry}) for entry in entries))


def write_atomically(path: Path, content: str | bytes) -> None:
    """A crash leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
