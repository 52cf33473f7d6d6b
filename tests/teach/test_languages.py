"""`teach` speaks the current language, and nothing that it stores or exports depends on that."""

import ast
import json
import re
import shlex
from itertools import cycle
from typing import get_args

import pytest

from support.classes import LESSON, QUESTION, Class, answered, download, run_each_notebook_once
from support.command import ROOT
from support.submissions import solved
from tensorkata_course.card import columns
from tensorkata_course.language import using_language
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach import classroom, downloads, migration
from tensorkata_course.teach.evidence.record import Entry, Kind
from tensorkata_course.teach.review import state_text
from tensorkata_course.teach.standings import State
from tensorkata_course.teach.summary import plural_count

TEACH = ROOT / "course" / "tensorkata_course" / "teach"
SQL_MODULES = ("gradebook.py", "rubrics.py")
# Stored or compared, and translated where they are shown; or read by a program.
NOT_MESSAGES = {
    *("not graded", "changed since grading", "set aside", "on time", "due from"),
    *("work in another lesson", "another notebook", "no notebook"),
    *("this computer", "which file", "no file", "not listed", "stray row"),
    *("an extension in ", "removal from ", "not readable: ", "a brace is left open"),
    '    import runpy; runpy.run_path("',
    *("1 answer to grade", " answers to grade", "Points Possible", "First name", "Last name", "BEGIN EXCLUSIVE"),
    "assignment duedate timestamp student_id last_name first_name email raw_score late_submission_penalty",
    '=TITLE (ID)"',
}
PHRASE = re.compile(r"[A-Za-z']{2}[,.:;]? \(?[A-Za-z]|^[A-Z][a-z]+[.:]$")
SCRIPTS = {"ja": "[ぁ-ヿ一-鿿]", "ru": "[А-яё]"}


def english_in(node):
    """The phrases that go through no catalogue. A constant may hold a stored one, since it cannot hold a message."""
    if isinstance(node, ast.Constant):
        return [node.value] if isinstance(node.value, str) and PHRASE.search(node.value) else []
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_message = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext")
    is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and node.col_offset == 0
    if is_docstring or is_message or is_constant:
        return []
    parts = node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node)
    return [phrase for part in parts for phrase in english_in(part)]


def test_no_phrase_is_hard_coded():
    assert english_in(ast.parse('def f(): return Summary(f"{n} grades held", _("No page"))')) == [" grades held"]
    paths = [path for path in TEACH.rglob("*.py") if path.name not in SQL_MODULES]
    found = {(path.name, phrase) for path in paths for phrase in english_in(ast.parse(path.read_bytes()))}
    assert {(name, phrase) for name, phrase in found if phrase not in NOT_MESSAGES and phrase[0] != "<"} == set()


def test_no_message_is_fixed_at_import():
    def at_import(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "ngettext"):
            return True
        is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
        return any(map(at_import, [node.args] if is_function else ast.iter_child_nodes(node)))

    assert [path.name for path in TEACH.rglob("*.py") if at_import(ast.parse(path.read_bytes()))] == []


@pytest.mark.parametrize("language", SCRIPTS)
def test_every_stored_word_is_translated_when_shown(language):
    names = "NOT_A_NOTEBOOK TOO_LARGE LINK DAMAGED_IN_ZIP DAMAGED_ZIP TOO_MANY NOT_READABLE"
    with using_language(language):
        states = {state_text(state) for state in get_args(State)}
        shown = [*states, *(Entry(kind).kind_text for kind in get_args(Kind))]
        shown += [downloads.problem_text(getattr(downloads, name)) for name in names.split()]
        shown += [Entry("students", source=one).source_text for one in (classroom.GRADEBOOK, migration.SOURCE)]
    assert len(states) == len(get_args(State))
    assert [text for text in shown if not re.search(SCRIPTS[language], text)] == []


def test_points_take_the_plural_of_the_number_that_is_shown():
    assert [plural_count(points) for points in (0, 1, 0.999, 1.5, 21.0)] == [0, 1, 1, 2, 21]


# ---- A term with many kinds of hold

STUDENTS = "ada ben cy di ed flo gus hal ivy jo kim lu"
SHEET = """Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission),Feedback comments
Participant 1,Ada Q1,Submitted for grading,2027-01-15 23:59,,18,2027-01-17 12:00,
Participant 2,Ben Q2,Draft (not submitted),2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 3,Cy Q3,Submitted for grading,2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 4,Di Q4,No submission,2027-01-15 23:59,,18,-,
Participant 5,Ed Q5,Eingereicht,2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 6,Flo Q6,Submitted for grading,2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 7,Gus Q7,Submitted - Extension granted until: 2027-01-20 23:59,2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 8,Hal Q8,Submitted for grading,2027-01-15 23:59,,18,2027-01-10 12:00,
Participant 99,Zed Q99,Submitted for grading,2027-01-15 23:59,,18,2027-01-10 12:00,
"""
TYPED = f"{STUDENTS} zed max x y Participant submitted attempts csv zip ipynb pdf txt timestamp sheet roster JST"
NAMES = "Moodle Canvas LMS ID CSV JSON Jupyter tensorkata nbgrader TITLE"
LITERAL = re.compile(
    r"^    tensorkata .*|`[^`]*`|--[a-z-]+|\S*/\S+|[0-9a-f]{8}|\S+_assignsubmission\S+"
    r"|\b(decide|extend|excuse|points|drop|undo) [\w -]+"  # an entry's source is the command that was typed
    r"|\((Grades|Map)[^)]*\)|Excluded|Email address|STUDENT|moodle-worksheet|03_view|-check",
    re.MULTILINE,
)


