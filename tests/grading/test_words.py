"""A written answer reaches a person wherever it stands, and a notebook without one is not put before anybody."""

import pytest

from support.submissions import add, cell, handed_out, solved, split, strip
from tensorkata_course.notebook.rebuild import rebuild
from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.sources.catalogue import find_lesson

LESSON, QUESTION = find_lesson("03_view"), "why_view_fails"
WORDS = "The transposed tensor is not in row order in memory, so no single stride can walk through it"
JAPANESE = "転置するとメモリ上の順序が変わるため、ビューを作れません"
RIGHT = LESSON.cell("is_contiguous").solved


def unanswered(**sources):
    return solved(**{QUESTION: cell(handed_out(), QUESTION)["source"]} | sources)


def code(source, **place):
    return add(unanswered(), source, **place)


def prose(source, **place):
    return add(unanswered(), source, cell_type="markdown", **place)


IN_CODE = {
    "a string": '"{}"',
    "a long string": '"""\n{}\n"""',
    "printed": 'print("{}")',
    "a variable": 'answer = "{}"\nprint(answer)',
    "the question's name": QUESTION + ' = "{}"',
    "given to check": f'check("{QUESTION}", "{{}}")',
    "an f-string": 'print(f"{} {{x.t().stride()}}")',
    "displayed": 'from IPython.display import Markdown\ndisplay(Markdown("{}"))',
    "a comment": "# {}",
    "a comment on a demonstration": "# {}\nx.t().view(6)",
    "a docstring": 'def my_answer():\n    """{}"""',
    "bare": "{}",
    "a magic": "%%markdown\n{}",
}
PLACES = {"below the question": {"after": QUESTION}, "at the end": {}}
ANSWERED = {
    f"{form}, {place}": (code(source.format(WORDS), **where), WORDS)
    for form, source in IN_CODE.items()
    for place, where in PLACES.items()
} | {
    "prose at the end": (prose(WORDS), WORDS),
    "prose at the end, stripped": (strip(prose(WORDS)), WORDS),
    "in a fence at the end": (prose(f"```\n{WORDS}\n```"), WORDS),
    "a long heading at the end": (prose(f"# {JAPANESE}{JAPANESE}"), JAPANESE),
    "see below": (add(solved(**{QUESTION: "See below"}), f"print('{WORDS}')"), WORDS),
    "see the next cell": (add(solved(**{QUESTION: "Answer:"}), f"print('{WORDS}')", after=QUESTION), WORDS),
    "prose at the top": (prose(WORDS, before="opening"), WORDS),
    "prose above the task": (prose("Its strides do not allow it", before=f"{QUESTION}-task"), "strides"),
    "two words at the end": (prose("Not contiguous."), "Not contiguous."),
    "two words printed": (code("print('not contiguous')", after=QUESTION), "not contiguous"),
    "words that compile": (code("x is not contiguous", after=QUESTION), "x is not contiguous"),
    "a picture at the end": (prose("![a.png](attachment:a.png)"), "a.png"),
    "Japanese printed at the end": (code(f"print('{JAPANESE}')"), JAPANESE),
    "Russian at the end": (code("'Шаги не позволяют обойти память'"), "Шаги"),
    "by name, at the top": (code(f"{QUESTION} = 'no stride fits'", after="setup"), "no stride fits"),
    "added to the last text": (unanswered(elsewhere=f"{cell(handed_out(), 'elsewhere')['source']}\n\n{WORDS}"), WORDS),
    "added to a demonstration": (unanswered(**{"explain-view": f"explain(x.t(), view=(6,))\nprint('{WORDS}')"}), WORDS),
}
ORDINARY = {
    f"{source!r}, {place}": code(source, **where)
    for source in (
        "",
        "x.t().view(6)",
        "x.t().view(6",
        "# TODO",
        "import numpy as np",
        "# x.t().reshape(6)",
        "# try it on a transposed tensor\ny = x.t()\ny.stride()",
        "# some numbers to play with\nn = 6",
        "print('strides of the transposed tensor:', x.t().stride())",
        "print(f'shape {x.shape} and strides {x.stride()}')",
        "assert is_contiguous((2,), (1,)), 'a plain row of two has to be contiguous in any case'",
        f"def helper(x):\n    '''{WORDS}'''\n    return x",
        f"hint('{QUESTION}')",
        f"solution('{QUESTION}')",
        "!pip install some packages that I like",
    )
    for place, where in PLACES.items()
} | {
    "untouched": handed_out(),
    "a name at the top": prose("Name: Ada Lovelace, student number 1815", before="opening"),
    "a note on the lesson": prose("Note to self: strides count elements, not bytes.", after="walks"),
    "the last text split in two": split(unanswered(), "elsewhere", 200),
    "a heading at the end": prose("## Scratch work"),
    "a word at the end": prose("Done."),
    "a word printed at the end": code("print('done')"),
    "comments in an answer": unanswered(is_contiguous=f"# {WORDS}\n'''{WORDS}'''\n{RIGHT}"),
    "comments on a helper": code(f"# {WORDS}\nn = x.numel()", before="is_contiguous"),
}


@pytest.mark.parametrize("form", ANSWERED)
def test_a_written_answer_is_found_and_put_where_nbgrader_looks(form):
    notebook, words = ANSWERED[form]
    assert words in find_work(LESSON, notebook).written[QUESTION]
    assert words in cell(rebuild(LESSON, notebook, "en"), QUESTION)["source"]


@pytest.mark.parametrize("form", ORDINARY)
def test_an_unanswered_question_stays_unanswered(form):
    assert find_work(LESSON, ORDINARY[form]).written == {QUESTION: None}
