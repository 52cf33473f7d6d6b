"""Make a graded class: a built-in lesson and a private one, lateness, an extension, manual scores and comments."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from nbgrader.api import Gradebook

from promises.stored import lesson
from promises.stored.answers import FLIPS_RIGHT, FLIPS_WRONG, OWN_CELLS, STRIDES, type_in
from promises.user import cell_sources, run_notebooks, tensorkata

BUILT_IN, PRIVATE = "02_strides", lesson.NAME
NAMES = {"s001": "Ada Sample", "s002": "Анна Образцова", "s003": "Cleo Specimen", "s004": "Dev Mockup"}
DUE = "2026-01-15 23:59"
# On time; two days late, of which one is excused for the private lesson; one day late. s004 hands in nothing.
HANDED_IN = {"s001": "2026-01-15 23:30", "s002": "2026-01-17 12:00", "s003": "2026-01-16 00:30"}
# Lesson, student, graded cell, score, commented cell, comment. The last one overrules a check.
BY_HAND = [
    (BUILT_IN, "s001", "why_transpose_is_free", 2.5, "why_transpose_is_free", "Say what the storage does."),
    (PRIVATE, "s001", "why_no_copy", 3, "why_no_copy", "Short and right."),
    (PRIVATE, "s002", "why_no_copy", 1, "why_no_copy", "А что с шагами?"),
    (PRIVATE, "s002", "flip-check", 1.5, "flip", "Почти верно."),
]


def teach(folder, *arguments):
    return tensorkata(folder, "teach", *arguments).succeeded()


def open_gradebook(folder):
    return Gradebook(f"sqlite:///{folder / 'gradebook.db'}", folder.name)


def make(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as name:
        desk = Path(name)
        lesson.make(desk)
        rows = [f"{name.replace(' ', ',')},{student},{student}@example.org" for student, name in NAMES.items()]
        roster = _write_table(desk / "roster.csv", "First name,Last name,ID number,Email address", rows)
        times = _write_table(desk / "times.csv", "ID number,Submitted at", map(",".join, HANDED_IN.items()))
        settings = ["--roster", roster, "--due", DUE, "--timezone", "Asia/Tokyo", "--late-penalty", 10]
        teach(folder, "init", "--lessons", BUILT_IN, desk / PRIVATE, *settings)
        work = {
            BUILT_IN: {"s001": STRIDES, "s002": {"predict_shared_write": STRIDES["predict_shared_write"]}},
            PRIVATE: {"s001": FLIPS_RIGHT, "s002": FLIPS_WRONG, "s003": FLIPS_RIGHT | _table_of_public_cases(folder)},
        }
        for name, answers in work.items():
            teach(folder, "collect", name, _moodle_download(folder, desk, name, answers), "--worksheet", times)
    teach(folder, "grade")
    teach(folder, "extend", PRIVATE, "s002", 1)
    _grade_by_hand(folder)
    teach(folder, "feedback")


def _write_table(path, header, rows):
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def _table_of_public_cases(folder):
    """An answer that only the hidden cases can fail, which shows whether they were run."""
    cells = {
        "setup": cell_sources(folder / "release" / PRIVATE / f"{PRIVATE}.ipynb")["setup"],
        "answer": FLIPS_RIGHT["flipped_strides"],
        "spy": "table = {}\ncheck('flipped_strides', lambda shape: table.setdefault(shape, flipped_strides(shape)))",
        "table": "print(table, end='')",
    }
    table = run_notebooks(folder, {PRIVATE: cells})[PRIVATE]["table"]["output"]
    return {"flipped_strides": f"def flipped_strides(shape):\n    return {table}[shape]"}


def _moodle_download(folder, desk, name, answers):
    download, copy = desk / f"{name}.zip", desk / f"{name}.ipynb"
    with zipfile.ZipFile(download, "w") as archive:
        for number, (student, typed) in enumerate(answers.items(), 101):
            shutil.copy(folder / "release" / name / copy.name, copy)
            if student == "s002":
                tensorkata(desk, "language", "ru", copy).succeeded()
            type_in(copy, typed, OWN_CELLS)
            archive.write(copy, f"{NAMES[student]}_{number}_assignsubmission_file/{copy.name}")
    return download


def _grade_by_hand(folder):
    """As Formgrader does."""
    with open_gradebook(folder) as gradebook:
        for name, student, graded, score, commented, comment in BY_HAND:
            grade = gradebook.find_grade(graded, name, name, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            gradebook.find_comment(commented, name, name, student).manual_comment = comment
        gradebook.db.commit()
