"""The learners' glossary, as a page of the site."""

from tensorkata_course.language import current_language
from tensorkata_course.site.markup import cell_anchor, link
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.glossary import (
    Entry,
    entries_by_initial,
    glossary_opening,
    glossary_source,
    initial_anchor,
)


def glossary_page(lessons: list[FolderLesson]) -> str:
    built = {lesson.name for lesson in lessons}
    groups = entries_by_initial(glossary_source())
    index = " ".join(link(f"#{initial_anchor(initial)}", initial, "tk-button") for initial in groups)
    pieces = [*glossary_opening(), "{.tk-initials}\n" + index]
    for initial, entries in groups.items():
        pieces.append(f"{{#{initial_anchor(initial)} .tk-initial}}\n## {initial}")
        for entry in entries:
            definition, particulars = entry.paragraphs(_lesson_link(entry, linked=entry.lesson in built))
            # The same anchor in every language, so that the language switch can keep the reader's place.
            pieces += [f"{{#term-{entry.name} .tk-term}}\n### {entry.term}", definition]
            pieces += ["{.tk-particulars}\n" + particulars] if particulars else []
    return "\n\n".join(pieces) + "\n"


def _lesson_link(entry: Entry, *, linked: bool) -> str | None:
    if not (lesson := built_in_lessons().get(entry.lesson)):
        return None
    title = lesson.title(current_language()).replace("`", "")
    place = f"#{cell_anchor(entry.cell)}" if entry.cell else ""
    return link(f"{lesson.name}.html{place}", title, "tk-lesson") if linked else title
