"""Answers with a source that Python can find again, as a notebook's have."""

import linecache
from itertools import count
from textwrap import dedent

from tensorkata_course.card import parts_text
from tensorkata_course.checking.finding_words import finding_parts
from tensorkata_course.notebook.setup_cell import setup_names
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_grader import judge_answer

_cells = count()


def cell(source):
    return dedent(source).strip("\n")


def defined(name, source, **given):
    text, filename = cell(source), f"<test cell {next(_cells)}>"
    linecache.cache[filename] = (len(text), None, [f"{line}\n" for line in text.split("\n")], filename)
    names = setup_names() | {"__name__": "__main__"} | given
    exec(compile(text, filename, "exec"), names)
    return names[name]


def verdict_on(name, answer, **given):
    """`answer` is a function, or its source."""
    lesson = lesson_with(name)
    answer = defined(name, answer, **given) if isinstance(answer, str) else answer
    return judge_answer(lesson.key(name), answer, lambda: lesson.fresh(name))


def said(verdict, kind):
    """The text of each finding of one kind."""
    lesson = lesson_with(verdict.exercise)
    return [parts_text(finding_parts(it, verdict, lesson)) for it in verdict.findings if it.kind == kind]
