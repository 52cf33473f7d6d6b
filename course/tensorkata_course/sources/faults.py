"""Something wrong in a lesson's sources, with its place."""

from dataclasses import dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import os_cause
from tensorkata_course.language import _


@dataclass(frozen=True)
class Fault:
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class SourceError(UserError):
    def __init__(self, *faults: Fault) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


def read_source(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SourceError(Fault(path, 1, _("save this file as UTF-8"))) from error
    except OSError as error:
        raise SourceError(Fault(path, 1, os_cause(error))) from error
