"""One row of the table of errors."""

import re
from dataclasses import dataclass

# Who words an error this way. Our library follows PyTorch, and TensorFlow for scans.
PYTORCH = ("PyTorch", "tensorkata")
SCANS = ("TensorFlow", "tensorkata")
TENSORKATA = ("tensorkata",)
TENSORFLOW = ("TensorFlow",)
NUMPY = ("NumPy",)
PYTHON = ("Python",)


@dataclass(frozen=True)
class Message:
    """`sample` is the text, or the start of it, in one real case.

    `pattern` is a regular expression that finds any case, with single spaces for all white space. In it, `{a}` and
    `{b}` stand for two shapes worth drawing. With no pattern, the sample is matched as it is.
    """

    libraries: tuple[str, ...]
    sample: str
    pattern: str = ""

    @property
    def regex(self) -> re.Pattern[str]:
        pattern = self.pattern or re.escape(self.sample)
        return re.compile(re.sub(r"\{([ab])\}", r"(?P<\1>[(\\[][0-9, ]{0,200}[)\\]])", pattern), re.IGNORECASE)


@dataclass(frozen=True)
class KnownError:
    """One cause, in the words of each library. `cause` (two sentences) and `fix` are Markdown."""

    id: str
    lesson: str
    cause: str
    fix: str
    messages: list[Message]
