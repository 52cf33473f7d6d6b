"""What the last lesson says, and what it promises of its checks."""

from random import Random

import pytest

import tensorkata as tk
from support.answers import defined, said, verdict_on
from support.peers import needs
from support.submissions import damaged, not_passed, solved
from tensorkata_course import check, compare_tensor, why
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.errors import UserError
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.toolbox.programs import random_program, results_in
from tensorkata_grader import same

LESSON = find_lesson("17_your_tensor")
STEPS = [name for name in LESSON.exercise_ids if not name.startswith("predict")]
HELPERS = "\n".join(LESSON.cell(name).source for name in ("all-indices", "numbers-as-tensors"))


def whole_class(old="", new=""):
    cells = [HELPERS, *(LESSON.cell(name).solved for name in STEPS), LESSON.cell("whole-tensor").source]
    source = "\n".join(cells)
    assert old in source
    return defined("Tensor", source.replace(old, new))


def changed_step(name, old, new):
    source = LESSON.cell(name).solved
    assert old in source
    return defined(name, f"{HELPERS}\n{source.replace(old, new)}")


def test_the_class_that_the_checks_lend_agrees_with_the_library():
    working, random = LESSON.key("Stored").trial.helper("Tensor"), Random(1)
    for number in range(100):
        program, names = random_program(random, 1 + number % 8), {"Tensor": working}
        exec(program.source, names)
        assert all(same(right, eval(source, names)) for source, right in results_in(tk, program).items()), program


def test_the_finished_class_agrees_with_both_libraries(capsys):
    compare_tensor(whole_class())
    assert "✓ Your class agrees with tensorkata on 200" in capsys.readouterr().out
    needs("torch")
    compare_tensor(whole_class(), in_pytorch=True)
    assert "✓ Your class agrees with PyTorch on 200" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("grad * other", "grad * self", "disagree"),
        ("grad.transpose(first, second)", "grad", "disagree"),
        ("return -self + other", "return self - other", "disagree"),
        ("rule(grad).sum_to(source.shape)", "rule(grad)", "disagree"),
        ("self.offset = offset", "offset = offset", "AttributeError"),
        ("return self * -1", "raise NotImplementedError", "unfinished step"),
    ],
)
def test_random_programs_find_a_fault_in_the_whole_class(capsys, old, new, says):
    compare_tensor(whole_class(old, new))
    assert says in capsys.readouterr().out


def test_an_instance_is_not_taken_for_the_class():
    with pytest.raises(UserError, match="the class itself"):
        compare_tensor(whole_class()([1], ()))


def test_a_wrong_step_costs_that_step_alone(grade_all):
    wrong = {name: solved(LESSON, **{name: f"class {name}:\n    x = 1"}) for name in STEPS}
    wrong["unparsable"] = solved(LESSON, Stored="class Stored:\n    def __init__(self")
    wrong["raises"] = solved(LESSON, Indexed="1 / 0\n" + LESSON.cell("Indexed").solved)
    costs = {name: name for name in STEPS} | {"unparsable": "Stored", "raises": "Indexed"}
    for case, graded in grade_all(wrong, LESSON).items():
        assert not_passed(graded) == {costs[case]: "failed"}, case


def test_a_damaged_notebook_of_classes_loses_nothing(grade_all):
    accidents = {name: notebook for name, notebook in damaged(LESSON).items() if "hangs" not in name}
    for accident, graded in grade_all(accidents, LESSON).items():
        assert not_passed(graded) == {}, accident


def test_why_finds_the_line_in_a_method(capsys):
    with pytest.raises(AssertionError, match=r"y = x\.stretch\(\(3,\)\)"):
        check("Stretched", changed_step("Stretched", "else 0", "else 1"))
    for _ in range(3):
        why("Stretched")
    shown = capsys.readouterr().out
    assert "self = Tensor(storage=[1]" in shown
    assert "+             strides.append(stride if size == new_size else 0)" in shown


