"""A term of a Moodle course, played at random against a model. Every exported score is right, or held."""

import math
import tempfile
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support.classes import LESSON, answered, download, killed_at_write
from support.submissions import handed_out
from tensorkata_course.notebook.render import notebook_text

DUE = datetime(2027, 1, 15, 23, 59)
NAMES = {"ada": "Ada Sample", "ann1": "Ann Lee", "ann2": "Ann Lee", "ben": "Ben Mock"}
NUMBERS = {student: number for number, student in enumerate(NAMES, 11)}
# By the points that each earns. None cannot be read.
NOTEBOOKS = {
    14: answered("channels_first"),
    13: answered("infer_shape"),
    11: answered("view_strides"),
    0: notebook_text(handed_out()),
    None: "{",
}
students = st.sampled_from(list(NAMES))
kills = st.none() | st.integers(1, 8)


@dataclass(frozen=True)
class Upload:
    points: int | None
    time: datetime
    is_draft: bool


@dataclass(frozen=True)
class Moodle:
    """What it holds at one moment, by student. Extensions are in days."""

    uploads: dict[str, Upload]
    extensions: dict[str, int]

    def worksheet(self):
        rows = ["Identifier,Full name,Email address,Status,Due date,Grade,Maximum grade,Last modified (submission)"]
        for student, name in NAMES.items():
            upload, days = self.uploads.get(student), self.extensions.get(student)
            status = "No submission" if not upload else "Draft (not submitted)" if upload.is_draft else "Submitted"
            status += f" - Extension granted until: {DUE + timedelta(days)} - " if days else ""
            who = f"Participant {NUMBERS[student]},{name},{student}@example.org"
            rows.append(f"{who},{status},{DUE},,18.00,{upload.time if upload else '-'}")
        return "\n".join(rows)


