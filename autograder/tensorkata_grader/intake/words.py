"""Find what a student wrote in answer to each question. In doubt, words are an answer: a person will read them."""

import ast
import keyword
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
TEXT_MAGIC = re.compile(r"%%(markdown|html|latex)\b")
LOOSE_STATEMENTS = (ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign)
SENTENCE_WORDS, PASSAGE_WORDS = 4, 8
SHOWS_TEXT = {"print", "display", "Markdown", "HTML", "Latex"}

Found = dict[Cell, str]


def written_answers(
    cells: Sequence[Cell], blueprint: Blueprint, notes: list[Note]
) -> tuple[dict[str, str | None], dict[str, list[Cell]]]:
    """By question: the text, or None if there is none, and the cells that it came from."""
    found = {question: _beside(cells, blueprint, question) for question in blueprint.questions}
    if not all(found.values()):
        taken = {cell for texts in found.values() for cell in texts}
        rest = (cell for cell in cells if not cell.untouched and cell not in taken)
        anywhere = {cell: text for cell in rest if (text := _stray_words(cell, blueprint))}
        found = {question: texts or anywhere for question, texts in found.items()}
    for question, texts in found.items():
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
        if cell.role is None and cell.cell_type == "code" and cell.parsed.statements:
            text = _words_in_code(cell, text, is_near=True)
        for placeholder in placeholders:
            text = text.replace(placeholder, "")
        return text.strip()

    # From the likeliest place to the least: prose below the task, words in a code cell, the task's own cell.
    prose = [cell for cell in near if cell.role == question or (cell.role is None and cell.cell_type != "code")]
    code = [cell for cell in near if cell.role is None and cell.cell_type == "code"]
    for group in (prose, code, [cell for cell in near if cell.role == task]):
        if texts := {cell: text for cell in group if not cell.untouched and (text := new_text(cell))}:
            return texts
    return {}


def _own_lines(cell: Cell, blueprint: Blueprint) -> str:
    given = (source for source, owners in blueprint.wordings.items() if cell.role in owners)
    handed_out = {line.strip() for source in given for line in source.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in handed_out).strip()


def _stray_words(cell: Cell, blueprint: Blueprint) -> str:
    """The student's prose in a cell that is not beside the question."""
    text = _own_lines(cell, blueprint)
    if cell.role in blueprint.exercises and (cell.cell_type != "code" or cell.parsed.error):
        return ""
    if cell.cell_type != "code" and not (cell.parsed.statements and cell.code == cell.source):
        return text if WORD.search(FENCED.sub("", text)) else ""
    if cell.parsed.error:
        return text if SENTENCE.search(text) else ""
    return _words_in_code(cell, text, is_near=False)


def _words_in_code(cell: Cell, own_text: str, *, is_near: bool) -> str:
    """Its comments and strings. The more else the cell holds, and the further away it is, the longer they must be."""
    if magic := TEXT_MAGIC.match(own_text):
        return own_text[magic.end() :].strip()
    comments = [line.lstrip("# ") for line in own_text.splitlines() if line.startswith("#")]
    comments = [line for line in comments if parse_python(line).error]  # the others are code, commented out
    loose = [item for item in ast.parse(cell.parsed.python).body if isinstance(item, LOOSE_STATEMENTS)]
    strings = [text for item in loose for text in _strings(item) if not cell.role or text[:20] in own_text]
    passages = ["\n".join(comments), *strings]
    whole = "\n".join(passages).strip()
    code = (item for item in cell.parsed.statements if not item.is_import)
    if cell.role is None and all(item.reads <= SHOWS_TEXT and not item.is_definition for item in code):
        is_enough = _words(whole) >= (1 if is_near else SENTENCE_WORDS) or re.search(r"\w[.。]$", whole)
    else:
        is_enough = sum(count for count in map(_words, passages) if count > 2) >= (
            SENTENCE_WORDS if is_near else PASSAGE_WORDS
        )
    return whole if is_enough else ""


def _strings(node: ast.AST) -> Iterator[str]:
    """In the order of the source, but for the keys of dictionaries and the arguments of magics."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value.strip()
    elif not (isinstance(node, ast.Call) and ast.unparse(node.func).startswith("get_ipython()")):
        for child in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
            yield from _strings(child)


def _words(text: str) -> int:
    return len(WORD.findall(text))
