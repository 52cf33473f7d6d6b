"""Each way in which a grade could go silently wrong ends right, or held."""

import os
import shutil
from datetime import UTC, datetime

import openpyxl
import pytest

from support.classes import LESSON, QUESTION, answered, download
from support.command import edit, tensorkata
from support.submissions import add, handed_out, solved, wrong
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.sources.catalogue import find_lesson

ROSTER = "id,name,email\nada,Ada Sample,ada@example.org\nben,Ben Mock,ben@example.org\ns3,Ada Other,s3@example.org\n"
FIFTEEN, ELEVEN, THIRTEEN = answered(), answered("view_strides"), answered("infer_shape")
BLANK = notebook_text(handed_out())


def january(day, hour=12):
    return (2027, 1, day, hour, 0, 0)


@pytest.fixture
def course(due_course):
    due_course.enrol(ROSTER)
    return due_course


@pytest.fixture
def collect(course, tmp_path):
    def collect(entries, *options, sheet=None):
        entries = {name: one if isinstance(one, tuple) else (one, january(10)) for name, one in entries.items()}
        if sheet:
            (tmp_path / "sheet.csv").write_text(f"Name,Submitted at\n{sheet}", encoding="utf-8")
            options += ("--worksheet", tmp_path / "sheet.csv")
        return course.teach("collect", LESSON, download(tmp_path / "all.zip", entries), *options)

    return collect


def put(path, text, day):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    os.utime(path, (moment := datetime(*january(day), tzinfo=UTC).timestamp(), moment))


def zipped(tmp_path, entries):
    return download(tmp_path / "own.zip", entries).read_bytes()


# ---- Whose it is


def test_a_full_name_is_not_the_student_whose_id_starts_it(course, collect):
    collect({"Ada Other.ipynb": ELEVEN, "Ben Stranger.ipynb": FIFTEEN})
    assert course.scores() == {"s3": 11}
    assert course.held() == {"ben"}
    course.settle("--ignore")
    assert not course.held()


def test_a_renumbered_roster_moves_no_grade(course, collect, tmp_path):
    course.enrol("id,name\n1,Cy First\n2,Di Second\n3,Ed Third\n")
    collect({"Di Second.ipynb": ELEVEN, "Ed Third.ipynb": FIFTEEN})
    (tmp_path / "new.csv").write_text("id,name\n1,Di Second\n2,Ed Third\n")
    assert "'1' belongs to Cy First, not Di Second" in course.run("init", "--roster", tmp_path / "new.csv").refused()
    assert course.scores() == {"2": 11, "3": 15}
    course.teach("undo", 2)
    course.teach("init", "--roster", tmp_path / "new.csv")
    assert course.scores() == {"1": 11, "2": 15}


def test_a_second_match_moves_the_points_and_the_marks(course, collect):
    entries = {"mine.ipynb": notebook_text(solved())}
    collect(entries, "--match", "mine=ada")
    course.teach("grade")
    course.score_by_hand("ada", 2, "Good.")
    course.teach("feedback")
    collect(entries, "--match", "mine=ben")
    assert course.scores() == {"ben": 17}
    assert not list(course.root.glob("*/ada"))
    assert ("ben", QUESTION, None, "Good.") in course.records()[1]
    course.teach("undo", 4)
    assert course.scores() == {"ada": 17}


def test_an_id_that_may_have_gone_to_a_namesake_is_held(course, collect):
    course.enrol("id,name\n1,Park Jiho\n2,Di Second\n")
    collect({"1.ipynb": ELEVEN, "2.ipynb": FIFTEEN})
    course.enrol("id,name\n1,Park Seoyeon\n2,Di Middle Second\n")
    assert (course.scores(), course.held()) == ({"2": 15}, {"1"})
    course.settle("--accept")
    assert course.scores() == {"1": 11, "2": 15}


def test_a_match_covers_the_files_that_had_that_name_then(course, collect):
    collect({"03_view.ipynb": FIFTEEN}, "--match", "03_view.ipynb=ada")
    collect({"03_view.ipynb": ELEVEN}, "--match", "03_view.ipynb=ben")
    assert course.scores() == {"ada": 15, "ben": 11}
    collect({"03_view.ipynb": (THIRTEEN, january(12))})
    assert (course.scores(), course.held()) == ({}, {"ada", "ben"})
    course.teach("decide", LESSON, "--match", "03_view.ipynb=ada")
    assert course.scores() == {"ada": 13, "ben": 11}


