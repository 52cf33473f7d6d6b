"""Dates as people and their LMS write them. Inside, every time is UTC without a zone, as in nbgrader."""

import re
import unicodedata
from datetime import UTC, datetime, tzinfo
from functools import cache

from babel.dates import get_day_names, get_month_names
from dateutil import parser, tz

from tensorkata_course.errors import UserError
from tensorkata_course.language import COMPLETE_LANGUAGES

EXAMPLE = "2027-01-15 23:59"


def find_zone(name: str) -> tzinfo:
    # Not "UTC+9" and its like, whose sign means opposite things in different places.
    zone: tzinfo | None = tz.gettz(name) if re.fullmatch(r"[A-Za-z]+(/[A-Za-z_-]+)*", name) else None
    if zone is None:
        raise UserError(f"There is no time zone {name!r}. Write it as in Asia/Tokyo, Europe/Moscow or UTC.")
    return zone


def to_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time with no zone of its own is in `zone`, else in this computer's."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC).replace(tzinfo=None)


def show_time(moment: datetime, zone: tzinfo | None) -> str:
    return f"{moment.replace(tzinfo=UTC).astimezone(zone or UTC):%Y-%m-%d %H:%M %Z}"


def read_time(text: str, zone: tzinfo | None) -> datetime:
    """A date alone means the end of that day."""
    if re.search(r"(UTC|GMT) ?[+-]", text):
        text = re.sub("(UTC|GMT) ?", "", text)  # dateutil would turn the sign round, as POSIX does
    plain = _in_english(text)
    try:
        day_first = not re.match(r"\d{4}", plain)
        readings = {
            parser.parse(plain, default=default, dayfirst=order, tzinfos=_named_zone)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
            for order in (day_first, day_first and bool(re.match(r"\d\d?\.\d", plain)))
        }
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} is not a date. Write it as {EXAMPLE}.") from error
    # What the text leaves out differs between the two defaults.
    if len({reading.date() for reading in readings}) > 1:
        raise UserError(f"{text!r} could mean more than one day. Write it as {EXAMPLE}.")
    moment = min(readings) if len(readings) == 1 else min(readings).replace(hour=23, minute=59)
    if moment.tzinfo is None and zone is None:
        raise UserError(f"{text!r} needs a time zone. Give the class one: `teach init --timezone Asia/Tokyo`.")
    if not 1970 <= moment.year < 3000:
        raise UserError(f"{text!r} has an unlikely year. Write it as {EXAMPLE}.")
    return to_utc(moment, zone)


def _named_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise ValueError("an abbreviation such as CST names several zones")
    return None if offset is None else tz.tzoffset(name, offset)


def _in_english(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    text = re.sub(r"(\d{4}) ?年 ?(\d+) ?月 ?(\d+) ?日 ?(\(\w+\))?", r"\1-\2-\3 ", text)
    return re.sub(r"[^\W\d]+\.?", lambda word: _date_words().get(word[0].lower(), word[0]), text).strip(" ,")


@cache
def _date_words() -> dict[str, str]:
    english = get_month_names("wide", locale="en")
    words = {"г.": ""}
    for language in COMPLETE_LANGUAGES:
        words |= {name.lower(): "" for name in get_day_names("wide", locale=language).values()}
        for context in ("format", "stand-alone"):
            words |= {name.lower(): english[at] for at, name in get_month_names("wide", context, language).items()}
    return words
