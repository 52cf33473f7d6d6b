"""Rosters and dates, as people and their programs save them."""

from datetime import datetime

import openpyxl
import pytest

from tensorkata_course.errors import UserError
from tensorkata_course.teach import tables
from tensorkata_course.teach.dates import find_zone, read_time
from tensorkata_course.teach.listings import roster_listings
from tensorkata_course.teach.roster import Roster, Student

CLEAN = (
    "First name,Last name,ID number,Email address\nAda,Sample,007,ada@example.org\n花子,見本,s2,hanako@example.org\n"
)
ADA = Student("007", "Ada", "Sample", "ada@example.org", number="007")
HANAKO = Student("s2", "花子", "見本", "hanako@example.org", number="s2")


def read_roster(path, encoding):
    return [row.student for row in roster_listings(path, tables.read_table(path, encoding))]


@pytest.fixture
def read(tmp_path):
    def read(*texts, saved_as="utf-8", encoding="utf-8"):
        roster = Roster()
        for text in texts:
            (tmp_path / "roster.csv").write_bytes(text.encode(saved_as))
            roster.merge(read_roster(tmp_path / "roster.csv", encoding))
        return list(roster.students.values())

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Tensors, spring term\nName,Dr Placeholder\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("First name,Last name,ID number,Email address", "FIRST_NAME,surname,Id Number,E-mail"),
        CLEAN.replace("First name,Last name,ID number,Email address", "名,姓,IDナンバー,メールアドレス"),
        CLEAN.replace("First name,Last name,ID number,Email address", "Имя,Фамилия,Индивидуальный номер,Почта"),
        CLEAN + CLEAN,
        CLEAN.replace("Ada", "Ada\0\u00a0"),
        CLEAN + "Total: 2\n",
        CLEAN.replace("address", "address,Grade") + "Total,,,,30\n",
        f"```\n{CLEAN}```\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == [ADA, HANAKO]


def test_another_encoding_is_named_and_never_guessed(read):
    with pytest.raises(UserError, match=r"--encoding.*cp932.*cp1251"):
        read(CLEAN, saved_as="cp932")
    assert read(CLEAN, saved_as="cp932", encoding="cp932") == [ADA, HANAKO]


def test_a_workbook_keeps_the_zeros_that_excel_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Spring term"], [], *(line.split(",") for line in CLEAN.splitlines())]:
        sheet.append(row)
    sheet["C4"], sheet["C4"].number_format = 7, "000"
    book.save(tmp_path / "roster.xlsx")
    roster = Roster()
    roster.merge(read_roster(tmp_path / "roster.xlsx", "utf-8"))
    assert list(roster.students.values()) == [ADA, HANAKO]


def test_a_canvas_gradebook_is_a_roster(read):
    assert read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (17)\n,,,,,Manual Posting\n    Points Possible,,,,,5\n"
        '"Sample, Ada",4021,007,asample,A,3\n"Student, Test",4099,,8f2c,A,\n'
    ) == [Student("asample", "Ada", "Sample", "", "4021", "asample", "007", "A")]


def test_a_moodle_worksheet_is_a_roster(read):
    assert read("Identifier,Full name,Email address\nParticipant 31,Ada Sample,ada@example.org\n") == [
        Student("ada", "", "Ada Sample", "ada@example.org", participants=["31"])
    ]


def test_a_second_roster_updates_and_adds_but_drops_nobody(read):
    second = "Email,Username,Name\nADA@example.org,asample,Ada Married\nben@example.org,ben,Ben Mock\n"
    ada, hanako, ben = read(CLEAN, second)
    assert (ada.id, ada.name, ada.login, ada.number, hanako, ben.id) == (
        "007",
        "Ada Married",
        "asample",
        "007",
        HANAKO,
        "ben",
    )


def test_namesakes_and_shared_addresses_stay_separate_people(read):
    text = "Name,Email\nAda Sample,ada@a.example\nAda Sample,ada@b.example\n"
    assert [student.id for student in read(text, text)] == ["ada", "ada-2"]
    twins = "id,name,email\nt1,Ann Twin,home@example.org\nt2,Bea Twin,home@example.org\n"
    assert [(student.id, student.name) for student in read(twins, twins)] == [("t1", "Ann Twin"), ("t2", "Bea Twin")]
    assert [student.name for student in read(twins, twins.replace("t1,Ann", "t3,Cy"))] == [
        "Ann Twin",
        "Bea Twin",
        "Cy Twin",
    ]


def test_an_id_is_safe_as_a_folder(read):
    assert [student.id for student in read("id,name\n../../x,A\na/b,B\nCON,C\n")] == ["x", "a-b", "CON_"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("Ada,Sample\nBen,Mock\n", "no header row"),
        ("id,name\n", "lists no students"),
        ("id,name\n1,Ada\n\n1,Ben\n", "row 4: '1' is also in row 2"),
        ("name\nAda Sample\nAda Sample\n", "an id of their own"),
        ("id,name\n2.02701E+11,Ada\n", "rounded the id"),
        ('id,name,notes\n1,Ada,"shy\n2,Ben,', "row 2: a quotation mark"),
    ],
)
def test_an_unclear_roster_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_an_oversized_roster_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(UserError, match="too large"):
        read(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-05 23:59",
        "2027-01-05",
        "2027/1/5 23:59",
        "05.01.2027 23:59",
        "2027-01-05T14:59:00Z",
        "2027-01-05 14:59:00.000000 UTC",
        "2027-01-05 17:59 +03:00",
        "2027-01-05 17:59 UTC+3",
        "Tuesday, 5 January 2027, 11:59 PM",
        "Jan 5, 2027 at 11:59pm",
        "2027年 01月 5日(火曜日) 23:59",
        "вторник, 5 января 2027, 23:59",
    ],
)
def test_a_time_reads_the_same_however_it_is_written(text):
    assert read_time(text, find_zone("Asia/Tokyo")) == datetime(2027, 1, 5, 14, 59)


def test_an_hour_alone_has_no_minutes_and_summer_time_counts():
    assert read_time("5 July 2027 11 pm", find_zone("Europe/Berlin")) == datetime(2027, 7, 5, 21, 0)


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2027",
        "27/01/15",
        "January 5",
        "17:00",
        "soon",
        "9999-12-31 23:00 -05:00",
        "2027-13-01",
        "2027-01-05 10:00 CST",
        "",
    ],
)
def test_an_unclear_time_is_refused(text):
    with pytest.raises(UserError, match="Write it as"):
        read_time(text, find_zone("UTC"))


def test_a_time_needs_a_zone():
    with pytest.raises(UserError, match="--timezone"):
        read_time("2027-01-05 23:59", None)
