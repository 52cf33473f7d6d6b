"""How long `check` takes, in CPU time, over every exercise: `python benchmarks/checks.py`.

A first check also works out the expected results and, for a wrong answer, tries the known mistakes.
"""

import io
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from statistics import median
from time import process_time

from tensorkata_course import CheckFailed, check, setup
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_grader import Exercise

REPEATS = 3
IMPORT = "import time; start = time.perf_counter(); import tensorkata_course; print(time.perf_counter() - start)"


def milliseconds(lesson: FolderLesson, name: str, answer: object, *, first: bool) -> float:
    times = []
    for _ in range(REPEATS):
        if first:
            lesson._keys.clear()
            lesson._fresh.clear()
        start = process_time()
        with redirect_stdout(io.StringIO()), suppress(CheckFailed):
            check(name, answer)
        times.append(process_time() - start)
    return median(times) * 1000


def sometimes_wrong(right: Callable[..., object]) -> Callable[..., object]:
    """Like no listed mistake, so that every kind of finding is looked for."""

    def answer(*args: object, **kwargs: object) -> object:
        result = right(*args, **kwargs)
        return [7] if sum(len(item) for item in args if isinstance(item, list | tuple)) % 3 == 0 else result

    return answer


def main() -> None:
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    for lesson in built_in_lessons().values():
        setup(lesson.name)
        for name, exercise in lesson.exercises.items():
            if isinstance(exercise, Exercise):
                right = answer_from(lesson, name, lesson.cell(name).solved)
                wrong = list(exercise.known_mistakes.values())[-1].solution  # the last to be recognised
                rows["right, first"][name] = milliseconds(lesson, name, right, first=True)
                rows["right, again"][name] = milliseconds(lesson, name, right, first=False)
                rows["wrong, first"][name] = milliseconds(lesson, name, wrong, first=True)
                rows["unlisted, first"][name] = milliseconds(lesson, name, sometimes_wrong(right), first=True)
    print(f"{len(rows['right, first'])} function exercises")
    for label, times in rows.items():
        slowest = ", ".join(f"{name} {times[name]:.0f}" for name in sorted(times, key=times.__getitem__)[:-6:-1])
        print(f"{label}: median {median(times.values()):.0f} ms; slowest {slowest}")
    imports = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(5)]
    print(f"import: {median(imports):.2f} s")


if __name__ == "__main__":
    main()
