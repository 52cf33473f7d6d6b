"""An instructor's lesson: scaffolded, proved, and handed out without its secrets."""

import base64
import json
import re
import shutil
import zlib

import pytest

from support.command import edit, tensorkata
from tensorkata_course import CheckFailed, check, hint, solution
from tensorkata_course.checking.picture import counterexample_html
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.handout import IN_SETUP_CELL, Handout, pack
from tensorkata_grader import judge_answer

SOLUTION = "return shape[:axis] + shape[axis + 1 :]"


def test_the_scaffold_passes_every_proof(lesson):
    assert tensorkata("author", "verify", lesson.parent).succeeded() == "sums is sound.\n"


def test_one_language_is_enough_and_need_not_be_english(tmp_path):
    tensorkata("author", "new", tmp_path / "wa", "--lang", "ja").succeeded()
    assert [path.name for path in (tmp_path / "wa").glob("*.md")] == ["ja.md"]
    assert tensorkata("author", "verify", tmp_path / "wa", "--quick").succeeded() == "wa is sound.\n"


def test_scaffolding_overwrites_nothing_and_refuses_names_that_would_clash(lesson):
    assert "is not empty" in tensorkata("author", "new", lesson).refused()
    assert "built-in lesson" in tensorkata("author", "new", lesson.parent / "03_view").refused()
    assert "English letters" in tensorkata("author", "new", lesson.parent / "和 sum").refused()


def test_files_saved_on_windows_read_the_same(lesson):
    for path in lesson.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert tensorkata("author", "verify", lesson, "--quick").succeeded() == "sums is sound.\n"


def place_of_first_fault(lesson, *options):
    result = tensorkata("author", "verify", lesson, *options)
    assert result.code != 0
    name, line, message = re.match(r".*[/\\]([\w.]+):(\d+): (.*)", result.out + result.err).groups()
    return (lesson / name).read_text(encoding="utf-8").splitlines()[int(line) - 1], message


@pytest.mark.parametrize(
    ("name", "old", "new", "at", "says"),
    [
        ("lesson.py", SOLUTION, "return shape[:axis]", "[exercise] shape_after_sum", "does not pass"),
        ("lesson.py", SOLUTION, "return (", "[exercise] shape_after_sum", "does not run"),
        ("lesson.py", "[code] example", "[kode] example", "[kode]", "a cell starts with"),
        ("lesson.py", "[code] example", "[code] opening", "[code] opening", "is taken"),
        (
            "lesson.py",
            "# %% [question]",
            f"# %% [stub] shape_after_sum\ndef shape_after_sum(shape, axis):\n    {SOLUTION}\n# %% [question]",
            "[exercise] shape_after_sum",
            "must be not attempted",
        ),
        (
            "exercises.py",
            "return tuple(size for size in shape if size != shape[axis])",
            SOLUTION,
            "def removes_by_size",
            "is passed",
        ),
        ("exercises.py", "FORMAT = 1", "FORMAT = undefined", "undefined", "NameError"),
        ("exercises.py", "range(20)", "range(0)", 'Exercise("shape_after_sum"', "no hidden cases"),
        ("exercises.py", "random.randint(2, 5)", "random.nonsense()", "nonsense", "AttributeError"),
        ("en.md", "shape_after_sum.hint1", "shape_after_sum.hint9", "hint9", "orphaned"),
        ("en.md", "### The shape of a sum", "The shape", "shape_after_sum.task", "must start with a heading"),
    ],
)
def test_a_fault_is_reported_at_its_line(lesson, name, old, new, at, says):
    edit(lesson / name, old, new)
    line, message = place_of_first_fault(lesson, "--quick")
    assert at in line
    assert says in message


def test_nbval_catches_an_output_that_varies(lesson):
    edit(lesson / "lesson.py", "# %% [question]", "# %% [code] dice\nnp.random.random()\n\n# %% [question]")
    assert place_of_first_fault(lesson) == ("# %% [code] dice", "cell `dice`: its output changes from run to run")


def test_a_lesson_of_a_later_format_is_refused(lesson):
    edit(lesson / "exercises.py", "FORMAT = 1", "FORMAT = 2")
    assert "newer tensorkata" in tensorkata("author", "verify", lesson).refused()


def test_the_handout_alone_checks_and_diagnoses_but_holds_no_solution(lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tensorkata("author", "preview", lesson).succeeded()
    shutil.rmtree(lesson)
    text = (tmp_path / "sums.preview.ipynb").read_text(encoding="utf-8")
    setup_cell = "".join(json.loads(text)["cells"][1]["source"])
    everything = text + zlib.decompress(base64.b64decode(IN_SETUP_CELL.search(setup_cell)[1])).decode()
    assert "choose by position" in everything
    for secret in (SOLUTION, "tk.zeros(shape)", "size != shape[axis]", "I pass it when", "One point each"):
        assert secret not in everything

    exec(setup_cell, {})
    check("shape_after_sum", lambda shape, axis: [size for at, size in enumerate(shape) if at != axis])
    with pytest.raises(CheckFailed, match="choose by position"):
        check("shape_after_sum", lambda shape, axis: [size for size in shape if size != shape[axis]])
    hint("shape_after_sum")
    solution("shape_after_sum")
    shown = capsys.readouterr().out
    assert "Join what comes before" in shown
    assert "model answers are not shown" in shown


def give_picture(lesson, body):
    source = f"from tensorkata_course import explore\n\ndef draw(expected, actual, shape, axis):\n    return {body}\n"
    (lesson / "probes.py").write_text(source)
    edit(lesson / "exercises.py", "forbidden=", 'picture="draw", forbidden=')


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("explore.broadcast(shape, expected)", "</svg>"),
        ("""f'<svg xmlns="http://www.w3.org/2000/svg">{actual}</svg>'""", "<script/>"),
    ],
    ids=["an explorer", "SVG text"],
)
def test_a_handout_draws_the_authors_picture_as_an_inert_image(lesson, body, shown):
    give_picture(lesson, body)
    assert tensorkata("author", "verify", lesson, "--quick").succeeded() == "sums is sound.\n"
    handout = Handout(pack(FolderLesson(lesson)))
    html = counterexample_html(judge_answer(handout.key("shape_after_sum"), lambda shape, axis: "<script/>"), handout)
    image = re.fullmatch(r'<img alt="[\w ]+" src="data:image/svg\+xml;base64,([\w+/=]+)">', html)
    assert shown in base64.b64decode(image[1]).decode()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("undefined", "NameError"),
        ("None", "returns None"),
        ("'a.svg'", "ParseError"),
        ("'<svg/>'", "xmlns"),
        ("3", "xmlns"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_a_fault(lesson, body, cause):
    give_picture(lesson, body)
    line, message = place_of_first_fault(lesson, "--quick")
    assert line.startswith("def draw(")
    assert "draws none of its mistakes" in message and cause in message


def test_a_picture_that_probes_py_lacks_is_named(lesson):
    edit(lesson / "exercises.py", "forbidden=", 'picture="drwa", forbidden=')
    assert "probes.py has nothing named 'drwa'" in place_of_first_fault(lesson, "--quick")[1]
