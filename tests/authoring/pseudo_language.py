"""Run in a copy of the sources by `test_new_language.py`: translate the course into `xx`, or print all that it says.

`xx` is English in full-width letters, so any ordinary letter left in the output was never given to a translator.
"""

import html
import io
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import get_args

from babel.messages.pofile import write_po

from support import submissions
from support.answers import defined
from support.command import tensorkata
from tensorkata_course import CheckFailed, check, explain, hint, setup, solution, why
from tensorkata_course.build import messages
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.explorers.explorer import Explorer
from tensorkata_course.language import using_language
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.practising.marking import Marking
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.panels import MarkingPanel, SittingPanel
from tensorkata_course.practising.placement import Placement
from tensorkata_course.practising.practice import Practice
from tensorkata_course.practising.selection import built_in_topics
from tensorkata_course.sources import translations
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.prose import format_blocks
from tensorkata_course.workspace import launch
from tensorkata_grader import Outcome, call
from tensorkata_grader.verdict import Problem, Verdict

LITERAL = r"```.*?```|`[^`]*`|\$\$.+?\$\$|\$[^$\n]+\$|\]\([^)]*\)"


def widen(text, kept=LITERAL):
    return re.sub(f"({kept})|[A-Za-z]", lambda match: match[1] or chr(ord(match[0]) + 0xFEE0), text, flags=re.DOTALL)


def translate():
    for domain in messages.templates():
        catalogue = messages.read_catalogue("xx", domain)
        for message in filter(lambda message: message.id, catalogue):
            forms = [widen(form, r"`[^`]*`|\{[^}]*\}") for form in messages._forms(message.id)]
            message.string = tuple(forms) if message.pluralizable else forms[0]
        with messages.catalogue_path("xx", domain).open("wb") as file:
            write_po(file, catalogue)
    tensorkata("translate", "messages").succeeded()
    for lesson in built_in_lessons().values():
        blocks = [replace(block, text=widen(block.text)) for block in lesson.blocks("en").values()]
        lesson.prose_path("xx").write_text(format_blocks(blocks), encoding="utf-8")
        translations.accept(FolderLesson(lesson.folder), "xx", [])


def printed(function, *arguments, **keywords):
    with redirect_stdout(io.StringIO()) as out:
        try:
            function(*arguments, **keywords)
        except (CheckFailed, UserError) as error:
            print(error)
    return out.getvalue()


