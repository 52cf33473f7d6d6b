"""Which files a quiz goes to, and writing them all or none."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import move, os_cause
from tensorkata_course.language import _
from tensorkata_course.quiz.as_json import is_quiz_json, quiz_json
from tensorkata_course.quiz.drawing import Quiz
from tensorkata_course.quiz.markup import has_mark
from tensorkata_course.quiz.moodle import bank_xml
from tensorkata_course.quiz.sheets import key_html, sheets_html

FORMATS = ("html", "moodle", "json")
SUFFIXES = {".html": "html", ".htm": "html", ".xml": "moodle", ".json": "json"}


@dataclass(frozen=True)
class Output:
    path: Path
    render: Callable[[Quiz], str]
    is_ours: Callable[[bytes], bool]
    is_key: bool = False


def find_format(name: str | None, out: Path) -> str:
    if name is not None:
        if name.lower() not in FORMATS:
            message = _("There is no quiz format {name}. Choose from: {choices}.")
            raise UserError(message.format(name=repr(name), choices=", ".join(FORMATS)))
        return name.lower()
    if _is_folder(out):
        return "html"
    if out.suffix.lower() not in SUFFIXES:  # or quiz.pdf would be HTML that no reader of PDF opens
        message = _("A quiz is not written as {suffix}. End OUT in .html, .xml or .json, or give --format.")
        raise UserError(message.format(suffix=out.suffix))
    return SUFFIXES[out.suffix.lower()]


def _is_folder(out: Path) -> bool:
    """The end of `exam-2027.01` is no suffix."""
    return out.is_dir() or not out.suffix[1:2].isalpha()


def outputs_of(out: Path, format_name: str) -> list[Output]:
    if format_name == "json":
        return [Output(out, quiz_json, is_quiz_json)]
    if format_name == "moodle":
        return [Output(out, bank_xml, has_mark("bank"))]
    sheets, key = (
        (out / "sheets.html", out / "key.html") if _is_folder(out) else (out, out.with_stem(f"{out.stem}-key"))
    )
    return [Output(sheets, sheets_html, has_mark("sheets")), Output(key, key_html, has_mark("key"), is_key=True)]


def require_room(output: Output) -> None:
    """Only an earlier quiz is replaced, or an empty file."""
    path = output.path
    if path.is_dir():
        raise UserError(_("{path} is a folder, and the quiz needs a file of that name.").format(path=path))
    if blocking := next((parent for parent in path.parents if parent.exists() and not parent.is_dir()), None):
        raise UserError(_("{path} is a file, and the quiz needs a folder of that name.").format(path=blocking))
    if path.exists() and not (path.is_file() and (not path.stat().st_size or output.is_ours(path.read_bytes()))):
        message = _("{path} exists, and is not an earlier quiz of this kind. Choose another name, or remove it.")
        raise UserError(message.format(path=path))


def backups(contents: Mapping[Path, str], outputs: Sequence[Output]) -> dict[Path, Path]:
    """An earlier key may be all that can mark sheets that were handed out, and all that has their seed."""
    kept = {}
    for key in (output.path for output in outputs if output.is_key and output.path.is_file()):
        if (old := key.read_bytes()) not in (b"", contents[key].encode("utf-8", "replace")):
            name = f"{key.stem}.{hashlib.sha256(old).hexdigest()[:8]}{key.suffix}"
            kept[key] = key.parent / "backups" / name
    return kept


def write_together(contents: Mapping[Path, str], kept: Mapping[Path, Path]) -> None:
    """No file is replaced until all are on the disk, so that a full disk leaves no sheets beside another's key."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            draft = target.with_name(f".quiz-{os.getpid()}-{len(drafts)}.tmp")
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[draft] = target
            draft.write_bytes(content.encode("utf-8", "replace"))
        for path, target in kept.items():
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, target)
        for draft, target in drafts.items():
            move(draft, target)
    except OSError as error:
        raise UserError(f"{target}: {os_cause(error)}") from error
    finally:
        for draft in filter(Path.exists, drafts):
            draft.unlink()
