"""Find what a student wrote in answer to each question. In doubt, words are an answer: a person will read them.

The further from the question they stand, and the more code there is around them, the longer they must be.
"""

import ast
import keyword
import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tensorkata_grader.intake.cells import FENCED, Blueprint, Cell
from tensorkata_grader.intake.notes import Note
from tensorkata_grader.intake.parsing import parse_python

# Japanese has no spaces, so two of its characters count as a word. Names that are called or indexed are none.
WORD = re.compile(r"[\u3040-\u9fff]{1,2}|(?<![\w.])[^\W\d_]+(?![\w(\[]|\.\w)")
# Words in a row, as code that merely fails to compile does not have them.
SENTENCE = re.compile(rf"(\b(?!(?:{'|'.join(keyword.kwlist)}) )[^\W\d]+ +){{2}}\w+,? +\w|[\u3040-\u9fff]{{8}}")
HEADING = re.compile(r"^#+ \S+( +\S+){0,4} *$", re.MULTILINE)
ONLY_WORDS = re.compile(r"(?!(import|from|del|assert) )\w+( \w+)+")
TEXT_MAGIC = re.compile(r"%%(markdown|html|latex)\b")
LOOSE_STATEMENTS = (ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign)
SENTENCE_WORDS, PASSAGE_WORDS, LONG_PASSAGE_WORDS = 4, 9, 15
SHOWS_TEXT = {"print", "display", "Markdown", "HTML", "Latex", "textwrap", "dedent"}

Found = dict[Cell, str]


def written_answers(
    cells: Sequence[Cell], blueprint: Blueprint, notes: list[Note]
) -> tuple[dict[str, str | None], dict[str, list[Cell]]]:
    """By question: the text, or None if there is none, and the cells that it came from."""
    found = {question: _beside(cells, blueprint, question) for question in blueprint.questions}
    taken = {cell for texts in found.values() for cell in texts}
    for question, texts in found.items():
        if _may_point_elsewhere(texts):
            _extend(texts, _elsewhere(cells, blueprint, question, taken))
        homes = (question, None) if Note("stripped") in notes else (question,)
        if len(texts) > 1 or any(cell.cell_type != "markdown" or cell.role not in homes for cell in texts):
            notes.append(Note("words_elsewhere", question, [*texts][-1].number))
    written = {question: "\n\n".join(dict.fromkeys(texts.values())) or None for question, texts in found.items()}
    return written, {question: list(texts) for question, texts in found.items()}


def _beside(cells: Sequence[Cell], blueprint: Blueprint, question: str) -> Found:
    task = f"{question}-task"
    near: list[Cell] = []
    for at, cell in enumerate(cells):
        if cell.role in (question, task):
            near += [cell, *takewhile(lambda other: other.role is None, cells[at + 1 :])]
    placeholders = [source for source, owners in blueprint.wordings.items() if question in owners]

    def new_text(cell: Cell) -> str:
        text = _own_lines(cell, blueprint) if cell.role == task else cell.source
        if cell.role is None and cell.cell_type == "code":
            if not _is_prose(cell):
                text = _words_in_code(cell, text, question, 1, PASSAGE_WORDS)
            elif not _words(text):
                return ""
        for placeholder in placeholders:
            text = text.replace(placeholder, "")
        return text.strip()

    # From the likeliest place to the least: prose below the task, words in a code cell, the task's own cell.
    prose = [cell for cell in near if cell.role == question or (cell.role is None and cell.cell_type != "code")]
    code = [cell for cell in near if cell.role is None and cell.cell_type == "code"]
    texts: Found = {}
    for group in (prose, code, [cell for cell in near if cell.role == task]):
        if _may_point_elsewhere(texts):
            _extend(texts, {cell: text for cell in group if not cell.untouched and (text := new_text(cell))})
    return texts


def _may_point_elsewhere(texts: Found) -> bool:
    """As "See below" does."""
    return sum(map(_words, texts.values())) < SENTENCE_WORDS


def _extend(texts: Found, more: Found) -> None:
    """Code stays in a rebuilt notebook, whose answer has its words already."""
    texts |= {cell: text for cell, text in more.items() if not any(text in known for known in texts.values())}


def _own_lines(cell: Cell, blueprint: Blueprint) -> str:
    given = (source for source, owners in blueprint.wordings.items() if cell.role in owners)
    handed_out = {line.strip() for source in given for line in source.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in handed_out).strip()


def _elsewhere(cells: Sequence[Cell], blueprint: Blueprint, question: str, taken: set[Cell]) -> Found:
    """What stands well above the question is more likely a note on the lesson."""
    asked = next(at for at, cell in enumerate(cells) if cell.role == f"{question}-task")
    found: Found = {}
    for at, cell in enumerate(cells):
        fewest = SENTENCE_WORDS if at >= asked - 1 else LONG_PASSAGE_WORDS
        if not cell.untouched and cell not in taken and (text := _stray_words(cell, blueprint, question, fewest)):
            found[cell] = text
    return found


