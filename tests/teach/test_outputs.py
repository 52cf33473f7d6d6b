"""What leaves the class: feedback, the report and the exports."""

import json
import re
import zipfile

import pytest
from nbconvert.filters import markdown2html

from support.classes import LESSON, QUESTION, Class, download, passes_only_public_cases, secrets_of, text_of
from support.submissions import add, cell, handed_out, solved
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach.report import histogram
from tensorkata_course.teach.similarity import find_likenesses

VIEW = find_lesson(LESSON)
TAG = "<script>alert(1)</script>"
PIXEL = "R0lGODlhAQABAAAAACwAAAAAAQABAAA="
ROSTER = f"""\
Student,ID,SIS User ID,SIS Login ID,Section
"Sample, Ada",41,1001,ada,A
"見本, 花子",42,1002,hanako,A
"Примеров, Иван",43,1003,ivan,B
"=1+1, {TAG}",44,1004,eve,B
"Standin, Finn",45,1005,finn,B
"""
COMPARES_SIZE_ONE = VIEW.cell("is_contiguous").solved.replace("size != 1 and ", "")


def explanation(language):
    return VIEW.text("is_contiguous.mistake.size_one_compared", language)[:20]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Class.new(tmp_path_factory.mktemp("outputs") / "class", tmp_path_factory)
    course.enrol(ROSTER)
    words = f"{TAG} [x](javascript:alert(1)) ![y](https://example.org/y.png) ![z](attachment:z.gif) `a < b`"
    eve = solved(infer_shape=f"def infer_shape(*a):\n    raise KeyError('{TAG}')", why_view_fails=words)
    cell(eve, QUESTION)["attachments"] = {"z.gif": {"image/gif": PIXEL}}
    add(add(eve, TAG, cell_type="raw", before="setup"), TAG, cell_type="markdown", before="setup")
    hanako = handed_out(language="ja")
    cell(hanako, "is_contiguous")["source"] = COMPARES_SIZE_ONE
    works = {
        "sampleada_41_501_03_view.ipynb": solved(is_contiguous=passes_only_public_cases()),
        "見本花子_42_502_課題.ipynb": hanako,
        "Иван Примеров_7_assignsubmission_file/03_view.ipynb": solved(language="ru", is_contiguous=COMPARES_SIZE_ONE),
        "eve_LATE_44_504_x.ipynb": eve,
    }
    path = download(course.root.parent / "all.zip", {name: notebook_text(work) for name, work in works.items()})
    course.teach("collect", LESSON, path)
    course.teach("grade")
    course.score_by_hand("ivan", 2.5, f"Хорошо. {TAG}")
    course.teach("feedback", "--zip", course.root / "feedback.zip")
    course.teach("report")
    return course


@pytest.fixture
def report(course):
    return (course.root / "report.html").read_text(encoding="utf-8")


def test_feedback_is_in_the_students_language(course):
    japanese, russian = course.page("hanako"), text_of(course.page("ivan"))
    assert '<html lang="ja">' in japanese
    for part in ("見本 花子", "提出した解答", COMPARES_SIZE_ONE, "is_contiguous((1,), (2,))", explanation("ja")):
        assert part in text_of(japanese)
    for part in ("15.5 / 18", "2.5 / 3", f"Комментарий преподавателяХорошо. {TAG}", explanation("ru")):
        assert part in russian
    assert "not final" in course.page("ada")
    assert "не окончательный" not in russian


def test_feedback_keeps_the_secrets(course):
    assert "fails a hidden one" in course.page("ada")
    assert [secret for secret in secrets_of(course) if secret in text_of(course.page("ada"))] == []
    unsolved = text_of(course.page("hanako"))
    for exercise in set(VIEW.exercise_ids) - {"is_contiguous"}:
        assert max(VIEW.cell(exercise).solved.splitlines()[-2:], key=len).strip() not in unsolved


def test_pages_fetch_nothing_and_students_text_stays_text(course, report):
    assert text_of(course.page("eve")).count(TAG) == 4  # code, exception, its line, and the words
    for page in (course.page("eve"), course.page("ivan"), report):
        assert "<script" not in page
        assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:href|src)="([^"]*)', page))
    assert f"base64,{PIXEL}" in course.page("eve")


