"""Blackboard: "Assignment File Download", in which a text receipt stands beside each attempt's files."""

import re
from collections.abc import Iterable
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.lms.labels import Fit, Label, Sender
from tensorkata_course.teach.roster import Roster

# The word before the date is "attempt", in the site's language.
NAME = re.compile(r"(?P<head>.+_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<title>.+)|\.txt)")
RECEIPT_ZONE = re.compile(r"^Date Submitted: .* (?!AM|PM)([A-Z]{3,4}) *\r?$", re.MULTILINE)


def _match(path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(NAME.fullmatch, path.parts)), None)


def label(path: PurePosixPath, titles: list[str], roster: Roster) -> Label | None:
    """`titles` is what `possible_titles` found in the whole download."""
    if (match := _match(path)) is None:
        return None
    try:
        time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    users = [match["head"].removeprefix(title) for title in titles] or [match["head"].rpartition("_")[2]]
    user = next((user for user in users if roster.called(user)), users[-1])
    return Label(Sender("Blackboard", user), match["title"] or "", time=time)


def possible_titles(paths: Iterable[PurePosixPath]) -> list[str]:
    """Each start that all names share, shortest first. Both a title and a user name may hold underscores."""
    shared = commonprefix([match["head"] for match in map(_match, paths) if match])  # noqa: RUF071
    return [shared[: found.end()] for found in re.finditer("_", shared)]


def fit(sender: Sender, roster: Roster) -> Fit:
    if found := roster.having("login", sender.name) or roster.called(sender.name):
        return Fit(found, "number", _("they are Blackboard's user {name}").format(name=sender.name))
    return Fit(roster.having("group", sender.name), "group", _("they are in the group {name}").format(name=sender.name))


def attempt_of(path: PurePosixPath) -> str:
    """The same for an attempt's files and its receipt. Empty for a name that is not Blackboard's."""
    match = _match(path)
    return match.string[: match.end("time")] if match else ""


def is_receipt(path: PurePosixPath) -> bool:
    match = _match(path)
    return match is not None and match["title"] is None


def receipt_time(path: PurePosixPath, text: str) -> str:
    """The time in a receipt's name, in the zone that its text names. Empty if it names none."""
    zone, parts = RECEIPT_ZONE.search(text), attempt_of(path).rpartition("_")[2].split("-")
    return f"{'-'.join(parts[:3])} {':'.join(parts[3:])} {zone[1]}" if zone else ""
