"""The wheel beside the handouts, `--install-from`, and what becomes of the installer when work is graded."""

import shutil
import zipfile

import pytest
from nbformat import from_dict
from nbgrader.utils import compute_checksum

from support.classes import LESSON, SEED, answered, download
from support.command import edit, tensorkata
from support.submissions import cell, handed_out, save, solved, strip
from tensorkata_course.notebook import packing
from tensorkata_course.notebook.installer import address_in, with_address, without_installer
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import find_work
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach import wheel
from tensorkata_course.teach.wheel import read_address

ADDRESS = "https://example.org/tensorkata.whl"


def wheel_of(course):
    (path,) = course.root.glob("**/*.whl")
    return path


def handout(course, step="release"):
    return course.root / step / LESSON / f"{LESSON}.ipynb"


def test_the_wheel_is_the_same_for_every_class_and_follows_tensorkata(course, tmp_path, monkeypatch):
    path = wheel_of(course)
    original, written = path.read_bytes(), path.stat().st_mtime_ns
    with zipfile.ZipFile(path) as archive:
        assert SEED.encode() not in b"".join(map(archive.read, archive.namelist()))
        assert {"tensorkata_course/locale/ja/notebook.mo", "tensorkata_spares/fsrs/card.py"} < {*archive.namelist()}
    said = course.teach("init")
    assert f"also need {path.relative_to(course.root)}" in said
    assert "has changed" not in said
    assert path.stat().st_mtime_ns == written

    path.write_bytes(original[:-1000])
    older = shutil.copy(path, path.with_name("tensorkata-0.0.1-py3-none-any.whl"))
    tensorkata("author", "new", tmp_path / "sums").succeeded()
    course.teach("init", "--lessons", tmp_path / "sums")
    assert path.read_bytes() == original
    assert not older.exists()

    monkeypatch.setattr(wheel, "files_of", lambda *_: {"tensorkata/core.py": b"changed"})
    assert "tensorkata has changed" in course.teach("init")
    assert path.read_bytes() != original


def test_a_checkout_that_is_not_installed_knows_its_version(monkeypatch):
    installed = packing.version_of("tensorkata")
    monkeypatch.setattr(packing, "distributions", lambda name: iter(()))
    assert packing.version_of("tensorkata") == installed


def test_an_address_given_later_changes_nothing_else(course):
    course.hand_in("ada", solved())
    course.teach("grade")
    course.score_by_hand("ada", 2, "Good.")
    for step in ("source", "release"):
        edit(handout(course, step), "A colleague says", f"My {step} says")
        edit(handout(course, step), "classroom=True)", "classroom=True)\\nmine = 1")
    before, records = {step: read_notebook(handout(course, step)) for step in ("source", "release")}, course.records()

    for address in (ADDRESS, f"{ADDRESS}?version=2"):
        assert "Renewed (1)" in course.teach("init", "--install-from", address)
        for step in before:
            setup = cell(read_notebook(handout(course, step)), "setup")
            assert address_in(setup["source"]) == address
            assert setup["source"].endswith("mine = 1")
        assert setup["metadata"]["nbgrader"]["checksum"] == compute_checksum(from_dict(setup))
    assert "Renewed" not in course.teach("init")
    assert "1 unchanged" in course.teach("grade")
    assert course.records() == records
    course.teach("init", "--install-from", "none")
    del cell(before["release"], "setup")["metadata"]["nbgrader"]["checksum"]  # the edit had made it wrong
    after = {step: read_notebook(handout(course, step)) for step in before}
    del cell(after["release"], "setup")["metadata"]["nbgrader"]["checksum"]
    assert after == before
    assert not (course.root / "backups").exists()


def test_the_address_outlasts_a_change_of_language(course, tmp_path):
    course.teach("init", "--install-from", ADDRESS, "--lang", "ru")
    path = save(strip(read_notebook(handout(course))), tmp_path / "mine.ipynb")
    assert "Проверьте подключение" in path.read_text(encoding="utf-8")
    tensorkata("language", "ja", path).succeeded()
    source = cell(read_notebook(path), "setup")["source"]
    assert address_in(source) == ADDRESS
    assert "ネットワーク接続" in source
    assert "Проверьте" not in source


