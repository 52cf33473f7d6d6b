"""A lesson packed into its own notebook, so that checks work where the lesson's folder is not installed.

It carries what a student may see: prose, stubs, hints, and the public keys. No solution, reference or hidden case.
"""

import base64
import json
import re
import zlib
from dataclasses import replace
from typing import Any

from tensorkata_course.errors import UserError, require_format
from tensorkata_course.language import _
from tensorkata_course.sources.cells import COMMENT_SLOT, LessonCell
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.structure import skill_blocks
from tensorkata_grader import Key, wire

HANDOUT_FORMAT = 1
MAX_UNPACKED_BYTES = 50_000_000
IN_SETUP_CELL = re.compile(r'handout="([A-Za-z0-9+/=]+)"')


def pack(lesson: Lesson) -> str:
    private = {f"{question}.{part}" for question in lesson.question_ids for part in ("answer", "rubric")}
    if isinstance(lesson, FolderLesson):
        private |= set(skill_blocks(lesson))
    cells = [
        replace(cell, source="", stub=cell.blanked(COMMENT_SLOT.removeprefix("# ")))
        if cell.kind == "exercise"
        else cell
        for cell in lesson.cells
    ]
    content = {
        "format": HANDOUT_FORMAT,
        "name": lesson.name,
        "cells": [[cell.kind, cell.id, cell.source, cell.stub] for cell in cells],
        "texts": {
            language: {block: text for block, text in lesson.texts(language).items() if block not in private}
            for language in lesson.languages
        },
        "keys": {exercise: wire.dumps(lesson.key(exercise)) for exercise in lesson.exercise_ids},
    }
    if pictures := {exercise: name for exercise in lesson.exercise_ids if (name := lesson.picture(exercise))}:
        content["pictures"] = pictures  # a release that knows no pictures passes over this key
    return base64.b64encode(zlib.compress(json.dumps(content).encode("ascii"), 9)).decode("ascii")


class Handout(Lesson):
    def __init__(self, packed: str) -> None:
        self.packed = packed
        self._keys: dict[str, Key] = {}
        try:
            unpacked = zlib.decompressobj().decompress(base64.b64decode(packed), MAX_UNPACKED_BYTES)
            self._content: dict[str, Any] = json.loads(unpacked)
            version = self._content["format"]
        except (ValueError, zlib.error, LookupError, TypeError, RecursionError) as error:
            raise UserError(_("The setup cell is damaged. Copy it from a fresh copy of the notebook.")) from error
        require_format(version, HANDOUT_FORMAT, _("This notebook"))
        self.name = self._content["name"]

    @property
    def cells(self) -> list[LessonCell]:
        return [LessonCell(*fields) for fields in self._content["cells"]]

    @property
    def languages(self) -> list[str]:
        return list(self._content["texts"])

    def texts(self, language: str) -> dict[str, str]:
        texts: dict[str, str] = self._content["texts"][language]
        return texts

    def key(self, exercise: str, seed: str | None = None) -> Key:
        if seed is not None:
            raise ValueError("a handout has no hidden cases")
        if exercise not in self._keys:
            self._keys[exercise] = wire.loads(self._content["keys"][exercise], Key)
        return self._keys[exercise]

    def points(self, exercise: str) -> int:
        return self.key(exercise).points

    def forbidden(self, exercise: str) -> tuple[str, ...]:
        return self.key(exercise).trial.forbidden

    def picture(self, exercise: str) -> str | None:
        pictures: dict[str, str] = self._content.get("pictures", {})
        return pictures.get(exercise)
