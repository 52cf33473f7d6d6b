"""Made-up work on the lesson 03_view: its model solutions, with slips in them."""

import json
import re
from collections.abc import Collection

from tensorkata_course.notebook.render import Json, render_notebook
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("03_view")
QUESTION = "why_view_fails"
# By exercise: what a slip replaces in the model solution, and with what.
SLIPS = {
    "predict_view_order": [("[[1, 2], [3, 4], [5, 6]]", "[[1, 4], [2, 5], [3, 6]]")],
    "channels_first": [("permute(2, 0, 1)", "transpose(0, 2)"), ("permute(2, 0, 1)", "permute(1, 2, 0)")],
    "infer_shape": [("known == 0 or numel % known != 0", "known == 0"), ("known == 0 or ", "")],
    "is_contiguous": [("size != 1 and ", ""), ("block *= size", "block += size")],
    "predict_views": [("True", "False")],
    "memory_runs": [("size == 1", "size == 0"), ("return runs", "print(runs)")],
    "view_strides": [("runs and runs[-1][1] == size * stride", "False"), ("stride *= size", "stride += size")],
    "predict_reshape_writes": [("[7, 0, 0]", "[7, 8, 0]")],
}
LOCAL_NAMES = re.compile(r"\b(runs|known|block|left|new_strides)\b")


def work(
    language: str = "en",
    slips: dict[str, int] | None = None,
    skipped: Collection[str] = (),
    words: str = "",
    suffix: str = "",
) -> Json:
    """A handout, filled in. `slips` picks from SLIPS, and `suffix` renames the local variables."""
    notebook = render_notebook(LESSON, language, "classroom")
    for cell in notebook["cells"]:
        name = cell["id"]
        if name == QUESTION and words:
            cell["source"] = words
        elif name in LESSON.exercise_ids and name not in skipped:
            code = LESSON.cell(name).solved
            if slips and name in slips:
                right, wrong = SLIPS[name][slips[name]]
                if right not in code:
                    raise LookupError(f"the model solution of {name} no longer has {right!r}")
                code = code.replace(right, wrong)
            cell["source"] = LOCAL_NAMES.sub(rf"\g<1>{suffix}", code)
    return notebook


def saved(notebook: Json) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
