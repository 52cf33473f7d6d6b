"""Files that are read-only, open in another program, or cannot be written. Windows' rules are simulated."""

import ast
import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

from support.classes import LESSON, answered
from support.windows import windows_rules
from tensorkata_course import files, teach
from tensorkata_course.files import move, remove, write_atomically

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the rules would be applied twice")


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(files.time, "sleep", lambda _seconds: None)
    with windows_rules() as held:
        yield held


def as_nbgrader_leaves_them(*folders):
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        path.chmod(0o444)


def test_the_simulation_refuses_what_windows_refuses(tmp_path, held):
    old, new = tmp_path / "old", tmp_path / "new"
    old.touch(0o444)
    new.touch()
    for change in (old.unlink, lambda: new.replace(old), lambda: new.rename(old), lambda: shutil.rmtree(tmp_path)):
        with pytest.raises((PermissionError, FileExistsError)):
            change()


def test_read_only_results_are_replaced_and_removed(due_course, held):
    course = due_course
    steps = [course.root / step for step in ("submitted", "autograded", "feedback")]
    for work, stamp, score in ((answered("infer_shape"), "01-10", 13), (answered(), "01-11", 15)):
        place = course.root / "submitted" / "ada" / LESSON
        write_atomically(place / f"{LESSON}.ipynb", work)
        write_atomically(place / "timestamp.txt", f"2027-{stamp} 00:00:00 UTC")
        assert course.scores() == {"ada": score}
        course.teach("feedback")
        as_nbgrader_leaves_them(*steps)

    held.add(page := course.root / "feedback" / "ada" / LESSON / f"{LESSON}.html")
    assert course.run("decide", LESSON, "ada", "--reject").refused().startswith(f"{page}: It could not be changed")
    held.clear()
    assert course.scores() == {}
    assert [path for step in steps for path in step.rglob("*")] == []


def test_a_read_only_handout_is_renewed(course, held):
    as_nbgrader_leaves_them(course.root / "source", course.root / "release")
    course.teach("init", "--lang", "ja")
    assert '"language": "ja"' in (course.root / "release" / LESSON / f"{LESSON}.ipynb").read_text(encoding="utf-8")


def test_grades_that_are_open_in_excel(course, held):
    grades = course.root / "grades.csv"
    grades.write_text("last week's")
    grades.chmod(0o444)
    held.add(grades)
    line = course.run("export").refused()
    assert line.startswith(f"{grades}: ") and "Close the program that has it open" in line and ".tmp" not in line
    assert (grades.read_text(), grades.stat().st_mode & 0o777) == ("last week's", 0o444)
    assert list(course.root.glob(".*.tmp")) == []
    held.clear()
    course.teach("export")
    assert "student_id" in grades.read_text(encoding="utf-8")


def test_a_file_that_is_open_for_a_moment_is_waited_for(tmp_path, held, monkeypatch):
    write_atomically(path := tmp_path / "page.html", "old")
    held.add(path)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: seconds and held.clear())
    write_atomically(path, "new")
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "is full"), (errno.EACCES, "no permission"), (errno.EIO, "")]
)
def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path, monkeypatch, code, cause):
    def fail(draft, _content):
        draft.touch()
        raise OSError(code, os.strerror(code), str(draft))

    write_atomically(path := tmp_path / "grades.csv", "old")
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(OSError, match=cause or os.strerror(code)) as failure:
        write_atomically(path, "new")
    assert str(failure.value).startswith(f"{path}: ") and ".tmp" not in str(failure.value)
    assert {one: one.read_text() for one in tmp_path.iterdir()} == {path: "old"}


@pytest.mark.parametrize("on_windows", [False, True])
def test_something_else_is_in_the_way(tmp_path, request, monkeypatch, on_windows):
    if on_windows:
        request.getfixturevalue("held")
    monkeypatch.chdir(tmp_path)
    write_atomically(kept := tmp_path / "grades.csv" / "kept", "kept")
    for path in (kept.parent, Path()):
        with pytest.raises(OSError, match="This is a folder"):
            write_atomically(path, "")
    with pytest.raises(OSError, match="This is a folder"):
        remove(kept.parent)
    with pytest.raises(OSError, match="kept is a file and not a folder"):
        write_atomically(kept / "below" / "grades.csv", "")
    assert list(tmp_path.rglob("*")) == [kept.parent, kept]


def test_the_longest_name_can_be_written(tmp_path):
    write_atomically(tmp_path / ("点" * 85), "")


def test_a_folder_is_removed_without_what_it_links_to(tmp_path, held):
    write_atomically(kept := tmp_path / "other" / "kept", "")
    write_atomically(inside := tmp_path / "folder" / "below" / "file", "")
    (tmp_path / "folder" / "link").symlink_to(kept.parent)
    as_nbgrader_leaves_them(tmp_path)
    held.add(inside)
    with pytest.raises(OSError, match=r"folder: .*Close the program"):
        move(tmp_path / "folder", tmp_path / "backup")
    held.clear()
    remove(tmp_path / "folder", folder=True)
    assert list(tmp_path.rglob("*")) == [kept.parent, kept]
    assert kept.stat().st_mode & 0o777 == 0o444


def test_nothing_in_a_class_is_replaced_or_deleted_past_the_helpers():
    def is_direct(call):
        name, owner = call.func.attr, ast.unparse(call.func.value)
        if owner in ("os", "shutil"):
            return name in ("unlink", "remove", "rename", "replace", "rmtree", "move")
        is_scratch = "scratch" in owner  # a temporary folder of our own
        return not is_scratch and (name in ("unlink", "rename") or (name == "replace" and len(call.args) == 1))

    assert [
        f"{path.name}:{node.lineno}"
        for path in Path(teach.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and is_direct(node)
    ] == []
