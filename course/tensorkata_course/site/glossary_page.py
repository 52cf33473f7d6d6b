"""The learners' glossary, as a page of the site."""

from tensorkata_course.language import current_language
from tensorkata_course.site.markup import cell_anchor, link
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.glossary import (
    Entry,
    entries_by_initial,
    glossary_opening,
    glossary_source,
    initial_anchor,
)
from tensorkata_course.sources.lesson import Lesson


def glossary_page(lessons: list[FolderLesson]) -> str:
    built = {lesson.name for lesson in lessons}
    groups = entries_by_initial(glossary_source())
    index = " ".join(link(f"#{initial_anchor(initial)}", initial, "tk-button") for initial in groups)
    pieces = [*glossary_opening(), "{.tk-initials}\n" + index]
    for initial, entries in groups.items():
        pieces.append(f"{{#{initial_anchor(initial)} .tk-initial}}\n## {initial}")
        pieces += (_entry_text(entry, linked=entry.lesson in built) for entry in entries)
    return "\n\n".join(pieces) + "\n"


def _entry_text(entry: Entry, *, linked: bool) -> str:
    def lesson_link(lesson: Lesson) -> str:
        title = lesson.title(current_language()).replace("`", "")
        place = f"#{cell_anchor(entry.cell)}" if entry.cell else ""
        return link(f"{lesson.name}.html{place}", title, "tk-lesson") if linked else title

    # The search reads the names, and passes over notes.
    particulars = {"tk-names": entry.names_line(), "tk-notes": entry.lesson_line(lesson_link)}
    # The same anchor in every language, so that the language switch can keep the reader's place.
    pieces = [f"{{#term-{entry.name} .tk-term}}\n### {entry.term}", entry.definition]
    return "\n\n".join(pieces + [f"{{.{style}}}\n{text}" for style, text in particulars.items() if text])
