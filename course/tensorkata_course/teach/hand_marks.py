"""What becomes of scores given by hand when work is graded again."""

from collections import Counter, defaultdict

from tensorkata_course.teach.evidence.cases import Findings
from tensorkata_course.teach.evidence.record import Marks, Record
from tensorkata_course.teach.results import GradingRecord
from tensorkata_course.teach.scores import GradebookEntry


class LooseMarks:
    """Those of files that were replaced, or taken from their owners."""

    def __init__(self, record: Record, lesson: str, findings: Findings) -> None:
        self._shared = findings.owners.shared
        self._by_file: dict[str, list[Marks]] = defaultdict(list)
        for entry in record.entries("marks", lesson=lesson):
            for marks in entry.marks:
                self._by_file[marks.file].append(marks)
        senders = {(case.notebook, self._shared.get(name, name)) for name, case in findings.cases.items()}
        self._senders_of = Counter(file for file, _sender in senders)

    def for_file(self, file: str, student: str, recorded: GradebookEntry | None) -> Marks | None:
        """They go with the file, unless two students have each handed in the same one."""
        if recorded and (recorded.file == file or recorded.marks(student)):
            return None
        given, has_one_sender = self._by_file[file], self._senders_of[file] == 1
        own = [marks for marks in given if marks.student == student]
        if own and (student in self._shared or not has_one_sender):
            return own[-1]
        return given[-1] if given and has_one_sender else None


def outdated_marks(
    recorded: GradebookEntry, before: GradingRecord | None, now: GradingRecord, worth: dict[str, float]
) -> set[str]:
    """The grade ids to look at again. Any of a notebook's code may be a helper of the answer that was scored."""
    scores, outdated = now.scores(worth), set()
    for grade_id, grade in recorded.grades.items():
        name, points = grade_id.removesuffix("-check"), now.points[grade_id]
        is_code = name in now.verdicts
        has_changed = is_code and grade.auto not in (None, scores[grade_id])
        has_changed |= before is not None and before.points.get(grade_id, points) != points
        if recorded.file != now.work:
            has_changed |= before is None or before.answers.get(name) != now.answers[name]
            has_changed |= is_code and before is not None and before.code != now.code
        if has_changed and grade.manual is not None:
            outdated.add(grade_id)
    return outdated
