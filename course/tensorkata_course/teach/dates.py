"""Dates as people and their LMS write them. Inside, every time is UTC without a zone, as in nbgrader."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, lru_cache

from babel.dates import get_day_names, get_month_names
from dateutil import parser, tz

from tensorkata_course.errors import UserError
from tensorkata_course.language import COMPLETE_LANGUAGES, _

EXAMPLE = "2027-01-15 23:59"
# Hours ahead of UTC. CST, IST and BST each name several zones, and are known only in a class whose zone uses them.
ABBREVIATIONS = {
    **{"JST": 9, "KST": 9, "HKT": 8, "SGT": 8, "MSK": 3, "SAST": 2, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
SHORT_YEAR = re.compile(r"(?<![\d:])\d\d?([./-])\d\d?\1\d\d?(?![\d:])")


class UnclearDate(UserError):
    """`cause` is the message without the advice."""

    def __init__(self, cause: str, example: str = EXAMPLE) -> None:
        super().__init__(_("{cause}. Write it as {example}.").format(cause=cause, example=example))
        self.cause = cause


def find_zone(name: str) -> tzinfo:
    # Not "UTC+9" and its like, whose sign means opposite things in different places.
    zone: tzinfo | None = tz.gettz(name) if re.fullmatch(r"[A-Za-z]+(/[A-Za-z_-]+)*", name) else None
    if zone is None:
        raise UserError(
            _("There is no time zone {name}. Write it as in Asia/Tokyo, Europe/Moscow or UTC.").format(name=repr(name))
        )
    return zone


def to_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time with no zone of its own is in `zone`, else in this computer's."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC).replace(tzinfo=None)


def on_the_clock(moment: datetime, zone: tzinfo | None) -> datetime:
    """What the clocks of `zone` showed."""
    return moment.replace(tzinfo=UTC).astimezone(zone or UTC).replace(tzinfo=None)


def days_later(moment: datetime, days: int, zone: tzinfo | None) -> datetime:
    """The same time of day, even if the clocks change in between."""
    return to_utc(on_the_clock(moment, zone) + timedelta(days=days), zone or UTC) if days else moment


def show_time(moment: datetime, zone: tzinfo | None) -> str:
    return f"{moment.replace(tzinfo=UTC).astimezone(zone or UTC):%Y-%m-%d %H:%M %Z}"


def read_time(text: str, zone: tzinfo | None) -> datetime:
    moment = read_clock(text, zone)
    if moment.tzinfo is None and zone is None:
        raise UserError(
            _("{text} needs a time zone. Give the class one: `teach init --timezone Asia/Tokyo`.").format(
                text=repr(text)
            )
        )
    return to_utc(moment, zone)


def read_clock(text: str, zone: tzinfo | None) -> datetime:
    """As it is written, with a zone only if it names one. A date alone means the end of that day."""
    moment, abbreviation = _parse(text)
    if not abbreviation:
        return moment
    if zone and (local := moment.replace(tzinfo=zone)).tzname() == abbreviation:
        return local
    if abbreviation not in ABBREVIATIONS:
        raise UnclearDate(
            _("{text}: it is not clear which zone {zone} is").format(text=repr(text), zone=abbreviation),
            f"{EXAMPLE} +09:00",
        )
    return moment.replace(tzinfo=tz.tzoffset(abbreviation, timedelta(hours=ABBREVIATIONS[abbreviation])))


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[datetime, str]:
    """The time, and the abbreviation of its zone if that is all it has."""
    # After "UTC", dateutil would turn the sign round, as POSIX does.
    plain = _in_english(re.sub(r"(UTC|GMT) ?(?=[+-])", "", text))
    abbreviations = []

    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            abbreviations.append(name)
        return None if offset is None else tz.tzoffset(name, offset)

    if re.match(r"\d{4}", plain):
        orders: list[dict[str, bool]] = [{}]
    else:
        orders = [{"dayfirst": True}, {"dayfirst": bool(re.match(r"\d\d?\.\d", plain))}]
        orders += [{"yearfirst": True}] if SHORT_YEAR.search(plain) else []
    try:
        readings = {
            parser.parse(plain, default=default, tzinfos=named_zone, **order)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
            for order in orders
        }
    except (ValueError, OverflowError) as error:
        raise UnclearDate(_("{text} is not a date").format(text=repr(text))) from error
    # What the text leaves out differs between the two defaults.
    if len({reading.date() for reading in readings}) > 1:
        raise UnclearDate(_("{text} could mean more than one day").format(text=repr(text)))
    moment = min(readings) if len(readings) == 1 else min(readings).replace(hour=23, minute=59)
    if not 1970 <= moment.year < 3000:
        raise UnclearDate(_("{text} has an unlikely year").format(text=repr(text)))
    return moment, abbreviations[0] if abbreviations else ""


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