def test_a_class_from_before_the_installer_gets_it(course):
    for step in ("source", "release"):
        notebook = read_notebook(handout(course, step))
        cell(notebook, "setup")["source"] = without_installer(cell(notebook, "setup")["source"])
        save(notebook, handout(course, step))
    course.teach("init")
    assert cell(read_notebook(handout(course)), "setup")["source"] == cell(handed_out(), "setup")["source"]


@pytest.mark.parametrize(
    "text",
    [
        "tensorkata.whl",
        "git+https://example.org/tensorkata",
        "file:///srv/tensorkata.whl",
        "https://example.org",
        "https:///a.whl",
        "https://example.org:port/a.whl",
        "https://[::1/a.whl",
        'https://exa"mple.org/a.whl',
        "https://example.org/a.whl\nimport os",
        "https://ada:secret@example.org/a.whl",
    ],
)
def test_a_bad_address_gets_one_line_and_makes_nothing(tmp_path, text):
    assert "--install-from" in tensorkata("teach", "init", tmp_path / "new", "--install-from", text).refused()
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" https://example.org/a%20b.whl?dl=1&x=2#top ", "https://example.org/a%20b.whl?dl=1&x=2"),
        ('https://example.org/"); print("\\{x}', "https://example.org/%22);%20print(%22%5C%7Bx%7D"),
        ("https://пример.example/я.whl", "https://xn--e1afmkfd.example/%D1%8F.whl"),
        ("http://[::1]:8000/a.whl", "http://[::1]:8000/a.whl"),
    ],
)
def test_an_address_stays_text(text, address):
    assert read_address(text) == address
    source = cell(handed_out(), "setup")["source"]
    assert address_in(with_address(source, address)) == address
    assert without_installer(with_address(source, address)) == without_installer(source)


def test_the_grader_leaves_the_installer_out_but_not_what_a_student_wrote_into_it(grade_all):
    source = with_address(cell(handed_out(language="ja"), "setup")["source"], ADDRESS)
    lesson = find_lesson(LESSON)
    helper = lesson.cell("is_contiguous").solved.replace("is_contiguous", "helper")
    notebooks = {
        "today": solved(setup=source),
        "saved by Colab": strip(solved(setup=source)),
        "older": strip(solved(setup=without_installer(source))),
        "written into": solved(
            setup=source.replace("\n_load", f"\n{helper}\n_load"),
            is_contiguous="def is_contiguous(*args):\n    return helper(*args)",
        ),
    }
    for name, result in grade_all(notebooks).items():
        assert {verdict.status for verdict in result.verdicts.values()} == {"passed"}, name
        work = find_work(lesson, notebooks[name])
        assert work.is_as_intended == ("_load_tensorkata" not in "".join(work.saved)) == (name != "written into")


def test_a_wheel_that_is_handed_back_holds_no_grade(due_course, tmp_path):
    course, content, name = due_course, wheel_of(due_course).read_bytes(), wheel_of(due_course).name
    course.teach("init", "--due", "none")
    course.enrol("id\nada\nben\ncy\ndee\neve\n")
    for student, notebook in (("ada", solved()), ("ben", handed_out())):
        (course.hand_in(student, notebook).parent / name).write_bytes(content)
    files = {
        f"cy/{LESSON}.ipynb": answered("is_contiguous"),
        f"cy/{name}": content,
        f"dee/{LESSON}.ipynb": notebook_text(handed_out(language="ru")),
        f"dee/{name.replace('.whl', ' (1).whl')}": content,
        f"eve/{name}": content,
    }
    said = course.teach("collect", LESSON, download(tmp_path / "all.zip", files))
    assert f"eve: {name} is not a notebook" in said
    assert {"ada": 15, "ben": 0, "dee": 0}.items() < course.scores().items()
    assert course.held() <= {"eve"}
