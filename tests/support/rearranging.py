"""Notebooks as learners leave them after a long evening, drawn at random."""

from copy import deepcopy

from support.submissions import handed_out, strip
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader.intake import checksum

OTHER_LESSON = find_lesson("01_tensors")


def as_older_edition(notebook, random):
    """Some of our cells had other words or code, one did not exist yet, and two have been dropped since."""
    cells = notebook["cells"]
    plain = [cell for cell in cells if "nbgrader" not in cell["metadata"]]
    cells.remove(plain.pop(random.randrange(1, len(plain))))
    for cell_type, source in (("markdown", "Old words."), ("code", "old_variable = 1")):
        dropped = _cell(cell_type, source, f"dropped-{cell_type}")
        cells.insert(random.randrange(2, len(cells)), _marked(dropped))
    for cell in random.sample(cells, len(cells) // 4):
        if cell["cell_type"] == "code":
            _marked(cell, cell["source"].replace("#", "# Once:").replace("return ", "return [] or ") + "\n0")
        else:
            _marked(cell, cell["source"].replace(" ", "  ", 1) if cell["source"][0] == "*" else "# Old words.")
    notebook["metadata"]["tensorkata"]["edition"] = "older"
    return notebook


def _marked(cell, source=None):
    cell["source"] = source or cell["source"]
    cell["metadata"]["tensorkata"] = {"handed_out": checksum(cell["source"])}
    return cell


def _cell(cell_type, source, cell_id):
    cell = {"cell_type": cell_type, "id": cell_id, "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if cell_type == "code" else cell


class Learner:
    """Works on `notebook`. `history` says what was done, for when a test fails."""

    def __init__(self, lesson, notebook, random):
        self.lesson, self.notebook, self.cells, self.random = lesson, notebook, notebook["cells"], random
        self.history = []
        self._handed_out = {cell["source"].strip() for cell in self.cells}

    def work(self, may_strip):
        for cell in list(self.cells):
            if cell["id"] in self.lesson.exercise_ids and self.random.random() < 0.8:
                cell["source"] = self._answer(cell["id"])
            elif cell["id"] in self.lesson.question_ids and self.random.random() < 0.7:
                cell["source"] = "Потому что そうです。"
        actions = [self.move, self.copy, self.split, self.add, self.try_again, self.paste, self.edit]
        actions += [self.delete, self.retype, self.merge, self.move, self.try_again, self.extend_setup]
        for action in self.random.choices(actions, k=self.random.randint(1, 14)):
            at = self._pick()
            self.history.append((action.__name__, self.cells[at]["id"]))
            action(at)
        if may_strip and self.random.random() < 0.25:
            self.history.append("strip")
            strip(self.notebook)
        return self

    def own_sources(self):
        return [cell["source"] for cell in self.cells if cell["source"].strip() not in self._handed_out]

    def _pick(self):
        """Mostly where the answers are."""
        graded = [at for at, cell in enumerate(self.cells) if "nbgrader" in cell["metadata"]]
        return self.random.choice(graded if self.random.random() < 0.6 else range(len(self.cells)))

    def _new_id(self):
        return f"{self.random.getrandbits(64):x}"

    def _near(self, at):
        anywhere = self.random.randint(0, len(self.cells))
        return self.random.choice([at, at + 1, at + 2, at + 3, anywhere])

    def _answer(self, name):
        right = self.lesson.cell(name).solved
        if not right.startswith("def "):
            return self.random.choice([right, right, f"{name} = 'wrong'", f"{name} = x", f"{name} = ("])
        uses_helper = f"def {name}(*a, **k):\n    return helper(*a, **k)"
        if self.random.random() < 0.3:
            self._insert(self.random.randint(0, len(self.cells)), "code", right.replace(f"def {name}", "def helper"))
            return uses_helper
        wrong = [f"def {name}(*a, **k):\n    return 'wrong'", f"def {name}():\n    return 1", f"def {name}(:"]
        return self.random.choice([right, right, right, *wrong])

    def _insert(self, at, cell_type, source):
        self.cells.insert(at, _cell(cell_type, source, self._new_id()))

    def move(self, at):
        self.cells.insert(self._near(at), self.cells.pop(at))

    def copy(self, at):
        twin = deepcopy(self.cells[at]) | {"id": self._new_id()}
        name = twin["metadata"].get("nbgrader", {}).get("grade_id")
        self.cells.insert(self._near(at), twin)
        if name in self.lesson.exercise_ids and self.random.random() < 0.6:
            twin["source"] = self._answer(name)

    def split(self, at):
        cell, source = self.cells[at], self.cells[at]["source"]
        line_starts = [0] + [place + 1 for place, letter in enumerate(source) if letter == "\n"]
        cut = self.random.choice([self.random.choice(line_starts), self.random.randint(0, len(source))])
        self.cells.insert(at + 1, deepcopy(cell) | {"id": self._new_id(), "source": source[cut:].strip("\n")})
        cell["source"] = source[:cut].strip("\n")

    def add(self, at):
        code = ["x = tk.arange(4)", "1 / 0", "sum = np = 0", "%time helper", "def helper(*a):\n    return 0", "", "("]
        words = ["A note, メモ.", "```python\nx = 3\n```", "*Hm.*"]
        cell_type = self.random.choice(["code", "code", "markdown", "raw"])
        self._insert(self._near(at), cell_type, self.random.choice(code if cell_type == "code" else words))

    def try_again(self, at):
        name = self.random.choice(self.lesson.exercise_ids)
        self._insert(self._near(at), "code", self._answer(name))

    def paste(self, at):
        """From a solved notebook, marks and all."""
        solved = handed_out(self.random.choice([self.lesson, OTHER_LESSON]), audience="solution")["cells"]
        answers = [cell for cell in solved if cell["metadata"].get("nbgrader", {}).get("solution")]
        self.cells.insert(self._near(at), self.random.choice(answers) | {"id": self._new_id()})

    def edit(self, at):
        self.cells[at]["source"] += self.random.choice(["\n# mine", "\nx = x.t()", "\nMy words."])

    def extend_setup(self, _at):
        for cell in self.cells:
            if cell["id"] == "setup":
                cell["source"] = f"import math\n{cell['source']}  # mine\nfrom itertools import product"

    def delete(self, at):
        del self.cells[at]

    def retype(self, at):
        old = self.cells[at]
        cell_type = self.random.choice(sorted({"code", "markdown", "raw"} - {old["cell_type"]}))
        self.cells[at] = _cell(cell_type, old["source"], old["id"]) | {"metadata": old["metadata"]}

    def merge(self, at):
        if at + 1 < len(self.cells):
            self.cells[at]["source"] += "\n\n" + self.cells.pop(at + 1)["source"]
