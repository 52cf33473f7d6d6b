"""The pages around the lessons: the front page, and the index of error messages."""

import re
from html import escape
from string import punctuation
from textwrap import shorten

from tensorkata_course.explaining.known_errors import KnownError, Message, known_errors
from tensorkata_course.language import ENGLISH, _, current_language, ngettext
from tensorkata_course.site.markup import fenced, lab_address, link, practice_address, raw
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.parts import in_parts, time_needed


def tagline() -> str:
    return _("Learn what happens inside a tensor library by building one, a small function at a time.")


def front_page(lessons: list[FolderLesson], *, with_lab: bool) -> str:
    language, first = current_language(), lessons[0].name
    buttons = [link(f"{first}.html", _("Start reading"), "tk-button tk-primary")]
    if with_lab:
        buttons.append(link(lab_address(language, first), _("Open in browser"), "tk-button"))
        buttons.append(link(practice_address(language), _("Practice"), "tk-button"))
    buttons += [link("errors.html", _("Look up an error message"), "tk-button")]
    buttons += [link("glossary.html", _("Glossary"), "tk-button")]
    parts = in_parts(lessons)
    pieces = [
        "# tensorkata",
        "{.tk-lead}\n" + tagline(),
        _(
            "Strides and views, broadcasting, scans and backpropagation: you write each of them in plain Python, "
            "and a check tells you what you misunderstood. You need to know lists, loops and functions."
        ),
        raw(f'<p class="tk-buttons">{"".join(buttons)}</p>'),
        "{#lessons}\n## " + _("Lessons"),
        time_needed(),
        *(_part(number, title, members) for number, (title, members) in enumerate(parts.items(), 1)),
        *(_lab_guide() if with_lab else []),
        *(_navigation(title, [lesson.name for lesson in members]) for title, members in parts.items()),
        _navigation(_("Look it up"), ["glossary", "errors"]),
    ]
    if language != ENGLISH:
        pieces.append("{.tk-notes}\n" + _("This translation from English was written by a language model."))
    return "\n\n".join(pieces) + "\n"


def _part(number: int, title: str, lessons: list[Lesson]) -> str:
    rows = "".join(
        f'<a href="{lesson.name}.html"><span>{escape(lesson.title(current_language()).replace("`", ""))}</span>'
        f"<small>{_exercise_count(lesson)}</small></a>"
        for lesson in lessons
    )
    return f"{{#part-{number}}}\n### {title}\n\n" + raw(
        f'<nav class="tk-lessons" aria-label="{escape(title)}">{rows}</nav>'
    )


def _navigation(caption: str, pages: list[str]) -> str:
    return fenced("{toctree}", "\n".join([":hidden:", f":caption: {caption}", "", *pages]))


def _exercise_count(lesson: Lesson) -> str:
    count = len(lesson.exercise_ids)
    return ngettext("{count} exercise", "{count} exercises", count).format(count=count)


def _lab_guide() -> list[str]:
    points = [
        _("“Open in browser” starts a lesson as a notebook. Python runs in your browser; there is nothing to install."),
        _("Run the cells from the top with Shift+Enter. The first one waits while Python loads."),
        _('`hint("name")` gives a hint, and `solution("name")` a model answer.'),
        _("“Practice” gives new problems and a placement test. Your mistakes come back there for review."),
        _("Your work is saved in this browser only, and separately for each language. Clearing site data erases it."),
        _("To keep a notebook or hand it in, press “Download” above it."),
        _("A loop that never ends is stopped for you. If a cell still hangs, restart the kernel with the ↻ button."),
    ]
    return ["{#in-the-browser}\n## " + _("Exercises in the browser"), "\n".join(f"- {point}" for point in points)]


def errors_page(lessons: list[FolderLesson]) -> str:
    label = escape(_("Paste an error message, or a whole traceback"))
    nothing = escape(_("The course does not explain this message. Try the search, with a few of its words."))
    form = (
        f'<div class="tk-finder"><label for="tk-pasted">{label}</label>'
        '<textarea id="tk-pasted" rows="3" spellcheck="false" autocapitalize="off"></textarea>'
        f'<div role="status"><p id="tk-unknown" hidden>{nothing}</p></div></div>'
    )
    pieces = [
        "# " + _("Error messages"),
        _("What PyTorch, NumPy, TensorFlow, Keras and JAX mean by these messages, and what to do about them."),
        _("This page goes by the wording alone. `explain(error)` also reads your shapes, and tries each fix first."),
        raw(form),
    ]
    built = {lesson.name for lesson in lessons}
    for error in known_errors():
        pieces += _entry(error, linked=error.lesson in built)
    return "\n\n".join(pieces) + "\n"


def _entry(error: KnownError, *, linked: bool) -> list[str]:
    title = built_in_lessons()[error.lesson].title(current_language())
    cause, fix, lesson = _("Cause"), _("Fix"), _("Lesson")
    summary, wordings = escape(_("All the wordings")), "".join(map(_message_html, error.messages))
    return [
        f"{{#{error.id} .tk-known-error}}\n## {_headline(error.messages[0].sample)}",
        raw(f'<div class="tk-shown">{_message_html(error.messages[0])}</div>'),
        f"**{cause}:** {error.cause}",
        f"**{fix}:** {error.advice}",
        f"**{lesson}:** " + (f"[{title}]({error.lesson}.md)" if linked else title),
        *([raw(f"<details><summary>{summary}</summary>{wordings}</details>")] if error.messages[1:] else []),
    ]


def _headline(sample: str) -> str:
    """The start of a message, with nothing in it read as Markdown."""
    short = shorten(sample, 72, placeholder=" …")
    return "".join(f"\\{letter}" if letter in punctuation else letter for letter in short)


def _message_html(message: Message) -> str:
    # JavaScript spells a named group differently, and needs none.
    pattern = re.sub(r"\?P<\w+>", "?:", message.pattern)
    return (
        f'<div class="tk-message" lang="en" data-pattern="{escape(pattern)}" data-weight="{message.weight}">'
        f"<small>{escape(', '.join(message.libraries))}</small>"
        f"<samp>{escape(message.sample)}</samp></div>"
    )
