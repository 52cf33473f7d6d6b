"""Downloads from a running Moodle, and the scores that its own records give."""

import csv
import json
import os
import zipfile
from pathlib import Path

import pytest

from support.classes import LESSON, download

MOODLE = Path(__file__).with_name("moodle")
EXPECTED = json.loads((MOODLE / "expected.json").read_bytes())
INDIVIDUAL = {email: one["score"] for email, one in EXPECTED["individual"].items() if one["score"] is not None}
GROUPS = {email: group["score"] for group in EXPECTED["group"].values() for email in group["members"]}
ZIPS = ["individual-folders.zip", "individual-folders-server-utc.zip"]


@pytest.fixture
def course(due_course):
    due_course.teach("init", "--due", EXPECTED["due"])
    return due_course


def enrol(course, roster="participants.csv"):
    course.teach("init", "--roster", MOODLE / roster)


def collect(course, archive, worksheet=None):
    sheet = ["--worksheet", MOODLE / worksheet] if worksheet else []
    return course.teach("collect", LESSON, MOODLE / archive, *sheet)


def by_email(course):
    scores, emails = course.scores(), course.column("email")
    return {emails[student]: score for student, score in scores.items()}


def worksheet(course):
    header, *rows = course.table("--format", "moodle-worksheet")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def edited(name, folder, *replacements):
    text = (MOODLE / name).read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("archive", ZIPS)
@pytest.mark.parametrize("order", ["roster both", "roster zip both", "both zip roster", "zip both", "zip roster sheet"])
def test_every_score_is_right_in_any_order_and_only_the_draft_is_held(course, archive, order):
    steps = {
        "roster": lambda: enrol(course, "grade-export.csv" if "utc" in archive else "participants.csv"),
        "zip": lambda: (collect(course, archive), course.teach("grade")),
        "both": lambda: collect(course, archive, "individual-worksheet.csv"),
        "sheet": lambda: collect(course, "individual-worksheet.csv"),
    }
    for step in order.split():
        steps[step]()
    assert by_email(course) == INDIVIDUAL
    assert [course.column("email")[student] for student in course.held()] == ["dana@example.com"]
    assert len(course.query("SELECT * FROM submitted_assignment")) == len(INDIVIDUAL) + 1


@pytest.mark.parametrize(("archive", "zone"), [(ZIPS[0], "Asia/Tokyo"), (ZIPS[1], "UTC")])
def test_without_the_worksheet_lateness_that_hangs_on_the_zone_is_held(course, archive, zone):
    enrol(course)
    collect(course, archive)
    assert [course.scores()[student] for student in ("ada", "jose", "sukarno")] == [15, 10, 14]
    assert {"hanako", "alena", "siobhan"} <= course.held()
    assert "in an unknown time zone" in course.teach("review")
    course.teach("decide", LESSON, "--timezone", zone)
    assert course.held() == {"alex.lee1", "alex.lee2"}
    assert [course.scores()[student] for student in ("hanako", "alena", "siobhan")] == [14, 12.2, 11.4]


def test_a_draft_is_settled_either_way_and_the_decision_can_be_undone(course):
    collect(course, ZIPS[0], "individual-worksheet.csv")
    course.teach("grade")
    assert "1 held" in course.teach("export")
    assert "`teach undo 3`" in course.settle("--reject")
    assert course.column("status")["dana"] == "missing"
    assert not (course.root / "submitted" / "dana").exists()
    course.teach("undo", 3)
    course.settle("--accept")
    assert course.scores()["dana"] == 10
    assert "No grade is held" in course.teach("review")


def test_show_traces_a_grade(course):
    enrol(course)
    collect(course, ZIPS[0], "individual-worksheet.csv")
    course.teach("grade")
    cal, emil = (" ".join(course.teach("show", LESSON, who).split()) for who in ("Cal Lateclick", "emil@example.com"))
    for fact in [
        "File: Cal Lateclick_6_assignsubmission_file/03_view.ipynb",
        "participant 6 has their name",
        "Handed in: 2026-12-18 09:00 JST, by row 16 of individual-worksheet.csv",
        "Deadline: 2026-12-15 23:59 JST",
        "view_strides 4 / 4 passed",
        "Late penalty 5.4",
        "Score 9.6 / 18",
    ]:
        assert fact in cal
    assert "Deadline: 2026-12-19 23:59 JST, by the extension in row 11" in emil
    assert "could be alex.lee1" in course.run("show", LESSON, "Alex Lee").refused()


