"""The search for a small change with which every case passes."""

from functools import reduce

import pytest

from support.answers import cell, defined
from tensorkata_course.checking.repairs import search_for
from tensorkata_course.sources.catalogue import lesson_with
from tensorkata_grader import judge_answer
from tensorkata_grader.repair import find_repair, search


def repair_of(name, source, *, borrow=False, **given):
    lesson = lesson_with(name)
    answer = defined(name, source.replace("%time", "#"), **given)
    repair = find_repair(answer, search_for(lesson, name, cell(source), lesson.fresh(name), borrow=borrow))
    if repair:
        mended = defined(name, repair.mended.replace("%time", "#"), **given)
        assert judge_answer(lesson.key(name, "unseen"), mended).status == "passed"
    return repair


RIGHT = """
%time 1
def running_sums(numbers):
    sums, total  =  [], 0   # 合計
    for number in numbers:
        "合計"; total = total + number
        sums.append( total )
    return sums
print(running_sums)
"""


@pytest.mark.parametrize(
    ("right", "wrong", "lines"),
    [
        ("total + number", "total - number", (5,)),
        ("[], 0", "[], 1", (3,)),
        ("( total )", "( number )", (6,)),
        ("return sums", "return summs", (7,)),
        ("return sums", "print(sums)", (7,)),
        ("    return sums", "        return sums", (7,)),
        ("    return sums\n", "", (6,)),
        ("sums.append( total )", "sums = sums.append( total )", (6,)),
        ("+ number\n        sums.append( total )", "- number\n        sums.append( number )", (5, 6)),
    ],
)
def test_a_slip_is_undone_and_all_else_stays_as_typed(right, wrong, lines):
    repair = repair_of("running_sums", RIGHT.replace(right, wrong))
    assert (repair.mended, repair.lines) == (cell(RIGHT), lines)


def test_a_missing_guard_is_added_in_the_learners_names():
    repair = repair_of(
        "running_sums",
        """
        def running_sums(xs):
            sums = [xs[0]]
            for x in xs[1:]:
                sums.append(sums[-1] + x)
            return sums
        """,
    )
    assert repair.mended.splitlines()[1:3] == ["    if len(xs) == 0:", "        return []"]
    assert (repair.lines, repair.is_addition) == ((1,), True)


def test_a_fault_in_a_helper_of_the_same_cell():
    source = "def add(a, b):\n    return a * b\nrunning_sums = lambda xs: [f(add, xs[:n + 1]) for n in range(len(xs))]"
    assert repair_of("running_sums", source, f=reduce).lines == (2,)


def test_pieces_of_the_model_answer_are_renamed_and_used_only_if_allowed(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 600_000)
    source = """
        def slice_axis(sizes, steps, first, axis, start, stop, step):
            a, b = list(sizes), list(steps)
            a[axis] = sizes[axis]
            b[axis] *= step
            return a, b, first + start * steps[axis]
        """
    assert repair_of("slice_axis", source) is None
    repair = repair_of("slice_axis", source, borrow=True)
    assert repair.mended == cell(source).replace("= sizes[axis]", "= len(range(start, stop, step))")


def test_a_model_answer_that_bypasses_the_learners_code_is_no_repair(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 1_000_000)
    source = """
        def one_hot(labels, classes):
            table = tk.zeros(len(labels), classes)
            for at in range(len(labels)):
                label = labels[at].item()
                table[at, label] = 1
            return table
        """
    assert repair_of("one_hot", source, borrow=True) is None


def test_a_change_must_keep_the_tasks_rules():
    assert repair_of("contiguous_strides", "def contiguous_strides(shape):\n    return tk.zeros(shape).shape") is None


def test_the_search_is_the_same_each_time_and_leaves_the_learners_names_alone(monkeypatch, capsys):
    monkeypatch.setattr(search, "BUDGET", 300_000)
    lesson, log = lesson_with("running_sums"), []
    source = cell(
        """
        def running_sums(numbers):
            pile, size = [2], 3
            while len(pile) < 5:
                pile += pile
                size *= size
                log.append(print(size))
            return "no"
        """
    )
    answer, runs = defined("running_sums", source, log=log), ([], [])
    for shares in runs:
        assert (
            find_repair(answer, search_for(lesson, "running_sums", source, None, borrow=False), shares.append) is None
        )
    assert runs[0] == runs[1]
    assert 0.8 < max(runs[0]) < 1
    assert (log, answer.__globals__["running_sums"], capsys.readouterr().out) == ([], answer, "")


def test_a_cell_that_is_not_the_answers_gets_no_repair():
    lesson = lesson_with("running_sums")
    answer = defined("running_sums", "def running_sums(numbers):\n    return numbers * 2")
    other = cell(RIGHT).replace("total + number", "total - number")
    assert find_repair(answer, search_for(lesson, "running_sums", other, None, borrow=False)) is None


def test_a_change_that_would_loop_inside_a_built_in_ends_at_once(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 400_000)
    source = """
        def running_sums(numbers):
            pairs = enumerate(numbers)
            numbers.extend([])
            numbers.append(pairs)
        """
    assert repair_of("running_sums", source) is None


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("START = 1\ndef running_sums(xs):\n    return [START + sum(xs[: n + 1]) for n in range(len(xs))]", (1,)),
        (
            "def kept(f):\n    return lambda xs: f(xs)\n@kept\ndef running_sums(xs):  # \f\u2028\n"
            "    return [sum(xs[: n + 2]) for n in range(len(xs))]",
            (5,),
        ),
    ],
)
def test_the_line_blamed_is_the_one_at_fault(source, lines):
    assert repair_of("running_sums", source).lines == lines
