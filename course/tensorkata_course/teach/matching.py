"""Decide whose file each upload is. One that fits two students is left unmatched."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tensorkata_course.errors import UserError
from tensorkata_course.teach.downloads import Sender, Upload, sender_of
from tensorkata_course.teach.roster import Roster, Student
from tensorkata_course.teach.submissions import NOTEBOOK_NAME

# What people and their computers add to a second copy.
COPY_MARK = re.compile(r"(?:\(\d+\)|[ _-]+(?:copy ?\d*|final|v\d+|копия|コピー))+$", re.IGNORECASE)


@dataclass
class Matching:
    """`unmatched` says why, for each sender."""

    uploads: dict[str, list[tuple[Sender, Upload]]] = field(default_factory=lambda: defaultdict(list))
    unmatched: list[str] = field(default_factory=list)
    enrolled: list[Student] = field(default_factory=list)


def match_uploads(
    uploads: list[Upload], roster: Roster, lesson: str, matches: dict[str, str], *, enrol: bool
) -> Matching:
    """`matches` is from --match: the student for a sender's number or name. `enrol` adds unknown senders."""
    senders = _by_sender(uploads, roster, lesson)
    for key, student in matches.items():
        if not any(key in (sender.number, sender.name) for sender in senders):
            raise UserError(f"--match: nothing in the download is from {key!r}.")
        if len(roster.called(student)) != 1:
            raise UserError(f"--match: the class has no student {student!r}. Add them with `teach init --roster`.")

    certain, likely = {}, {}
    for sender in senders:
        said = matches.get(sender.number) or matches.get(sender.name)
        if found := roster.called(said) if said else _by_number(sender, roster):
            certain[sender] = found
    spoken_for = {student for sender, found in certain.items() if sender.lms for student in found}
    for sender in senders.keys() - certain.keys():
        likely[sender] = _by_name(sender, roster) - (spoken_for if sender.lms else set())
    # Senders with different LMS numbers are different people, so they cannot both match one student.
    claims = Counter(student for sender, found in likely.items() if sender.lms for student in found)

    matching = Matching()
    for sender, files in senders.items():
        found = certain.get(sender) or likely[sender]
        if not found and enrol and sender.name and any(upload.content for upload in files):
            named = Student("", last=sender.name) if sender.lms else Student(sender.name)
            matching.enrolled.append(roster.enrol(named))
            found = {matching.enrolled[-1].id}
        if len(found) != 1 or (sender.lms and sender in likely and claims[min(found)] > 1):
            matching.unmatched.append(_why_not(sender, files, [roster.students[known] for known in sorted(found)]))
            continue
        student = min(found)
        if sender.lms == "moodle":
            roster.update(student, Student("", participants=[sender.number]))
        elif sender.lms == "canvas" and not roster.students[student].lms_id:
            roster.update(student, Student("", lms_id=sender.number))
        matching.uploads[student] += [(sender, upload) for upload in files]
    return matching


def _by_sender(uploads: list[Upload], roster: Roster, lesson: str) -> dict[Sender, list[Upload]]:
    named = [(sender_of(upload), upload) for upload in sorted(uploads, key=lambda upload: upload.name)]
    # Somebody's ada_2027_0115_work.ipynb among plain names is not from Canvas.
    from_canvas = sum(bool(sender and sender.lms == "canvas") for sender, _upload in named) * 2 > len(named)
    paths = [upload.name.parts for upload in uploads]
    wrapper = 0
    while paths and all(len(parts) > wrapper + 1 and parts[wrapper] == paths[0][wrapper] for parts in paths):
        if _by_name(Sender("", paths[0][wrapper]), roster):
            break
        wrapper += 1
    senders = defaultdict(list)
    for sender, upload in named:
        if sender and sender.lms == "canvas" and not _by_number(sender, roster):
            sender = (
                sender if from_canvas and f"{sender.name}_{sender.number}_{lesson}" not in upload.name.name else None
            )
        if sender is None:
            sender = _plain_sender(upload.name, wrapper, roster, lesson)
        senders[sender].append(upload)
    return senders


def _plain_sender(path: PurePosixPath, wrapper: int, roster: Roster, lesson: str) -> Sender:
    """The outermost part of the path that names a student, else the outermost that might name a stranger."""
    stem = NOTEBOOK_NAME.sub("", path.name) if NOTEBOOK_NAME.search(path.name) else path.stem
    names = []
    for part in (*path.parts[:-1], stem):
        name = re.sub(re.escape(lesson), "", part.removesuffix(".zip"), flags=re.IGNORECASE)
        names.append(name if roster.called(name) else COPY_MARK.sub("", name).strip(" _-./"))
    known = (name for name in names[wrapper:] if _by_name(Sender("", name), roster))
    return Sender("", next(known, "") or next(filter(None, [*names[wrapper:], *reversed(names[:wrapper])]), ""))


def _by_number(sender: Sender, roster: Roster) -> set[str]:
    return roster.having("participant" if sender.lms == "moodle" else "lms_id", sender.number)


def _by_name(sender: Sender, roster: Roster) -> set[str]:
    """The whole name must fit: Mary Ann Lee is not Ann Lee."""
    named = roster.having("name", sender.name)
    if sender.lms == "canvas":
        return {student for student in named if not roster.students[student].lms_id}
    if sender.lms == "moodle":
        # Some sites put the user name or number before or after the full name.
        words = sender.name.replace("_", " ").split() or [""]
        before = roster.called(words[0]) & roster.having("name", "".join(words[1:]))
        return named or before or roster.called(words[-1]) & roster.having("name", "".join(words[:-1]))
    pieces = re.split(r"[ _]+", sender.name)
    by_piece = {student for piece in pieces if len(piece) > 2 for student in roster.called(piece)}
    return roster.called(sender.name) or named or by_piece


def _why_not(sender: Sender, files: list[Upload], candidates: list[Student]) -> str:
    if not sender.name and not sender.number:
        return f"{files[0].name}: its name does not say whose it is. Rename it to the student's id."
    reason = "fits nobody on the roster"
    if len(candidates) > 1:
        reason = "could be from " + " or ".join(student.label for student in candidates)
    elif candidates:
        reason = f"is one of several under the name of {candidates[0].label}"
    return f'{files[0].name} {reason}. To settle it: --match "{sender.number or sender.name}=STUDENT"'