@pytest.mark.parametrize("order", ["roster both", "roster zip both", "zip both", "roster zip"])
def test_each_member_of_a_group_gets_its_grade(course, order):
    course.teach("init", "--due", "none")
    for step in order.split():
        if step == "roster":
            enrol(course)
        else:
            collect(course, "group-folders.zip", "group-worksheet.csv" if step == "both" else None)
            course.teach("grade")
    assert by_email(course) == GROUPS
    assert not course.held()


def test_a_groups_number_is_not_a_participants(course):
    enrol(course, "individual-worksheet.csv")  # where Max, who handed in nothing, is participant 1
    collect(course, "group-folders.zip")
    assert course.scores() == {}
    course.teach("decide", LESSON, "--match", "Team A=ada,hanako")
    assert course.scores() == {"ada": 15, "hanako": 15}


def test_a_group_is_marked_once_and_gets_one_file_of_feedback(course):
    collect(course, "group-folders.zip", "group-worksheet.csv")
    course.teach("grade")
    course.score_by_hand("hanako", 2, "Good <b>work</b>")
    rows = worksheet(course)
    assert [rows[f"Participant {number}"]["Grade"] for number in (38, 39, 45)] == ["17", "17", "10"]
    assert "why_view_fails: 2/3 (Good &lt;b&gt;work&lt;/b&gt;)" in rows["Participant 38"]["Feedback comments"]
    course.teach("feedback", "--zip", course.root / "feedback.zip")
    with zipfile.ZipFile(course.root / "feedback.zip") as archive:
        assert sorted(name.partition("_assign")[0] for name in archive.namelist()) == ["Team A_1", "Team B_2", "班 3_3"]


@pytest.mark.parametrize("order", ["both", "zip both", "roster both"])
def test_anonymous_marking(course, order):
    for step in order.split():
        if step == "roster":
            enrol(course)
        else:
            collect(course, "blind-folders.zip", "blind-worksheet.csv" if step == "both" else None)
    course.teach("grade")
    grades = {identifier: int(row["Grade"]) for identifier, row in worksheet(course).items()}
    assert grades == {identifier: one["score"] for identifier, one in EXPECTED["blind"].items()}
    assert not course.held()


def test_the_worksheet_goes_back_scaled_and_otherwise_as_it_came(course, tmp_path):
    comment = ('2026, 10:00 AM",-,', '2026, 10:00 AM",-,See me. [tensorkata] 3/18')
    sheet = edited("individual-worksheet.csv", tmp_path, ("18.00", "100.00"), comment)
    assert "No Moodle worksheet" in course.run("export", "--format", "moodle-worksheet").refused()
    collect(course, ZIPS[0], sheet)
    course.teach("grade")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        given = {row["Identifier"]: row for row in csv.DictReader(file)}
    rows = worksheet(course)
    assert {row["Email address"]: float(row["Grade"]) for row in rows.values()} == {
        email: round(score / 18 * 100, 2) for email, score in INDIVIDUAL.items()
    }
    ours = {"Grade": "", "Feedback comments": ""}
    assert all(row | ours == given[identifier] | ours for identifier, row in rows.items())
    assert rows["Participant 10"]["Feedback comments"].startswith("See me. [tensorkata] 15/18; predict_view_order: 1/1")
    assert rows["Participant 6"]["Feedback comments"].endswith("Handed in 3 days late: −5.4")


def test_the_grade_import_has_no_blank_and_no_invented_column(course):
    enrol(course)
    collect(course, ZIPS[0], "individual-worksheet.csv")
    course.teach("grade")
    header, *rows = course.table("--format", "moodle")
    assert header == ["First name", "Last name", "Email address", LESSON]
    assert {row[2]: float(row[3]) for row in rows} == INDIVIDUAL


def test_a_teacher_is_dropped_for_good_until_that_is_undone(course):
    enrol(course)
    course.teach("drop", "teacher@example.com")
    enrol(course, "grade-export.csv")
    enrol(course)
    assert "teacher" not in course.column()
    assert ("teacher",) not in course.query("SELECT id FROM student")
    course.teach("undo", 2)
    assert "teacher" in course.column()


