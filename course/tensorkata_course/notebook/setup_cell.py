"""The cell that every notebook starts with: its text, the names that it defines, and how to find its call."""

import re
from typing import Any

from tensorkata_course.language import _, available_languages, using_language
from tensorkata_course.notebook.installer import START, without_installer

COURSE_NAMES = ("check", "explain", "explore", "hint", "mark", "practice", "setup", "solution", "why")
IMPORTS = f"import numpy as np\nimport tensorkata as tk\nfrom tensorkata_course import {', '.join(COURSE_NAMES)}"
RELEASED_IMPORT = "from tensorkata_course import check, explain, explore, hint, setup, solution"
SETUP_CALL = re.compile(r"""^setup\(\s*["'](?P<lesson>[^"'\n]+)["'](?P<options>[^()#]*)\)[ ;]*""", re.MULTILINE)


def setup_source(arguments: list[str]) -> str:
    return f"{_comment()}\n{IMPORTS}\n\nsetup({', '.join(arguments)})"


def with_installer(source: str, installer: str) -> str:
    """`installer` just above the imports, in place of an older one. One that somebody has edited is left alone."""
    bare = without_installer(source)
    if START in bare:
        return source
    first_import = re.search(f"^(?:{_any_of(IMPORTS.splitlines())})$", bare, re.MULTILINE)
    at = first_import.start() if first_import else 0
    return bare[:at] + installer + bare[at:]


def _any_of(lines: list[str]) -> str:
    return "|".join(map(re.escape, lines))


def _comment() -> str:
    return "# " + _("Run this cell first, and again after every restart of the kernel.")


def setup_names() -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(IMPORTS, names)
    del names["__builtins__"]
    return names


def with_setup_renewed(source: str, lesson: str, fresh: str) -> str:
    """If a learner's cell calls `setup`, the `fresh` setup cell takes the place of our lines in it. Theirs stay."""
    bare = without_installer(source)
    call = next((call for call in SETUP_CALL.finditer(bare) if call["lesson"] == lesson), None)
    if call is None:
        return source
    ours = [*IMPORTS.split("\n"), RELEASED_IMPORT, f"{RELEASED_IMPORT}, why"]
    for language in available_languages():
        with using_language(language):
            ours.append(_comment())
    without_call = f"{bare[: call.start()]}{IMPORTS}\n{bare[call.end() :]}"
    above, *below = re.split(f"^(?:{_any_of(ours)})$", without_call, flags=re.MULTILINE)
    return "\n".join(filter(None, (part.strip("\n") for part in (above, fresh, *below))))
