"""A graded class, as an instructor sees it on going back to it."""

import csv
import html
import re
import shutil
import zipfile

from promises.stored.answers import FLIPS_RIGHT, FLIPS_WRONG, STRIDES
from promises.stored.class_making import BUILT_IN, BY_HAND, PRIVATE, make, open_gradebook, teach
from promises.user import run

__all__ = ["make", "observe"]

# The students', the instructor's and the author's words. The product's own may be reworded.
PHRASES = [
    *(comment for *_where, comment in BY_HAND),
    STRIDES["why_transpose_is_free"],
    "# is something missing?",
    FLIPS_RIGHT["why_no_copy"],
    FLIPS_WRONG["why_no_copy"],
    "return x.t().contiguous()",
    "Шаги меняются местами вместе с осями.",
    "Это шаги до разворота.",
    "У вашего результата своё хранилище.",
]


def observe(folder):
    with_nbgrader = shutil.copytree(folder, folder.parent / "copy" / folder.name)
    seen = {"as stored": _everything(folder) | {"moodle": _export(folder, "moodle", "ID number")}}
    teach(folder, "report")
    teach(folder, "grade")
    seen["after grade"] = _grades(folder)
    teach(folder, "grade", "--force")
    seen["after grade --force"] = _everything(folder)
    teach(folder, "init", "--lessons", BUILT_IN, PRIVATE)
    seen["after init again"] = _grades(folder)
    seen["after nbgrader autograde"] = _autograde_with_nbgrader(with_nbgrader)
    return seen


def _everything(folder):
    return _grades(folder) | {"feedback": _feedback(folder)}


def _grades(folder):
    return {"export": _export(folder, "csv", "assignment", "student_id"), "gradebook": _gradebook(folder)}


def _export(folder, layout, *key_columns):
    teach(folder, "export", "--format", layout, "--output", "export.csv")
    rows = {}
    for path in sorted(folder.glob("export.*csv")):  # for an LMS, gaps split it into several files
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                rows.setdefault(" ".join(row[column] for column in key_columns), {}).update(row)
        path.unlink()
    return rows


def _gradebook(folder):
    """What Formgrader shows."""
    found = {}
    with open_gradebook(folder) as gradebook:
        for name in (BUILT_IN, PRIVATE):
            for submission in gradebook.assignment_submissions(name):
                (notebook,) = submission.notebooks
                comments = [comment for comment in notebook.comments if comment.manual_comment]
                found[f"{name} {submission.student.id}"] = {
                    "due": str(submission.duedate),
                    "penalty": notebook.late_submission_penalty or 0,
                    "auto and manual": {
                        grade.name: [grade.auto_score, grade.manual_score] for grade in notebook.grades
                    },
                    "to grade by hand": sorted(grade.name for grade in notebook.grades if grade.needs_manual_grade),
                    "comments": {comment.name: comment.manual_comment for comment in comments},
                }
    return found


def _feedback(folder):
    shutil.rmtree(folder / "feedback")  # or the stored pages would pass for new ones
    teach(folder, "feedback", BUILT_IN)
    teach(folder, "feedback", PRIVATE, "--zip", "feedback.zip")
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        found = {"names for Moodle": sorted(archive.namelist())}
    for page in sorted(folder.glob("feedback/*/*/*.html")):
        markup = page.read_text("utf-8")
        text = html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", "", markup, flags=re.DOTALL))
        found[page.relative_to(folder).as_posix()] = {
            "language": re.search(r'<html lang="(\w+)"', markup)[1],
            "total": re.search(r"[\d.,]+ / \d+", text)[0],
            "shows": {phrase: True for phrase in PHRASES if phrase in text},
        }
    return found


def _autograde_with_nbgrader(folder):
    """Through the stored nbgrader_config.py and hidden tests. s003 is late, and passes only the public cases of one."""
    with open_gradebook(folder) as gradebook:
        gradebook.remove_submission(PRIVATE, "s003")
    run(folder, "nbgrader", "autograde", PRIVATE, "--student", "s003", "--force").succeeded()
    return _gradebook(folder)[f"{PRIVATE} s003"]