def term(course, given, languages):
    """What each command printed, with its language. They take `languages` in turn."""
    said, turns = [], cycle(languages)

    def teach(command, *paths, is_refused=False):
        with using_language(language := next(turns)):
            result = course.run(*shlex.split(command), *paths)
        text = result.refused() if is_refused else result.succeeded()
        if not command.startswith(("init", "grade")):
            said.append((language, command, text.replace(str(course.root), "/1").replace(str(given), "/2")))

    teach("init --due '2027-01-15 23:59' --late-penalty 10 --grace 5 --roster", given / "roster.csv")
    teach("collect 3", given / "1.zip", "--worksheet", given / "sheet.csv")
    teach("collect 3", given / "2.zip")
    course.hand_in("lu", solved(), "x")
    teach("grade")
    teach("review")
    for student in ("ada", "flo", "gus", "hal"):
        teach(f"show 3 {student}")
    (course.root / "submitted" / "lu" / LESSON / f"{LESSON}.ipynb").unlink()
    for command in ("decide 3 ben --accept", "decide 3 gus --score 5", "extend 3 ada 1", "excuse 3 cy", "drop di"):
        teach(command)
    for command in ("points 3 view_strides 0", "review", "undo 9", "undo", "export"):
        teach(command)
    for layout in ("moodle-worksheet", "moodle", "canvas"):
        teach(f"export --format {layout}")
    for command in ("show 3 x", "show x ada", "decide 3", "decide 3 ada --time 1/2/3", "decide 3 --ignore y"):
        teach(command, is_refused=True)
    teach("collect 3", given / "roster.csv", is_refused=True)
    return said


def stored(course):
    record = {path.name: json.loads(path.read_bytes()) | {"recorded": ""} for path in course.root.glob("evidence/*")}
    for entry in record.values():
        entry.get("marks", []).sort(key=str)  # they come in the order of the gradebook's random row ids
    kept = [*course.root.glob("grades*.csv"), *course.root.glob(".tensorkata/contents/*")]
    assert len(kept) == 5
    return record, {path.name: path.read_bytes() for path in kept}, course.records()


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    given = tmp_path_factory.mktemp("given")
    people = [f"{name},{name.title()} Q{at},{name}@x.y" for at, name in enumerate(STUDENTS.split(), 1)]
    (given / "roster.csv").write_text("\n".join(["id,name,email", *people]))
    (given / "sheet.csv").write_text(SHEET)
    right, wrong, other = answered(), answered("view_strides"), answered("infer_shape")
    folders = {name: f"{name.title()} Q{at}_{at}_assignsubmission_file" for at, name in enumerate(STUDENTS.split(), 1)}
    files = {"ada/x.ipynb": wrong, "ben/x.ipynb": right, "di/x.ipynb": right, "ed/x.ipynb": right}
    files |= {"flo/x.ipynb": wrong, "flo/y.ipynb": other, "flo/x.zip": "x", "gus/x.ipynb": "{", "hal/x.pdf": "x"}
    named = ((name.partition("/"), text) for name, text in files.items())
    download(given / "1.zip", {f"{folders[who]}/{name}": text for (who, _slash, name), text in named})
    download(given / "2.zip", {"ivy.ipynb": right, "Jo Q10 Zed.ipynb": right, "max.ipynb": right})
    found = {}
    with pytest.MonkeyPatch.context() as monkeypatch:
        run_each_notebook_once(monkeypatch)
        for languages in (("en",), ("ja", "ru"), ("ru", "ja")):
            course = Class.new(tmp_path_factory.mktemp("term") / "class", tmp_path_factory)
            said = term(course, given, languages)
            found[languages] = course, said, stored(course)
    return found


def said_in(terms, language):
    return [
        (command, text) for _course, said, _stored in terms.values() for one, command, text in said if one == language
    ]


def test_the_record_and_the_exports_are_the_same_in_every_language(terms):
    english, *others = (found for _course, _said, found in terms.values())
    assert others == [english, english]


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_term_is_told_in_one_language(terms, language):
    lesson, said = find_lesson(LESSON), said_in(terms, language)
    assert len(said) == len(said_in(terms, "en"))
    known = {*f"{TYPED} {NAMES}".lower().split(), *lesson.exercise_ids, QUESTION}
    foreign = "|".join(script for name, script in SCRIPTS.items() if name != language)
    for command, text in said:
        assert not re.search(foreign, text), command
        assert set(re.findall("[a-z_]{2,}", LITERAL.sub("", text).lower())) - known == set(), text


def test_the_commands_to_copy_are_the_same_in_every_language(terms):
    def commands(language):
        return sorted(
            line for _, text in said_in(terms, language) for line in text.splitlines() if "  tensorkata " in line
        )

    assert commands("ja") == commands("ru") == commands("en")
    assert {"POINTS", "DATE", "--file", "--accept", "--reject", "--match"} <= {*" ".join(commands("ja")).split()}


def test_show_lines_up_wide_letters(terms):
    _headline, facts, points, *_rest = dict(said_in(terms, "ja"))["show 3 ada"].split("\n\n")
    assert len({columns(re.match(".*?: +", line)[0]) for line in facts.splitlines()}) == 1
    assert len({columns(re.match(r"\S+ +[\d.]+( / \d+)?", line)[0]) for line in points.splitlines()}) == 1


def test_one_open_class_gives_its_reasons_in_the_language_of_the_moment(terms):
    reasons = {}
    with classroom.open_class(terms["ja", "ru"][0].root) as opened:
        for language in ("ja", "ru", "en"):
            with using_language(language):
                ledger = opened.settle(find_lesson(LESSON))
                reasons[language] = ledger.standings["gus"].case.attempt.cause
    assert re.search(SCRIPTS["ja"], reasons["ja"])
    assert re.search(SCRIPTS["ru"], reasons["ru"])
    assert reasons["en"].startswith("The notebook is damaged")
