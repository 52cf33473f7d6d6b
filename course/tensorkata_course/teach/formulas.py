"""TeX in Markdown as MathML, which a browser draws with no script. Anyone may have written it."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

MAX_LETTERS, MAX_DEPTH, MAX_LINES = 2000, 40, 40
# Jupyter's Markdown wants the backslash of `\(` doubled.
OPENING = re.compile(r"\$\$?|\\\\?[(\[]|\\begin\{[A-Za-z]+\*?\}")
# A macro can expand to any size.
DEFINES_MACRO = re.compile(
    r"\\((re)?new(command|environment)|providecommand|[egx]?def|let|DeclareMathOperator)(?![A-Za-z])"
)
# What the converter does not know, and the nearest that it does.
REWRITES = [
    (r"\\(begin|end)\{(align|aligned|eqnarray|flalign)\*?\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(gather|gathered|multline)\*?\}", r"\\\1{matrix}"),
    (r"\\label\{[^{}]*\}", ""),
    (r"(?<!\\)%", r"\\%"),  # as a comment, it would hide the rest of the line
]

TOKENS = {"mi", "mn", "mo", "mtext"}
PARTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {"msubsup": 3, "munderover": 3}
LAYOUTS = {"mrow", "msqrt", "mstyle", "mspace", "mtable", "mtr", "mtd", "mphantom", *PARTS}
FLAG, SMALL_LENGTH = "true|false", r"0|[0-3]?\.?(?<=\.)\d{1,4}(em|ex)|[0-3](em|ex|pt|px)"
ATTRIBUTES = {
    **dict.fromkeys(("accent", "accentunder", "displaystyle", "fence", "largeop", "movablelimits", "stretchy"), FLAG),
    **dict.fromkeys(("linethickness", "lspace", "rspace", "minsize", "maxsize", "width"), SMALL_LENGTH),
    "form": "prefix|infix|postfix",
    "mathvariant": "normal",
    "scriptlevel": "[012]",
}
# Chromium draws none of these attributes, and a term that is struck out must not look as if it stood.
STYLES = {
    ("columnalign", "left"): "text-align:left;text-align:-webkit-left",
    ("columnalign", "right"): "text-align:right;text-align:-webkit-right",
    ("notation", "box"): "border:1px solid;padding:.15em",
    **{
        ("notation", strike): "background:linear-gradient(to top left,#0000 46%,currentColor 50%,#0000 54%)"
        for strike in ("updiagonalstrike", "downdiagonalstrike", "updiagonalstrike downdiagonalstrike")
    },
}
RELATIONS = {"=", "≠", "≈", "<", ">", "≤", "≥", "→", "⇒", "+"}


def add_formulas(markdown: MarkdownIt) -> MarkdownIt:
    def render(_renderer: Any, tokens: Any, at: int, _options: Any, _env: Any) -> str:
        return _formula_html(tokens[at].content, tokens[at].markup)

    markdown.inline.ruler.before("escape", "formula", _in_a_line)
    markdown.block.ruler.before("table", "formula", _on_its_own_lines, {"alt": ["paragraph"]})
    markdown.add_render_rule("formula", render)
    return markdown


def _find(text: str, start: int, limit: int) -> tuple[str, int] | None:
    """The opening mark and the end of a formula that starts just there."""
    if not (found := OPENING.match(text, start, limit)):
        return None
    opening, at = found[0], found.end()
    closing = opening.replace("begin", "end").replace("(", ")").replace("[", "]")
    limit = min(limit, at + MAX_LETTERS)
    while (at := text.find(closing, at, limit)) > 0 and closing[0] == "$" and text[at - 1] == "\\":
        at += 1
    tex, end = text[found.end() : at], at + len(closing)
    if at < 0 or not tex.strip() or "`" in tex:
        return None
    if opening == "$" and _is_money(text[max(start - 2, 0) : start], tex, text[end : end + 1]):
        return None
    return opening, end


def _is_money(before: str, tex: str, after: str) -> bool:
    """As in "$5 and $6", "5$ or 6$", "5 $ или 6 $" and "$HOME/$USER"."""
    if after.isdigit() or before[-1:].isdigit():
        return True
    if re.search(r"[\\^_=]", tex):
        return False
    if tex[0].isspace():
        return not tex[-1].isspace() or before.strip().isdigit()
    return tex[-1].isspace() or (tex[-1] in "/:" and after.isalpha())


def _in_a_line(state: StateInline, silent: bool) -> bool:
    if not (found := _find(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.markup, token.content = found[0], state.src[state.pos : found[1]]
    state.pos = found[1]
    return True


def _on_its_own_lines(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Else a line of it that starts with `-` or `=` would be taken for a list or a heading."""
    start = state.bMarks[first] + state.tShift[first]
    if state.sCount[first] - state.blkIndent >= 4 or not (opening := OPENING.match(state.src, start)):
        return False
    if not _is_display(opening[0]):
        return False
    text = state.getLines(first, min(stop, first + MAX_LINES), state.blkIndent, False).lstrip()
    if not (found := _find(text, 0, len(text))) or text[found[1] :].partition("\n")[0].strip():
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.markup, token.content = found[0], text[: found[1]]
        state.line = first + token.content.count("\n") + 1
    return True


