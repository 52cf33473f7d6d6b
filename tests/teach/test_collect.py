"""From an LMS download to submitted/."""

import os
import zipfile

import pytest

from support.classes import LESSON, download
from support.submissions import handed_out, solved
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.teach import downloads

ROSTER = """\
ID number,First name,Last name,Email address
s01,Ada,Sample,ada@example.org
s02,Ann,Lee,ann1@example.org
s03,Ann,Lee,ann2@example.org
s04,花子,見本,hanako@example.org
s05,Пётр,О'Примеров,petr@example.org
"""
CANVAS_ROSTER = 'Student,ID,SIS User ID,SIS Login ID,Section\n"Sample, Ada",41,1,ada,A\n"Lee, Ann",42,2,ann,A\n'
JANUARY_10, JANUARY_20 = (2027, 1, 10, 9, 0, 0), (2027, 1, 20, 9, 0, 0)


def work(mark):
    return notebook_text(solved(why_view_fails=f"<{mark}>"))


def moodle(name, number, file="03_view.ipynb"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def collected(course):
    paths = (course.root / "submitted").glob(f"*/{LESSON}/*.ipynb")
    return {path.parts[-3]: path.read_text(encoding="utf-8") for path in paths}


def kept(course):
    return {path.read_text(encoding="utf-8") for path in (course.root / "attempts").rglob("*.ipynb")}


@pytest.fixture
def collect(course, tmp_path):
    return lambda entries, *options: course.teach("collect", 3, download(tmp_path / "all.zip", entries), *options)


def test_moodle_in_each_of_its_layouts(course, collect):
    course.enrol(ROSTER)
    collect(
        {
            "Ada Sample_11_assignsubmission_file_/my work (1).ipynb": (work("ada"), JANUARY_10),
            "Ada Sample_11_assignsubmission_onlinetext/onlinetext.html": "Hello",
            "見本 花子_12_assignsubmission_file_課題.ipynb.txt": work("hanako"),
            "s05 Петр ОПримеров_13_assignsubmission_file/work/03_view.ipynb": work("petr"),
            "__MACOSX/Ada Sample_11_assignsubmission_file_/._my work (1).ipynb": "litter",
        }
    )
    assert collected(course) == {"s01": work("ada"), "s04": work("hanako"), "s05": work("petr")}
    assert course.read("submitted", "s01", "timestamp.txt") == "2027-01-10 00:00:00.000000 UTC"


def test_it_never_guesses_between_two_students(course, collect):
    course.enrol(ROSTER)
    entries = {
        moodle("Ann Lee", 21): work("one"),
        moodle("Ada Sample", 22): work("a namesake"),
        moodle("Ada Sample", 23): work("another"),
        moodle("Mary Ann Lee", 24): work("a stranger"),
    }
    said = collect(entries)
    assert collected(course) == {}
    assert "Not matched, so not collected (4)" in said
    assert 'could be from s02 (Ann Lee) or s03 (Ann Lee). To settle it: --match "21=STUDENT"' in said
    assert "Mary Ann Lee_24_assignsubmission_file/03_view.ipynb fits nobody" in said

    collect(entries, "--match", "21=ann2@example.org", "--match", "23=s01")
    assert collected(course) == {"s03": work("one"), "s01": work("another")}
    assert "(2 unchanged)" in collect(entries)


def test_the_worksheet_tells_namesakes_apart_and_gives_the_times(course, collect, tmp_path):
    course.enrol(ROSTER)
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Full name,Email address,Last modified (submission)\n"
        'Participant 21,Ann Lee,ann2@example.org,"Sunday, 10 January 2027, 9:00 PM"\n'
        "Participant 22,Ann Lee,ann1@example.org,-\n"
    )
    collect({moodle("Ann Lee", 21): work("one")}, "--worksheet", tmp_path / "sheet.csv")
    assert collected(course) == {"s03": work("one")}
    assert course.read("submitted", "s03", "timestamp.txt") == "2027-01-10 12:00:00.000000 UTC"


def test_canvas_goes_by_its_numbers_and_takes_the_last_upload(course, collect):
    course.enrol(CANVAS_ROSTER)
    said = collect(
        {
            "marriedada_41_9001_03_view.ipynb": work("first"),
            "marriedada_41_10002_03_view-1.ipynb": work("second"),
            "leeann_LATE_42_9003_03_view.ipynb": work("ann"),
            "leeann_77_9004_03_view.ipynb": work("a namesake"),
        }
    )
    assert collected(course) == {"ada": work("second"), "ann": work("ann")}
    assert kept(course) == {work(mark) for mark in ("first", "second", "ann", "a namesake")}
    assert "leeann_77_9004_03_view.ipynb fits nobody" in said


def test_the_date_of_a_download_makes_nobody_late(course, collect):
    course.enrol(CANVAS_ROSTER)
    course.teach("init", "--due", "2027-01-15", "--late-penalty", "10")
    said = collect({"sampleada_41_9001_a.ipynb": work("ada"), "leeann_LATE_42_9003_b.ipynb": work("ann")})
    assert "dates are those of the download" in said
    course.teach("grade")
    assert course.column("late_submission_penalty") == {"ada": "0", "ann": ""}
    assert "Canvas marks it LATE" in course.teach("review")
    course.teach("decide", LESSON, "ann", "--time", "2027-01-16 08:00")
    assert course.column("late_submission_penalty") == {"ada": "0", "ann": "1.8"}


