"""The notebook in which a learner practises."""

from tensorkata_course.errors import require_format
from tensorkata_course.language import _, using_language
from tensorkata_course.notebook.render import KERNEL, NOTEBOOK_FORMAT, Json, handed_out_cell
from tensorkata_grader.intake import checksum

# In a folder of its own, since `tensorkata check *.ipynb` expects only lessons.
PRACTICE_NOTEBOOK = "practice/practice.ipynb"


def render_practice_notebook(language: str) -> Json:
    with using_language(language):
        opening = [
            "# " + _("Practice"),
            _(
                "Run the next cell with Shift+Enter. Work each problem out without running it, type the answer and "
                "press Enter. Spaces and brackets make no difference."
            ),
            _("Your mistakes, here and in the lessons' checks, come back on new problems, less and less often."),
        ]
        placement = [
            "## " + _("Placement test"),
            _("Do you know PyTorch already? In about ten minutes, the next cell finds the lessons that you can skip."),
        ]
        keys = _("Tab moves between the controls, `?` shows the answer, and Esc returns to the notebook.")
    cells = [
        handed_out_cell("markdown", "opening", "\n\n".join(opening)),
        handed_out_cell("code", "practice", _call("practice", language)),
        handed_out_cell("markdown", "placement-opening", "\n\n".join(placement)),
        handed_out_cell("code", "placement", _call("placement", language)),
        handed_out_cell("markdown", "keys", keys),
    ]
    about = {"format": NOTEBOOK_FORMAT, "practice": True, "language": language}
    return {"cells": cells, "metadata": KERNEL | {"tensorkata": about}, "nbformat": 4, "nbformat_minor": 5}


def _call(function: str, language: str) -> str:
    return f'from tensorkata_course import {function}\n\n{function}(language="{language}")'


def is_practice_notebook(notebook: Json) -> bool:
    return bool(notebook["metadata"].get("tensorkata", {}).get("practice"))


def renewed_practice_notebook(old: Json, language: str) -> Json:
    """Our untouched cells as they are today, in `language`. Every other cell stays."""
    require_format(old["metadata"]["tensorkata"].get("format"), NOTEBOOK_FORMAT, _("This notebook"))
    fresh = render_practice_notebook(language)
    by_id = {cell["id"]: cell for cell in fresh["cells"]}

    def renewed(cell: Json) -> Json:
        is_untouched = cell["metadata"].get("tensorkata", {}).get("handed_out") == checksum(cell["source"])
        ours = by_id.get(cell.get("id", ""), cell)
        return ours if is_untouched and ours["source"] != cell["source"] else cell

    metadata = old["metadata"] | {"tensorkata": fresh["metadata"]["tensorkata"]}
    return old | {"cells": list(map(renewed, old["cells"])), "metadata": metadata}
