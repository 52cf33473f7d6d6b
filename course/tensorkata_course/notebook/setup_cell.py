"""The cell that every notebook starts with: its text, the names that it defines, and how to find its call."""

import re
from typing import Any

from tensorkata_course.language import _, available_languages, using_language

COURSE_NAMES = ("check", "explain", "explore", "hint", "mark", "practice", "setup", "solution", "why")
IMPORTS = f"import numpy as np\nimport tensorkata as tk\nfrom tensorkata_course import {', '.join(COURSE_NAMES)}"
RELEASED_IMPORT = "from tensorkata_course import check, explain, explore, hint, setup, solution"
SETUP_CALL = re.compile(r"""^setup\(\s*["'](?P<lesson>[^"'\n]+)["'](?P<options>[^()#]*)\)[ ;]*""", re.MULTILINE)


def setup_source(arguments: list[str]) -> str:
    return f"{_comment()}\n{IMPORTS}\n\nsetup({', '.join(arguments)})"


def _comment() -> str:
    return "# " + _("Run this cell first, and again after every restart of the kernel.")


def setup_names() -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(IMPORTS, names)
    del names["__builtins__"]
    return names


def with_setup_renewed(source: str, lesson: str, fresh: str) -> str:
    """If a learner's cell calls `setup`, the `fresh` setup cell takes the place of our lines in it. Theirs stay."""
    call = next((call for call in SETUP_CALL.finditer(source) if call["lesson"] == lesson), None)
    if call is None:
        return source
    ours = [*IMPORTS.split("\n"), RELEASED_IMPORT, f"{RELEASED_IMPORT}, why"]
    for language in available_languages():
        with using_language(language):
            ours.append(_comment())
    without_call = f"{source[: call.start()]}{IMPORTS}\n{source[call.end() :]}"
    above, *below = re.split(f"^(?:{'|'.join(map(re.escape, ours))})$", without_call, flags=re.MULTILINE)
    return "\n".join(filter(None, (part.strip("\n") for part in (above, fresh, *below))))
