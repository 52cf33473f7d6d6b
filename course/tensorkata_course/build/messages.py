"""Interface messages: extract them from the code, keep each language's catalogues in step, and compile them.

Each subpackage has its own catalogue, named after it; the top-level modules share `common`.
"""

import io
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from string import Formatter

from babel import UnknownLocaleError
from babel.core import Locale
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from tensorkata_course.files import write_atomically
from tensorkata_course.language import COMPLETE_LANGUAGES, LOCALE_FOLDER, _
from tensorkata_course.sources.faults import Fault, SourceError

PACKAGE = LOCALE_FOLDER.parent
# A fixed date, so that the same messages give the same bytes.
DATE = datetime(2026, 1, 1, tzinfo=UTC)


@cache
def templates() -> dict[str, Catalog]:
    found: dict[str, Catalog] = defaultdict(lambda: Catalog(creation_date=DATE))
    for path in sorted(PACKAGE.rglob("*.py"), key=Path.as_posix):
        top, *below = path.relative_to(PACKAGE).parts
        if top == "lessons" and path.name not in ("probes.py", "skills.py"):
            continue
        for _line, message, comments, _context in extract_from_file(
            "python", path, {"_": None, "ngettext": (1, 2)}, comment_tags=["Translators:"]
        ):
            found[top if below else "common"].add(message, auto_comments=comments)
    return dict(found)


def catalogue_path(language: str, domain: str) -> Path:
    return LOCALE_FOLDER / language / f"{domain}.po"


def read_catalogue(language: str, domain: str) -> Catalog:
    path = catalogue_path(language, domain)
    if not path.exists():
        try:
            return Catalog(locale=Locale.parse(language))
        except (UnknownLocaleError, ValueError):
            return Catalog()
    try:
        with path.open("rb") as file:
            return read_po(file, abort_invalid=True)
    except PoFileError as error:
        raise SourceError(Fault(path, error.lineno + 1, str(error))) from error


def update_catalogue(language: str, domain: str) -> None:
    """Add the code's new messages, drop those that it no longer has, and compile."""
    catalogue = read_catalogue(language, domain)
    catalogue.update(templates()[domain], no_fuzzy_matching=True)
    text = io.BytesIO()
    write_po(text, _with_fixed_header(catalogue), width=0, no_location=True, ignore_obsolete=True)
    write_atomically(catalogue_path(language, domain), text.getvalue().rstrip(b"\n") + b"\n")
    write_atomically(catalogue_path(language, domain).with_suffix(".mo"), compiled(language, domain))


def compiled(language: str, domain: str) -> bytes:
    catalogue = _with_fixed_header(read_catalogue(language, domain))
    for message in list(catalogue):
        if message.id and not _is_translated(message):
            catalogue.delete(message.id)
    content = io.BytesIO()
    write_mo(content, catalogue)
    return content.getvalue()


class _ReproducibleCatalog(Catalog):
    """Its header leaves out the dates and Babel's version, which would change the bytes and not the messages."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")
        return [header for header in self._get_mime_headers() if header[0] in kept]


def _with_fixed_header(catalogue: Catalog) -> Catalog:
    fixed = _ReproducibleCatalog(locale=catalogue.locale, header_comment="", fuzzy=False)
    for message in catalogue:
        if message.id:
            fixed[message.id] = message
    return fixed


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def _is_translated(message: Message | None) -> bool:
    return message is not None and all(_forms(message.string)) and not message.fuzzy


def _fields(text: str) -> set[str] | None:
    try:
        return {field for _text, field, _format, _conversion in Formatter().parse(text) if field is not None}
    except ValueError:
        return None


def untranslated_messages(language: str) -> list[Fault]:
    faults = []
    for domain, template in templates().items():
        catalogue = read_catalogue(language, domain)
        for wanted in template:
            if wanted.id and not _is_translated(message := catalogue.get(wanted.id)):
                line = message.lineno if message and message.lineno else 1
                text = _("missing: {what}").format(what=repr(_forms(wanted.id)[0]))
                faults.append(Fault(catalogue_path(language, domain), line, text))
    return faults


def message_faults(language: str) -> list[Fault]:
    faults = untranslated_messages(language) if language in COMPLETE_LANGUAGES else []
    for path in sorted((LOCALE_FOLDER / language).glob("*.po")):
        template = templates().get(path.stem, Catalog())
        for message in read_catalogue(language, path.stem):
            if not message.id or not _is_translated(message):
                continue
            english = _forms(message.id)[-1]
            if message.id not in template:
                faults.append(
                    Fault(
                        path,
                        message.lineno or 1,
                        _("orphaned: the code no longer says {message}").format(message=repr(english)),
                    )
                )
            elif any(_fields(form) != _fields(english) for form in _forms(message.string)):
                text = _("the {{fields}} differ from those of {message}").format(message=repr(english))
                faults.append(Fault(path, message.lineno or 1, text))
    return faults
