"""Read what a learner typed, and judge it. The text is only ever matched against patterns, never run."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, available_languages, half_width, using_language
from tensorkata_course.practising.answers import Answer, Token, own_words, token_text
from tensorkata_course.practising.problems import Posed
from tensorkata_course.skills import ERROR, Skill

LONGEST_TEXT = 400
BRACKETS = r"()\[\]{}<>「」『』【】〔〕〈〉《》"
# What is printed around a value, or said with a line's number.
WRAPPING = re.compile(r"\b(?:torch|tk)\.|(?:size|tensor|array)(?=\s*\()|,\s*\w+=[\w.<>]+")
NAMING = re.compile(r"([a-z_.]+) ?=+")
# Not a Japanese comma, and not before zeros alone: `4,0` is far more often a pair.
DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=0*[1-9])")
LINE = re.compile(r"lines?|строк[аеи]|行目?|№|no\.|#")
SEPARATOR = rf"(?<=\d) ?[x×х](?= ?\d)|[\s\u200b-\u200d\ufeff,;:=、。・→>'\"`«»{BRACKETS}]+|->|\.(?!\d)"
DIGITS = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
# A sign that follows a number with nothing but a space between is arithmetic, unless it clings to its own number.
NUMBER = rf"(?<![\d.])(?:[-+]?|(?<![\d.] )[-+] )(?:{DIGITS}(?: ?/ ?{DIGITS})?|inf(?:inity)?|nan)"
# What a Japanese keyboard, or a word processor, makes of the minus key and the full stop.
LOOK_ALIKES = str.maketrans(dict.fromkeys("ー‐‑‒–—―", "-") | {"。": ".", "・": "/", "⁄": "/", "∞": "inf"})
TRUTH = {"true": 1, "false": 0}


@dataclass(frozen=True)
class Number:
    """`margin` is what rounding may have taken from it, if it was typed to two decimal places or more."""

    value: float
    margin: float = 0.0

    def fits(self, token: Token) -> bool:
        if isinstance(token, str):
            return False
        if not math.isfinite(token):
            return self.value == token or (math.isnan(token) and math.isnan(self.value))
        return abs(self.value - token) <= self.margin + 1e-5


Reading = list[Number | str]


@dataclass(frozen=True)
class Judgement:
    """`typed` is the answer as it was understood."""

    is_right: bool
    mistake: str | None
    typed: Answer


def judge(posed: Posed, text: str) -> Judgement:
    """Raises UserError for a text that is no answer, or may mean two things. That is not held against the learner."""
    found = readings(text, posed.topic.skill)
    known = [(None, posed.right), *((None, also) for also in posed.also_right), *posed.wrong.items()]
    for reading in found:
        for mistake, answer in known:
            if _fits(reading, answer):
                return Judgement(mistake is None, mistake, answer)
    if _may_have_decimal_commas(text, found[0], posed.right):
        raise UserError(_("A comma may separate two numbers here, or be part of one. Write decimals as in `2.5`."))
    tokens = tuple(map(_token, min(found, key=lambda reading: abs(len(reading) - len(posed.right.tokens)))))
    typed = Answer(tokens[0] if len(tokens) == 1 else tokens if isinstance(posed.right.value, tuple) else list(tokens))
    return Judgement(False, posed.problem.diagnose(tokens) if posed.problem.diagnose else None, typed)


def readings(text: str, skill: Skill) -> list[Reading]:
    """The plainest first. There are more where a comma may be a decimal one, or a slash may end a row."""
    if len(text) > LONGEST_TEXT:
        raise UserError(_("No answer is longer than {count} characters.").format(count=LONGEST_TEXT))
    tidy = WRAPPING.sub(" ", " ".join(half_width(text).casefold().split()))
    if (name := NAMING.match(tidy)) and name[1] not in _spellings(skill.words):
        tidy = tidy[name.end() :]
    if skill.form == "line":
        tidy = LINE.sub(" ", tidy)
    if not re.search(rf"[\w∞]|[{BRACKETS}]", tidy):
        raise UserError(_("Type your answer first."))
    versions = [tidy, re.sub(" / |・", " ", tidy)]
    if DECIMAL_COMMA.search(text):
        versions.append(DECIMAL_COMMA.sub(".", tidy))
    found = []
    for version in dict.fromkeys(versions):
        with suppress(UserError):
            found.append(_read(version, skill))
    return found or [_read(tidy, skill)]  # which raises, and says what could not be read


def _may_have_decimal_commas(text: str, reading: Reading, right: Answer) -> bool:
    """Whether it is the right answer if some of its commas are decimal and some are not, as in `3,7,3,5`."""
    if not re.search(r"[0-9],[0-9]", text) or right.has_words or not right.is_finite:
        return False
    split = [float(part) for token in right.tokens for part in token_text(token).split(".")]
    is_bare_whole = re.fullmatch(r"\s*-?\d+,0+\s*", text) and _fits(reading[:1], right)
    return bool(is_bare_whole) or _fits(reading, Answer(split))


def _read(text: str, skill: Skill) -> Reading:
    spellings = _spellings(skill.words)
    words = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    refusal = r"|[a-z]*(?:error|exception)" if ERROR in skill.words else ""
    # The words are taken out first, since the long vowel of エラー is also what the minus key types.
    pieces = re.split(f"({words}{refusal})", _without_filler(text, skill))
    found: Reading = []
    for at, piece in enumerate(pieces):
        found += [spellings.get(piece, ERROR)] if at % 2 else _numbers(piece.translate(LOOK_ALIKES), skill)
    return found


def _spellings(words: Sequence[str]) -> dict[str, Number | str]:
    spellings: dict[str, Number | str] = {name: Number(value) for name, value in TRUTH.items()}
    for language in available_languages():
        with using_language(language):
            # Translators: other ways to type the answers "error" and "axis", with spaces between them.
            others = {ERROR: _("exception fails").split(), "axis": _("dim dimension").split()}
            for word, said in own_words().items():
                if word in words:
                    spellings |= {half_width(each).casefold(): word for each in [said, *others.get(word, [])]}
    return spellings | {word.casefold(): word for word in words}


def _without_filler(text: str, skill: Skill) -> str:
    for language in available_languages():
        with using_language(language):
            # Translators: words that may stand around an answer and add nothing, with spaces between them.
            for filler in _("a an the it is raises").casefold().split():
                if filler not in skill.words:
                    text = re.sub(rf"(?<![a-zа-яё]){re.escape(filler)}(?![a-zа-яё])", " ", text)
    return text


def _numbers(text: str, skill: Skill) -> list[Number]:
    pattern, found, at = re.compile(f"({NUMBER})|{SEPARATOR}"), [], 0
    while at < len(text):
        if not (match := pattern.match(text, at)):
            raise UserError(_unreadable(text[at:], skill))
        if match[1]:
            found.append(_number(match[1].replace(" ", ""), skill))
        at = match.end()
    return found


def _number(text: str, skill: Skill) -> Number:
    above, slash, below = text.partition("/")
    if slash and not float(below):
        raise UserError(_unreadable(text, skill))
    places = len(text.partition(".")[2]) if re.fullmatch(r"[-+]?\d*\.\d+", text) else 0
    return Number(float(above) / float(below or 1), 0.5 * 10**-places if places >= 2 else 0.0)


def _unreadable(rest: str, skill: Skill) -> str:
    quoted = rest[:20].replace("`", "'")
    message = _("`{text}` could not be read. Type the result itself: nothing that you type is run.").format(text=quoted)
    if not skill.words:
        return message
    words = ", ".join(f"`{token_text(word)}`" for word in skill.words)
    return message + " " + _("Besides numbers, an answer may have: {words}.").format(words=words)


def _fits(reading: Reading, answer: Answer) -> bool:
    return len(reading) == len(answer.tokens) and all(
        typed == token if isinstance(typed, str) else typed.fits(token)
        for typed, token in zip(reading, answer.tokens, strict=True)
    )


def _token(typed: Number | str) -> Token:
    if isinstance(typed, str):
        return typed
    return int(typed.value) if float(typed.value).is_integer() else typed.value
