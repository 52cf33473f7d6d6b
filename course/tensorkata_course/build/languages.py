"""Add a language to the course, and say what its translators have left to do."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import fill, indent

from tensorkata_course.build import messages
from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import ENGLISH, LOCALE_FOLDER, _
from tensorkata_course.sources import translations
from tensorkata_course.sources.prose import ProseFolder


def language_code(name: str) -> str:
    """As gettext spells it: `de`, `pt_BR`."""
    parts = re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{2}))?", name.strip(), re.IGNORECASE | re.ASCII)
    if parts is None:
        raise UserError(_("{name} is not a language code such as de or pt_BR.").format(name=repr(name)))
    return parts[1].lower() + (f"_{parts[2].upper()}" if parts[2] else "")


def add_interface(language: str) -> None:
    """Give `language` its message catalogues and a term list to fill in. What it has already is kept."""
    if language == ENGLISH:
        raise UserError(_("English is the original."))
    for domain in messages.templates():
        messages.update_catalogue(language, domain)
    glossary = LOCALE_FOLDER / language / "glossary.md"
    if not glossary.exists():
        rows = re.findall(r"^\| (.+?) \|", (LOCALE_FOLDER / "ru" / "glossary.md").read_text("utf-8"), re.MULTILINE)
        table = [f"| English | {language} | also called |", "|---|---|---|", *(f"| {term} | | |" for term in rows[1:])]
        write_atomically(glossary, "\n".join(["# Terms and style", "", *table, ""]))


def prose_status(prose: ProseFolder, language: str) -> Iterator[str]:
    found = translations.findings(prose, language)
    words = {
        "missing": _("{blocks} missing"),
        "unreviewed": _("{blocks} unreviewed"),
        "stale": _("{blocks} stale"),
        "orphaned": _("{blocks} orphaned"),
        "differs": _("{blocks} differs"),
    }
    counts = [words[state].format(blocks=count) for state, count in Counter(item.state for item in found).items()]
    name = f"{language} {prose.name}"
    yield f"{name}: {', '.join(counts)}" if counts else _("{translation}: current").format(translation=name)
    if missing := [item.block for item in found if item.state == "missing"]:
        yield indent(fill(_("missing: {what}").format(what=" ".join(missing)), 110, break_on_hyphens=False), "  ")
    for item in found:
        if item.state != "missing":
            yield indent(f"{item.fault}\n{indent(item.change, '  ')}".rstrip(), "  ")


def interface_status(language: str) -> Iterator[str]:
    faults = dict.fromkeys([*messages.untranslated_messages(language), *messages.message_faults(language)])
    message = _("{language} interface: {count} to do") if faults else _("{language} interface: current")
    yield message.format(language=language, count=len(faults))
    yield from (f"  {fault}" for fault in faults)
