"""Whose each file and each worksheet row of a lesson is. What fits two students, or none, is nobody's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from tensorkata_course.language import _
from tensorkata_course.teach.evidence.enrolment import Enrolment
from tensorkata_course.teach.evidence.record import SHORT_ID, Decision, Entry, Record, Upload
from tensorkata_course.teach.listings import Listing
from tensorkata_course.teach.lms import canvas, moodle
from tensorkata_course.teach.lms.labels import Fit, Label, Sender
from tensorkata_course.teach.lms.names import fit, read_labels
from tensorkata_course.teach.roster import Roster, Student
from tensorkata_course.teach.submissions import NOTEBOOK_NAME

FOUND = Label(Sender("", ""))


@dataclass(frozen=True, eq=False)
class Sighting:
    """One file, as one entry has it."""

    entry: Entry
    upload: Upload
    label: Label
    why: str = ""

    @property
    def file(self) -> str:
        """What could not be kept goes by its name."""
        return self.upload.file or self.upload.name


@dataclass(frozen=True, eq=False)
class Line:
    """One row of a worksheet."""

    entry: Entry
    row: Listing

    @property
    def source(self) -> str:
        return _("{place} of {entry}").format(place=self.row.where, entry=self.entry.label)

    @property
    def key(self) -> str:
        """What --match calls it."""
        listed = self.row.student
        names = (*listed.participants, listed.id, listed.login, listed.number, listed.email, listed.lms_id)
        return next(filter(None, names), listed.name)


@dataclass(frozen=True)
class Stray:
    """A sender who is nobody for certain."""

    sender: Sender
    sightings: list[Sighting]
    candidates: list[str]

    @property
    def may_be_work(self) -> bool:
        has_notebook = any(NOTEBOOK_NAME.search(sighting.upload.name) for sighting in self.sightings)
        return bool(has_notebook or self.sender.lms or self.candidates)


@dataclass
class Owners:
    """`roster` is the class's, with what this lesson adds. `shared` names the sender of a file that several own."""

    roster: Roster
    files: dict[str, list[Sighting]] = field(default_factory=lambda: defaultdict(list))
    lines: dict[str, list[Line]] = field(default_factory=lambda: defaultdict(list))
    shared: dict[str, Sender] = field(default_factory=dict)
    senders: dict[Sender, list[str]] = field(default_factory=dict)
    files_from: dict[Sender, list[str]] = field(default_factory=dict)
    strays: list[Stray] = field(default_factory=list)
    stray_lines: list[Line] = field(default_factory=list)


def find_owners(record: Record, lesson: str, enrolment: Enrolment) -> Owners:
    return _Matcher(record, lesson, enrolment).owners


