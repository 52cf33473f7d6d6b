"""What a file's name can say, in the same terms for every LMS."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Status = Literal["", "submitted", "draft", "nothing", "unknown"]
# A row of a table that we write.
Cells = list[str | float | None]


@dataclass(frozen=True, order=True)
class Sender:
    """Who a file is from, in the LMS's words. `lms` is empty for plain names."""

    lms: str
    name: str
    number: str = ""
    is_anonymous: bool = False

    @property
    def key(self) -> str:
        """What --match calls it."""
        return self.number or self.name


@dataclass(frozen=True)
class Label:
    """All that a name says.

    title            the name that the student gave the file
    late             the LMS's own verdict, if it gives one
    time             a date in the name, in no stated zone
    serial           the upload's number, which grows with time
    feedback_prefix  how a file's name must start for the LMS to take it back as feedback
    """

    sender: Sender
    title: str = ""
    late: bool | None = None
    time: datetime | None = None
    serial: int = 0
    feedback_prefix: str = ""


@dataclass(frozen=True)
class Fit:
    """The students whom a sender fits, and why.

    by  "number" is sure. "name" is sure unless another sender has the name. "group" means all of them.
        "likeness" is never enough.
    """

    students: set[str]
    by: Literal["number", "name", "group", "likeness"] = "likeness"
    why: str = ""
