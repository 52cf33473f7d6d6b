"""manaba: the download of a report's files, which has the table of submissions in it."""

import re
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.lms.labels import Fit, Label, Sender, Status
from tensorkata_course.teach.roster import Roster
from tensorkata_course.teach.tables import Row

# Student number and user id, in the site's order. With no third field, a dot after the @ makes it an address.
NAME = re.compile(r"(?P<one>[\w.-]*)@(?:(?P<other>[\w.-]+)@(?P<rest>.+)|(?P<folder>[\w-]+))")
TABLE = re.compile(r"reportlist\.xlsx?", re.IGNORECASE)
STATUSES: dict[str, Status] = {"提出済": "submitted", "受付終了後提出": "submitted", "未提出": "nothing"}
STAFF = ("担当教員", "授業補助者")


def label(path: PurePosixPath) -> Label | None:
    match = next(filter(None, map(NAME.fullmatch, path.parts)), None)
    if match is None:
        return None
    return Label(Sender("manaba", f"{match['one']}@{match['other'] or match['folder']}"), match["rest"] or path.name)


def fit(sender: Sender, roster: Roster) -> Fit:
    one, other = map(roster.called, sender.name.split("@"))
    return Fit(one & other or one | other, "number", _("manaba's name has their student number or user id"))


def status(text: str) -> Status:
    return STATUSES.get(text, "")


def is_staff(row: Row) -> bool:
    return row["role"].startswith(STAFF)
