"""One question's marks. A change says what its author saw, and is refused if someone else has since changed that."""

from dataclasses import replace

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, half_width
from tensorkata_course.notebook.render import Json
from tensorkata_course.practising.marking import rubric_items
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.teach.gradebook import Gradebook
from tensorkata_course.teach.pages import student_html
from tensorkata_course.teach.rubrics import Item, tidy
from tensorkata_course.teach.scores import GradebookEntry
from tensorkata_course.teach.standings import with_team_marks
from tensorkata_course.teach.summary import points_text
from tensorkata_course.teach.tables import read_number
from tensorkata_grader.intake import checksum

# By student, those who handed in their file together.
Teams = dict[str, list[str]]


class Question:
    """A question in words or an exercise. Changes are made within a transaction.

    A mark is `{"ticks": [ids]}`, `{"score": points}`, or None where nobody has given one.
    """

    def __init__(self, gradebook: Gradebook, lesson: FolderLesson, name: str, teams: Teams) -> None:
        self._gradebook, self._name, self._teams = gradebook, name, teams
        self._assignment, self._grade_id = gradebook.assignment(lesson.name), lesson.grade_ids.get(name, name)
        self._cell = self._assignment.graded_cells.get(self._grade_id, "")
        self._worth = self._assignment.points.get(self._grade_id, 0)
        stored = gradebook.rubrics.items(self._cell)
        self._has_own_items = stored is not None
        first = _first_items(lesson, name)
        # Our own wording is not stored, so each marker reads it in their language.
        self._our_words = {item.id: item.text for item in first if lesson.is_built_in or name in lesson.exercise_ids}
        worded = [replace(item, text=item.text or self._our_words.get(item.id, item.id)) for item in stored or ()]
        self._items = first if stored is None else worded

    def _entries(self) -> dict[str, GradebookEntry]:
        own = self._gradebook.submissions(self._assignment)
        return {
            student: with_team_marks(entry, [own[name] for name in self._teams.get(student, ()) if name in own])
            for student, entry in own.items()
            if self._grade_id in entry.grades
        }

    def state(self) -> Json:
        """`edition` changes when the answers on the page may be out of date."""
        entries = self._entries()
        graded = sorted((name, one.file, one.key, one.grades[self._grade_id].auto) for name, one in entries.items())
        return {
            "edition": checksum(ascii((self._worth, graded))),
            "worth": self._worth,
            "items": [{"id": item.id, "html": student_html(item.text), **self._shown(item)} for item in self._items],
            "students": {student: self._given(entry) for student, entry in entries.items()},
        }

    def _shown(self, item: Item) -> Json:
        return {"text": item.text, "points": tidy(item.share * self._worth)}

    def _given(self, entry: GradebookEntry) -> Json:
        grade = entry.grades[self._grade_id]
        mark = {"score": grade.manual} if grade.ticks is None else {"ticks": list(grade.ticks)}
        return {
            "mark": None if grade.manual is None else mark,
            "comment": entry.comments.get(self._name, ""),
            "auto": grade.auto,
            "extra": grade.extra or 0,
            "isOutdated": grade.manual is not None and grade.needs_a_look,
        }

    def save(self, changes: list[Json]) -> list[Json]:
        """Sending a change twice does no harm, so the page sends again whatever it has not heard back about."""
        entries, written = self._entries(), set()
        outcomes = []
        for change in changes:
            if (target := (change["student"], change["field"])) in written:  # left behind by two windows
                entries = self._entries()
            outcomes.append(self._save(change, entries.get(change["student"])))
            written.add(target)
        return outcomes

    def _save(self, change: Json, entry: GradebookEntry | None) -> Json:
        field, wanted = change["field"], change["wanted"]
        if entry is None or entry.file != change["file"] or (field == "mark" and change["worth"] != self._worth):
            return {"outcome": "outdated"}
        now = self._given(entry)[field]
        if now not in [self._with_known_ticks(value) for value in (wanted, *change["seen"])]:
            return {"outcome": "conflict", "theirs": now, "theirScore": entry.grades[self._grade_id].manual}
        if field == "comment":
            text = wanted.encode("utf-8", "replace").decode()
            self._gradebook.set_comment(self._assignment, entry.id, self._name, text)
            return {"outcome": "saved"}
        ticks, score = (wanted.get("ticks"), wanted.get("score")) if wanted else (None, None)
        if score is not None and not 0 <= score <= self._worth:
            return {"outcome": "outdated"}
        if ticks is not None and not self._has_own_items:
            self._set_items(self._items)
        self._gradebook.rubrics.mark(entry.id, self._cell, ticks, score)
        return {"outcome": "saved"}

    def _with_known_ticks(self, value: Json | str | None) -> Json | str | None:
        if isinstance(value, dict) and "ticks" in value:
            return {"ticks": sorted({*value["ticks"]} & {item.id for item in self._items})}
        return value

    def set_item(self, item_id: str, seen: Json | None, wanted: Json | None) -> None:
        """Add an item that was not `seen`, remove one that is not `wanted`, or change one."""
        old = next((item for item in self._items if item.id == item_id), None)
        if (old and self._shown(old)) != seen or not self._worth:
            raise UserError(_("Someone else has just changed this item. Look at it again."))
        if wanted is None:
            self._set_items([item for item in self._items if item is not old])
            return
        new = old or Item(item_id, 0, "")
        if "text" in wanted:
            new = replace(new, text=wanted["text"].strip())
        if "points" in wanted:
            new = replace(new, share=self._share(wanted["points"]))
        if not new.text:
            raise UserError(_("Say in a few words what the item is for."))
        self._set_items([new if item is old else item for item in self._items] if old else [*self._items, new])

    def _share(self, typed: str) -> float:
        text = half_width(typed).strip()
        points = read_number(text.removeprefix("-").removeprefix("+"))
        if points is None or points > self._worth:
            limit = points_text(self._worth)
            raise UserError(_("An item is worth from −{limit} to {limit} points.").format(limit=limit))
        return (-points if text.startswith("-") else points) / self._worth

    def _set_items(self, items: list[Item]) -> None:
        stored = [replace(item, text="") if item.text == self._our_words.get(item.id) else item for item in items]
        self._gradebook.rubrics.set_items(self._cell, stored)
        self._items, self._has_own_items = items, True


def _first_items(lesson: FolderLesson, name: str) -> list[Item]:
    if name not in lesson.question_ids:
        return [Item("slip", 0.5, _("The right idea, with a slip"))]
    texts = rubric_items(lesson, name)
    return [Item(f"rubric-{number}", 1 / len(texts), text) for number, text in enumerate(texts, 1)]