def test_a_name_matched_to_a_second_student_puts_its_first_file_in_doubt(course, collect):
    collect({"mine.ipynb": ELEVEN}, "--match", "mine=ada")
    assert "Left without a file (1):\n  ada" in collect({"mine.ipynb": FIFTEEN}, "--match", "mine=ben")
    assert (course.scores(), course.held()) == ({}, {"ada", "ben"})
    course.settle("--match")
    assert course.scores() == {"ada": 11, "ben": 15}


def test_points_by_hand_do_not_outlast_the_file(course, collect):
    collect({"mine.ipynb": ELEVEN}, "--match", "mine=ada")
    course.teach("decide", LESSON, "ada", "--score", 17)
    course.teach("decide", LESSON, "--match", "mine=ben")
    assert course.scores() == {"ben": 11}


def test_marks_come_back_with_the_file_that_they_were_given_to(course, collect):
    collect({"ada.ipynb": notebook_text(solved())})
    course.teach("grade")
    course.score_by_hand("ada", 2, "Good.")
    collect({"ada.ipynb": (ELEVEN, january(11))})
    course.teach("grade")
    course.teach("undo", 3)
    assert course.scores() == {"ada": 17}
    assert ("ada", QUESTION, None, "Good.") in course.records()[1]


def test_a_folder_that_is_moved_by_hand_does_not_count_twice(course, collect):
    collect({"ada.ipynb": FIFTEEN})
    course.teach("grade")
    (course.root / "submitted" / "ada").rename(course.root / "submitted" / "ben")
    assert (course.scores(), course.held()) == ({"ben": 15}, {"ada"})
    course.settle("--reject")
    assert (course.scores(), course.held()) == ({"ben": 15}, set())


def test_every_sheet_of_a_roster_is_enrolled(course, tmp_path):
    book = openpyxl.Workbook()
    for group in "xy":
        sheet = book.create_sheet(group)
        sheet.append(["ID", "Name"])
        sheet.append([f"{group}1", f"Student of {group}"])
    book.save(tmp_path / "groups.xlsx")
    course.teach("init", "--roster", tmp_path / "groups.xlsx")
    assert {"x1", "y1"} < course.column().keys()


def test_zips_and_worksheets_each_have_their_encoding(course, tmp_path):
    course.enrol("id,name\nivan,Иван Примеров\n")
    own = zipped(tmp_path, {"XXXX.ipynb": ELEVEN}).replace(b"XXXX", "課表".encode("cp932"))
    path = download(tmp_path / "all.zip", {"Y" * 13 + ".ipynb": FIFTEEN, "ben.zip": own})
    path.write_bytes(path.read_bytes().replace(b"Y" * 13, "Иван Примеров".encode("cp866")))
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Name,Submitted at\nИван Примеров,2027-01-16 09:00\nBen Mock,2027-01-10\n", encoding="utf-8-sig")
    assert "--zip-encoding" in course.run("collect", 3, path, "--worksheet", sheet, "--encoding", "cp866").refused()
    course.teach("collect", 3, path, "--worksheet", sheet, "--zip-encoding", "cp866")
    assert course.scores() == {"ivan": 13.2, "ben": 11}


# ---- Which file counts


def test_backups_and_old_copies_do_not_count(course, tmp_path):
    earlier = answered(view_strides=find_lesson(LESSON).stub("view_strides"))
    for student, name in [("ada", "backups/2027-01-12/03_view.ipynb"), ("ben", "03_view-Copy1.ipynb")]:
        put(tmp_path / "in" / student / "03_view.ipynb", FIFTEEN, 10)
        put(tmp_path / "in" / student / name, ELEVEN if student == "ada" else earlier, 12)
    course.teach("collect", LESSON, tmp_path / "in")
    assert course.scores() == {"ada": 15, "ben": 15}


def test_a_later_file_with_less_in_it_is_held_but_an_earlier_one_is_not(course, collect):
    less = answered(view_strides=find_lesson(LESSON).stub("view_strides"))
    collect({"ada.ipynb": FIFTEEN, "ben.ipynb": FIFTEEN})
    collect({"ada.ipynb": (less, january(12)), "ben.ipynb": (less, january(8))})
    assert (course.scores(), course.held()) == ({"ben": 15}, {"ada"})


def test_two_different_solutions_handed_in_together_are_held(course, collect):
    collect({"ada/a.ipynb": ELEVEN, "ada/b.ipynb": THIRTEEN})
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.teach("decide", LESSON, "ada", "--file", "b.ipynb")
    assert course.scores() == {"ada": 13}
    collect({"ada/c.ipynb": (FIFTEEN, january(12))})
    assert course.scores() == {"ada": 15}


def test_all_of_a_zipped_workspace_is_read(course, collect, tmp_path):
    other = notebook_text(solved("01_tensors"))
    workspace = {f"w/{number:02}.ipynb": other + " " * number for number in range(11)} | {"w/z.ipynb": FIFTEEN}
    collect({"ada.zip": zipped(tmp_path, workspace)})
    assert course.scores() == {"ada": 15}


