"""What the desk shows of a class and of one lesson, apart from the answers."""

from tensorkata_course.language import current_language
from tensorkata_course.notebook.render import Json
from tensorkata_course.teach.allowances import excusing_entry
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.desk import held
from tensorkata_course.teach.desk.answers import to_mark
from tensorkata_course.teach.standings import Ledger


def lessons(classroom: Classroom) -> list[Json]:
    """From the gradebook alone, which is quick."""
    found = []
    for one in classroom.folder.chosen_lessons(None):
        entries = classroom.gradebook.submissions(classroom.gradebook.assignment(one.name)).values()
        awaiting = sum(grade.score is None for entry in entries for grade in entry.grades.values())
        title = one.title(current_language()).replace("`", "")
        found.append({"name": one.name, "title": title, "awaiting": awaiting, "hasWork": bool(entries)})
    return found


def lesson(ledger: Ledger, last_points: dict[str, float]) -> Json:
    """`last_points` are those that the instructor set last, other than 0, by grade id."""
    folder, standings = ledger.folder, ledger.standings.values()
    without_answers = [one for one in ledger.in_state("graded", "held") if one.submission and not one.result]
    return {
        "questions": [
            _question(ledger, name, grade_id, last_points) for name, grade_id in ledger.lesson.grade_ids.items()
        ],
        "total": ledger.assignment.max_score,
        "awaiting": sum(standing.awaiting for standing in standings),
        "ungraded": len(ledger.in_state("not graded", "changed since grading")) + len(without_answers),
        "held": held.cards(ledger),
        "students": [
            {
                "id": name,
                "label": standing.student.label,
                "excusedBy": entry.number if (entry := excusing_entry(ledger, name)) else None,
            }
            for name, standing in ledger.standings.items()
        ],
        "lateness": {"penalty": folder.late_penalty, "cap": folder.late_cap, "grace": folder.grace_minutes},
    }


def _question(ledger: Ledger, name: str, grade_id: str, last_points: dict[str, float]) -> Json:
    return {
        "name": name,
        "heading": ledger.lesson.heading(f"{name}.task", current_language()).replace("`", ""),
        "isCode": name in ledger.lesson.exercise_ids,
        "points": ledger.assignment.points[grade_id],
        "handedOut": ledger.assignment.handed_out[grade_id],
        "whenCounted": last_points.get(grade_id, ledger.assignment.handed_out[grade_id]),
        "answers": len(to_mark(ledger, name)),
    }
