"""The glossary, as a page in a workspace."""

import re
from itertools import chain, count
from pathlib import Path

from tensorkata_course.files import write_atomically
from tensorkata_course.language import current_language, using_language
from tensorkata_course.sources.glossary import (
    Entry,
    entries_by_initial,
    glossary_opening,
    glossary_source,
    initial_anchor,
)
from tensorkata_course.sources.prose import fingerprint
from tensorkata_course.workspace.state import Workspace

FILE_NAME = re.compile(r"glossary(-\d+)?\.md")


def write_glossary(workspace: Workspace, language: str) -> Path:
    """Returns its path, which is `glossary.md` unless the learner has a file of that name."""
    ours = (path for path in sorted(workspace.folder.glob("glossary*.md")) if _is_ours(path))
    candidates = (workspace.folder / f"glossary{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    free = (path for path in candidates if not path.exists() and not path.is_symlink())
    path = next(chain(ours, free))
    with using_language(language):
        body = _page()
    write_atomically(path, f"{_mark(body)}\n{body}")
    return path


def _mark(body: str) -> str:
    return f"<!-- tensorkata rewrites this page, unless you change it: {fingerprint(body)} -->"


def _is_ours(path: Path) -> bool:
    """A page that the learner has written in is theirs from then on."""
    try:
        first, _newline, body = path.read_text(encoding="utf-8").partition("\n")
    except (OSError, UnicodeDecodeError):
        return False
    return bool(FILE_NAME.fullmatch(path.name)) and first == _mark(body)


def _page() -> str:
    groups = entries_by_initial(glossary_source())
    pieces = [*glossary_opening(), " · ".join(f"[{initial}](#{initial_anchor(initial)})" for initial in groups)]
    for initial, entries in groups.items():
        pieces += [f'<div id="{initial_anchor(initial)}"></div>', f"## {initial}"]
        pieces += map(_entry_text, entries)
    return "\n" + "\n\n".join(pieces) + "\n"


def _entry_text(entry: Entry) -> str:
    place = f"#cell-id={entry.cell}" if entry.cell else ""
    taught = entry.lesson_line(lambda lesson: f"[{lesson.title(current_language())}]({lesson.name}.ipynb{place})")
    particulars = "<br>".join(filter(None, [entry.names_line(), taught]))
    return f"### {entry.term}\n\n{entry.definition}\n\n<small>{particulars}</small>"