def test_of_attempts_dated_in_their_names_the_last_counts(course, collect):
    collect({"ada_2027-01-08.ipynb": FIFTEEN, "ada_2027-01-09.ipynb": THIRTEEN, "ada_2027-01-07.ipynb": ELEVEN})
    assert course.scores() == {"ada": 13}


@pytest.mark.parametrize("later", [BLANK, notebook_text({**handed_out(), "cells": [], "metadata": {}})])
def test_what_holds_no_work_does_not_displace_work(course, collect, later):
    collect({"ada.ipynb": FIFTEEN})
    course.hand_in("ben", solved(), "2027-01-10 00:00:00 UTC")
    course.teach("grade")
    collect({"ada.ipynb": (later, january(20))})
    course.hand_in("ben", solved(), "2027-01-20 00:00:00 UTC").write_text(later, encoding="utf-8")
    assert course.scores() == {"ada": 15, "ben": 15}


def test_a_damaged_file_after_real_work_is_held(course, collect):
    collect({"ada.ipynb": ELEVEN})
    collect({"ada.ipynb": (FIFTEEN[:5000], january(12))})
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.settle("--file")
    assert course.scores() == {"ada": 11}


def test_a_pdf_is_held_until_a_person_scores_it(course, collect):
    collect({"ada.pdf": "%PDF"}, sheet="Ada Sample,2027-01-16 09:00")
    assert (course.scores(), course.held()) == ({}, {"ada"})
    assert "0 to 18" in course.run("decide", LESSON, "ada", "--score", "19").refused()
    course.teach("decide", LESSON, "ada", "--score", "10,5")
    assert course.scores() == {"ada": 8.7}
    collect({"ada.ipynb": FIFTEEN}, sheet="Ada Sample,2027-01-17 09:00")
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.settle("--accept")
    assert course.scores() == {"ada": 11.4}


# ---- When it came


def test_adding_one_notebook_to_an_unzipped_download_makes_nobody_late(course, tmp_path):
    put(tmp_path / "in" / "ada.ipynb", FIFTEEN, 20)
    course.teach("collect", LESSON, tmp_path / "in")
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.teach("decide", LESSON, "--on-time")
    put(tmp_path / "in" / "ben.ipynb", ELEVEN, 21)
    course.teach("collect", LESSON, tmp_path / "in")
    assert (course.scores(), course.held()) == ({"ada": 15}, {"ben"})


def test_worksheet_rows_that_disagree_or_match_nobody(course, collect):
    rows = "Ada Sample,2027-01-17\nAda Sample,2027-01-10\nBen Mock,2027-01-09\nBen Mock,2027-01-10\nA. Other,2027-01-16"
    said = collect({"ada.ipynb": FIFTEEN, "ben.ipynb": ELEVEN, "s3.ipynb": (THIRTEEN, january(25))}, sheet=rows)
    assert "ada (Ada Sample): row 2, row 3" in said
    assert "match nobody (1):\n  row 6: A. Other" in said
    assert (course.scores(), course.held()) == ({"ben": 11}, {"ada", "s3"})
    course.teach("decide", LESSON, "--match", "A. Other=s3")
    assert course.scores() == {"ben": 11, "s3": 11.2}


def test_days_are_those_of_the_calendar_and_an_extension_can_come_first(course):
    course.teach("init", "--timezone", "Europe/Berlin", "--due", "2026-10-24 23:59")
    assert "due 2026-10-26 23:59 CET" in course.teach("extend", LESSON, "ada", 2)
    course.hand_in("ada", solved(), "2026-10-26 22:30:00 UTC")
    course.hand_in("ben", solved(), "2026-10-25 22:30:00 UTC")
    assert course.scores() == {"ada": 15, "ben": 13.2}


def test_timestamps_may_name_their_zone(course):
    course.hand_in("ada", solved(), "2027-01-15 23:00:00.000000 JST")
    course.hand_in("ben", solved(), "2027-01-15 11:00:00.000000 EST")
    assert course.scores() == {"ada": 15, "ben": 13.2}


def test_what_is_changed_in_nbgrader_or_by_hand_is_evidence_too(course, collect):
    collect({"ada.ipynb": FIFTEEN, "ben.ipynb": ELEVEN}, sheet="Ada Sample,2027-01-17\nBen Mock,2027-01-17")
    course.teach("grade")
    with course.gradebook() as gradebook:
        gradebook.grant_extension(LESSON, "ada", days=1)
    (course.root / "submitted" / "ben" / LESSON / "timestamp.txt").write_text("2027-01-15 10:00:00 UTC")
    assert course.scores() == {"ada": 13.2, "ben": 11}
    (course.root / "submitted" / "ada" / LESSON / f"{LESSON}.ipynb").write_text(THIRTEEN, encoding="utf-8")
    assert course.scores() == {"ada": 11.2, "ben": 11}


