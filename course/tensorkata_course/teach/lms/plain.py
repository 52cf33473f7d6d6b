"""Files and folders that people have named themselves."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.lms.labels import Fit, Label, Sender
from tensorkata_course.teach.roster import Roster, words_of

ENDING = re.compile(r"(\.ipynb)?\.(ipynb|zip|pdf|html?|py|txt|json|docx?|rar|7z|png|jpe?g)$", re.IGNORECASE)
DATE = re.compile(
    r"(?<![\dA-Za-z])(20\d\d)[-._]?([01]\d)[-._]?([0-3]\d)(?:[ T_-]([0-2]\d)[-.:]?([0-5]\d)(?:[-.:]?([0-5]\d))?)?(?!\d)"
)
# What people and their computers add to a name, and what is therefore not part of someone else's.
FILLER = re.compile(
    r"(?:hw|homework|assignment|lesson|lab|task|work|solutions?|submission|attempt|notebook|final|fixed|new|old|late"
    r"|copy|of|v|копия|дз|задание|урок|работа|решение|コピー|のコピー|課題|提出)?\d*"
)
TRAILING_FILLER = re.compile(r"(?:\(\d+\)|[ _-]+(?:copy ?\d*|final|v\d+|копия|コピー))+$", re.IGNORECASE)
MAX_WORDS = 12


def shared_folders(paths: Sequence[PurePosixPath], roster: Roster) -> int:
    """How many folders wrap the whole download, and name nobody."""
    depth = 0
    while paths and all(len(path.parts) > depth + 1 and path.parts[depth] == paths[0].parts[depth] for path in paths):
        if _fit_name(paths[0].parts[depth], roster).by != "likeness":
            break
        depth += 1
    return depth


def label(path: PurePosixPath, wrapping: int, lesson: str, roster: Roster) -> Label:
    """The sender is the outermost part that names a student, else the outermost that might name a stranger."""
    names = [_bare(part, lesson, roster) for part in path.parts]
    fits = {name: found for name in names[wrapping:] if (found := _fit_name(name, roster)).by != "likeness"}
    if len({min(found.students) for found in fits.values()}) > 1 and not set.intersection(
        *(found.students for found in fits.values())
    ):
        name = "/".join(fits)  # its parts disagree, and `fit` offers each one's student
    else:
        name = next(filter(None, [*fits, *names[wrapping:], *reversed(names[:wrapping])]), "")
    # A name that says nothing is a sender of its own, so that it can be matched.
    return Label(Sender("", name, "" if name else str(path)), path.name, time=_date_in(str(path), roster))


def _bare(part: str, lesson: str, roster: Roster) -> str:
    name = ENDING.sub("", part)
    if not roster.called(name):
        name = re.sub(re.escape(lesson), "", name, flags=re.IGNORECASE)
        name = DATE.sub(lambda date: date[0] if roster.called(date[0]) else "", name).strip(" _-.")
    return name if roster.called(name) else TRAILING_FILLER.sub("", name).strip(" _-.")


def _date_in(text: str, roster: Roster) -> datetime | None:
    for match in DATE.finditer(text):
        with suppress(ValueError):
            if not roster.called(match[0]):
                year, month, day, hour, minute, second = (int(number or 0) for number in match.groups())
                return datetime(year, month, day, hour, minute, second)
    return None


def fit(sender: Sender, roster: Roster) -> Fit:
    if "/" in sender.name:
        return Fit({known for part in sender.name.split("/") for known in _fit_name(part, roster).students})
    return _fit_name(sender.name, roster)


def _fit_name(name: str, roster: Roster) -> Fit:
    """Every word must be accounted for: Mary Ann Lee is not Ann Lee, and Ada Lovelace is not the student `ada`."""
    if found := roster.called(name) | roster.having("name", name):
        return Fit(found, "name", _("the file or its folder is called {name}").format(name=name))
    words = words_of(name)[:MAX_WORDS]
    runs = (words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1))
    found = {known for run in runs for known in roster.having("name", "".join(run))}
    pieces = {piece for split in (r"[\s_()]+", r"[\s_()-]+") for piece in re.split(split, name) if len(piece) > 2}
    found |= {known for piece in pieces for known in roster.called(piece)}
    # An id with a digit or an address is nobody's first name, so other words may stand beside it.
    coded = {known for piece in pieces if re.search(r"[\d@]", piece) for known in roster.called(piece)}
    explained = {known for known in found if _explains(known, words, pieces, roster)}
    sure = explained if coded <= explained else coded if found == coded else set()
    return Fit(sure, "name", _("the file or its folder is called {name}").format(name=name)) if sure else Fit(found)


def _explains(known: str, words: list[str], pieces: set[str], roster: Roster) -> bool:
    own = words_of(" ".join([roster.students[known].name, *(one for one in pieces if known in roster.called(one))]))
    return all(word in own or FILLER.fullmatch(word) or known in roster.having("name", word) for word in words)
