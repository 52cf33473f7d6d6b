"""Who is in the class: its rosters, in the order in which they were given."""

from dataclasses import dataclass, replace

from tensorkata_course.teach.evidence.record import Entry, Record
from tensorkata_course.teach.roster import Roster, Student, is_same_person


@dataclass(frozen=True)
class Renaming:
    """A roster that put another name to an id, with nothing to show that it is still the `earlier` person."""

    entry: Entry
    earlier: str


@dataclass(frozen=True)
class Enrolment:
    """Until the class `has_roster`, whoever hands in is taken to be in it. The `dropped` stay on `roster`."""

    roster: Roster
    has_roster: bool
    dropped: set[str]
    renamed: dict[str, Renaming]


def enrolment(record: Record, had_roster: bool) -> Enrolment:
    roster, has_roster, renamed = Roster(), had_roster, {}
    for entry in record.entries("roster", "students"):
        if entry.kind == "roster":
            for row in entry.rows:
                for known in roster.having("id", row.student.id):
                    if not is_same_person(roster.students[known], row.student):
                        renamed[known] = Renaming(entry, roster.students[known].name)
            roster.merge([row.student for row in entry.rows])
            has_roster = True
            continue
        for row in entry.rows:
            if row.student.id in roster.students:
                roster.update(row.student.id, row.student)
            else:
                roster.put(row.student)
    if not has_roster:
        for entry in record.entries("worksheet"):
            roster.merge(_listed_once([row.student for row in entry.rows]))
    drops = (
        decision for entry in record.entries("decision") for decision in entry.decisions if decision.kind == "drop"
    )
    dropped = {known for drop in drops if len(found := roster.now(drop.students[0])) == 1 for known in found}
    return Enrolment(roster, has_roster, dropped, renamed)


def _listed_once(listed: list[Student]) -> list[Student]:
    """A worksheet's students, without what holds for its lesson alone."""
    distinct = {repr(replace(student, groups=[])): student for student in listed if not student.is_anonymous}
    return [replace(student, participants=[], groups=[], provisional=True) for student in distinct.values()]