# ---- Scores that have gone stale


def test_a_mended_helper_holds_a_score_by_hand(course):
    def with_helper(body):
        answer = "def infer_shape(*args):\n    return helper(*args)"
        return add(solved(infer_shape=answer), f"def helper(*args):\n    return {body}", before="infer_shape")

    course.hand_in("ada", with_helper("()"))
    course.teach("grade")
    course.score_by_hand("ada", 1, answer="infer_shape")
    course.hand_in("ada", with_helper("args[0]"))
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.score_by_hand("ada", 1.5, answer="infer_shape")
    assert course.scores() == {"ada": 14.5}


def test_a_failure_for_want_of_a_module_is_held(course):
    course.hand_in(
        "ada", solved(infer_shape="from not_installed import infer\n\ndef infer_shape(*args):\n    return infer(*args)")
    )
    assert (course.scores(), course.held()) == ({}, {"ada"})
    course.settle("--accept")
    assert course.scores() == {"ada": 13}


def test_new_points_of_a_private_lesson_take_back_its_scores(tmp_path, course, monkeypatch):
    monkeypatch.undo()
    tensorkata("author", "new", tmp_path / "sums").succeeded()
    course.teach("init", "--lessons", tmp_path / "sums")
    lesson = find_lesson(str(tmp_path / "sums"))
    course.hand_in("ada", solved(lesson), lesson="sums")
    course.teach("grade")
    before = int(course.column("score", "sums")["ada"])
    edit(course.root / "lessons" / "sums" / "exercises.py", "forbidden=", "points=9, forbidden=")
    assert course.column("status", "sums")["ada"] == "changed since grading"
    assert "teach init --lessons sums" in course.run("grade").refused()
    course.teach("init", "--lessons", "sums")
    assert course.column("score", "sums")["ada"] == ""
    course.teach("grade")
    assert int(course.column("score", "sums")["ada"]) == before - lesson.points("shape_after_sum") + 9


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_a_failed_autograde_leaves_no_answers_to_grade(course):
    course.hand_in("ada", solved()).write_text("{")
    with course.gradebook() as gradebook:
        gradebook.add_submission(LESSON, "ada")  # as far as it gets
    assert "For a person to grade" not in course.teach("grade")
    assert course.records() == ([], [])
    assert course.held() == {"ada"}


# ---- The record itself


def test_a_handout_that_was_cut_short_is_written_again(course):
    handout = course.root / "release" / LESSON / f"{LESSON}.ipynb"
    whole = handout.read_bytes()
    handout.write_bytes(b"")
    course.teach("init")
    assert handout.read_bytes() == whole


@pytest.mark.parametrize("lost", ["evidence", "evidence/0001-roster.json"])
def test_a_record_that_has_lost_entries_is_refused_and_nothing_is_removed(course, collect, lost):
    collect({"ada.ipynb": FIFTEEN})
    course.teach("grade")
    shutil.move(course.root / lost, course.root.parent / "moved")
    assert "Restore it from a backup" in course.run("export").refused()
    shutil.move(course.root.parent / "moved", course.root / lost)
    assert course.column()["ada"] == "15"


def test_undoing_a_download_takes_its_worksheet_along_and_back(course, collect):
    collect({"ada.ipynb": FIFTEEN}, sheet="Ada Sample,2027-01-16")
    course.teach("undo", 2)
    assert set(course.column("status").values()) == {"missing"}
    course.teach("undo", 5)
    assert course.scores() == {"ada": 13.2}
    assert "no entry 99" in course.run("undo", 99).refused()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Say what you decide"),
        (["--reject"], "Name the student"),
        (["ada", "--file", "nothing"], "one of their files"),
        (["ada", "--time", "27/01/15"], "more than one day"),
        (["ada", "--reject", "--score", "3"], "cannot go with"),
        (["ben", "--on-time"], "No file of ben"),
        (["--match", "ghost=ada"], "nothing is from 'ghost'"),
        (["--timezone", "Tokio"], "no time zone"),
    ],
)
def test_an_unclear_decision_is_refused_and_not_recorded(course, options, cause):
    course.hand_in("ada", wrong(LESSON, "infer_shape"))
    entries = course.teach("undo")
    assert cause in course.run("decide", LESSON, *options).refused()
    assert course.teach("undo") == entries
