"""An author's lesson as students have it: notebooks that carry their checks, far from the lesson's folder."""

import shutil
import tempfile
from pathlib import Path

from promises.stored import lesson
from promises.stored.answers import FLIPS_RIGHT, FLIPS_WRONG, type_in
from promises.user import cell_sources, check_json, run_notebooks, tensorkata

WORK = {"untouched.ipynb": {}, "right.ipynb": FLIPS_RIGHT, "wrong.ipynb": FLIPS_WRONG}
HINT = "One method does it."


def make(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as name:
        authors = Path(name)
        lesson.make(authors)
        tensorkata(authors, "author", "preview", f"./{lesson.NAME}").succeeded()
        for notebook, answers in WORK.items():
            shutil.copy(authors / f"{lesson.NAME}.preview.ipynb", folder / notebook)
            type_in(folder / notebook, answers)


def observe(folder):
    cells = {name: cell_sources(folder / name, "code") | {"hint": 'hint("flip")'} for name in WORK}
    seen = {}
    for name, results in run_notebooks(folder, cells).items():
        seen[name] = {
            "cells": {cell: [result["error"], result["mistake"]] for cell, result in results.items()},
            "shows the hint": HINT in results["hint"]["output"],
            "check": check_json(folder, name),
        }
    tensorkata(folder, "language", "ru", "wrong.ipynb").succeeded()
    sources = cell_sources(folder / "wrong.ipynb")
    seen["after language ru"] = {
        "is translated": lesson.TRANSLATED in sources["opening"],
        "kept": {cell: sources[cell] == text for cell, text in FLIPS_WRONG.items()},
        "check": check_json(folder, "wrong.ipynb"),
    }
    return seen
