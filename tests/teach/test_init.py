"""Making a class, and adding to it."""

import json
import shutil

import pytest

from support.classes import LESSON, Class
from support.command import edit, tensorkata
from support.submissions import cell, handed_out, solved, wrong
from tensorkata_course.notebook.read import read_notebook
from tensorkata_course.notebook.recognise import identify
from tensorkata_course.sources.catalogue import find_lesson


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def sources(notebook):
    return [(item["id"], item["source"]) for item in notebook["cells"]]


def test_the_release_is_the_handout_and_only_the_source_has_solutions(course):
    seed = json.loads((course.root / ".tensorkata" / "class.json").read_text())["seed"]
    release, source = (course.root / step / LESSON / f"{LESSON}.ipynb" for step in ("release", "source"))
    assert sources(read_notebook(release)) == sources(handed_out())
    assert cell(read_notebook(release), "infer_shape-check")["metadata"]["editable"] is False
    assert "BEGIN SOLUTION" in cell(read_notebook(source), "infer_shape")["source"]
    assert [path.name for path, content in files(course.root).items() if seed.encode() in content] == ["class.json"]


def test_run_again_it_adds_and_loses_nothing(course):
    course.enrol("id,name\nada,Ada Sample\n")
    course.hand_in("ada", solved())
    course.teach("grade")
    course.score_by_hand("ada", 2, "Good.")
    source = course.root / "source" / LESSON / f"{LESSON}.ipynb"
    edit(source, "A colleague says", "My colleague says")
    edit(course.root / "nbgrader_config.py", "# c.Exchange.root", "c.Exchange.root")
    before, records = files(course.root), course.records()

    said = course.teach("init", "--lessons", "1", LESSON, "--due", "2027-01-15", "--due", "3=2027-02-01 09:00")
    assert "01_tensors.ipynb: 18 points, due 2027-01-15 23:59 JST" in said
    assert "03_view.ipynb: 18 points, due 2027-02-01 09:00 JST" in said
    changed = {path.name for path, content in before.items() if path.read_bytes() != content}
    assert changed == {"class.json", "gradebook.db"}
    assert "1 unchanged" in course.teach("grade")

    course.teach("init", "--lessons", LESSON, "--lang", "ru", "--due", "none")
    assert sources(read_notebook(course.root / "release" / LESSON / source.name)) == sources(handed_out(language="ru"))
    assert before[source] in files(course.root / "backups").values()
    assert course.records() == records
    assert course.query("SELECT name FROM assignment WHERE duedate IS NULL") == [(LESSON,)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--lessons", "03_veiw"], "Did you mean '03_view'"),
        (["--lang", "xx"], "no language"),
        (["--timezone", "Tokio"], "Asia/Tokyo"),
        (["--due", "2027-01-15"], "needs a time zone"),
        (["--due", "01/02/2027", "--timezone", "UTC"], "more than one day"),
        (["--late-penalty", "nan"], "from 0 to 100"),
        (["--roster", "absent.csv"], "No such file"),
    ],
)
def test_a_slip_gets_one_line_and_makes_nothing(tmp_path, options, cause):
    assert cause in tensorkata("teach", "init", tmp_path / "new", *options).refused()
    assert not (tmp_path / "new").exists()


def test_only_a_class_folder_of_a_known_format_is_opened(course, tmp_path):
    assert "not a class folder" in Class(tmp_path).run("grade").refused()
    settings = course.root / ".tensorkata" / "class.json"
    edit(settings, '"format": 2', '"format": 3')
    assert "newer tensorkata" in course.run("init").refused()
    settings.write_text("{")
    assert "damaged" in course.run("init").refused()
    assert settings.read_text() == "{"


def test_an_instructors_own_lesson_is_treated_like_ours(course, tmp_path):
    folder = tmp_path / "private" / "sums"
    tensorkata("author", "new", folder).succeeded()
    course.teach("init", "--lessons", folder, LESSON)
    original = shutil.move(folder, tmp_path / "sums")
    lesson = find_lesson(str(original))
    exercise = next(name for name in lesson.exercise_ids if not lesson.key(name).trial.is_prediction)

    release = read_notebook(course.root / "release" / "sums" / "sums.ipynb")
    assert identify(release)[0].exercise_ids == lesson.exercise_ids
    assert cell(release, exercise)["source"] == lesson.stub(exercise)
    course.hand_in("ada", solved(lesson), lesson="sums")
    course.hand_in("ben", wrong(lesson, exercise), lesson="sums")
    for command in ("grade", "feedback", "report"):
        course.teach(command)
    full = sum(map(lesson.points, lesson.exercise_ids))
    assert course.column("score", "sums") == {"ada": str(full), "ben": str(full - lesson.points(exercise))}
    assert f"{exercise}: not right yet" in course.page("ben", "sums")
    assert exercise in (course.root / "report.html").read_text(encoding="utf-8")

    with (original / "exercises.py").open("a") as file:
        file.write("# A change to the checks.\n")
    course.teach("init", "--lessons", original)
    assert "graded 2 submissions" in course.teach("grade", "sums")
    for path in original.glob("*.*"):
        path.write_text(path.read_text(encoding="utf-8").replace(exercise, "renamed"), encoding="utf-8")
    assert "has grades already" in course.run("init", "--lessons", original).refused()
