"""What the desk's page may ask for. Each request opens the class afresh, since others work on it too."""

import base64
import json
import os
import subprocess
import sys
import traceback
from collections import defaultdict
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.language import LANGUAGE_VARIABLE, _, current_language, using_language
from tensorkata_course.notebook.render import Json
from tensorkata_course.teach import allowances
from tensorkata_course.teach.classroom import open_class
from tensorkata_course.teach.create import set_up
from tensorkata_course.teach.desk import answers, held, marks, overview
from tensorkata_course.teach.desk.words import desk_words
from tensorkata_course.teach.folder import ClassFolder, exclusively
from tensorkata_course.teach.gradebook import open_gradebook
from tensorkata_course.teach.review import changes
from tensorkata_course.teach.reweighting import decided_points
from tensorkata_course.teach.standings import Ledger
from tensorkata_course.teach.summary import Summary
from tensorkata_course.teach.trace import trace
from tensorkata_course.teach.undo import undo
from tensorkata_grader.intake import checksum

# Longer answers, as with a pasted photograph, are sent when the marker comes near them.
SENT_AT_ONCE_CHARACTERS = 30_000


class Service:
    """`reply` calls the method that a request names."""

    def __init__(self, root: Path) -> None:
        self._root, self._language = ClassFolder.open(root).root, current_language()
        self._teams: dict[str, marks.Teams] = {}
        self._long_answers: dict[str, str] = {}

    def about(self) -> Json:
        """`storage` names this class in the browser, and tells nothing of its seed."""
        storage = checksum(f"desk {self._root} {ClassFolder.open(self._root).seed}")
        return {"root": str(self._root), "storage": storage, "language": self._language, "words": desk_words()}

    def reply(self, name: str, values: Json) -> Json:
        with using_language(self._language):
            try:
                reply = {"result": getattr(self, name)(**values)}
            except (UserError, OSError) as error:
                reply = {"error": str(error)}
            except Exception as error:  # the page must hear that nothing was saved
                traceback.print_exc()
                reply = {"error": f"{type(error).__name__}: {error}"}
        # Half of a surrogate pair in a student's text would stop the whole message.
        sendable: Json = json.loads(json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace"))
        return sendable

    def _settle(self, lesson: str) -> Ledger:
        with open_class(self._root) as classroom:
            ledger = classroom.settle(classroom.folder.lesson(lesson))
        self._teams[lesson] = {name: ledger.team(name) for name in ledger.entries}
        return ledger

    def _teams_of(self, lesson: str) -> marks.Teams:
        if lesson not in self._teams:
            self._settle(lesson)
        return self._teams[lesson]

    def lessons(self) -> list[Json]:
        with open_class(self._root) as classroom:
            return overview.lessons(classroom)

    def lesson(self, lesson: str) -> Json:
        with open_class(self._root) as classroom:
            decided = decided_points(classroom.record, lesson)
        return overview.lesson(self._settle(lesson), {name: points for name, points in decided if points})

    def question(self, lesson: str, name: str) -> Json:
        found = answers.question(self._settle(lesson), name)
        long = {key: html for key, html in found["texts"].items() if len(html) > SENT_AT_ONCE_CHARACTERS}
        self._long_answers = long
        return found | {"texts": found["texts"] | dict.fromkeys(long), "state": self.state(lesson, name)}

    def long_answer(self, key: str) -> str | None:
        return self._long_answers.get(key)

    def state(self, lesson: str, name: str) -> Json:
        """The page asks again and again, so this does not wait for the class's lock."""
        found, teams = ClassFolder.open(self._root).lesson(lesson), self._teams_of(lesson)
        with open_gradebook(self._root) as gradebook:
            return marks.Question(gradebook, found, name, teams).state()

    def save(self, changes: list[Json]) -> list[Json]:
        """What became of each change. With the lock, or grading might miss a mark on work that it replaces."""
        folder = ClassFolder.open(self._root)
        outcomes: dict[int, Json] = {}
        by_question: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, change in enumerate(changes):
            by_question[change["lesson"], change["name"]].append(at)
        teams = {lesson: self._teams_of(lesson) for lesson, _name in by_question}
        with exclusively(self._root), open_gradebook(self._root) as gradebook, gradebook.transaction():
            for (lesson, name), places in by_question.items():
                question = marks.Question(gradebook, folder.lesson(lesson), name, teams[lesson])
                outcomes |= dict(zip(places, question.save([changes[at] for at in places]), strict=True))
        return [outcomes[at] for at in range(len(changes))]

    def set_item(self, lesson: str, name: str, item: str, seen: Json | None, wanted: Json | None) -> Json:
        found, teams = ClassFolder.open(self._root).lesson(lesson), self._teams_of(lesson)
        with exclusively(self._root), open_gradebook(self._root) as gradebook, gradebook.transaction():
            marks.Question(gradebook, found, name, teams).set_item(item, seen, wanted)
        return self.state(lesson, name)

    def decide(self, lesson: str, offer: str, value: str) -> Json:
        with open_class(self._root) as classroom:
            before = classroom.settle(classroom.folder.lesson(lesson))
            summary, entry = held.take_offer(classroom, before, offer, value)
        if not held.ungraded(self._settle(lesson)) <= held.ungraded(before):
            self.grade(lesson)
            changes(summary := Summary(summary.headline), before, self._settle(lesson))
        return {"said": str(summary), "entry": entry}

    def undo(self, entry: int) -> Json:
        with open_class(self._root) as classroom:
            return {"said": str(undo(classroom, entry))}

    def trace(self, lesson: str, student: str) -> str:
        ledger = self._settle(lesson)
        return str(trace(ledger, ledger.standings[student]))

    def file(self, file: str) -> str:
        """As a download: opened in JupyterLab, evidence would be changed by its autosave."""
        with open_class(self._root) as classroom:
            return base64.b64encode(classroom.record.path(Path(file).name).read_bytes()).decode()

    def grade(self, lesson: str) -> Json:
        """In a process of its own: the sandbox forks, and a kernel has threads."""
        command = [sys.executable, "-P", "-m", "tensorkata_course", "teach", "grade", lesson]
        environment = os.environ | {LANGUAGE_VARIABLE: self._language, "PYTHONIOENCODING": "utf-8"}
        environment.pop("FORCE_COLOR", None)  # a kernel sets it, and a progress bar would be drawn into the text
        run = subprocess.run(
            command, cwd=self._root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        return {"said": f"{run.stderr}{run.stdout}".strip()}

    def set_points(self, lesson: str, name: str, points: str) -> Json:
        with open_class(self._root) as classroom:
            return {"said": str(allowances.set_points(classroom, classroom.folder.lesson(lesson), name, points))}

    def excuse(self, lesson: str, student: str) -> Json:
        with open_class(self._root) as classroom:
            return {"said": str(allowances.excuse(classroom, classroom.folder.lesson(lesson), [student]))}

    def set_lateness(self, penalty: str | None = None, cap: str | None = None, grace: str | None = None) -> Json:
        set_up(self._root, late_penalty=penalty, late_cap=cap, grace=grace)
        return {"said": _("Saved. This holds for every lesson of the class.")}
