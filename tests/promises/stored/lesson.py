"""An author's lesson with probes, and its accepted translation."""

import shutil
from pathlib import Path

from promises.stored.answers import FLIPS_WRONG, type_in
from promises.user import cell_sources, check_json, tensorkata

NAME = "flips"
SENTENCE, TRANSLATED = "Reversing the axes moves no number.", "Разворот осей не перемещает ни одного числа."


def make(folder):
    shutil.copytree(Path(__file__).with_name(NAME), folder / NAME)
    tensorkata(folder, "translate", "accept", "ru", f"./{NAME}").succeeded()


def observe(folder):
    _verify(folder).succeeded()
    seen = {"status": _status(folder, "current")}
    tensorkata(folder, "author", "preview", f"./{NAME}", "--lang", "ru").succeeded()
    preview = folder / f"{NAME}.preview.ipynb"
    seen["preview is translated"] = TRANSLATED in cell_sources(preview)["opening"]
    type_in(preview, FLIPS_WRONG)
    seen["check of the preview"] = check_json(folder, preview.name)

    # Only translated_from.json still knows the old sentence.
    english = folder / NAME / "en.md"
    english.write_text(english.read_text("utf-8").replace(SENTENCE, "Nothing is copied."), "utf-8")
    seen["after the original changes"] = {"verify": _verify(folder).code, "status": _status(folder, "stale", SENTENCE)}
    return seen


def _verify(folder):
    return tensorkata(folder, "author", "verify", "--quick", f"./{NAME}")


def _status(folder, *phrases):
    printed = tensorkata(folder, "translate", "status", "ru", f"./{NAME}").succeeded()
    return {phrase: phrase in printed for phrase in phrases}