def _is_display(opening: str) -> bool:
    return opening != "$" and not opening.endswith("(")


@lru_cache(maxsize=4096)
def _formula_html(source: str, opening: str) -> str:
    """What cannot be converted is shown as it was typed."""
    from latex2mathml.converter import convert_to_element

    tex = source if "begin" in opening else source[len(opening) : -len(opening)]
    for pattern, replacement in REWRITES:
        tex = re.sub(pattern, replacement, tex)
    if "\\\\" in tex and not re.search(r"\\begin\{(?!equation)|\\substack", tex):
        tex = re.sub(r"\\(begin|end)\{equation\*?\}", "", tex)
        tex = rf"\begin{{matrix}}{tex}\end{{matrix}}"  # a browser breaks lines only between a table's rows
    if not DEFINES_MACRO.search(tex):
        with suppress(Exception):  # the converter raises errors of every kind on bad input
            (row,) = convert_to_element(tex, display="block" if _is_display(opening) else "inline")
            if not _is_display(opening):
                return "<wbr>".join(f"<math>{piece}</math>" for piece in _pieces(row))
            return (
                '<span style="display:block;margin:.4em 0;padding:.2em 0;overflow:auto hidden">'
                f'<math display="block">{_mathml(row, 0)}</math></span>'
            )
    return f'<code style="white-space:pre-wrap">{escape(source)}</code>'


def _pieces(row: Element) -> list[str]:
    """A browser never breaks a formula, so one in a line is written in pieces that a narrow screen can wrap."""
    pieces = [""]
    for element in row:
        pieces[-1] += _mathml(element, 1)
        if element.tag == "mo" and unescape(element.text or "") in RELATIONS and element is not row[0]:
            pieces[-1] += "<mrow></mrow>"  # so that it keeps the spacing of an operator between two things
            pieces.append("")
    return list(filter(None, pieces))


def _mathml(element: Element, depth: int) -> str:
    """Written anew from the tags and values listed above. The converter's own writer lets HTML through."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if len(element) < PARTS.get(element.tag, 0):
        raise ValueError("a brace is left open")
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda found: unescape(found[0]), element.text or "")
    tag = element.tag if element.tag in LAYOUTS or (element.tag in TOKENS and not len(element)) else "mrow"
    if tag == "mtext":
        text = re.sub(r"\\([_%&#$ {}])", r"\1", text)
    text = escape("".join(_in_font(letter, element.get("mathvariant", "")) for letter in text))
    if text and tag not in TOKENS:
        text = f"<mtext>{text}</mtext>"
    given = element.attrib.items()
    kept = [
        f' {name}="{value}"' for name, value in given if name in ATTRIBUTES and re.fullmatch(ATTRIBUTES[name], value)
    ]
    kept += [f' style="{STYLES[pair]}"' for pair in given if pair in STYLES]
    parts = [_mathml(child, depth + 1) for child in element]
    if (
        extra := len(parts) - PARTS.get(tag, len(parts))
    ) > 0:  # the converter leaves the base of `\binom{n}{k}^2` loose
        parts[: extra + 1] = [f"<mrow>{''.join(parts[: extra + 1])}</mrow>"]
    return f"<{tag}{''.join(kept)}>{text}{''.join(parts)}</{tag}>"


def _in_font(letter: str, variant: str) -> str:
    """Browsers have bold and script letters only as characters of their own."""
    if variant in ("", "normal"):
        return letter
    font = variant.upper().replace("BOLD-", "BOLD ")
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for candidate in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(candidate)
    return letter