def test_a_worksheet_of_another_assignment_is_refused(course):
    refusal = course.run("collect", LESSON, MOODLE / ZIPS[0], "--worksheet", MOODLE / "blind-worksheet.csv").refused()
    assert "another assignment" in refusal
    assert "Nothing is recorded" in course.teach("undo")


def test_a_worksheet_in_another_zone_holds_only_what_hangs_on_it(course):
    course.teach("init", "--due", "2026-12-15 14:59")
    collect(course, ZIPS[0], "individual-worksheet.csv")
    assert {"hanako", "rae"} <= course.held()
    assert course.scores()["ada"] == 15
    course.settle("worksheet")
    assert by_email(course) == INDIVIDUAL


def test_a_submission_that_the_zip_lacks_is_held(course, tmp_path):
    with zipfile.ZipFile(MOODLE / ZIPS[0]) as archive:
        entries = {one.filename: (archive.read(one), one.date_time) for one in archive.infolist()}
    partial = download(tmp_path / "some.zip", {name: entry for name, entry in entries.items() if "Ada" not in name})
    collect(course, partial, "individual-worksheet.csv")
    assert course.held() == {"ada", "dana"}
    collect(course, ZIPS[0])
    assert by_email(course) == INDIVIDUAL


@pytest.mark.parametrize("order", [1, -1])
def test_work_that_a_later_worksheet_no_longer_has_is_held(course, tmp_path, order):
    header, ada, *rest = (MOODLE / "individual-worksheet.csv").read_text(encoding="utf-8").splitlines()
    gone = ada.replace("Submitted for grading", "No submission").replace('"Saturday, 12 December 2026, 10:00 AM"', "-")
    (tmp_path / "before.csv").write_text(f"{header}\n{gone}", encoding="utf-8")
    os.utime(tmp_path / "before.csv", (0, 0))
    (tmp_path / "after.csv").write_text("\n".join([header, gone, *rest]), encoding="utf-8")
    for files in [(ZIPS[0], "individual-worksheet.csv"), (tmp_path / "before.csv",)][::order]:
        collect(course, *files)
    assert course.scores()["ada"] == 15
    collect(course, tmp_path / "after.csv")
    assert course.held() == {"ada", "dana"}


def test_a_grade_that_moodle_would_ignore_is_named(course, tmp_path):
    locked = edited(
        "individual-worksheet.csv", tmp_path, ('Yes,"Saturday, 12 December 2026, 10:00 AM', 'No,"2026-12-12 10:00')
    )
    collect(course, ZIPS[0], locked)
    course.teach("grade")
    assert "will ignore these (1):\n  ada (Ada Sample)\n" in course.teach("export", "--format", "moodle-worksheet")


ADA = 'ada@example.com,"Submitted for grading'


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Entwurf"])
def test_a_draft_made_later_or_a_status_in_other_words_is_held(course, tmp_path, status):
    changed = edited("individual-worksheet.csv", tmp_path, (ADA, f'ada@example.com,"{status}'))
    os.utime(changed, (4e9, 4e9))
    collect(course, ZIPS[0], changed)
    if status.startswith("Draft"):
        collect(course, ZIPS[0], "individual-worksheet.csv")
    assert course.held() == {"ada", "dana"}


def test_a_rejected_draft_that_is_then_submitted_is_held(course, tmp_path):
    collect(course, ZIPS[0], "individual-worksheet.csv")
    course.settle("--reject")
    later = edited("individual-worksheet.csv", tmp_path, ("Draft (not submitted)", "Submitted for grading"))
    os.utime(later, (4e9, 4e9))
    collect(course, ZIPS[0], later)
    assert course.held() == {"dana"}
    assert "`teach undo 3`" in course.teach("review")
    course.teach("undo", 3)
    assert course.scores()["dana"] == 10


def test_a_namesake_who_is_not_on_the_roster_earns_nobody_points(course, tmp_path):
    enrol(course)
    own_row = '"Participant 99","Ada Sample",ada@example.com,"No submission"\n"Participant 10","Ada Sample",other@'
    collect(
        course, ZIPS[0], edited("individual-worksheet.csv", tmp_path, ('"Participant 10","Ada Sample",ada@', own_row))
    )
    assert "ada" not in course.scores()
    assert course.held() == {"ada", "dana"}
