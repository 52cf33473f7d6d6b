"""Run a lesson's cells and record every step of its pictures, so that a page can play them without Python.

It runs as a program, `python -m tensorkata_course.site.recording LANGUAGE CELLS`, and writes `RECORDINGS`.
`CELLS` is JSON: the ids of the cells to record, by lesson.
"""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from tensorkata_course.explorers.explorer import Explorer, Stepper
from tensorkata_course.notebook.render import Json, render_notebook
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.sources.folder import FolderLesson

RECORDINGS = "recordings.json"
WIDTHS = ("wide", "narrow")
STEPPING = ("back", "next", "play", "step")


def record(explorer: Explorer) -> Json:
    """A page for each setting of the toggles and each step, at each width. Other controls need Python."""
    controls = explorer.controls()
    toggles = [control for control in controls if control.kind == "toggle"]
    kept = [*(toggle.name for toggle in toggles), *(STEPPING if isinstance(explorer, Stepper) else ())]
    first = _setting(explorer.page())
    pages: dict[str, list[Json]] = {name: [] for name in WIDTHS}
    for values in product(*([toggle.value, not toggle.value] for toggle in toggles)):
        for toggle, value in zip(toggles, values, strict=True):
            toggle.change(value)
        for _step in _each_step(explorer):
            for name in WIDTHS:
                explorer.is_narrow = name == "narrow"
                page = explorer.page()
                page["controls"] = [control for control in page["controls"] if control["name"] in kept]
                pages[name].append(page)
    for each in pages.values():
        each.sort(key=lambda page: _setting(page) != first)
    return {"pages": pages, "needs_python": any(control.name not in kept for control in controls)}


def _each_step(explorer: Explorer) -> Iterator[None]:
    if not isinstance(explorer, Stepper):
        yield
        return
    for step in range(explorer.last + 1):
        explorer.go_to(step)
        yield


def _setting(page: Json) -> list[Any]:
    return [control["value"] for control in page["controls"] if control["kind"] in ("toggle", "slider")]


def record_lesson(shell: Any, lesson: FolderLesson, language: str, wanted: list[str]) -> dict[str, list[Json]]:
    """The pictures of the `wanted` cells, by cell id."""
    shown: list[Explorer] = []
    shell.reset()
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, shown.append)
    recordings: dict[str, list[Json]] = {}
    for cell in render_notebook(lesson, language, "solution")["cells"]:
        if len(recordings) == len(wanted):
            break
        if cell["cell_type"] == "code" and not cell["id"].endswith("-check"):
            shown.clear()
            shell.run_cell(cell["source"], store_history=True)
            if cell["id"] in wanted:
                recordings[cell["id"]] = [record(explorer) for explorer in shown]
    return recordings


def main(language: str, wanted: dict[str, list[str]]) -> None:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}), ipython_dir=str(Path.cwd())
    )
    shell.kernel = None  # `explain` draws only for a shell that has this attribute
    shell.InteractiveTB.set_mode("Minimal")  # some cells are meant to raise, and a full traceback is slow
    recordings = {name: record_lesson(shell, find_lesson(name), language, cells) for name, cells in wanted.items()}
    Path(RECORDINGS).write_text(json.dumps(recordings), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
