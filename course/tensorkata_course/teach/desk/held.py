"""What `teach review` lists, with a button for each of its commands."""

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.notebook.render import Json
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.decide import Ruling, decide
from tensorkata_course.teach.evidence.doubts import Doubt, Remedy
from tensorkata_course.teach.evidence.record import SHORT_ID
from tensorkata_course.teach.matters import Matter, matters
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary
from tensorkata_grader.intake import checksum

BLANKS = ("POINTS", "DATE", "ZONE", "STUDENT")


def cards(ledger: Ledger) -> list[Json]:
    return [
        {
            "title": matter.title,
            "student": matter.student,
            "files": [{"name": name, "file": file, "shortId": file[:SHORT_ID]} for file, name in matter.files.items()],
            "doubts": [
                {
                    "reason": doubt.reason,
                    "answer": doubt.answer,
                    "offers": [_offer(ledger, matter, doubt, remedy) for remedy in doubt.remedies],
                }
                for doubt in matter.doubts
            ],
        }
        for matter in matters(ledger)
    ]


def _offer(ledger: Ledger, matter: Matter, doubt: Doubt, remedy: Remedy) -> Json:
    return {
        "id": _offer_id(ledger, matter, doubt, remedy),
        "effect": remedy.effect,
        "blank": _blank(remedy),
        "file": remedy.options[-1] if "--file" in remedy.options else "",  # two files may have one name
    }


def _offer_id(ledger: Ledger, matter: Matter, doubt: Doubt, remedy: Remedy) -> str:
    """A click covers the evidence that was on the page, and nothing that has come in since."""
    return checksum(ascii((matter.evidence, doubt.kind, remedy.options, ledger.assignment.max_score)))


def _blank(remedy: Remedy) -> str:
    last = remedy.options[-1].rpartition("=")[2]
    return last if last in BLANKS and "--ignore" not in remedy.options else ""


def take_offer(classroom: Classroom, before: Ledger, offer: str, value: str) -> tuple[Summary, int]:
    """What changed, and the entry that undoes it."""
    for matter in matters(before):
        for doubt in matter.doubts:
            for remedy in doubt.remedies:
                if _offer_id(before, matter, doubt, remedy) == offer:
                    summary = decide(classroom, before.lesson, _ruling(remedy, value.strip()), only_doubt=doubt.kind)
                    return summary, classroom.record.entries("decision", lesson=before.lesson.name)[-1].number
    raise UserError(_("This has been settled or has changed in the meantime, so nothing was decided."))


def ungraded(ledger: Ledger) -> set[tuple[str, str]]:
    unscored = (one for one in ledger.standings.values() if one.earned is None and one.state != "excused")
    return {(one.student.id, one.case.notebook) for one in unscored if one.case.notebook}


def _ruling(remedy: Remedy, value: str) -> Ruling:
    options = list(remedy.options)
    if blank := _blank(remedy):
        if not value:
            raise UserError(_("Fill in the field beside that button first."))
        options[-1] = options[-1].removesuffix(blank) + value
    student = None if options[0].startswith("--") else options.pop(0)
    name = options[0].removeprefix("--").replace("-", "_")
    given: Json = {name: options[1:] if name in ("match", "ignore") else options[1] if options[1:] else True}
    return Ruling(student, **given)