def test_a_folder_of_notebooks(course, tmp_path):
    course.enrol(ROSTER)
    names = {"03_view Ada Sample (1).ipynb": "s01", "s02/03_view.ipynb": "s02", "hw_s03.ipynb": "s03"}
    names |= {"見本花子_03_view.ipynb": "s04", "petr@example.org/deep/x.ipynb": "s05", "Ann Lee.ipynb": None}
    for name in [*names, "s02/.ipynb_checkpoints/03_view-checkpoint.ipynb", "03_view.ipynb"]:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(work(name).encode())
    said = course.teach("collect", LESSON, tmp_path / "in")
    assert collected(course) == {student: work(name) for name, student in names.items() if student}
    assert "Not matched, so not collected (2)" in said


def test_without_a_roster_it_enrols_and_a_later_roster_finds_them(course, collect):
    said = collect({moodle("Ada Sample", 1): work(1), moodle("Ann Lee", 2): work(2), moodle("Ann Lee", 3): work(3)})
    assert collected(course) == {"ada-sample": work(1), "ann-lee": work(2), "ann-lee-2": work(3)}
    assert "known by their files' names (3)" in said
    course.enrol(ROSTER)
    assert collected(course) == {"s01": work(1)}
    assert course.held() == {"s02", "s03"}
    assert course.query("SELECT id FROM student ORDER BY id") == [(f"s0{number}",) for number in range(1, 6)]


def test_the_latest_attempt_counts_and_none_is_lost(course, collect):
    course.enrol(ROSTER)
    name = moodle("Ada Sample", 11)
    collect({name: (work("second"), JANUARY_10)})
    assert "1 set aside" in collect({name: (work("first"), (2027, 1, 5, 9, 0, 0))})
    assert "1 unchanged" in collect({name: (work("second"), JANUARY_20)})
    assert course.read("submitted", "s01", "timestamp.txt").startswith("2027-01-10")
    assert "1 replaced" in collect({name: (work("third"), JANUARY_20)})
    another_lesson = notebook_text(solved("01_tensors"))
    assert "1 set aside" in collect({name: (another_lesson, (2027, 1, 25, 9, 0, 0))})
    assert collected(course) == {"s01": work("third")}
    assert kept(course) == {work("first"), work("second"), work("third"), another_lesson}


def test_real_work_beats_a_newer_blank_handout_even_inside_a_zip(course, collect, tmp_path):
    course.enrol(ROSTER)
    own_zip = download(tmp_path / "own.zip", {"a/b.ipynb": work("ada"), "data.bin": "x"}).read_bytes()
    said = collect(
        {
            moodle("Ada Sample", 11, "work.zip"): (own_zip, JANUARY_10),
            moodle("Ada Sample", 11): (notebook_text(handed_out(language="ru")), JANUARY_20),
            moodle("花子 見本", 12, "work\x1b[2J.pdf"): "%PDF",
        }
    )
    assert collected(course) == {"s01": work("ada")}
    assert "s04 (見本 花子): work [2J.pdf is not a notebook" in said


def test_no_entry_lands_outside_its_folder(course, collect, tmp_path):
    names = ["../../up.ipynb", f"{tmp_path}/absolute.ipynb", "..\\back.ipynb", moodle("..", 5), "../gradebook.db"]
    collect(dict.fromkeys(names, work("x")))
    assert {path.name for path in tmp_path.iterdir()} == {course.root.name, "all.zip"}
    written = {path.relative_to(course.root).parts for path in course.root.rglob("*.ipynb")}
    assert {(parts[0], len(parts)) for parts in written} <= {
        ("submitted", 4),
        ("attempts", 2),
        ("source", 3),
        ("release", 3),
    }
    assert collected(course)


def test_names_in_another_encoding(course, tmp_path):
    course.enrol(ROSTER)
    path = download(tmp_path / "all.zip", {"XXXXXXXX.ipynb": work("hanako")})
    path.write_bytes(path.read_bytes().replace(b"XXXXXXXX", "見本花子".encode("cp932")))
    assert "--encoding" in course.run("collect", LESSON, path).refused()
    course.teach("collect", LESSON, path, "--encoding", "cp932")
    assert collected(course) == {"s04": work("hanako")}


def test_one_bad_entry_costs_only_itself(course, tmp_path):
    course.enrol(ROSTER)
    path = download(tmp_path / "all.zip", {"s01.ipynb": work(1), "s02.ipynb": work(2), "s03.ipynb": " " * 30_000_001})
    with zipfile.ZipFile(path) as archive, path.open("r+b") as file:
        file.seek(archive.getinfo("s02.ipynb").header_offset + 200)
        file.write(os.urandom(50))
    said = course.teach("collect", LESSON, path)
    assert collected(course) == {"s01": work(1)}
    assert "s02.ipynb is damaged" in said
    assert "s03.ipynb is larger than 30 MB" in said


def test_a_bad_download_gets_one_line_and_changes_nothing(course, tmp_path, monkeypatch):
    def refusal(path, *options):
        return course.run("collect", LESSON, path, *options).refused()

    good = download(tmp_path / "good.zip", {f"{name}.ipynb": work(name) for name in "abc"})
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:500])
    others = {f"{name}.ipynb": notebook_text(solved("01_tensors")) for name in "abc"}
    assert "No such file" in refusal(tmp_path / "absent.zip")
    assert "cut short" in refusal(tmp_path / "cut.zip")
    assert "no notebook" in refusal(download(tmp_path / "empty.zip", {}))
    assert "another lesson" in refusal(download(tmp_path / "other.zip", others))
    assert "no student 'nobody'" in refusal(good, "--match", "a=nobody")
    assert "no encoding 'klingon'" in refusal(good, "--encoding", "klingon")
    assert "no lesson '07'" in course.run("collect", "07", good).refused()
    monkeypatch.setattr(downloads, "MAX_UNPACKED_MB", 0.01)
    assert "Split it" in refusal(good)
    assert collected(course) == {}
