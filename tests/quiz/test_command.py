"""Options, files and refusals."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.command import edit, tensorkata
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.skills import ERROR, run
from tensorkata_course.sources.catalogue import built_in_lessons


def names(*values):
    return [topic.name for topic in find_topics(list(map(str, values)))]


def read(path):
    return json.loads(path.read_bytes(), parse_constant=pytest.fail)


def test_lessons_are_named_in_many_ways(own, monkeypatch):
    lessons = list(built_in_lessons().values())
    third = list(lessons[2].skills)
    assert names() == names("1-17") == [topic.name for topic in topics_of(*lessons)]
    assert names("3") == names("03_VIEW, 03") == names("3-3") == names(lessons[2].folder, "3") == third
    assert names("2-4") == names("04–02") == [topic.name for topic in topics_of(*lessons[1:4])]
    assert names(" ".join(reversed(third))) == third
    assert names(own / "line", "3", own / "total") == [*third, "own/total", "own/line"]
    assert len(names(own)) == 8
    monkeypatch.chdir(own.parent)
    assert names("own/total,3") == [*third, "own/total"]


def test_one_option_takes_several_words(quiz, own):
    apart = quiz("apart.json", "--lessons", "03", own, "--count", 8)
    repeated = quiz("repeated.json", f"--lessons={own}", "--count", 8, "--lessons", "3")
    assert apart.read_bytes() == repeated.read_bytes()
    assert sum(item["skill"].startswith("own/") for item in read(apart)) == 4


def test_json_has_what_the_code_gives(quiz, own):
    items = read(quiz("all.json", "--count", 40, "--versions", 2)) + read(quiz("own.json", "--lessons", own))
    assert len(items) == 100
    for item in items:
        assert list(item) == ["skill", "code", "answer"]
        assert item["answer"] == json.loads(json.dumps(run(item["code"]).answer, default=lambda value: value.tolist()))
    covered = {item["skill"] for item in items}
    assert all(covered & lesson.skills.keys() for lesson in built_in_lessons().values() if lesson.skills)
    assert "own/infinite" in covered
    assert not covered & {"own/order", "own/line"}
    assert ERROR in [item["answer"] for item in read(quiz("shape.json", "--lessons", own / "shape"))]


def test_the_same_seed_gives_the_same_bytes_in_another_process(tmp_path, own):
    script = (
        "import sys; from tensorkata_course.cli import app\n"
        "for name in ('q.json', 'q.xml', 'q.html'):\n"
        "    app(['quiz', sys.argv[1] + name, '--seed', '種 1', '--lessons', '3', sys.argv[2]], standalone_mode=False)"
    )
    for salt in "12":
        command = [sys.executable, "-c", script, f"{tmp_path}/{salt}/", own]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": salt, "PYTHONUTF8": "1"}, check=True)
    one, other = ({path.name: path.read_bytes() for path in (tmp_path / salt).iterdir()} for salt in "12")
    assert one == other
    assert sorted(one) == ["q-key.html", "q.html", "q.json", "q.xml"]


def test_a_random_seed_is_printed_and_gives_the_quiz_again(tmp_path, quiz):
    said = [tensorkata("quiz", tmp_path / name, "--lessons", 3).succeeded() for name in ("1.json", "2.json")]
    assert read(tmp_path / "1.json") != read(tmp_path / "2.json")
    seed = said[0].partition("Seed: ")[2].split()[0]
    assert read(quiz("again.json", "--lessons", 3, "--seed", seed)) == read(tmp_path / "1.json")


def test_it_says_what_is_repeated_or_left_out(tmp_path, own):
    out = tmp_path / "quiz.json"
    assert "repeated: own/scarce (2)." in tensorkata("quiz", out, "--lessons", own / "scarce", "--count", 6).succeeded()
    said = tensorkata("quiz", out, "--lessons", "3", own / "line").succeeded()
    assert "no problem in this quiz: own." in said
    assert "ran out" not in said


@pytest.mark.parametrize(
    ("name", "options", "files"),
    [
        ("exam", [], ["exam/key.html", "exam/sheets.html"]),
        ("exam-2027.01", [], ["exam-2027.01/key.html", "exam-2027.01/sheets.html"]),
        ("new/exam.HTML", [], ["new/exam-key.HTML", "new/exam.HTML"]),
        ("bank", ["--format", "Moodle"], ["bank"]),
        ("bank.xml", [], ["bank.xml"]),
        ("list.txt", ["--format", "json"], ["list.txt"]),
    ],
)
def test_where_it_goes_and_that_it_replaces_an_earlier_one(tmp_path, quiz, own, name, options, files):
    found = []
    for seed in "12":
        quiz(name, *options, "--lessons", own / "total", "--seed", seed)
        paths = filter(Path.is_file, tmp_path.rglob("*"))
        found.append({path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in paths})
    backups = [found[1].pop(file) for file in list(found[1]) if "backups/" in file]
    assert backups == [found[0][file] for file in files if "key" in file]
    assert sorted(found[1]) == files
    assert all(found[0][file] != found[1][file] for file in files)


@pytest.mark.parametrize("theirs", ["<p>My notes</p>", "[]", "[1]", '[{"skill": 1}]', '{"skill": 1}'])
@pytest.mark.parametrize(
    ("name", "taken"), [("q.json", "q.json"), ("q.xml", "q.xml"), ("q.html", "q.html"), ("q.html", "q-key.html")]
)
def test_another_file_is_never_overwritten(tmp_path, name, taken, theirs):
    (tmp_path / taken).write_text(theirs)
    assert "not an earlier quiz" in tensorkata("quiz", tmp_path / name).refused()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {taken: theirs}


def test_sheets_do_not_replace_a_key(tmp_path, quiz):
    quiz("q.html", "--lessons", 3, "--count", 1)
    assert "not an earlier quiz" in tensorkata("quiz", tmp_path / "q-key.html").refused()


def test_a_file_and_a_folder_in_the_way(tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "is a file" in tensorkata("quiz", tmp_path / "file").refused()
    assert "is a folder" in tensorkata("quiz", tmp_path, "--format", "json").refused()


def test_a_full_disk_leaves_the_earlier_sheets_with_their_key(quiz, monkeypatch):
    folder = quiz("exam", "--lessons", 3, "--count", 1)
    before, write = {path: path.read_bytes() for path in folder.iterdir()}, Path.write_bytes

    def fill_up(path, content):
        write(path, content)
        if b"Answer key" in content:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert "key.html: No space" in tensorkata("quiz", folder, "--lessons", 3).refused()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("q --count 0", "--count must be 1 or more"),
        ("q --versions -1", "--versions must be 1 or more"),
        ("q --count 1000000000000", "at most 20000"),
        ("q --count 201 --versions 100", "at most 20000"),
        ("q --level 4", "1, 2 or 3"),
        ("q --lang de", "no language 'de'"),
        ("q --format pdf", "html, moodle, json"),
        ("q.pdf", "not written as .pdf"),
        ("q --lessons 1-99", "no lesson '99'"),
        ("q --lessons ,", "no lesson or skill ','"),
        ("q --lessons view_copy_or_eror", "Did you mean 'view_copy_or_error'?"),
        ("q.json --lessons view_copy_or_error", "JSON holds only"),
        ("q --count 0 --lang ru", "не меньше 1"),
    ],
)
def test_a_slip_gets_one_line_and_writes_nothing(tmp_path, monkeypatch, arguments, expected):
    monkeypatch.chdir(tmp_path)
    assert expected in tensorkata("quiz", *arguments.split()).refused()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("skills.py", "a - b}", "a - c}", "NameError"),
        ("skills.py", 'working=["answer"]', 'working=["1 / 0"]', "ZeroDivisionError"),
        ("skills.py", "SKILLS = [", "SKILLS = []\nUNUSED = [", "no skills in"),
        ("en.md", "skill.line.ask", "skill.line.asks", "missing: block `skill.line.ask`"),
    ],
)
def test_an_authors_slip_gets_one_line(tmp_path, own, file, old, new, expected):
    edit(shutil.copytree(own, tmp_path / "own") / file, old, new)
    assert expected in tensorkata("quiz", tmp_path / "q.xml", "--lessons", tmp_path / "own").refused()
    assert not (tmp_path / "q.xml").exists()


def test_two_lessons_of_one_name_are_refused(tmp_path, own):
    other = shutil.copytree(own, tmp_path / "own")
    assert "Two of the lessons" in tensorkata("quiz", tmp_path / "q", "--lessons", own, other).refused()


def test_help_follows_the_systems_language():
    command = [sys.executable, "-m", "tensorkata_course", "quiz", "--help"]
    variables = {"TENSORKATA_LANG": "ru", "PYTHONUTF8": "1"}
    shown = subprocess.check_output(command, env=os.environ | variables, encoding="utf-8")
    assert "Записать в OUT" in shown
    assert "Default" not in shown
