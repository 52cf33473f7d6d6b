"""Make a class, hand work in to it, and read what it has recorded."""

import csv
import html
import json
import re
import shlex
import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from unittest import mock

from support.command import tensorkata
from support.submissions import cell, handed_out, save, solved, wrong
from tensorkata_course.grading.batch import grade_files
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach import grade
from tensorkata_course.teach.folder import ClassFolder

LESSON = "03_view"
QUESTION = "why_view_fails"
SEED = "5eed" * 8  # a drawn one now and then yields a hidden case that a task happens to show as its example
_blank, _judged = [], {}


class Class:
    def __init__(self, root):
        self.root = root

    @classmethod
    def new(cls, root, tmp_path_factory):
        """With the one lesson. Making a gradebook takes seconds, so all are copies of the first."""
        if not _blank:
            first = tmp_path_factory.mktemp("blank") / "tensors101"
            tensorkata("teach", "init", first, "--lessons", LESSON, "--timezone", "Asia/Tokyo").succeeded()
            replace(ClassFolder.open(first), seed=SEED).save()
            _blank.append(first)
        return cls(shutil.copytree(_blank[0], root))

    def copy(self, root):
        return Class(shutil.copytree(self.root, root))

    def run(self, *arguments):
        return tensorkata("teach", *arguments, "--course", self.root)

    def teach(self, *arguments):
        return self.run(*arguments).succeeded()

    def enrol(self, roster):
        path = self.root.parent / "roster.csv"
        path.write_text(roster, encoding="utf-8")
        return self.teach("init", "--roster", path)

    def hand_in(self, student, notebook, timestamp=None, lesson=LESSON, name=None):
        path = save(notebook, self.root / "submitted" / student / lesson / (name or f"{lesson}.ipynb"))
        if timestamp:
            path.with_name("timestamp.txt").write_text(timestamp)
        return path

    def read(self, step, student, name, lesson=LESSON):
        return (self.root / step / student / lesson / name).read_text(encoding="utf-8")

    def page(self, student, lesson=LESSON):
        return self.read("feedback", student, f"{lesson}.html", lesson)

    def table(self, *options):
        self.teach("export", *options, "--output", self.root / "out.csv")
        with (self.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def column(self, name="score", *options):
        header, *rows = self.table(*options)
        return {row[header.index("student_id")]: row[header.index(name)] for row in rows}

    def held(self):
        return {student for student, status in self.column("status").items() if status == "held"}

    def scores(self):
        """After grading, those that are exported."""
        self.teach("grade")
        return {student: float(score) for student, score in self.column().items() if score}

    def settle(self, option):
        """Run the first command of `teach review` that has this option, just as it is printed."""
        commands = (
            shlex.split(line) for line in self.teach("review").splitlines() if line.startswith("    tensorkata")
        )
        return tensorkata(*next(words for words in commands if option in words)[1:]).succeeded()

    def query(self, statement):
        with closing(sqlite3.connect(self.root / "gradebook.db")) as database:
            return database.execute(statement).fetchall()

    def records(self):
        """All that the gradebook says of the submissions, without its random row ids."""
        owner = (
            "JOIN base_cell c ON c.id = cell_id JOIN submitted_notebook n ON n.id = x.notebook_id"
            " JOIN submitted_assignment a ON a.id = n.assignment_id ORDER BY 1, 2"
        )
        grades = "auto_score, manual_score, needs_manual_grade, timestamp, late_submission_penalty"
        return (
            self.query(f"SELECT student_id, name, {grades} FROM grade x {owner}"),
            self.query(f"SELECT student_id, name, auto_comment, manual_comment FROM comment x {owner}"),
        )

    def gradebook(self):
        """nbgrader's own view."""
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "tensors101")

    def score_by_hand(self, student, score, comment=None, answer=QUESTION):
        """As Formgrader does."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(answer if answer == QUESTION else f"{answer}-check", LESSON, LESSON, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            gradebook.find_comment(answer, LESSON, LESSON, student).manual_comment = comment
            gradebook.db.commit()


def download(path, entries):
    """A zip. Each entry is its content, or that and its date."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, entry in entries.items():
            content, date = entry if isinstance(entry, tuple) else (entry, (2027, 2, 1, 12, 0, 0))
            archive.writestr(zipfile.ZipInfo(name, date), content, zipfile.ZIP_DEFLATED)
    return path


def answered(*wrong_ones, **answers):
    """A notebook's text, with the question in words left alone. It earns 15 less the exercises named."""
    notebook = wrong(LESSON, *wrong_ones) if wrong_ones else solved()
    for name, source in ({QUESTION: cell(handed_out(), QUESTION)["source"]} | answers).items():
        cell(notebook, name)["source"] = source
    return notebook_text(notebook)


def run_each_notebook_once(monkeypatch):
    """For tests of who gets a grade. The real grader judges each content once, whichever class it turns up in."""

    def remembering(lesson, paths, **options):
        if new := [path for path in paths if (lesson.folder, path.name) not in _judged]:
            _judged.update({(lesson.folder, one.path.name): one for one in grade_files(lesson, new, **options)})
        return [replace(_judged[lesson.folder, path.name], path=path) for path in paths]

    monkeypatch.setattr(grade, "grade_files", remembering)


@contextmanager
def killed_at_write(number):
    """A command exits with 9 just before that many files have been put in place."""
    real, writes = Path.replace, count(1)

    def replace_or_exit(path, target):
        if next(writes) == number:
            raise SystemExit(9)
        return real(path, target)

    with mock.patch.object(Path, "replace", replace_or_exit):
        yield


def passes_only_public_cases(exercise="is_contiguous"):
    """An answer that is right on the notebook's cases, and prints and raises any other that it is given."""
    lesson = find_lesson(LESSON)
    public = {case.args for case in lesson.key(exercise).trial.cases}
    return lesson.cell(exercise).solved.replace(exercise, "right") + (
        f"\n\nPUBLIC = {public!r}\n\ndef {exercise}(*args):\n    if args not in PUBLIC:\n"
        "        print(args)\n        raise KeyError(args)\n    return right(*args)"
    )


def secrets_of(course, exercise="is_contiguous"):
    """What no feedback may show: the seed, the hidden cases, and the model answers that nobody handed in."""
    lesson, seed = find_lesson(LESSON), json.loads((course.root / ".tensorkata" / "class.json").read_text())["seed"]
    key = lesson.key(exercise, seed)
    hidden = [repr(case.args)[1:-1] for case in key.trial.cases[key.public :]]
    assert hidden
    prose = [lesson.text(f"{QUESTION}.{part}", "en") for part in ("answer", "rubric")]
    return [seed, *hidden, *(max(re.findall(r"[a-zA-Z ,]+", text), key=len).strip() for text in prose)]


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))
