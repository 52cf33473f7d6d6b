"""Moodle: "Download all submissions", the grading worksheet, and Grades > Import.

The names are those of mod/assign/classes/downloader.php, and the words those of the assignment's language packs.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from tensorkata_course.teach.lms.labels import Fit, Label, Sender, Status
from tensorkata_course.teach.roster import Roster, Student, is_alike, name_key

# The default group alone has no number.
NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<title>.*)")
HIDDEN_USER = "participant|участник|参加者|受講者"
STATUSES: dict[Status, tuple[str, ...]] = {
    "submitted": ("submitted", "評定のために提出済み", "ответы для оценки", "отправлено для оценивания"),
    "draft": ("draft", "reopened", "下書き", "再オープン", "черновик", "возобновлено"),
    "nothing": ("no submission", "提出なし", "нет ответа", "ответ не представлен"),
}
EXTENSION = re.compile(r"(?:extension granted until|延長が許可されました|продлено до) *[:：](.*?)(?: - | -$|$)", re.IGNORECASE)
# What Grades > Import can find a user by.
USER_COLUMNS = {"Email address": "email", "Username": "login", "ID number": "number"}


def label(path: PurePosixPath) -> Label | None:
    match = next(filter(None, map(NAME.match, path.parts)), None)
    if match is None:
        return None
    name, number = match["name"], match["number"] or ""
    sender = Sender("Moodle", name, number, bool(re.fullmatch(f"(.*-)?({HIDDEN_USER}) ?", name, re.IGNORECASE)))
    # Moodle skips a feedback file whose name starts with a dot, and reads only the number.
    prefix = f"{re.sub('[_:]', ' ', name).lstrip('.~ ')}_{number}_assignsubmission_file_" if number else ""
    return Label(sender, match["title"] or path.name, feedback_prefix=prefix)


def fit(sender: Sender, roster: Roster) -> Fit:
    """A group's number may equal a participant's, so a number counts only where the name agrees with it."""
    named = _named(sender.name, roster)
    numbered = roster.having("participant", sender.number)
    members = roster.having("group", sender.name)
    if agreeing := numbered & named:
        return Fit(agreeing, "number", f"Moodle's participant {sender.number} has their name")
    if members and not named:
        groups = {group for known in members for group in roster.students[known].groups}
        # Moodle drops some punctuation, so two groups' folders can have one name.
        is_one = sum(name_key(group) == name_key(sender.name) for group in groups) == 1
        return Fit(members, "group" if is_one else "likeness", f"they are in the group {sender.name}")
    if agreeing := {known for known in numbered if _may_be(sender, roster.students[known])}:
        return Fit(agreeing, "number", f"they are Moodle's participant {sender.number}")
    return Fit(named | members, "likeness" if members else "name", "Moodle's folder has their name")


def _named(name: str, roster: Roster) -> set[str]:
    """The whole name must fit, though some sites put the user name or number before or after it."""
    words = name.replace("_", " ").split() or [""]
    before = roster.called(words[0]) & roster.having("name", "".join(words[1:]))
    after = roster.called(words[-1]) & roster.having("name", "".join(words[:-1]))
    return roster.having("name", name) or before or after


def _may_be(sender: Sender, student: Student) -> bool:
    return sender.is_anonymous or not student.name or is_alike(sender.name, student.name)


def participant(identifier: str) -> str:
    """The number in a worksheet's `Identifier`. Empty for any other text."""
    match = re.fullmatch(rf"(?:{HIDDEN_USER}) ?(\d+)", identifier, re.IGNORECASE)
    return match[1] if match else ""


def status(text: str) -> Status:
    return next((meaning for meaning, starts in STATUSES.items() if text.lower().startswith(starts)), "")


def extension(status_text: str) -> str:
    match = EXTENSION.search(status_text)
    return match[1] if match else ""


def user_columns(students: Sequence[Student]) -> dict[str, str]:
    """The attribute of `Student` under each heading: those that everyone has, else the one that most have."""
    counts = {heading: sum(bool(getattr(one, kind)) for one in students) for heading, kind in USER_COLUMNS.items()}
    complete = [heading for heading, count in counts.items() if count == len(students) > 0]
    if headings := complete or ([max(counts, key=counts.__getitem__)] if any(counts.values()) else []):
        return {heading: USER_COLUMNS[heading] for heading in headings}
    return {"ID": "id"}
