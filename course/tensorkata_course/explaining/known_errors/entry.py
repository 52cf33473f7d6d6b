"""One row of the table of errors, and the way that its messages are written."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

# Who words an error this way. Our library follows PyTorch, and TensorFlow for scans.
TORCH = ("PyTorch",)
TORCH_TK = ("PyTorch", "tensorkata")
TK = ("tensorkata",)
NUMPY = ("NumPy",)
NUMPY_JAX = ("NumPy", "JAX")
JAX = ("JAX",)
TF = ("TensorFlow",)
TF_TK = ("TensorFlow", "tensorkata")
KERAS = ("Keras",)
PYTHON = ("Python",)

# These patterns, and those made from them, must mean the same in JavaScript.
NUMBER = r"-?\d{1,19}"
SIZES = r"(?:[-\d,x?*l]|none|newaxis){0,200}"
SHAPE = rf"(?:torch\.size\(\[{SIZES}\]\)|[(\[]{SIZES}[)\]]|\d{{1,19}}x\d{{1,19}})"
SPECIAL = re.compile(rf"\{{(\w*):([^}}]*)\}}|({SHAPE}|{NUMBER}|…|¦)")
IGNORED = re.compile(r"""[\s'"`‘’‚“”„«»「」]""")


def squashed(text: str) -> str:
    """`text` without what copying, wrapping and typesetting change: white space, quotes and the case of letters."""
    return IGNORED.sub("", unicodedata.normalize("NFKC", text)).lower()


@dataclass(frozen=True)
class Message:
    """`wording` is one real case. Any number or shape in it stands for all others.

    `{a:(2, 3)}` names a shape, `{n:3}` a number, and `{:word}` is any word. `…` is any text, and all that follows `¦`
    may be missing. `n` and `m` are the two sizes that should have agreed. `line` is code that fails likewise on the
    named shapes, and `wanted` is the shape that its `layer` takes.

    A message that is not `recorded` comes from a release, a device or a call that the corpus does not run.
    `taught_in` is a lesson and a section that teach this case better than those of its entry.
    """

    libraries: tuple[str, ...]
    wording: str
    line: str = ""
    recorded: bool = True
    taught_in: tuple[str, str] | None = None

    @property
    def sample(self) -> str:
        return re.sub(r"\{\w*:([^}]*)\}", r"\1", self.wording).replace("¦", "")

    @property
    def phrases(self) -> list[str]:
        """The words that every case has. Where two messages match, the one with more letters in these is meant."""
        return _phrases(self.wording)

    @property
    def weight(self) -> int:
        return sum(map(len, self.phrases))

    @property
    def pattern(self) -> str:
        """Finds any case in `squashed` text."""
        wording, pieces, done = _squashed_wording(self.wording), [], 0
        for part in SPECIAL.finditer(wording):
            pieces += [re.escape(wording[done : part.start()]), _pattern_of(*part.groups())]
            done = part.end()
        return "".join([*pieces, re.escape(wording[done:]), ")?" * wording.count("¦")])


def unrecorded(
    libraries: tuple[str, ...], wording: str, line: str = "", taught_in: tuple[str, str] | None = None
) -> Message:
    return Message(libraries, wording, line, recorded=False, taught_in=taught_in)


def _squashed_wording(wording: str) -> str:
    return "…".join(map(squashed, wording.split("…")))  # NFKC would turn `…` into three full stops


@cache
def _phrases(wording: str) -> list[str]:
    return SPECIAL.split(_squashed_wording(wording).partition("¦")[0])[:: SPECIAL.groups + 1]


def _pattern_of(name: str | None, example: str | None, unnamed: str | None) -> str:
    text = example or unnamed or ""
    if text in ("…", "¦"):
        return ".{0,400}?" if text == "…" else "(?:"
    pattern = NUMBER if re.fullmatch(NUMBER, text) else SHAPE if re.fullmatch(SHAPE, text) else r"[\w.]{1,60}"
    return f"(?P<{name}>{pattern})" if name else pattern


@dataclass(frozen=True)
class KnownError:
    """One cause, in the words of each library. `cause` (two sentences) and `advice` are Markdown.

    Both must be true of every case, since they are shown where nothing but the wording is known.
    `section` is the block of the lesson that has the heading of the section which teaches it.
    """

    id: str
    lesson: str
    section: str
    cause: str
    advice: str
    messages: list[Message]
