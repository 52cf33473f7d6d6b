"""Run a solution notebook and keep only what is the same on every run."""

import asyncio
import json
import re
import tempfile
from typing import Any

import nbformat
from nbclient import NotebookClient

from tensorkata_course.explorers.explorer import WIDGET_VIEW
from tensorkata_course.language import _
from tensorkata_course.notebook.render import MAY_RAISE, NOT_BUILT, Json

CELL_SECONDS = 600
KERNEL_START_SECONDS = 180


class CellFailed(Exception):
    def __init__(self, cell_id: str, message: str) -> None:
        super().__init__(message)
        self.cell_id = cell_id


def execute(notebook: Json) -> Json:
    node = nbformat.from_dict(notebook)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            node,
            allow_errors=True,
            coalesce_streams=True,
            record_timing=False,
            skip_cells_with_tag=NOT_BUILT,
            store_widget_state=False,
            timeout=CELL_SECONDS,
            startup_timeout=KERNEL_START_SECONDS,
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
        )
        asyncio.run(client.async_execute(cwd=folder))
    cells: list[Json] = json.loads(json.dumps(node.cells))
    for cell in cells:
        _require_expected_errors(cell)
        for number, output in enumerate(cell.get("outputs", [])):
            _normalise(output, f"{cell['id']}-{number}")
    return notebook | {"cells": cells}


def _require_expected_errors(cell: Json) -> None:
    outputs = cell.get("outputs", [])
    errors = [output for output in outputs if output["output_type"] == "error"]
    should_raise = MAY_RAISE in cell["metadata"].get("tags", [])
    if errors and not should_raise:
        raise CellFailed(cell["id"], f"{errors[0]['ename']}: {errors[0]['evalue']}")
    if should_raise and not errors:
        raise CellFailed(cell["id"], _("an [error] cell must raise"))
    for output in outputs:
        if output.get("name") == "stderr":
            raise CellFailed(cell["id"], _("it writes to stderr: {text}").format(text=output["text"][:200]))
        if re.search(r" at 0x[0-9a-fA-F]+", output.get("text") or output.get("data", {}).get("text/plain", "")):
            raise CellFailed(cell["id"], _("it shows a memory address, which differs on every run"))


def _normalise(output: dict[str, Any], name: str) -> None:
    if output["output_type"] == "error":
        output["traceback"] = [f"{output['ename']}: {output['evalue']}"]  # the frames hold paths
    if view := output.get("data", {}).get(WIDGET_VIEW):
        output["data"][WIDGET_VIEW] = view | {"model_id": name, "version_minor": 0}
    if isinstance(output.get("text"), str):
        output["text"] = output["text"].splitlines(keepends=True)
    for kind, content in output.get("data", {}).items():
        if kind.startswith("text/"):
            output["data"][kind] = content.splitlines(keepends=True)
