"""Canvas, Blackboard and manaba, by the names and tables that their source or documentation gives."""

import csv
import io

import openpyxl
import pytest

from support.classes import LESSON, answered, download
from support.submissions import solved

FIFTEEN, ELEVEN = answered(), answered("view_strides")
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW: 03_view (901),Strides (902),Current Score
    Points Possible,,,,,5.00,100.00,19.00,(read only)
"Sample, Ada",41,1001,ada,A,3,,,
"Mock, Ben, Jr.",42,1002,ben,A,3,50,,
"""


@pytest.fixture
def course(due_course):
    return due_course


@pytest.fixture
def collect(course, tmp_path):
    return lambda entries, *options: course.teach("collect", 3, download(tmp_path / "all.zip", entries), *options)


def test_canvas_gets_its_own_column_and_scale(course, collect):
    course.enrol(GRADEBOOK)
    collect({"sampleada_41_9001_a.ipynb": FIFTEEN})
    course.teach("grade")
    assert course.table("--format", "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW: 03_view (901)"],
        ["Points Possible", "", "", "", "", "100"],
        ["Sample, Ada", "41", "1001", "ada", "A", "83.33"],
    ]
    assert [row[-1] for row in course.table("--format", "canvas", "--column", "quiz")] == ["Quiz (7)", "5", "4.17"]
    assert "Quiz (7); HW" in course.run("export", "--format", "canvas", "--column", "Exam").refused()
    assert (course.column("last_name")["ben"], course.column("first_name")["ben"]) == ("Mock", "Ben, Jr.")


def test_gaps_between_lessons_never_become_blank_cells(course, monkeypatch):
    course.enrol(GRADEBOOK)
    course.teach("init", "--lessons", "02_strides")
    for student, lesson in [("ada", LESSON), ("ada", "02_strides"), ("ben", LESSON)]:
        course.hand_in(student, solved(lesson), lesson=lesson)
    course.teach("grade")
    rest = course.root / f"out.rest-of-{LESSON}.csv"
    for layout in ("canvas", "moodle"):
        assert [row[-2:] for row in course.table("--format", layout) if "ada" in row or "ben" in row] == [
            ["16", "83.33" if layout == "canvas" else "15"]
        ]
        *_header, last = csv.reader(io.StringIO(rest.read_text(encoding="utf-8-sig")))
        assert "ben" in last
        assert float(last[-1]) > 0
    course.table(LESSON, "--format", "canvas")
    assert not rest.exists()


def test_canvas_names_keep_their_combining_marks(course, collect):
    course.enrol('id,name\nh1,"शर्मा, राम"\nh2,"शर्मा, रमा"\nt1,"ใจดี, สมศักดิ์"\n')
    collect({"शर्माराम_41_9001_a.ipynb": FIFTEEN, "ใจดีสมศักดิ์_42_9002_a.ipynb": ELEVEN})
    assert course.scores() == {"h1": 15, "t1": 11}


def test_a_suffix_is_no_first_name(course):
    course.enrol('id,name\nj,"Joe Smith, Jr."\n')
    assert (course.column("last_name"), course.column("first_name")) == ({"j": "Joe Smith, Jr."}, {"j": ""})


def test_blackboard_takes_the_last_attempt_and_its_time(course, collect):
    course.enrol("Username,Name\na_sample,Ada Sample\nben,Ben Mock\ncy,Cy Third\n")
    receipt = "Name: Ben Mock (ben)\nDate Submitted: Friday, January 15, 2027 11:00:00 AM EST\n"
    collect(
        {
            "HW_3_a_sample_attempt_2027-01-14-17-00-00_b.ipynb": ELEVEN,
            "HW_3_a_sample_attempt_2027-01-09-17-00-00_z.ipynb": FIFTEEN,
            "HW_3_ben_attempt_2027-01-15-11-00-00_work.ipynb": FIFTEEN,
            "HW_3_ben_attempt_2027-01-15-11-00-00.txt": receipt,
            "HW_3_cy_attempt_2027-01-10-11-00-00.txt": "Name: Cy Third (cy)\nNo files were attached.",
        }
    )
    assert (course.scores(), course.held()) == ({"a_sample": 11, "ben": 13.2}, {"cy"})


def test_manaba_brings_its_own_table_of_times(course, collect):
    course.enrol("学籍番号,氏名\n2701,見本 花子\n2702,仮名 太郎\n")
    book, table = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ["コース名", "テンソル"],
        [],
        ["ユーザID", "学籍番号", "氏名", "ロール", "提出", "提出日時"],
        ["t01", "", "先生 例", "担当教員", "未提出", ""],
        ["u01", "2701", "見本 花子", "履修生", "提出済", "2027-01-15 23:00:00"],
        ["u02", "2702", "仮名 太郎", "履修生", "提出済", "2027-01-16 01:00:00"],
        ["#end"],
    ]:
        book.active.append(row)
    book.save(table)
    said = collect(
        {"2701@u01@課題.ipynb": FIFTEEN, "2702@u02/03_view.ipynb": ELEVEN, "reportlist.xlsx": table.getvalue()}
    )
    assert said.strip() == "03_view: collected 2 submissions (2 new)."
    assert course.scores() == {"2701": 15, "2702": 9.2}