class _Matcher:
    def __init__(self, record: Record, lesson: str, enrolment: Enrolment) -> None:
        self.roster, self.has_roster = Roster(enrolment.roster.students.values()), enrolment.has_roster
        self.owners = Owners(self.roster)
        self.history: dict[str, list[tuple[Entry, Decision]]] = defaultdict(list)
        for entry in record.entries("decision", lesson=lesson):
            for decision in (one for one in entry.decisions if one.kind == "match"):
                self.history[decision.value].append((entry, decision))
        self.matches = {key: said[-1] for key, said in self.history.items()}
        self.suspects: dict[Sender, set[str]] = {}
        # A student has one number in all of Canvas.
        self.canvas_matches = {
            decision.value: (entry, decision)
            for entry in record.entries("decision")
            for decision in entry.decisions
            if decision.kind == "match" and decision.lms == "Canvas" and len(decision.students) == 1
        }
        lines = [Line(entry, row) for entry in record.entries("worksheet", lesson=lesson) for row in entry.rows]
        waiting = [line for line in lines if not self._place_line(line)]
        for line in waiting:
            self._enrol_if_anonymous(line.row)
        self._place_downloads(record.entries("download", lesson=lesson), lesson)
        for line in waiting:
            self._place_by_number(line)
        for entry in record.entries("migrated", "submitted", lesson=lesson):
            for upload in entry.uploads:
                self._place_found(entry, upload)

    def _place_line(self, line: Line) -> bool:
        listed = line.row.student
        if line.key in self.matches or listed.is_anonymous:
            return False
        if len(found := self.roster.same_as(listed)) != 1:
            return False
        student = self.roster.students[found.pop()]
        numbers = sorted({*student.participants, *listed.participants})
        self.roster.put(replace(student, participants=numbers, groups=listed.groups or student.groups))
        self.owners.lines[student.id].append(line)
        return True

    def _enrol_if_anonymous(self, row: Listing) -> None:
        """Unless another worksheet has revealed who it is."""
        if row.student.is_anonymous and row.status != "nothing":
            number = row.student.participants[0]
            if number not in self.matches and not self.roster.having("participant", number):
                self.roster.enrol(replace(row.student, id=f"participant-{number}", provisional=True))

    def _place_by_number(self, line: Line) -> None:
        """A row that names nobody for certain goes to whoever has its number."""
        number = next(iter(line.row.student.participants), "")
        if line.key in self.matches:
            found = self._decided(self.matches[line.key][1]) or set()
            # A group's number may equal a participant's, and a row is one student's.
            if len(found) > 1:
                found = self.roster.same_as(line.row.student) if not line.row.student.is_anonymous else set()
        elif len(found := self.roster.having("participant", number)) != 1:
            found = set()
            if not line.row.student.is_anonymous:
                self.owners.stray_lines.append(line)
        for student in found:
            self.owners.lines[student].append(line)

    def _decided(self, decision: Decision) -> set[str] | None:
        """None if one of its students is no longer in the class."""
        found = [self.roster.now(student) for student in decision.students]
        return {min(one) for one in found} if all(len(one) == 1 for one in found) else None

    def _match_for(self, sender: Sender) -> tuple[Entry, Decision] | None:
        found = self.matches.get(sender.key)
        return found or (self.canvas_matches.get(sender.key) if sender.lms == "Canvas" else None)

    def _place_downloads(self, downloads: list[Entry], lesson: str) -> None:
        senders: dict[Sender, list[Sighting]] = defaultdict(list)
        for entry in downloads:
            labels = read_labels([upload.name for upload in entry.uploads], lesson, self.roster)
            for upload, label in zip(entry.uploads, labels, strict=True):
                sighting = Sighting(entry, upload, label)
                senders[self._sender_of(sighting)].append(sighting)
        self.owners.files_from = {sender: [one.file for one in seen] for sender, seen in senders.items()}
        in_order = sorted(senders, key=lambda sender: (not sender.lms, sender.name, len(sender.number), sender))
        undecided = [sender for sender in in_order if not self._match_for(sender)]
        fits = {sender: fit(sender, self.roster) for sender in undecided if sender.lms}
        taken = {known for found in fits.values() if found.by == "number" for known in found.students}
        for sender in in_order:
            if sender.number and sender.lms and (match := self._match_for(sender)):
                taken |= self._decided(match[1]) or set()
        # Senders with different numbers in an LMS are different people, so a name cannot give both one student.
        fits |= {
            sender: replace(found, students=found.students - taken)
            for sender, found in fits.items()
            if found.by == "name"
        }
        claims = Counter(known for found in fits.values() if found.by == "name" for known in found.students)
        for sender in undecided:
            found = fits.get(sender) or fit(sender, self.roster)
            if sender.lms and found.by == "name" and any(claims[known] > 1 for known in found.students):
                found = Fit(found.students)
            if found.by == "name" and any(self._has_another_number(known, sender) for known in found.students):
                found = Fit(found.students)
            if suspects := self.suspects.get(sender):
                found = Fit(found.students | suspects)
            self._place_sender(sender, senders[sender], found)
        for sender in in_order:
            if match := self._match_for(sender):
                students = self._decided(match[1])
                if students is None:
                    self._place_sender(sender, senders[sender], Fit(set()))
                else:
                    self._give(
                        sender,
                        senders[sender],
                        students,
                        _("you said so (entry {number})").format(number=match[0].number),
                    )

    def _sender_of(self, sighting: Sighting) -> Sender:
        """Anyone can call a file `homework`, so a match of a plain name covers the files that it had then.

        Any other file of that name is a sender of its own.
        """
        sender = sighting.label.sender
        said = [] if sender.lms else self.history.get(sender.key, [])
        covering = [match for match in said if sighting.file in match[1].files]
        if covering[-1:] == said[-1:]:
            return sender
        alone = replace(sender, number=sighting.upload.file[:SHORT_ID] or sighting.file)
        if covering and (not sender.name or self._decided(covering[-1][1]) == self._decided(said[-1][1])):
            self.matches.setdefault(alone.key, covering[-1])
        else:
            self.suspects[alone] = {known for _entry, decision in said for known in self._decided(decision) or ()}
        return alone

    def _has_another_number(self, student: str, sender: Sender) -> bool:
        numbers = {number for line in self.owners.lines.get(student, ()) for number in line.row.student.participants}
        return sender.lms == "Moodle" and bool(numbers) and sender.number not in numbers

    def _place_sender(self, sender: Sender, sightings: list[Sighting], found: Fit) -> None:
        stray = Stray(sender, sightings, sorted(found.students))
        if found.students and (found.by == "group" or (found.by != "likeness" and len(found.students) == 1)):
            self._give(sender, sightings, found.students, found.why)
        elif sender.is_anonymous:
            student = self.roster.enrol(Student(f"participant-{sender.number}", provisional=True))
            self._give(sender, sightings, {student.id}, _("marking is anonymous"))
        elif sender.name and stray.may_be_work and not self.has_roster and not found.students:
            named = Student("", last=sender.name) if sender.lms in ("Moodle", "Canvas") else Student(sender.name)
            student = self.roster.enrol(replace(named, provisional=True))
            self._give(sender, sightings, {student.id}, _("the class has no roster, so they are known by this name"))
        else:
            self.owners.senders[sender] = []
            self.owners.strays.append(stray)

    def _give(self, sender: Sender, sightings: list[Sighting], students: set[str], why: str) -> None:
        self.owners.senders[sender] = sorted(students)
        for known in students:
            student = self.roster.students[known]
            self.owners.files[known] += [replace(sighting, why=why) for sighting in sightings]
            if len(students) > 1:
                self.owners.shared[known] = sender
            elif sender.lms == "Moodle" and sender.number and not self.roster.having("group", sender.name):
                self.roster.put(replace(student, participants=sorted({*student.participants, sender.number})))
            elif sender.lms == "Canvas" and not student.lms_id and not sender.is_anonymous:
                self.roster.put(replace(student, lms_id=sender.number))

    def _place_found(self, entry: Entry, upload: Upload) -> None:
        """A file in submitted/ is its folder's owner's. One that format 1 collected still has its sender's name."""
        assert upload.owner is not None
        name = PurePosixPath(upload.feedback_name)
        label = moodle.label(name) or canvas.label(name) or FOUND
        match = self._match_for(label.sender) if label is not FOUND else None
        if match and (decided := self._decided(match[1])) is not None:
            students, why = decided, _("you said so (entry {number})").format(number=match[0].number)
        else:
            students, why = (
                self.roster.now(upload.owner),
                _("it was in submitted/{student}/").format(student=upload.owner.id),
            )
            if not students:
                students = {self.roster.enrol(upload.owner).id}
            elif len(students) > 1 and upload.owner.provisional:
                # What was mended goes with the file that it replaced.
                students = {
                    known for known in students if any(one.file == upload.time_of for one in self.owners.files[known])
                }
        if upload.account:
            why = _("the account {account} owns the file in the hub's exchange").format(account=upload.account)
        if label is not FOUND:
            self.owners.senders.setdefault(label.sender, sorted(students))
        for known in students:
            self.owners.files[known].append(Sighting(entry, upload, replace(label, late=None, serial=0), why))
