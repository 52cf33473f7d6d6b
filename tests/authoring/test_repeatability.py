"""Cases and expected results that differ between runs are a fault, and such a lesson is not graded."""

import pytest

from support.command import edit, tensorkata
from support.submissions import not_passed, save, solved
from tensorkata_course.errors import UserError
from tensorkata_course.grading.batch import grade_files, rebuild_by_running
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.sources.repeatability import repeatability_faults

# Expressions for a whole number, by the name of an exercise that has it as a case.
VARYING = {
    "from_random": "random.randrange(10**9)",
    "from_numpy": "int(np.random.randint(10**9))",
    "rarely_from_numpy": "int(np.random.rand() < 1e-9)",
    "from_a_new_generator": "int(np.random.default_rng().integers(10**9))",
    "from_a_shared_generator": "SHARED.randrange(10**9)",
    "from_the_day": "int(time.time() // 86400)",
    "from_the_date": "datetime.date.today().day",
    "from_a_set": "int(''.join(set('123456789')))",
}
STEADY = {
    "from_the_seed": "int(np.random.default_rng(given.randrange(99)).integers(10**9))",
    "from_numpy_seeded": "np.random.seed(given.randrange(99)) or int(np.random.randint(10**9))",
}
HEAD = "import datetime, random, time\nimport numpy as np\nSHARED = random.Random(0)\n"
DRAW = "random.randint(2, 5)"


def test_every_source_of_variation_is_found(lesson):
    numbers = VARYING | STEADY
    exercises = [f'Exercise("{name}", cases=lambda given: [call({numbers[name]})], reference=abs)' for name in numbers]
    exercises.append('Prediction("in_the_result", reference=random.random)')
    with (lesson / "exercises.py").open("a") as file:
        file.write(f"{HEAD}EXERCISES += [{', '.join(exercises)}]\n")
    with (lesson / "lesson.py").open("a") as file:
        for name in (*numbers, "in_the_result"):
            file.write(f"\n# %% [exercise] {name}\n### BEGIN SOLUTION\n{name} = abs\n### END SOLUTION\n")
    named = [str(fault).split("`")[1] for fault in repeatability_faults(FolderLesson(lesson))]
    assert named == [*VARYING, "in_the_result"]


def test_verify_says_so_and_nothing_is_graded(lesson, tmp_path):
    edit(lesson / "exercises.py", DRAW, "__import__('numpy').random.randint(2, 6)")
    result = tensorkata("author", "verify", lesson, "--quick")
    assert result.code != 0
    assert "exercises.py:30: the cases or expected results of `shape_after_sum` differ from run to run" in result.out
    found = FolderLesson(lesson)
    with pytest.raises(UserError, match="its grades could vary"):
        next(grade_files(found, [save(solved(found), tmp_path / "a.ipynb")], seed="secret"))
    with pytest.raises(UserError, match="its grades could vary"):
        rebuild_by_running(found, solved(found), "en")


def test_cases_that_only_change_their_order_are_a_fault_but_are_graded(lesson, grade_all):
    shuffled = "    yield from (call((int(size),), 0) for size in set('3456789'))\n    # Smallest first"
    edit(lesson / "exercises.py", "    # Smallest first", shuffled)
    found = FolderLesson(lesson)
    assert repeatability_faults(found)
    assert not_passed(grade_all({"solved": solved(found)}, found)["solved"]) == {}
