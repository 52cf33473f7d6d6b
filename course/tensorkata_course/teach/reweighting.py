"""Bring the gradebook's points into line with the instructor's decisions. Scores keep their share of them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tensorkata_course.files import write_atomically
from tensorkata_course.teach.autograded import show_points
from tensorkata_course.teach.evidence.record import Entry, Marks, Record
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.gradebook import Gradebook
from tensorkata_course.teach.results import read_result
from tensorkata_course.teach.scores import GradebookEntry


def decided_points(record: Record, lesson: str) -> list[tuple[str, float]]:
    """Grade ids with the points that they were given, oldest first."""
    decisions = (decision for entry in record.entries("decision", lesson=lesson) for decision in entry.decisions)
    return [(decision.value, decision.out_of or 0) for decision in decisions if decision.kind == "points"]


def apply_points(folder: ClassFolder, record: Record, gradebook: Gradebook, lesson: str) -> None:
    assignment = gradebook.assignment(lesson)
    wanted = assignment.handed_out | {
        name: to for name, to in decided_points(record, lesson) if name in assignment.points
    }
    in_use = assignment.points | assignment.reweighted
    changed = [name for name, points in wanted.items() if not points == in_use[name] == assignment.points[name]]
    if not changed:
        return
    for student in gradebook.submissions(assignment):
        _show_in_formgrader(folder, student, lesson, wanted)
    with gradebook.transaction():
        entries = gradebook.submissions(assignment)
        now = [entry.marks(student) or Marks(entry.file, student) for student, entry in entries.items()]
        for name in changed:
            if in_use[name] and not wanted[name] and now:  # no share survives being out of 0
                record.add(Entry("shelved", lesson, name, marks=now))
            auto = {
                entry.id: _auto_score(folder, student, lesson, entry, name, in_use[name], wanted)
                for student, entry in entries.items()
            }
            gradebook.set_points(assignment, name, wanted[name], auto)
            given = now if in_use[name] else _shelved(record, lesson, name)
            reweighted = gradebook.assignment(lesson)
            for entry_id, marks in _returning(given, entries, name):
                gradebook.restore_score(reweighted, entry_id, name, marks)


def _returning(given: list[Marks], entries: dict[str, GradebookEntry], name: str) -> Iterator[tuple[str, Marks]]:
    """By entry. A mark that was given to another student or another file returns for a person to look at."""
    by_owner = {(one.file, one.student): one for one in given}
    by_file = {one.file: one for one in given if one.file}
    # New words await a person anyway, but partial credit would be lost unnoticed.
    by_student = {one.student: one for one in given if name.endswith("-check")}
    for student, entry in entries.items():
        if marks := by_owner.get((entry.file, student)):
            yield entry.id, marks
        elif marks := by_student.get(student) or by_file.get(entry.file):
            yield entry.id, replace(marks, to_review=[name])


def _shelved(record: Record, lesson: str, name: str) -> list[Marks]:
    """The marks when `name` was left out, after those of files that did not count at that time."""
    shelves = [entry for entry in record.entries("shelved", lesson=lesson) if entry.source == name]
    loose = [marks for entry in record.entries("marks", lesson=lesson) for marks in entry.marks if name in marks.scores]
    return loose + (shelves[-1].marks if shelves else [])


def _auto_score(
    folder: ClassFolder,
    student: str,
    lesson: str,
    entry: GradebookEntry,
    name: str,
    old_points: float,
    points: dict[str, float],
) -> float | None:
    """None leaves an exercise for `teach grade`, and a question for a person."""
    auto = entry.grades[name].auto if name in entry.grades else None
    if not points[name]:
        return 0 if entry.is_scored else None
    if old_points:
        return points[name] if auto else auto
    result = read_result(folder, student, lesson)
    return result.scores(points).get(name) if result and result.work == entry.file else None


def _show_in_formgrader(folder: ClassFolder, student: str, lesson: str, points: dict[str, float]) -> None:
    path = folder.work("autograded", student, lesson) / f"{lesson}.ipynb"
    with suppress(FileNotFoundError, ValueError):  # `teach grade` writes it afresh
        notebook = json.loads(path.read_bytes())
        show_points(notebook, points)
        write_atomically(path, json.dumps(notebook))
