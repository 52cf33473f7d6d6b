"""nbgrader's gradebook.db, in plain SQL: importing nbgrader costs more than grading a small class."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

from tensorkata_course.errors import UserError
from tensorkata_course.teach.evidence.record import Marks
from tensorkata_course.teach.listings import NO_TAGS
from tensorkata_course.teach.roster import Student
from tensorkata_course.teach.rubrics import TICKS_OF_GRADE, Rubrics, tidy
from tensorkata_course.teach.scores import Assignment, Grade, GradebookEntry

FILE_NAME = "gradebook.db"
# The Alembic revision of nbgrader 0.9's tables, which the SQL here is written for.
SCHEMA_VERSION = "e43177bfe90b"
NO_RESPONSE = "No response."
# SQLAlchemy keeps an interval in SQLite as the time that long after this one.
EPOCH = datetime(1970, 1, 1)
SUBMISSION_OF = "SELECT assignment_id FROM submitted_notebook WHERE id = ?"


class Gradebook:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._db.execute("CREATE TABLE IF NOT EXISTS tensorkata_student (id TEXT PRIMARY KEY, details TEXT NOT NULL)")
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS tensorkata_scored (id TEXT PRIMARY KEY, file TEXT, key TEXT, seconds REAL)"
        )
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS tensorkata_points (id TEXT PRIMARY KEY, handed_out REAL, reweighted REAL)"
        )
        self.rubrics = Rubrics(connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def students(self) -> tuple[set[str], list[Student]]:
        """Every id, and the students whom something other than `save_students` has added or changed."""
        ids, foreign = set(), []
        for student, *names, stored in self._db.execute(
            "SELECT id, first_name, last_name, email, lms_user_id, details"
            " FROM student LEFT JOIN tensorkata_student USING (id) ORDER BY id"
        ):
            ids.add(student)
            details = json.loads(stored or "{}")  # format 1 kept the rest of a student here
            if details.pop("saved", None) != names:
                first, last, email, lms_id = ((text or "").translate(NO_TAGS) for text in names)
                foreign.append(Student(student, first, last, email, lms_id, **details))
        return ids, foreign

    def save_students(self, students: Iterable[Student]) -> None:
        with self.transaction():
            for student in students:
                names = [text or None for text in (student.first, student.last, student.email, student.lms_id)]
                self._db.execute(
                    "REPLACE INTO student (id, first_name, last_name, email, lms_user_id) VALUES (?, ?, ?, ?, ?)",
                    (student.id, *names),
                )
                self._db.execute(
                    "REPLACE INTO tensorkata_student VALUES (?, ?)", (student.id, json.dumps({"saved": names}))
                )

    def remove_students(self, students: set[str]) -> None:
        """Those of them who have no submission."""
        with self.transaction():
            for student in students - {
                one for (one,) in self._db.execute("SELECT student_id FROM submitted_assignment")
            }:
                self._db.execute("DELETE FROM student WHERE id = ?", (student,))
                self._db.execute("DELETE FROM tensorkata_student WHERE id = ?", (student,))

    def find_assignment(self, lesson: str) -> Assignment | None:
        found = self._db.execute(
            "SELECT a.id, n.id, a.duedate FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
            " WHERE a.name = ? AND n.name = a.name",
            (lesson,),
        ).fetchone()
        if found is None:
            return None
        cells = self._db.execute(
            "SELECT name, id, max_score, handed_out, reweighted FROM base_cell JOIN grade_cells USING (id)"
            " LEFT JOIN tensorkata_points USING (id) WHERE notebook_id = ?",
            (found[1],),
        ).fetchall()
        answers = "SELECT name, id FROM base_cell WHERE notebook_id = ? AND type = 'SolutionCell'"
        return Assignment(
            found[0],
            found[1],
            _time(found[2]),
            points={name: points for name, _row, points, _first, _ours in cells},
            graded_cells={name: row for name, row, *_points in cells},
            answer_cells=dict(self._db.execute(answers, (found[1],)).fetchall()),
            # Generating the assignment again writes the source notebook's points over ours.
            handed_out={name: first if points == ours else points for name, _row, points, first, ours in cells},
            reweighted={name: ours for name, _row, _points, _first, ours in cells if ours is not None},
        )

    def assignment(self, lesson: str) -> Assignment:
        if found := self.find_assignment(lesson):
            return found
        raise UserError(f"The gradebook has no assignment {lesson}. `teach init --lessons {lesson}` adds it.")

    def set_due(self, assignment: Assignment, due: datetime | None) -> None:
        self._db.execute("UPDATE assignment SET duedate = ? WHERE id = ?", (_stored(due), assignment.id))

    def submissions(self, assignment: Assignment) -> dict[str, GradebookEntry]:
        """By student."""
        grades: dict[str, dict[str, Grade]] = defaultdict(dict)
        comments: dict[str, dict[str, str]] = defaultdict(dict)
        for owner, name, auto, manual, extra, flagged, ticks, scale in self._db.execute(
            "SELECT g.notebook_id, name, auto_score, manual_score, extra_credit, needs_manual_grade, items,"
            " coalesce(reweighted / handed_out, 1) FROM grade g JOIN base_cell c ON c.id = g.cell_id"
            f" LEFT JOIN tensorkata_points p ON p.id = c.id LEFT JOIN {TICKS_OF_GRADE} WHERE c.notebook_id = ?",
            (assignment.notebook,),
        ):
            grades[owner][name] = Grade(auto, manual, extra, bool(flagged), ticks and tuple(json.loads(ticks)), scale)
        for owner, name, text in self._db.execute(
            "SELECT m.notebook_id, name, manual_comment FROM comment m JOIN base_cell c ON c.id = cell_id"
            " WHERE c.notebook_id = ? AND manual_comment != ''",
            (assignment.notebook,),
        ):
            comments[owner][name] = text
        rows = self._db.execute(
            "SELECT student_id, n.id, timestamp, extension, late_submission_penalty, file, key, seconds"
            " FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id"
            " LEFT JOIN tensorkata_scored s ON s.id = n.id WHERE notebook_id = ?",
            (assignment.notebook,),
        )
        return {
            student: GradebookEntry(
                row,
                _time(at),
                (_time(more) or EPOCH) - EPOCH,
                penalty or 0,
                file or "",
                key or "",
                timedelta(seconds=seconds or 0),
                grades[row],
                comments[row],
            )
            for student, row, at, more, penalty, file, key, seconds in rows
        }

    def save_scores(
        self,
        assignment: Assignment,
        student: str,
        scores: Mapping[str, float | None],
        unanswered: set[str],
        changed: set[str],
    ) -> str:
        """Within a transaction. Manual scores and comments stay; one whose answer has `changed` is marked for review.

        `scores` and `changed` are by grade id. A score of None is for a person to give. Returns the entry's id.
        """
        # No RETURNING, which SQLite has only since 3.35.
        self._db.execute(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)"
            " ON CONFLICT (assignment_id, student_id) DO NOTHING",
            (uuid4().hex, assignment.id, student),
        )
        (submitted,) = self._db.execute(
            "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?", (assignment.id, student)
        ).fetchone()
        self._db.execute(
            "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) VALUES (?, ?, ?, 0)"
            " ON CONFLICT (notebook_id, assignment_id) DO NOTHING",
            (uuid4().hex, submitted, assignment.notebook),
        )
        (notebook,) = self._db.execute(
            "SELECT id FROM submitted_notebook WHERE assignment_id = ? AND notebook_id = ?",
            (submitted, assignment.notebook),
        ).fetchone()
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = excluded.auto_score, needs_manual_grade ="
            " CASE WHEN manual_score IS NULL THEN excluded.needs_manual_grade ELSE needs_manual_grade OR ? END",
            [
                (uuid4().hex, notebook, cell, scores[name], scores[name] is None, name in changed)
                for name, cell in assignment.graded_cells.items()
            ],
        )
        self._db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id, auto_comment) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = excluded.auto_comment",
            [
                (uuid4().hex, notebook, cell, NO_RESPONSE if name in unanswered else None)
                for name, cell in assignment.answer_cells.items()
            ],
        )
        return str(notebook)

    def set_scored(self, entry: str, file: str, key: str) -> None:
        self._db.execute(
            "INSERT INTO tensorkata_scored (id, file, key) VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET file = excluded.file, key = excluded.key",
            (entry, file, key),
        )

    def mark_for_review(self, entry: GradebookEntry) -> None:
        """All its scores that were given by hand."""
        self._db.execute(
            "UPDATE grade SET needs_manual_grade = 1 WHERE notebook_id = ? AND manual_score IS NOT NULL", (entry.id,)
        )

    def acknowledge_extension(self, entry: GradebookEntry) -> None:
        entry.our_extension = entry.extension
        self._db.execute(
            "INSERT INTO tensorkata_scored (id, seconds) VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET seconds = excluded.seconds",
            (entry.id, entry.extension.total_seconds()),
        )

    def restore_marks(self, assignment: Assignment, entry: str, marks: Marks) -> None:
        for name, cell in assignment.graded_cells.items():
            self.restore_score(assignment, entry, name, marks)
            if name in marks.scores or name in marks.extra:
                self._db.execute(
                    "UPDATE grade SET extra_credit = ? WHERE notebook_id = ? AND cell_id = ?",
                    (marks.extra.get(name), entry, cell),
                )
        for name, text in marks.comments.items():
            self.set_comment(assignment, entry, name, text)

    def restore_score(self, assignment: Assignment, entry: str, name: str, marks: Marks) -> None:
        if name in marks.scores and assignment.reweighted.get(name) != 0:
            scale = assignment.points[name] / assignment.handed_out[name] if name in assignment.reweighted else 1
            cell, score = assignment.graded_cells[name], tidy(marks.scores[name] * scale)
            self.rubrics.mark(entry, cell, marks.ticks.get(name), score, needs_a_look=name in marks.to_review)

    def set_comment(self, assignment: Assignment, entry: str, answer: str, text: str) -> None:
        self._db.execute(
            "UPDATE comment SET manual_comment = ? WHERE notebook_id = ? AND cell_id = ?",
            (text or None, entry, assignment.answer_cells.get(answer)),
        )

    def set_points(self, assignment: Assignment, name: str, points: float, auto: Mapping[str, float | None]) -> None:
        """Within a transaction. `auto` is by entry. The scores given by hand are taken away, to be restored."""
        cell, handed_out = assignment.graded_cells[name], assignment.handed_out[name]
        self._db.execute("UPDATE grade_cells SET max_score = ? WHERE id = ?", (points, cell))
        self._db.execute("DELETE FROM tensorkata_points WHERE id = ?", (cell,))
        if points != handed_out:
            self._db.execute("INSERT INTO tensorkata_points VALUES (?, ?, ?)", (cell, handed_out, points))
        for entry, score in auto.items():
            self._db.execute(
                "UPDATE grade SET auto_score = ? WHERE cell_id = ? AND notebook_id = ?", (score, cell, entry)
            )
            self.rubrics.mark(entry, cell, None, None)

    def set_lateness(
        self, entry: GradebookEntry, timestamp: datetime | None, extension: timedelta, penalty: float
    ) -> None:
        """Within a transaction."""
        if (entry.timestamp, entry.extension, entry.penalty) == (timestamp, extension, penalty):
            return
        entry.timestamp, entry.extension, entry.penalty = timestamp, extension, penalty
        self.acknowledge_extension(entry)
        self._db.execute(
            "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?", (penalty or None, entry.id)
        )
        self._db.execute(
            f"UPDATE submitted_assignment SET timestamp = ?, extension = ? WHERE id = ({SUBMISSION_OF})",
            (_stored(timestamp), _stored(EPOCH + extension) if extension else None, entry.id),
        )

    def remove(self, assignment: Assignment, entry: GradebookEntry) -> None:
        graded = assignment.graded_cells
        with self.transaction():
            # By cell too, which is how these tables are indexed.
            for table, cells in (("grade", graded), ("tensorkata_ticks", graded), ("comment", assignment.answer_cells)):
                rows = [(cell, entry.id) for cell in cells.values()]
                self._db.executemany(f"DELETE FROM {table} WHERE cell_id = ? AND notebook_id = ?", rows)
            (submission,) = self._db.execute(SUBMISSION_OF, (entry.id,)).fetchone()
            for table in ("submitted_notebook", "tensorkata_scored"):
                self._db.execute(f"DELETE FROM {table} WHERE id = ?", (entry.id,))
            # Unless the instructor has added a notebook of their own to the assignment.
            if self._db.execute(
                "SELECT count(*) FROM notebook WHERE assignment_id = ?", (assignment.id,)
            ).fetchone() == (1,):
                self._db.execute("DELETE FROM submitted_assignment WHERE id = ?", (submission,))


@contextmanager
def open_gradebook(root: Path) -> Iterator[Gradebook]:
    path = root / FILE_NAME
    if not path.is_file():
        raise UserError(f"{path} is missing. Restore a backup, or run `teach init` and then `teach grade` again.")
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            _require_known_schema(connection, path)
            yield Gradebook(connection)
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path}: {error}") from error


def _require_known_schema(connection: sqlite3.Connection, path: Path) -> None:
    is_versioned = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone()
    found = connection.execute("SELECT version_num FROM alembic_version").fetchone() if is_versioned else None
    if found != (SCHEMA_VERSION,):
        raise UserError(
            f"{path} has nbgrader's schema {found[0] if found else 'of no version'}, and tensorkata knows "
            f"{SCHEMA_VERSION}. If it is older, run `nbgrader db upgrade` in that folder; if newer, update tensorkata."
        )


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


def _stored(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None
