"""Rubric items, and those ticked for each answer. They share gradebook.db with the scores, and so its transactions."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Ticks explain a score only until someone types another into Formgrader.
TICKS_OF_GRADE = "tensorkata_ticks t ON (t.notebook_id, t.cell_id, t.score) = (g.notebook_id, g.cell_id, manual_score)"


@dataclass(frozen=True)
class Item:
    """`share` of the answer's points, negative for a deduction. With no `text`, the desk words it."""

    id: str
    share: float
    text: str


def tidy(points: float) -> float:
    """Without the noise that a third of three leaves, and with all the digits of a third of one."""
    return round(points, 6) if abs(points - round(points, 6)) < 1e-9 else points


def score_of(ticks: Iterable[str], items: Sequence[Item], worth: float) -> float:
    ticked = set(ticks)
    return tidy(worth * min(1, max(0, sum(item.share for item in items if item.id in ticked))))


class Rubrics:
    """`cell` and `entry` are the gradebook's row ids. Every change is made within a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._db.execute("CREATE TABLE IF NOT EXISTS tensorkata_rubric (cell_id TEXT PRIMARY KEY, items TEXT NOT NULL)")
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS tensorkata_ticks"
            " (cell_id TEXT, notebook_id TEXT, items TEXT NOT NULL, score REAL, PRIMARY KEY (cell_id, notebook_id))"
        )

    def items(self, cell: str) -> list[Item] | None:
        """None until they have been used or changed."""
        found = self._db.execute("SELECT items FROM tensorkata_rubric WHERE cell_id = ?", (cell,)).fetchone()
        return [Item(**item) for item in json.loads(found[0])] if found else None

    def set_items(self, cell: str, items: Sequence[Item]) -> None:
        """Every answer that was marked with ticks is scored again."""
        self._db.execute(
            "REPLACE INTO tensorkata_rubric VALUES (?, ?)", (cell, json.dumps([vars(one) for one in items]))
        )
        marked = self._db.execute(
            f"SELECT g.notebook_id, items, needs_manual_grade FROM grade g JOIN {TICKS_OF_GRADE} WHERE g.cell_id = ?",
            (cell,),
        ).fetchall()
        self._db.execute("DELETE FROM tensorkata_ticks WHERE cell_id = ?", (cell,))
        for entry, ticks, needs_a_look in marked:
            self.mark(entry, cell, json.loads(ticks), None, needs_a_look=needs_a_look)

    def mark(
        self, entry: str, cell: str, ticks: Sequence[str] | None, score: float | None, *, needs_a_look: bool = False
    ) -> None:
        """By `ticks`, or without them by `score`. With neither, the mark is taken away."""
        self._db.execute("DELETE FROM tensorkata_ticks WHERE cell_id = ? AND notebook_id = ?", (cell, entry))
        if ticks is not None:
            items = self.items(cell) or []
            (worth,) = self._db.execute("SELECT max_score FROM grade_cells WHERE id = ?", (cell,)).fetchone()
            score, known = score_of(ticks, items, worth), sorted({item.id for item in items} & {*ticks})
            self._db.execute(
                "INSERT INTO tensorkata_ticks VALUES (?, ?, ?, ?)", (cell, entry, json.dumps(known), score)
            )
        self._db.execute(
            "UPDATE grade SET manual_score = :score,"
            " needs_manual_grade = CASE WHEN :score IS NULL THEN auto_score IS NULL ELSE :needs_a_look END"
            " WHERE cell_id = :cell AND notebook_id = :entry",
            {"score": score, "needs_a_look": needs_a_look, "cell": cell, "entry": entry},
        )
