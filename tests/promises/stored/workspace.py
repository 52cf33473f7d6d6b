"""A learner's workspace in Russian, with all the notebooks, work in one of them, and progress."""

import re

from promises.stored.answers import CHANGED_EXAMPLE, OWN_CELLS, STRIDES, type_in
from promises.user import cell_sources, check_json, language_of, open_workspace, run_notebooks, tensorkata

BEGUN = "02_strides.ipynb"
RIGHT_PERMUTE = (
    "def permute_layout(shape, strides, order):\n"
    "    return [shape[axis] for axis in order], [strides[axis] for axis in order]"
)
TYPED = [*STRIDES.values(), *CHANGED_EXAMPLE.values(), *(source for _kind, source in OWN_CELLS.values())]


def make(folder):
    open_workspace(folder, "--lang", "ru")
    # An earlier try, so that the log of progress has a pass that a failure follows, and the reverse.
    earlier = {"permute_layout": RIGHT_PERMUTE, "predict_shared_write": "predict_shared_write = [[0]]"}
    type_in(folder / BEGUN, earlier)
    check_json(folder, BEGUN)
    type_in(folder / BEGUN, STRIDES | CHANGED_EXAMPLE, OWN_CELLS)
    check_json(folder, BEGUN)


def observe(folder):
    notebooks = sorted(path.name for path in folder.glob("*.ipynb"))
    seen = {"progress": _progress(folder), "check": check_json(folder, *notebooks), "capstone": _own_parts(folder)}
    open_workspace(folder)
    seen["after lab"] = _work(folder)
    open_workspace(folder, "--lang", "ja")
    seen["after lab --lang ja"] = _work(folder)
    tensorkata(folder, "language", "en", BEGUN).succeeded()
    seen["after language en"] = _work(folder)
    return seen


def _progress(folder):
    """Of the lessons begun, so that a later release may add others."""
    return re.findall(r"\b[1-9]\d*/\d+\b", tensorkata(folder, "progress", "--dir", ".").succeeded())


def _own_parts(folder):
    code = "from tensorkata_course.capstone import assemble\nprint(*sorted(assemble().yours))"
    return run_notebooks(folder, {"capstone": {"parts": code}})["capstone"]["parts"]["output"].split()


def _work(folder):
    sources = cell_sources(folder / BEGUN).values()
    return {
        "language": language_of(folder / BEGUN),
        "progress": _progress(folder),
        "kept": {text: text in sources for text in TYPED},
        "check": check_json(folder, BEGUN),
    }
