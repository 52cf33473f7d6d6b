"""How late a submission is, and what that costs."""

import math
from datetime import timedelta

from tensorkata_course.errors import UserError
from tensorkata_course.teach.dates import show_time
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import Assignment, Gradebook, GradebookEntry, open_gradebook
from tensorkata_course.teach.submissions import read_origin
from tensorkata_course.teach.summary import points_text

# "Due at 23:59" includes the whole of that minute.
GRACE = timedelta(minutes=1)


def days_late(
    folder: ClassFolder, lesson: str, assignment: Assignment, student: str, submission: GradebookEntry
) -> int:
    """Started days. Where the time of handing in is unknown, the fewest that the evidence allows."""
    if assignment.due is None or submission.timestamp is None:
        return 0
    overdue = submission.timestamp - assignment.due - submission.extension
    if overdue < GRACE:
        return 0
    origin = read_origin(folder, student, lesson, submission.timestamp)
    if origin.late is False:  # the LMS knows of extensions that we do not
        return 0
    if not origin.exact:
        return int(bool(origin.late) and not submission.extension)
    return math.floor((overdue - GRACE) / timedelta(days=1)) + 1


def penalty(folder: ClassFolder, assignment: Assignment, submission: GradebookEntry, days: int) -> float:
    return min(submission.earned, round(assignment.max_score * folder.late_penalty / 100 * days, 2))


def settle_penalties(folder: ClassFolder, gradebook: Gradebook, lesson: str) -> dict[str, GradebookEntry]:
    """The submissions, with penalties that follow today's due date, extensions and manual scores."""
    with gradebook.transaction():
        assignment = gradebook.assignment(lesson)
        submissions = gradebook.submissions(assignment)
        for student, submission in submissions.items():
            owed = penalty(folder, assignment, submission, days_late(folder, lesson, assignment, student, submission))
            if owed != submission.penalty:
                gradebook.set_penalty(submission, owed)
    return submissions


def grant_extension(folder: ClassFolder, lesson: str, student: str, days: int) -> str:
    with open_gradebook(folder.root) as gradebook:
        assignment = gradebook.assignment(lesson)
        if assignment.due is None:
            raise UserError(f"{lesson} has no due date to move.")
        found = gradebook.roster().called(student) & gradebook.submissions(assignment).keys()
        if len(found) != 1:
            raise UserError(f"The gradebook has no graded {lesson} of a student {student!r}.")
        gradebook.set_extension(assignment, min(found), timedelta(days=days))
        owed = settle_penalties(folder, gradebook, lesson)[min(found)].penalty
    due = show_time(assignment.due + timedelta(days=days), folder.zone)
    return f"{lesson} is due {due} for {min(found)}. Late penalty: {points_text(owed)}."
