"""An author's skills: practised, set in a quiz, and proved."""

import io
import json

import pytest

from support.command import edit, tensorkata
from tensorkata_course.build.skill_proofs import skill_faults
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.handout import Handout, pack
from tensorkata_course.sources.structure import source_faults


@pytest.fixture
def folder(tmp_path):
    tensorkata("author", "new", tmp_path / "sums").succeeded()
    return tmp_path / "sums"


def faults(folder):
    lesson = FolderLesson(folder)
    found = source_faults(lesson) or [fault for topic in topics_of(lesson) for fault in skill_faults(topic)]
    return "\n".join(map(str, found))


def test_a_new_lessons_skill_can_be_practised_and_set(folder, tmp_path, monkeypatch):
    assert faults(folder) == ""
    monkeypatch.setattr("sys.stdin", io.StringIO("?\n"))
    assert "The axis that you sum along" in tensorkata("practice", folder, "--dir", tmp_path).succeeded()
    tensorkata("quiz", tmp_path / "quiz.json", "--lessons", folder).succeeded()
    assert {item["skill"] for item in json.loads((tmp_path / "quiz.json").read_bytes())} == {"sums/summed_shape"}


def test_a_folder_of_lessons_is_taken_whole_and_a_slip_stops_the_quiz(folder, tmp_path):
    tensorkata("quiz", tmp_path / "out", "--lessons", tmp_path, "all").succeeded()
    assert "The shape after a sum" in (tmp_path / "out" / "key.html").read_text(encoding="utf-8")
    edit(folder / "skills.py", '"keeps_only_the_axis": ', '"misspelt": ')
    assert "`misspelt`" in tensorkata("quiz", tmp_path / "out", "--lessons", folder).refused()


def test_skills_are_not_handed_out_and_change_no_grade(folder):
    lesson = FolderLesson(folder)
    assert not [block for block in Handout(pack(lesson)).texts("en") if block.startswith("skill.")]
    assert lesson.skills_path not in lesson.checking_files()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('section="opening"', 'section="nowhere"', "is no [text] cell"),
        ("words=()", 'words=(), exercises=["none"]', "no exercise of this lesson"),
        ('["keeps_the_axis", ', '["keeps_the_axis", "new", ', "missing: block `skill.summed_shape.mistake.new`"),
        ("(shape[axis],)", "shape[:axis] + shape[axis + 1 :]", "drew no problem"),
        ("(shape[axis],)", "None", "no problem tells the mistake `keeps_only_the_axis`"),
        ("random.sample(range(2, 10), level + 1)", "range(2, level + 3)", "problems differ"),
        ("random.sample(range(2, 10)", "Random().sample(range(2, 10)", "the same seed gives other problems"),
        ("x.sum(dim={axis}).shape", "x.dim()", "is right for 60 of 60"),
        ("x.sum(dim={axis}).shape", "y.shape", "NameError"),
        ("x.sum(dim={axis}).shape", "x.sum(dim={axis} + 1).shape[::-1]", "cannot be typed"),
        ('start = f"x', 'start = f"import math\\nx', "imports something"),
        ("explore.broadcast(", "explore.nothing(", "AttributeError"),
        ('["x.shape"', '["z.shape"', "NameError"),
        ('"keeps_only_the_axis": ', '"misspelt": ', "`misspelt` is not among"),
        ("working=[", "solve=lambda: 1, working=[", "if, and only if"),
        ("picture=lambda: ", "picture=", "functions without arguments"),
        ('working=["x.shape", f"x.shape[{axis}]"]', 'working="x.shape"', "a list of expressions"),
        ("SKILLS =", "OTHERS =", "define SKILLS"),
    ],
)
def test_each_flaw_is_named_at_its_file(folder, old, new, message):
    edit(folder / "skills.py", old, new)
    found = faults(folder)
    assert message in found
    assert found.startswith(str(folder))
