"""List the record's entries, and take one back. Nothing is deleted: an undo is an entry too."""

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.dates import read_time, show_time
from tensorkata_course.teach.evidence.record import Entry
from tensorkata_course.teach.review import changes
from tensorkata_course.teach.summary import Summary


def list_entries(classroom: Classroom) -> Summary:
    classroom.settle_all()
    record, lines = classroom.record, []
    undone = record.undone()
    for entry in map(record.entry, record.numbers):
        when = show_time(read_time(entry.recorded, None), classroom.folder.zone)
        about = " ".join(filter(None, (entry.lesson, entry.kind_text)))
        source = (
            _("{source} (undone)").format(source=entry.source_text) if entry.number in undone else entry.source_text
        )
        lines.append(f"{entry.number:4}  {when}  {about}: {source}")
    return Summary(
        _("`teach undo NUMBER` takes an entry back.") if lines else _("Nothing is recorded yet."), blocks=[lines]
    )


def undo(classroom: Classroom, number: int) -> Summary:
    before, record = classroom.settle_all(), classroom.record
    if number not in record.numbers:
        raise UserError(_("There is no entry {number}. `teach undo` lists them.").format(number=number))
    entry = record.entry(number)
    if entry.kind in ("migrated", "marks", "shelved", "students"):
        raise UserError(
            _("Entry {number} only keeps what the class already had. Use `teach decide` or `teach drop`.").format(
                number=number
            )
        )
    if number in record.undone():
        return Summary(_("Entry {number} has been undone already.").format(number=number))
    # A worksheet goes with the download that it came with, and comes back with it.
    if entry.kind == "undo":
        download = entry.refers_to
        others = [one for one in record.entries("undo") if record.entry(one.refers_to).refers_to == download]
        others = [
            one for one in others if record.entry(one.refers_to).kind == "worksheet" and one.source == entry.source
        ]
    else:
        others = [one for one in record.entries("worksheet") if one.refers_to == number]
    for one in [*others, entry]:
        added = record.add(Entry("undo", source=f"undo {number}", refers_to=one.number))
    summary = Summary(
        _("Took back {kind} {entry}; `teach undo {number}` restores it.").format(
            kind=entry.kind_text, entry=entry.label, number=added.number
        )
    )
    for old, new in zip(before, classroom.settle_all(), strict=True):
        changes(summary, old, new)
    return summary