def test_a_helper_of_another_step_is_explained_and_not_called_pytorchs():
    [text] = said(verdict_on("Summed", changed_step("Summed", "self[index]", "self.item(index)")), "error")
    assert "helpers that you added to other steps" in text and "PyTorch" not in text


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        ("Stored", "__init__", "__int__", "no method `__init__`"),
        ("Stored", "(self, storage", "(storage", "Is `self` the first parameter"),
        ("Indexed", "def values", "def value", "no method `values`"),
        ("Indexed", "__setitem__", "__set_item__", "no method `__setitem__`"),
        ("Indexed", "_position(self, index)", "_position(index)", "Is `self` the first parameter"),
        ("Stretched", "return Tensor(", "return Stretched(", "`Stretched` is only one step"),
        ("Arithmetic", "__mul__", "__mult__", "no method `__mul__`"),
        ("Reflected", "__neg__", "neg", "no method `__neg__`"),
        ("Reflected", "__rsub__", "rsub", "no method `__rsub__`"),
    ],
)
def test_a_slip_in_writing_a_class_is_named(name, old, new, says):
    text = verdict_card(verdict_on(name, changed_step(name, old, new)), LESSON).text()
    assert says in text and "helpers that you added" not in text


@pytest.mark.parametrize(
    ("name", "old", "new", "mistake"),
    [
        ("Stored", "tuple(strides)", "strides", "lists_kept"),
        ("Stored", "tuple(shape)", "shape", "lists_kept"),
        ("Stretched", "if added < 0:", "if shape == self.shape: return self\n        if added < 0:", "returns_self"),
        ("Combined", "[max(sizes) for sizes in zip(left, right)]", "max(left, right)", "takes_a_whole_shape"),
        ("Combined", "[fn(a, b) for a, b in pairs]", "tuple(fn(a, b) for a, b in pairs)", None),
        ("Arithmetic", "lambda grad: grad * ", "lambda grad: ", "gradient_unused"),
        ("Arithmetic", "lambda grad: grad)", "lambda grad: 1)", "share_is_a_number"),
        ("Arithmetic", "(self, lambda grad: grad)", "lambda grad: grad", "rule_out_of_place"),
        ("Arithmetic", "return result", "result", "returns_nothing"),
        ("Arithmetic", "self.combine", "self.combined", None),
        ("SumAndTranspose", "self.sum_to(())", "Tensor([sum(self.storage)], ())", "sums_storage"),
        ("Differentiable", "if source not in waiting:", "if True:", "counts_routes"),
        ("Differentiable", "[1] * prod(self.shape), self.shape", "[1], ()", "starts_from_one_number"),
    ],
)
def test_a_changed_model_answer_fails_with_its_own_diagnosis(name, old, new, mistake):
    verdict = verdict_on(name, changed_step(name, old, new))
    assert (verdict.status, verdict.mistake) == ("failed", mistake)


def test_an_error_in_a_script_is_not_called_a_kind_of_value():
    verdict = verdict_on("Combined", changed_step("Combined", "[fn(a, b) for a, b in pairs]", "iter(pairs)"))
    assert "not subscriptable" in verdict_card(verdict, LESSON).text() and not said(verdict, "pattern")


def test_a_script_that_is_not_refused_shows_one_result():
    verdict = verdict_on("Stretched", changed_step("Stretched", "if added < 0:", "if False:"))
    assert "y.shape  →  (2,)" in verdict_card(verdict, LESSON).text()


def test_what_the_class_lacks_beside_a_real_library():
    Tensor = whole_class()
    x, constant = Tensor([2.0], ()), Tensor([5.0], ())
    y = x * x * constant
    x[()] = 3.0
    y.backward()
    assert x.grad.values() == [30.0]  # the true gradient was 20
    assert constant.grad.values() == [4.0]


def test_the_model_answer_in_words():
    Tensor = whole_class()
    b = Tensor([1, 2, 3], (3,))
    assert (b.stretch((2, 3)).strides, b.stretch((2, 3)).storage is b.storage) == ((0, 1), True)
    (Tensor([0] * 6, (2, 3)) + b).backward()
    assert (b.grad.shape, b.grad.values()) == ((3,), [2, 2, 2])
    assert Tensor([1, 2, 3], (3, 1)).stretch((2, 3, 4)).strides == (0, 1, 0)
