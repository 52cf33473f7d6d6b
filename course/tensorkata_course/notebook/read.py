"""Read a notebook file. Plain JSON, so that nothing slow is imported."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.files import os_cause
from tensorkata_course.language import _
from tensorkata_course.notebook.render import Json

MAX_NOTEBOOK_MB = 30
MAX_CELLS = 2000
MAX_NESTING = 100


class UnreadableNotebook(UserError):
    """`cause` is the message without the file's name."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


def read_notebook(path: Path) -> Json:
    """The notebook in nbformat 4. It and each cell have a `metadata` dict, and each `source` is one string."""
    try:
        return _tidy(_parse(_read(path)))
    except UserError as error:
        raise UnreadableNotebook(path, str(error)) from error


def is_windows_text(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return start.startswith(codecs.BOM_UTF8) or b"\r\n" in start


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UserError(_("This is not a file.") if path.exists() else _("There is no such file."))
        if path.stat().st_size > MAX_NOTEBOOK_MB * 1_000_000:
            message = _("The file is larger than {limit} MB. Clear its outputs and save it again.")
            raise UserError(message.format(limit=MAX_NOTEBOOK_MB))
        return path.read_bytes()
    except OSError as error:
        raise UserError(os_cause(error)) from error


def _parse(content: bytes) -> Any:
    if not content.strip():
        raise UserError(_("The file is empty."))
    try:
        return json.loads(content)
    except UnicodeDecodeError as error:
        raise UserError(_("This is not a Jupyter notebook: it is not UTF-8 text.")) from error
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise UserError(_("This is not a Jupyter notebook.")) from error
        message = _("The notebook is damaged or cut short: its JSON breaks at line {line}.")
        raise UserError(message.format(line=error.lineno)) from error
    except RecursionError as error:
        raise _too_deep() from error
    except ValueError as error:  # a number of thousands of digits
        raise UserError(_("This is not a Jupyter notebook.")) from error


def _too_deep() -> UserError:
    return UserError(_("The notebook's JSON is nested more than {limit} levels deep.").format(limit=MAX_NESTING))


def _tidy(notebook: Any) -> Json:
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise UserError(_("The notebook is in an old format. Open it in JupyterLab and save it again."))
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise UserError(_("This is not a Jupyter notebook."))
    if len(notebook["cells"]) > MAX_CELLS:
        raise UserError(_("The notebook has more than {limit} cells.").format(limit=MAX_CELLS))
    level: list[Any] = [notebook]
    for _depth in range(MAX_NESTING):
        inside = (item for outer in level for item in (outer.values() if type(outer) is dict else outer))
        level = [item for item in inside if type(item) in (dict, list)]
    if level:
        raise _too_deep()
    cells = [_tidy_cell(cell, number) for number, cell in enumerate(notebook["cells"], 1)]
    return {"nbformat_minor": 5} | notebook | {"cells": cells, "metadata": _metadata(notebook), "nbformat": 4}


def _tidy_cell(cell: Any, number: int) -> Json:
    source = cell.get("source") or "" if isinstance(cell, dict) else None
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str) or cell.get("cell_type") not in ("code", "markdown", "raw"):
        raise UserError(_("The notebook is damaged: cell {number} is not a valid cell.").format(number=number))
    tidy: Json = cell | {"source": re.sub(r"\r\n?", "\n", source), "metadata": _metadata(cell)}
    if not isinstance(tidy.get("id", ""), str):
        del tidy["id"]
    return tidy


def _metadata(owner: Json) -> Json:
    """Without marks of ours or of nbgrader's that have lost their shape."""
    found = owner.get("metadata")
    items = found.items() if isinstance(found, dict) else ()
    return {key: value for key, value in items if key not in ("tensorkata", "nbgrader") or isinstance(value, dict)}