class Term(RuleBasedStateMachine):
    blank = None

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.course = self.blank.copy(self.folder / "class")
        self.now, self.history = DUE - timedelta(hours=12), [Moodle({}, {})]
        # What the instructor has seen and said.
        self.zips, self.sheets, self.accepted = [], [], set()
        self.extensions = {student: [] for student in NAMES}

    def teardown(self):
        self.scratch.cleanup()

    def teach(self, kill, *arguments):
        """After a kill, the class must still open, and the command is simply given again."""
        if kill:
            with killed_at_write(kill):
                result = self.course.run(*arguments)
            if result.code != 9:
                return result.succeeded()
            self.course.teach("review")
        return self.course.teach(*arguments)

    @initialize(hours=st.sampled_from([0, -9, -14]), first=st.lists(students, min_size=2, unique=True))
    def start(self, hours, first):
        self.site_is_ahead_by = timedelta(hours=hours)
        self.give_roster(list(NAMES), None)
        for student in first:
            self.hand_in(student, 13, 7, False)
        self.extend_in_moodle(first[-1], 1)

    @rule(student=students, points=st.sampled_from(list(NOTEBOOKS)), wait=st.integers(1, 40), draft=st.booleans())
    def hand_in(self, student, points, wait, draft):
        self.now += timedelta(hours=wait)
        moodle = self.history[-1]
        if student not in moodle.uploads or moodle.uploads[student].points != points:
            self.history.append(replace(moodle, uploads=moodle.uploads | {student: Upload(points, self.now, draft)}))

    @rule(student=students, points=st.sampled_from(list(NOTEBOOKS)), draft=st.booleans(), with_worksheet=st.booleans())
    def hand_in_and_collect(self, student, points, draft, with_worksheet):
        self.hand_in(student, points, 30, draft)
        self.collect(0, with_worksheet, None)

    @rule(student=students, days=st.integers(1, 3))
    def extend_in_moodle(self, student, days):
        extensions = self.history[-1].extensions
        self.history.append(
            replace(self.history[-1], extensions=extensions | {student: extensions.get(student, 0) + days})
        )

    @rule(age=st.sampled_from([0, 0, 0, 1, 2, 4]), with_worksheet=st.sampled_from([True, True, False]), kill=kills)
    def collect(self, age, with_worksheet, kill):
        at = max(1, len(self.history) - 1 - age)
        moodle, options = self.history[at], []
        entries = {
            f"{NAMES[student]}_{NUMBERS[student]}_assignsubmission_file/work.ipynb": (
                NOTEBOOKS[upload.points],
                (upload.time + self.site_is_ahead_by).timetuple()[:6],
            )
            for student, upload in moodle.uploads.items()
        }
        if with_worksheet:
            options = ["--worksheet", self.folder / "sheet.csv"]
            options[1].write_text(moodle.worksheet())
            self.sheets.append(at)
        self.teach(kill, "collect", LESSON, download(self.folder / "all.zip", entries), *options)
        self.zips.append(at)
        if kill is None:
            self.grade(None)

    @rule(order=st.permutations(list(NAMES)), kill=kills)
    def give_roster(self, order, kill):
        rows = [f"{student},{NAMES[student]},{student}@example.org" for student in order]
        (self.folder / "roster.csv").write_text("\n".join(["id,name,email", *rows]))
        self.teach(kill, "init", "--roster", self.folder / "roster.csv")

    @rule()
    def give_a_renumbered_roster(self):
        (self.folder / "wrong.csv").write_text("id,name,email\nada,Ben Mock,ben@example.org")
        self.course.run("init", "--roster", self.folder / "wrong.csv").refused()

    @rule(kill=kills)
    def grade(self, kill):
        self.teach(kill, "grade")

    @rule(student=students, days=st.integers(0, 3), take_back=st.booleans())
    def extend(self, student, days, take_back):
        self.course.teach("extend", LESSON, student, days)
        if take_back:
            self.undo()
        else:
            self.extensions[student].append(days)

    def undo(self):
        last = [line for line in self.course.teach("undo").splitlines() if " decision: " in line][-1]
        self.course.teach("undo", last.split()[0])

    @rule(student=students, kill=kills)
    def accept(self, student, kill):
        self.teach(kill, "decide", LESSON, student, "--accept")
        self.accepted |= set(self.seen(student))

    @precondition(lambda self: self.zips)
    @rule(student=students, other=students, undo=st.booleans(), kill=kills)
    def match_wrongly_and_mend_it(self, student, other, undo, kill):
        if self.seen(student):
            self.course.teach("decide", LESSON, "--match", f"{NUMBERS[student]}={other}")
            self.grade(None)
            if undo:
                self.undo()
            else:
                self.teach(kill, "decide", LESSON, "--match", f"{NUMBERS[student]}={student}")

    def seen(self, student):
        uploads = {self.history[at].uploads.get(student) for at in self.zips} - {None}
        return sorted(uploads, key=lambda upload: upload.time)

    def right_score(self, student):
        """None where there must be no score."""
        seen = self.seen(student)
        work = [upload for upload in seen if upload.points] or [upload for upload in seen if upload.points == 0]
        if not work or (seen[-1].points is None and work[-1].points):
            return None
        counted = work[-1]
        is_known_draft = counted.is_draft and any(
            self.history[at].uploads.get(student) == counted for at in self.sheets
        )
        if is_known_draft and counted not in self.accepted and counted.points:
            return None
        granted = [self.history[at].extensions.get(student, 0) for at in self.sheets]
        deadline = DUE + timedelta(max([0, *granted, *self.extensions[student][-1:]]))
        days = max(0, math.ceil((counted.time - deadline) / timedelta(1)))
        return round(max(0, counted.points - 1.8 * days), 2)

    @invariant()
    def every_score_is_right_or_held(self):
        _header, *rows = self.course.table()
        for _lesson, _due, _time, student, *_rest, score, _most, status in rows:
            seen = self.seen(student)
            if score:
                assert float(score) == self.right_score(student), student
            elif status == "missing":
                assert not seen, student
            elif status == "held" and set(self.zips) == set(self.sheets) and len(self.sheets) == 1:
                assert seen[-1].is_draft or seen[-1].points is None, f"{student} is held for nothing"


def test_a_term(due_course, monkeypatch):
    monkeypatch.setattr(Term, "blank", due_course)
    quick = settings(max_examples=8, stateful_step_count=16, deadline=None, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(Term, settings=settings(quick, derandomize=True, database=None))
