"""Our JupyterLab extension, in `labextensions/`: where it is, and what it says."""

import json
from collections.abc import Callable
from pathlib import Path

from tensorkata_course.language import _, available_languages, using_language

EXTENSION = Path(__file__).parent / "labextensions" / "tensorkata"
WORDS = "words.json"
# The notebook of a class folder that the extension runs as the marking desk.
DESK = "desk.ipynb"


def extension_words() -> dict[str, str]:
    return {"still": _("This picture is still, because its kernel has stopped. Run the cells down to here to use it.")}


def in_every_language(words: Callable[[], dict[str, str]]) -> bytes:
    """The content of an extension's `words.json`."""
    translated = {}
    for language in available_languages():
        with using_language(language):
            translated[language] = words()
    return (json.dumps(translated, indent=1, ensure_ascii=False) + "\n").encode()
