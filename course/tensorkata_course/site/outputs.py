"""A lesson's cells with their outputs, and those outputs as HTML."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from html import escape
from itertools import product
from os import cpu_count
from pathlib import Path

from tensorkata_course.build.generate import checkout, executed
from tensorkata_course.errors import UserError
from tensorkata_course.notebook.render import Json, render_notebook
from tensorkata_course.site.recording import RECORDINGS
from tensorkata_course.site.tools import run_tool
from tensorkata_course.sources.folder import FolderLesson

# Both are by cell id.
Outputs = dict[str, list[Json]]
Recordings = dict[str, list[Json]]


def gather_outputs(lessons: list[FolderLesson], languages: list[str]) -> dict[tuple[str, str], Outputs]:
    """By lesson and language, then by cell id."""

    def outputs(lesson: FolderLesson, language: str) -> tuple[tuple[str, str], Outputs]:
        notebook = render_notebook(lesson, language, "solution")
        cells = (_already_executed(notebook) or executed(lesson, notebook))["cells"]
        return (lesson.name, language), {cell["id"]: cell.get("outputs", []) for cell in cells}

    with ThreadPoolExecutor(cpu_count()) as pool:
        return dict(pool.map(lambda job: outputs(*job), product(lessons, languages)))


def _already_executed(notebook: Json) -> Json | None:
    """A clone's solutions/ has it, unless the lesson has changed since. An installed wheel has none."""
    about = notebook["metadata"]["tensorkata"]
    with suppress(UserError, OSError, ValueError, LookupError):
        path = checkout() / "solutions" / about["language"] / f"{about['lesson']}.ipynb"
        saved: Json = json.loads(path.read_bytes())
        if saved["metadata"]["tensorkata"] == about:
            return saved
    return None


def gather_recordings(outputs: dict[str, Outputs], language: str, folder: Path) -> dict[str, Recordings]:
    """Given and returned by lesson. The cells run in a process of their own, in `folder`."""
    wanted = {
        lesson: [cell for cell, shown in cells.items() if any(map(is_picture, shown))]
        for lesson, cells in outputs.items()
    }
    folder.mkdir(parents=True)
    run_tool("tensorkata_course.site.recording", language, json.dumps(wanted), folder=folder)
    recordings: dict[str, Recordings] = json.loads((folder / RECORDINGS).read_bytes())
    return recordings


def is_picture(output: Json) -> bool:
    return "image/svg+xml" in output.get("data", {})


def output_html(output: Json) -> str:
    if output["output_type"] == "error":
        return _plain(f"{output['ename']}: {output['evalue']}", "tk-error")
    if output["output_type"] == "stream":
        return _plain("".join(output["text"]))
    data = {kind: "".join(content) for kind, content in output["data"].items()}
    if is_picture(output):
        return f'<div class="tk-picture" tabindex="0">{data["image/svg+xml"]}</div>'
    if "text/html" in data:
        return f'<div class="tk-rich">{data["text/html"]}</div>'
    return _plain(data["text/plain"]) if "text/plain" in data else ""


def _plain(text: str, style: str = "tk-text") -> str:
    return f'<pre class="{style}">{escape(text.rstrip())}</pre>'
