"""A lesson of an author's own, with a skill of each awkward kind."""

import shutil

import pytest

from support.command import ROOT, tensorkata

SKILLS = """
from itertools import permutations

from tensorkata_course.skills import ERROR, Problem, Skill


def total(random, level):
    a, b = random.randint(3, 400), random.randint(3, 400)
    return Problem(f"answer = {a} + {b}", {"slip": a - b}, working=["answer"])


def third(random, level):
    a = random.randint(1, 400)
    return Problem(f"answer = {a} / 3", {"slip": [a // 3]})


def shape(random, level):
    a, b, c = random.sample(range(2, 10), 3)
    count = a * b * c + (random.random() < 0.25)
    code = f"answer = tk.zeros({count}).view({a}, {b}, {c}).shape"
    return Problem(code, {"slip": [b, a, c], "other": (a, c, b)})


def order(random, level):
    first, *rest = random.sample(range(1, 30), level + 2)
    right, *others = [[first, *each] for each in permutations(rest)]
    return Problem(f"first, rest = {first}, {rest}", {"slip": right[::-1]}, solve=lambda: right, also_right=others)


def line(random, level):
    at = random.randint(1, 4)
    code = "\\n".join(f"x = {random.randint(1, 99) * (number != at)}" for number in range(1, 5))
    return Problem(code, {"slip": at % 4 + 1}, solve=lambda: at)


def infinite(random, level):
    a = random.randint(1, 400)
    value = random.choice((f"float({a})", "float('inf')", "float('nan')"))
    return Problem(f"answer = [{a}, {value}]", {"slip": [a, 0]})


def scarce(random, level):
    a = random.randint(1, 4)
    return Problem(f"answer = {a}", {"slip": -a})


def awkward(random, level):
    a = random.randint(1, 400)
    return Problem(f"y = '</pre><b>]]> & $$ {{x}} [[1]] \\\\\\\\( @@ (y)'\\nanswer = {a}", {"slip": -a}, working=["y"])


SKILLS = [
    Skill("total", total, "opening", ["slip"], words=()),
    Skill("third", third, "opening", ["slip"], words=()),
    Skill("shape", shape, "opening", ["slip", "other"]),
    Skill("order", order, "opening", ["slip"], form="question", words=()),
    Skill("line", line, "opening", ["slip"], form="line"),
    Skill("infinite", infinite, "opening", ["slip"], words=()),
    Skill("scarce", scarce, "opening", ["slip"], words=()),
    Skill("awkward", awkward, "opening", ["slip"], words=()),
]
"""
NAMES = ["total", "third", "shape", "order", "line", "infinite", "scarce", "awkward"]
BLOCKS = {
    **{f"skill.{name}": f"### Title of {name}\n\nRule of {name}." for name in NAMES},
    **{f"skill.{name}.mistake.slip": f"Slip of {name}." for name in NAMES},
    "skill.awkward": "### In/out <b>bold</b> `code`\n\n<script>alert(1)</script> costs $$5 & {{ more }}\x01.",
    "skill.shape.mistake.other": "The other slip.",
    "skill.order.ask": "Put `first` first, then the rest.",
    "skill.line.ask": "Which line gives 0?",
}


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my lessons, 2") / "own"
    shutil.copytree(ROOT / "course" / "tensorkata_course" / "template", folder)
    (folder / "skills.py").write_text(SKILLS, encoding="utf-8")
    words = (folder / "en.md").read_text(encoding="utf-8").partition("<!-- block: skill.")[0]
    with (folder / "en.md").open("w", encoding="utf-8") as file:
        file.write(words)
        file.writelines(f"\n<!-- block: {name} -->\n{text}\n" for name, text in BLOCKS.items())
    return folder


@pytest.fixture
def quiz(tmp_path):
    """Writes a quiz under this name, and returns its path."""

    def write(name, *options):
        tensorkata("quiz", tmp_path / name, "--seed", "test", *options).succeeded()
        return tmp_path / name

    return write