def visible(page):
    return html.unescape(re.sub(r"<(style|script|pre|code)\b.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL))


def notebooks():
    for lesson in built_in_lessons().values():
        for audience in ("learner", "classroom", "solution"):
            for cell in render_notebook(lesson, "xx", audience)["cells"]:
                yield from [cell["source"]] if cell["cell_type"] == "markdown" else re.findall("# .*", cell["source"])


def cards():
    lesson = built_in_lessons()["03_view"]
    for classroom in (True, False):
        setup("03_view", "xx", classroom=classroom)
        yield from (printed(solution, name) for name in ("why_view_fails", "predict_view_order"))
        yield from (printed(hint, "view_strides") for _ in range(3))
    yield from (printed(check, "predict_view_order", value) for value in (..., 1, [], [[1, 2], [3, 4], [5, 6]]))
    yield from (printed(check, name, 1) for name in ("view_stride", "why_view_fails", 1))
    yield printed(check, "view_strides", lambda *arguments: None)
    slip = lesson.cell("is_contiguous").solved.replace("*=", "+=")
    yield printed(check, "is_contiguous", defined("is_contiguous", slip))
    yield from (printed(why, name) for name in ("is_contiguous",) * 3 + ("predict_view_order", "nest"))
    actual = Outcome(1, line="1", changed=(0, 1), printed="1")
    for problem in (name for names in get_args(Problem) for name in get_args(names)):
        verdict = Verdict("nest", "failed", 1, problem=problem, case=call(), expected=Outcome(2), actual=actual)
        yield from (verdict_card(replace(verdict, hidden=hidden), lesson).text() for hidden in (False, True))


def pictures():
    """Each lesson's explorers with every control used once, its calls of `explain`, and the capstone."""
    for lesson in built_in_lessons().values():
        names = {"__name__": "__main__"}
        exec(render_notebook(lesson, "xx")["cells"][1]["source"], names)
        for cell in lesson.cells:
            *before, last = cell.solved.splitlines() or [""]
            if not last.startswith(("explore.", "explain(", "library", "network = train")):
                with suppress(Exception):
                    printed(exec, cell.solved if "train(" not in last else "", names)
                continue
            printed(exec, "\n".join(before), names)
            yield printed(exec, re.sub(r"^(?!\w+ =)", "_ = ", last), names)
            if isinstance(shown := names.get("_"), Explorer):
                yield from explorer_states(shown)
            elif last == "library":
                yield repr(shown)
    yield printed(explain, "1")


def explorer_states(explorer):
    yield visible(explorer.picture())
    for control in explorer.controls():
        explorer.act(control.name, {"field": "?", "slider": control.size // 2, "toggle": True}.get(control.kind))
        page = explorer.page()
        yield from (visible(page[part]) for part in ("title", "complaint", "picture", "notes", "invitation"))
        yield control.label


def practice():
    """A problem of each skill with its verdict, the placement test's result, and the rest of the widget's pages."""
    memory = Memory(Path("practice.jsonl"))
    with using_language("xx"):
        panels = [SittingPanel(Practice(memory, Random(0), [topic]), Path(), None) for topic in built_in_topics()]
        panels += [SittingPanel(placement := Placement(memory, Random(0)), Path(), None)]
        marking = MarkingPanel(Marking(memory, built_in_lessons()["03_view"], "why_view_fails"))
    for panel in panels:
        panel.act(0, "go", {"answer": "1 * 1"})
        yield visible(panel.page()["complaint"])
        panel.act(0, "give_up", {})
        yield from page_texts(panel, *(["footer"] if panel is panels[0] else []))
    while placement.posed:
        panels[-1].act(panels[-1].turn, "give_up", {})
    marking.act(0, "go", dict.fromkeys(("point0", "point1", "point2"), False))
    yield from (*page_texts(panels[-1]), *page_texts(marking))


def page_texts(panel, *more):
    page = panel.page()
    # Values are in a monospace font, and are code or a library's error.
    result = re.sub(r"<div style=\"display:table;.*?</div></div>", "", page["result"], flags=re.DOTALL)
    yield from map(visible, [result, *(page[part] for part in ("title", "status", "body", *more))])
    for control in page["inputs"] + page["settings"]:
        yield from map(visible, [control["label"], *control["options"].values()])


def terminal():
    launch.launch = lambda *arguments, **options: None
    notebook = submissions.save(submissions.solved(language="xx", is_contiguous="1 +"), Path("inbox/1.ipynb"))
    Path("2.ipynb").write_text("{")
    for command in (
        ["lab", "--lang", "xx", "--dir", "1"],
        ["progress", "--dir", "1"],
        ["progress", "--dir", "2"],
        ["check", notebook, "2.ipynb", "3.ipynb"],
        ["language", "xx", notebook],
        ["language", "1", notebook],
    ):
        result = tensorkata(*command)
        yield (result.out + result.err).replace(str(Path.cwd()), "")
    yield visible(Path("1/00_start.md").read_text(encoding="utf-8"))
    submissions.save(submissions.wrong(language="xx"), Path("3/submitted/1/03_view/03_view.ipynb"))
    for command in (["init", "--lessons", "03_view"], ["grade"], ["feedback"]):
        tensorkata("teach", *command, "--course", "3").succeeded()
    yield visible(Path("3/feedback/1/03_view/03_view.html").read_text(encoding="utf-8"))


if __name__ == "__main__":
    if sys.argv[1] == "translate":
        translate()
    else:
        print(json.dumps([*notebooks(), *cards(), *pictures(), *practice(), *terminal()]))