def test_so_it_does_in_formgrader(course):
    notebook = json.loads(course.read("autograded", "eve", f"{LESSON}.ipynb"))
    assert {item["cell_type"] for item in notebook["cells"]} == {"code", "markdown"}
    shown = "".join(markdown2html(item["source"]) for item in notebook["cells"] if item["cell_type"] == "markdown")
    assert text_of(shown).count(TAG) == 3
    assert not re.search(r'<script|"javascript:|src="http', shown)
    assert f"base64,{PIXEL}" in shown
    assert "<" not in "".join(course.query("SELECT first_name, last_name FROM student WHERE id = 'eve'")[0])


def test_the_zip_has_the_names_that_each_lms_takes_back(course):
    with zipfile.ZipFile(course.root / "feedback.zip") as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            "sampleada_41_501_03_view.html": course.page("ada"),
            "見本花子_42_502_03_view.html": course.page("hanako"),
            "Иван Примеров_7_assignsubmission_file_03_view.html": course.page("ivan"),
            "eve_LATE_44_504_03_view.html": course.page("eve"),
        }


def test_the_report(report):
    text = " ".join(text_of(report).split())
    assert "4 of 5 students graded 13 median score" in text
    assert 'aria-label="1 passed, 3 wrong, 0 not attempted"' in report
    assert re.search(rf"2 [^\d]+ size_one_compared {explanation('en')}.*? hanako \(見本 花子\), ivan", text)
    assert "Missing (1) finn (Finn Standin)" in text
    assert re.search(r"view_strides the model solution ada \(Ada Sample\), eve .*?, ivan", text)


def test_bars_cover_every_score():
    assert histogram([0, 0.5, 2, 3.5], 2) == [("0", 2), ("1", 0), ("2", 2)]
    bars = histogram(list(range(101)), 100)
    assert (bars[0], bars[-1], sum(count for _label, count in bars)) == (("0–4", 5), ("100", 1), 101)


def test_only_substantial_answers_that_are_one_program_are_alike():
    model = VIEW.cell("view_strides").solved
    disguised = re.sub(r"\bruns\b", "серии", model).replace(":\n", ':  # mine\n    """Mine."""\n', 1) + "\nprint(1)"
    other = model.replace("runs.pop()", "runs.pop(0)")
    answers = {
        "a": disguised,
        "b": other,
        "c": other.replace("left", "rest"),
        "d": "def f(:",
        "e": model.replace("//", "/"),
    }
    found = find_likenesses(VIEW, "view_strides", answers)
    assert [(item.students, item.is_model_solution) for item in found] == [(["a"], True), (["b", "c"], False)]
    assert find_likenesses(VIEW, "channels_first", dict.fromkeys("ab", VIEW.cell("channels_first").solved)) == []


def test_the_canvas_export(course):
    assert course.table("--format", "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", LESSON],
        ["Points Possible", "", "", "", "", "18"],
        ["Sample, Ada", "41", "1001", "ada", "A", "13"],
        ["'=1+1, ‹script›alert(1)‹/script›", "44", "1004", "eve", "B", "13"],
        ["見本, 花子", "42", "1002", "hanako", "A", "0"],
        ["Примеров, Иван", "43", "1003", "ivan", "B", "15.5"],
    ]
    assert (course.root / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent,")


def test_the_moodle_export_has_only_rows_that_moodle_can_map(course, tmp_path):
    course = course.copy(tmp_path / "class")
    course.hand_in("stranger", solved())
    course.teach("grade")
    assert "left out (1):\n  stranger" in course.teach("export", "--format", "Moodle")
    header, *rows = course.table("--format", "moodle", "--finished-only")
    assert header == ["First name", "Last name", "Username", "ID number", LESSON]
    assert {row[2]: row[4] for row in rows} == {"hanako": "0", "ivan": "15.5"}
    assert "Choose from" in course.run("export", "--format", "pdf").refused()


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_a_failure_of_stock_nbgrader_is_not_a_zero(course, tmp_path):
    course = course.copy(tmp_path / "class")
    course.hand_in("finn", solved())
    with course.gradebook() as gradebook:
        gradebook.add_submission(LESSON, "finn")  # as far as it gets before a notebook stops it
    assert (course.column()["finn"], course.column("status")["finn"]) == ("", "not graded")
