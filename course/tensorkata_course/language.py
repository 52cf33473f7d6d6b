"""The language in use, and interface messages in it. A language is a folder under `locale/`."""

import gettext
import locale
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LOCALE_FOLDER = Path(__file__).parent / "locale"
ENGLISH = "en"
COMPLETE_LANGUAGES = ("en", "ja", "ru")
LANGUAGE_VARIABLE = "TENSORKATA_LANG"

_scoped: ContextVar[str | None] = ContextVar("language", default=None)
# A kernel serves one notebook, and its cells need not share a context.
_of_notebook: str | None = None


def available_languages() -> list[str]:
    return sorted(folder.name for folder in LOCALE_FOLDER.iterdir() if folder.is_dir())


def match_language(name: str) -> str | None:
    """Our language for a name such as `JA`, `ru-RU` or `ja_JP.UTF-8`."""
    known = {language.lower(): language for language in available_languages()}
    wanted = name.strip().lower().replace("-", "_").partition(".")[0]
    return known.get(wanted) or known.get(wanted.partition("_")[0])


@cache
def system_language() -> str:
    for variable in (LANGUAGE_VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return next(filter(None, map(match_language, value.split(":"))), ENGLISH)
    if sys.platform == "win32":
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    else:
        name = locale.getlocale()[0]
    return match_language(name or "") or ENGLISH


def current_language() -> str:
    return _scoped.get() or _of_notebook or system_language()


def set_notebook_language(language: str) -> None:
    """For `setup` alone. Everything else says how long it needs a language, with `using_language`."""
    global _of_notebook
    _of_notebook = language


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Other threads and tasks are not affected."""
    token = _scoped.set(language)
    try:
        yield
    finally:
        _scoped.reset(token)


@cache
def _translations(language: str) -> gettext.NullTranslations:
    chain = gettext.NullTranslations()
    for path in sorted((LOCALE_FOLDER / language).glob("*.mo")):
        with path.open("rb") as file:
            chain.add_fallback(gettext.GNUTranslations(file))
    return chain


def _(message: str) -> str:
    return _translations(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(current_language()).ngettext(singular, plural, count)


def language_name(language: str) -> str:
    with using_language(language):
        # Translators: the name of your language, in your language.
        return _("English")


def half_width(text: str) -> str:
    """A Japanese keyboard types full-width digits, signs and punctuation."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")
