"""Put a learner's work onto a fresh notebook. Our cells change their words; no cell moves, and theirs stay as they are.

Each cell keeps its role as well, so the grader reads the new notebook as it read the old one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, product

from tensorkata_course.language import available_languages, using_language
from tensorkata_course.notebook.installer import address_in, installer, without_installer
from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.notebook.render import Audience, Json, render_notebook
from tensorkata_course.notebook.setup_cell import with_installer, with_setup_renewed
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.cells import SETUP_ID
from tensorkata_course.sources.lesson import Lesson

MARKS = ("tensorkata", "nbgrader")


@dataclass(frozen=True)
class Graft:
    """A cell for the new notebook. With `is_ours`, the fresh cell of its `role` replaces what `saved` says."""

    role: str | None
    saved: Json
    is_ours: bool = False


def carry_over(old: Json, lesson: Lesson, language: str, audience: Audience) -> Json:
    """`old` as today's edition in `language`, with everything that the learner wrote in it."""
    work, fresh = find_work(lesson, old), render_notebook(lesson, language, audience)
    if address := next(filter(None, (address_in(cell["source"]) for cell in old["cells"])), ""):
        setup = next(cell for cell in fresh["cells"] if cell["id"] == SETUP_ID)
        with using_language(language):
            setup["source"] = with_installer(setup["source"], installer(address))
    is_same_language = old["metadata"].get("tensorkata", {}).get("language") == language
    grafts = []
    for cell in work.cells:
        saved, *rest = old["cells"][cell.number - 1 :][: cell.pieces] if cell.number else [{}]
        if not work.is_replaceable(cell) or (cell.role is None and cell.source in _texts_of_all_lessons()):
            grafts += [Graft(cell.role, saved), *(Graft(None, piece) for piece in rest)]
        elif cell.role:  # without one, it is a cell that this edition no longer has
            grafts.append(Graft(cell.role, saved if is_same_language else _without_outputs(saved), is_ours=True))
    notebook = transplant(grafts, fresh)
    return notebook | {
        "metadata": fresh["metadata"] | old["metadata"] | {"tensorkata": fresh["metadata"]["tensorkata"]}
    }


@cache
def _texts_of_all_lessons() -> set[str]:
    """To tell a cell that was pasted from another lesson."""
    editions = product(built_in_lessons().values(), available_languages())
    cells = (cell for lesson, language in editions for cell in render_notebook(lesson, language)["cells"])
    return {without_installer(cell["source"]) for cell in cells}


def transplant(grafts: Sequence[Graft], fresh: Json) -> Json:
    """A notebook of `grafts`, in their order. One graft of each role gets the id and metadata of that fresh cell."""
    places = {cell["id"]: cell for cell in fresh["cells"]}
    grafts = [_renewed(graft, places, fresh["metadata"]["tensorkata"]["lesson"]) for graft in grafts]
    holders = {
        graft.role: graft for graft in reversed(grafts) if graft.role and _can_stand_for(graft, places[graft.role])
    }
    cells, taken = [], set(places)
    for graft in grafts:
        if graft.role and graft.role not in holders:  # they wrote into our words, so the fresh ones go above theirs
            holders[graft.role] = Graft(graft.role, places[graft.role], is_ours=True)
            cells.append(places[graft.role])
        metadata = {key: value for key, value in graft.saved["metadata"].items() if key not in MARKS}
        if graft.role and holders[graft.role] is graft:
            cell = graft.saved | {"id": graft.role, "metadata": metadata | places[graft.role]["metadata"]}
        else:
            if graft.role:
                handed_out = places[graft.role]["metadata"]["tensorkata"] if graft.is_ours else {}
                metadata["tensorkata"] = handed_out | {"copy_of": graft.role}
            cell = graft.saved | {"id": _free_id(graft.saved.get("id", ""), taken), "metadata": metadata}
        cells.append({"execution_count": None, "outputs": []} | cell if cell["cell_type"] == "code" else cell)
    return fresh | {"cells": cells}


def _renewed(graft: Graft, places: dict[str, Json], lesson: str) -> Graft:
    """With whatever is ours in it as the fresh notebook has it."""
    saved: Json = {"metadata": {}} | graft.saved
    if graft.role and graft.is_ours:
        place = places[graft.role]
        if saved.get("source") != place["source"]:
            saved = _without_outputs(saved) | {"cell_type": place["cell_type"], "source": place["source"]}
    elif saved["cell_type"] == "code":
        saved["source"] = with_setup_renewed(saved["source"], lesson, places[SETUP_ID]["source"])
    return replace(graft, saved=saved)


def _can_stand_for(graft: Graft, place: Json) -> bool:
    """An answer can, and so can an edit of the very text that the fresh cell has."""
    if place["metadata"].get("nbgrader", {}).get("solution"):
        return True
    if graft.saved["cell_type"] != place["cell_type"]:
        return False
    if place["source"] in graft.saved["source"]:
        return True
    if graft.role == SETUP_ID:
        return False
    edited_from = graft.saved["metadata"].get("tensorkata", {}).get("handed_out")
    if edited_from is None:
        return bool(place["cell_type"] == "code")  # which is the same in every language
    return bool(edited_from == place["metadata"]["tensorkata"]["handed_out"])


def _without_outputs(cell: Json) -> Json:
    return {key: value for key, value in cell.items() if key not in ("outputs", "execution_count")}


def _free_id(wanted: str, taken: set[str]) -> str:
    if wanted in taken or not re.fullmatch(r"[\w-]{1,64}", wanted, re.ASCII):
        wanted = next(name for number in count(len(taken)) if (name := f"own-{number}") not in taken)
    taken.add(wanted)
    return wanted
