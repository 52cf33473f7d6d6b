"""How many wrong answers get a finding and a repair, and how long that takes in CPU time.

python benchmarks/tutor.py benchmarks/wrong_answers/*.txt   answers to the course's exercises, as in self-study
python benchmarks/tutor.py DATA/question_1 DATA/question_3  the Refactory data, as private lessons in a class
"""

import io
import linecache
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from tensorkata_course.build.proofs import DEFINING
from tensorkata_course.checking.repairs import search_for
from tensorkata_course.notebook.setup_cell import setup_names
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.handout import Handout, pack
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import judge_answer
from tensorkata_grader.repair import find_repair

Answer = tuple[Lesson, str, str]


def course_answers(path: Path) -> Iterator[Answer]:
    _before, *parts = re.split(r"^#### (\S+) (\S+) *\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for lesson, name, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield built_in_lessons()[lesson], name, source.strip("\n")


def refactory_answers(question: Path) -> Iterator[Answer]:
    """The handout of a lesson with the question's own tests, no listed mistake, and so no model answer."""
    reference = (question / "code/reference/reference.py").read_text(encoding="utf-8")
    calls = [path.read_text(encoding="utf-8").strip() for path in sorted(question.glob("ans/input*"))]
    name, cases = calls[0].partition("(")[0], ", ".join("call(" + call.partition("(")[2] for call in calls)
    head, _newline, body = reference.strip().partition("\n")
    files = {
        "lesson.py": f"# %% [text] a\n# %% [exercise] {name}\n{head}\n"
        f"    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION\n",
        "en.md": f"<!-- block: a -->\n# A\n\n<!-- block: {name}.task -->\n### A\n",
        "exercises.py": f"from tensorkata_grader import Exercise, call\n{reference}\n"
        f"EXERCISES = [Exercise({name!r}, cases=lambda random: [{cases}], reference={name}, mutates=True)]",
    }
    with TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_text(text, encoding="utf-8")
        lesson = Handout(pack(FolderLesson(Path(folder))))
    for path in sorted(question.glob("code/wrong/*.py")):
        yield lesson, name, path.read_text(encoding="utf-8")


def define(lesson: Lesson, name: str, source: str) -> Any:
    """With the notebook's earlier exercises solved."""
    names, filename = setup_names() | {"__name__": "__main__"}, f"<answer {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell in lesson.cells[: lesson.cells.index(lesson.cell(name))]:
            if cell.kind == "exercise" or (cell.kind == "code" and cell.source.startswith(DEFINING)):
                exec(cell.solved, names)
        exec(compile(source, filename, "exec"), names)
    return names.get(name)


def measure(path: Path) -> None:
    counts, checks, searches = Counter[str](), [], []
    for lesson, name, source in refactory_answers(path) if path.is_dir() else course_answers(path):
        answer, start = define(lesson, name, source), process_time()
        verdict = judge_answer(lesson.key(name), answer, lambda: lesson.fresh(name))  # noqa: B023
        checked = process_time()
        if verdict.status != "failed":
            counts[f"left out: {verdict.status}"] += 1
            continue
        repair = find_repair(answer, search_for(lesson, name, source, lesson.fresh(name), borrow=lesson.is_built_in))
        searches.append(process_time() - checked)
        checks += [checked - start] if verdict.problem != "endless" else []
        counts.update({finding.kind for finding in verdict.findings})
        counts.update({"wrong": 1, "on the card": bool(verdict.findings), "any": bool(verdict.findings or repair)})
        if repair:
            mended = define(lesson, name, repair.mended)
            counts["repair" if judge_answer(lesson.key(name), mended).status == "passed" else "FALSE repair"] += 1
            if lesson.is_built_in and judge_answer(lesson.key(name, "unseen"), mended).status != "passed":
                counts["repair fails hidden cases"] += 1
    print(path.name, *(f"{what} {count} ({count / counts['wrong']:.0%})" for what, count in counts.items()), sep="\n  ")
    for what, times in (("check", checks), ("search", searches)):
        print(f"  {what}: median {median(times):.2f} s, slowest {max(times):.2f} s", flush=True)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        measure(Path(argument))
