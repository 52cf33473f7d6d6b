"""`teach feedback --why`: find, in the sandbox, the lines of each failed answer that a small change would mend."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from tensorkata_course.grading.batch import Graded, grade_files
from tensorkata_course.grading.closer_look import CloserLook
from tensorkata_course.progress_bar import with_progress_bar
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.results import GradingRecord


def find_repair_lines(classroom: Classroom, lesson: FolderLesson) -> None:
    """Keeps them with each result, so that a run that is stopped or repeated does no work twice."""
    folder, waiting = classroom.folder, defaultdict[Path, list[tuple[str, GradingRecord]]](list)
    for student, standing in classroom.settle(lesson).standings.items():
        if standing.state == "graded" and (result := standing.result) and result.repairs is None:
            verdicts = filter(None, map(result.verdict, result.verdicts))
            if any(verdict.invites_a_closer_look for verdict in verdicts):
                waiting[classroom.record.path(result.work)].append((student, result))
    if not waiting:
        return
    outcomes = grade_files(lesson, waiting, seed=folder.seed, private=[folder.root], closer=CloserLook(repairs=True))
    for graded in with_progress_bar(outcomes, len(waiting), lesson.name):
        for student, result in waiting[graded.path] if isinstance(graded, Graded) else ():
            assert isinstance(graded, Graded)
            found = {
                name: {"lines": repair.lines, "is_addition": repair.is_addition}
                for name, repair in graded.mended.items()
                if result.answers[name] == graded.code[name] and not result.has_passed(name)
            }
            replace(result, repairs=found).save(folder, student, lesson.name)