def _stray_words(cell: Cell, blueprint: Blueprint, question: str, fewest: int) -> str:
    # Splitting, merging and pasting spread the lesson's own words over other cells.
    lines = _own_lines(cell, blueprint).splitlines()
    text = "\n".join(line for line in lines if _words(line) < 2 or line.strip() not in blueprint.text).strip()
    if cell.role in blueprint.exercises and (question not in text or cell.parsed.error):
        return ""  # comments there are about the code
    if cell.cell_type != "code" and not (cell.parsed.statements and cell.code == cell.source):
        prose = FENCED.sub(lambda block: block[1] if parse_python(block[1]).error else "", text)
        prose = HEADING.sub(lambda line: line[0] if _words(line[0]) >= PASSAGE_WORDS else "", prose)
        return text if _is_enough(prose, fewest) or (question in text and _words(prose)) else ""
    if _is_prose(cell):
        return text if SENTENCE.search(text) and _is_enough(text, fewest) else ""
    among_code = LONG_PASSAGE_WORDS if fewest == SENTENCE_WORDS else math.inf
    return _words_in_code(cell, text, question, fewest, among_code)


def _is_prose(cell: Cell) -> bool:
    """Of a code cell. `x is not contiguous` compiles."""
    return bool(cell.parsed.error or ONLY_WORDS.fullmatch(cell.source.strip()))


def _words_in_code(cell: Cell, own_text: str, question: str, fewest: int, fewest_among_code: float) -> str:
    """Its comments and strings, if they are enough words, or if it names the question."""
    if magic := TEXT_MAGIC.match(own_text):
        return own_text[magic.end() :].strip()
    comments = [line.lstrip("# ") for line in own_text.splitlines() if line.lstrip().startswith("#")]
    # The others are code, commented out.
    comments = [line for line in comments if parse_python(line).error or ONLY_WORDS.fullmatch(line)]
    own = [node for node in ast.parse(cell.parsed.python).body if _is_own(node, cell, own_text)]
    texts = [[text for text in _strings(node) if text != question] for node in own]
    passages = ["\n".join(comments), *(text for found in texts for text in found if not text.endswith((":", "=")))]
    whole = "\n".join(filter(None, passages))
    if question in own_text:
        return whole if _words(whole) else ""
    bound = {name for statement in cell.parsed.statements for name in statement.binds}
    if all(_only_shows_text(node, bound) for node in own):
        return whole if _is_enough(whole, fewest) else ""
    return whole if sum(count for count in map(_words, passages) if count > 2) >= fewest_among_code else ""


def _is_own(node: ast.stmt, cell: Cell, own_text: str) -> bool:
    return cell.parsed.python.split("\n")[node.lineno - 1].strip() in own_text or not cell.role


def _only_shows_text(node: ast.stmt, bound: set[str]) -> bool:
    if isinstance(node, ast.FunctionDef):
        return _is_only_text(node)
    if not isinstance(node, LOOSE_STATEMENTS):
        return isinstance(node, ast.Import | ast.ImportFrom)
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return names <= SHOWS_TEXT | bound and (isinstance(node, ast.Expr) or any(_strings(node)))


def _is_only_text(function: ast.FunctionDef) -> bool:
    """Whether it takes nothing, and does no more than hold, return or print a string."""
    names = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    is_plain = all(isinstance(node, ast.Expr | ast.Return | ast.Pass) for node in function.body)
    return is_plain and not function.args.args and names <= SHOWS_TEXT


def _is_enough(text: str, fewest: int) -> bool:
    """Below the question, so is a short sentence, or a picture of handwriting."""
    is_brief_answer = "![" in text or (_words(text) > 1 and text.rstrip().endswith((".", "。")))
    return _words(text) >= fewest or (fewest <= SENTENCE_WORDS and is_brief_answer)


def _strings(node: ast.AST) -> Iterator[str]:
    """In the order of the source. Keys, arguments of magics, and those in working code and assertions are left out."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value.strip()
    elif isinstance(node, ast.FunctionDef):
        yield from (text for line in node.body if _is_only_text(node) for text in _strings(line))
    elif isinstance(node, ast.AsyncFunctionDef | ast.ClassDef | ast.Assert):
        return
    elif not (isinstance(node, ast.Call) and ast.unparse(node.func).startswith("get_ipython()")):
        for child in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
            yield from _strings(child)


def _words(text: str) -> int:
    return len(WORD.findall(text))
