"""Read `lesson.py`: the order of a lesson's cells, and its code, once for all languages."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from tensorkata_course.language import _
from tensorkata_course.sources.faults import Fault, SourceError, read_source

KINDS = ("text", "code", "error", "yours", "exercise", "stub", "question")
HEADER = re.compile(r"^# %%(.*)$", re.MULTILINE)
KIND_AND_ID = re.compile(r" \[(\w+)\] ([A-Za-z][\w-]{0,55})\s*", re.ASCII)
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION *$\n?", re.MULTILINE | re.DOTALL)
SETUP_ID = "setup"
# In a stub, this stands for the "your answer here" comment of whichever language.
COMMENT_SLOT = "# ..."


@dataclass(frozen=True)
class LessonCell:
    """`stub` is an exercise's cell as handed out, when that is not simply `source` with the solution cut away."""

    kind: str
    id: str
    source: str = ""
    stub: str | None = None
    line: int = 1

    @property
    def solved(self) -> str:
        return SOLUTION.sub(lambda match: match[2], self.source).rstrip("\n")

    def blanked(self, comment: str) -> str:
        if self.stub is not None:
            return self.stub.replace(COMMENT_SLOT, f"# {comment}")
        if not re.search(rf"^(def|class) {self.id}\b", self.source, re.MULTILINE):
            return f"{self.id} = ...  # {comment}"
        blank = SOLUTION.sub(lambda match: f"{match[1]}# {comment}\n{match[1]}{_filler(match)}\n", self.source)
        return blank.rstrip("\n")


def _filler(solution: re.Match[str]) -> str:
    """The body of a class runs at once, so a `raise` there would keep the class from being defined."""
    above = reversed(solution.string[: solution.start()].splitlines())
    header = next((line for line in above if line.strip() and not line.startswith(solution[1])), "")
    return "pass" if header.lstrip().startswith("class ") else "raise NotImplementedError"


def read_cells(path: Path) -> list[LessonCell]:
    text = read_source(path)
    headers = list(HEADER.finditer(text))
    cells: dict[str, LessonCell] = {}
    for header, end in zip(headers, [*(match.start() for match in headers[1:]), len(text)], strict=False):
        line = text.count("\n", 0, header.start()) + 1
        parts = KIND_AND_ID.fullmatch(header[1])
        if not parts or parts[1] not in KINDS:
            raise SourceError(
                Fault(
                    path, line, _("a cell starts with `# %% [kind] id`; kinds: {kinds}").format(kinds=", ".join(KINDS))
                )
            )
        cell = LessonCell(parts[1], parts[2], text[header.end() : end].strip("\n"), line=line)
        if problem := _problem(cell, cells):
            raise SourceError(Fault(path, line, problem))
        cells[cell.id] = replace(cells[cell.id], stub=cell.source) if cell.kind == "stub" else cell
    if not cells:
        raise SourceError(Fault(path, 1, _("no cells: each starts with `# %% [kind] id`")))
    return list(cells.values())


def _problem(cell: LessonCell, earlier: dict[str, LessonCell]) -> str | None:
    if cell.kind == "stub":
        follows = cell.id in earlier and earlier[cell.id].kind == "exercise"
        return (
            None
            if follows
            else _("a stub follows the exercise of the same id, and there is no `{name}`").format(name=cell.id)
        )
    if cell.id in earlier or cell.id == SETUP_ID or cell.id.endswith(("-task", "-check")):
        return _("the id `{name}` is taken").format(name=cell.id)
    if cell.kind in ("text", "question"):
        return _("the words of `{name}` belong in the Markdown files").format(name=cell.id) if cell.source else None
    if cell.kind != "exercise":
        return None if cell.source else _("`{name}` is empty").format(name=cell.id)
    if not cell.id.isidentifier():
        return _("`{name}` must be a Python name").format(name=cell.id)
    return None if SOLUTION.search(cell.source) else _("no `### BEGIN SOLUTION` ... `### END SOLUTION`")
