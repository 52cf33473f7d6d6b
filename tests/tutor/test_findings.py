"""What is said of wrong answers that no author listed."""

import math
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tensorkata as tk
from support.answers import defined, said, verdict_on
from support.peers import needs
from tensorkata import structures
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.checking import pattern_words
from tensorkata_course.checking.error_words import pytorch_names
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.sources.catalogue import built_in_lessons, lesson_with
from tensorkata_grader import Exercise, call, judge_answer, make_key, repeated_cases, wire
from tensorkata_grader.findings import relations
from tensorkata_grader.findings.diagnosis import findings_on
from tensorkata_grader.findings.evidence import observe
from tensorkata_grader.findings.regions import Condition, _one_way, conditions_on
from tensorkata_grader.findings.terms import Terms, terms_of
from tensorkata_grader.outcome import Outcome, Report
from tensorkata_grader.plain import Facts, Opaque
from tensorkata_grader.verdict import Verdict

FUNCTIONS = [
    name for lesson in built_in_lessons().values() for name, it in lesson.exercises.items() if isinstance(it, Exercise)
]


def card(verdict):
    return verdict_card(verdict, lesson_with(verdict.exercise)).text()


def own_verdict(answer, reference, cases, stub="def f(xs, k): ..."):
    """On an exercise that lists no mistake."""
    return judge_answer(make_key(Exercise("f", cases=lambda random: cases, reference=reference), stub=stub), answer)


def forms(verdict, kind):
    return [(it.form, it.values.get("value")) for it in verdict.findings if it.kind == kind]


LISTS = [call([Random(n * 9 + at).randint(1, 30) for at in range(n % 4 + 3)], n % 3 + 2) for n in range(12)]


def scaled(xs, k):
    return [x * k + at for at, x in enumerate(xs)]


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda r, k: r[::-1], ("reversed", "")),
        (lambda r, k: [*r, 0], ("extra_last", "")),
        (lambda r, k: r[1:], ("lacks_first", "")),
        (lambda r, k: [0, *r[:-1]], ("late", "")),
        (lambda r, k: [x + 3 for x in r], ("too_large_by", "3")),
        (lambda r, k: [x - k for x in r], ("too_small_by", "k")),
        (lambda r, k: [x / len(r) for x in r], ("divided_by", "len(xs)")),
        (lambda r, k: [[x] for x in r], ("too_deep", "")),
        (lambda r, k: r[-1], ("only_last", "")),
        (lambda r, k: (x for x in r), ("lazy", "generator")),
        (lambda r, k: [-x for x in r], ("negated", "")),
        (lambda r, k: 7, ("constant", "7")),
    ],
)
def test_a_relation_to_the_right_results_is_found(spoil, expected):
    assert forms(own_verdict(lambda xs, k: spoil(scaled(xs, k), k), scaled, LISTS), "pattern") == [expected]


def test_a_relation_that_one_failing_case_lacks_is_not_claimed_of_all():
    def answer(xs, k):
        return [0, 0] if xs == LISTS[7].args[0] else scaled(xs, k)[::-1]

    (finding,) = (it for it in own_verdict(answer, scaled, LISTS).findings if it.kind == "pattern")
    assert (finding.form, finding.values) == ("reversed", {"value": "", "scope": "most", "count": 11, "total": 12})


def test_a_transposed_result():
    table = [call(np.arange(6.0).reshape(2, 3) + n, 1) for n in range(3)]
    assert forms(own_verdict(lambda xs, k: xs.T, lambda xs, k: xs, table), "pattern") == [("transposed", "")]


def test_every_relation_has_its_words():
    source = Path(relations.__file__).read_text(encoding="utf-8")
    named = re.findall(r'(?:yield|else|\(\(|\[\() ?\(?"([a-z_]+)"(?= if|,)|[{ ]"([a-z_]+)": ', source)
    assert {first or second for first, second in named} - {"tensor"} <= pattern_words.statements().keys()


def test_a_region_comes_with_the_count_and_the_nearest_call_that_passes():
    text = card(verdict_on("running_sums", lambda numbers: [sum(numbers[: at + 1]) for at in range(len(numbers))] or 0))
    assert "27 of 28 cases pass." in text
    assert re.search(r"it fails exactly when `numbers` is empty\. That held on \d+ further cases too", text)
    assert "this passes  running_sums([5])" in text


def test_a_region_that_fresh_cases_refute_is_not_claimed():
    lesson = lesson_with("running_sums")
    public = [case.args[0] for case in lesson.key("running_sums").trial.cases]

    def answer(numbers):
        return [sum(numbers[: at + 1]) for at in range(len(numbers))] if numbers and numbers in public else "no"

    assert forms(judge_answer(lesson.key("running_sums"), answer), "region") == [("exactly", None)]
    assert ("exactly", None) not in forms(verdict_on("running_sums", answer), "region")


@pytest.mark.parametrize(
    ("form", "holds", "claim", "is_made"),
    [
        ("equal", True, "only", True),
        ("equal", False, "only", False),
        ("equal", False, "whenever", False),
        ("negative", True, "only", True),
        ("negative", True, "whenever", False),
        ("empty", True, "whenever", True),
    ],
)
def test_a_one_way_region_is_not_claimed_of_an_incidental_property(form, holds, claim, is_made):
    condition = Condition(form, "a", "b", holds, 2.0, cases=2 ** (25 if claim == "only" else 15) - 1)
    assert _one_way([condition], 2**20 - 1, 60) == ((claim, "", (condition,)) if is_made else None)


def test_failures_at_random_have_no_region():
    unlucky = {repr(case.args) for case in Random(1).sample(LISTS, 5)}
    assert not forms(
        own_verdict(lambda xs, k: 0 if repr((xs, k)) in unlucky else scaled(xs, k), scaled, LISTS), "region"
    )


@pytest.mark.parametrize("name", ["slice_axis", "scan_list", "broadcast_shapes", "masked_mean", "sliding_windows"])
def test_each_condition_is_true_of_just_the_cases_that_it_claims(name):
    trial = lesson_with(name).key(name).trial
    cases = [terms_of(trial, case) for case in trial.cases[:: len(trial.cases) // 40 + 1]]

    def holds(code, terms):
        try:
            return bool(eval(code, dict(terms.arguments)))
        except (IndexError, TypeError, ValueError, AttributeError):
            return False

    conditions = [it for it in conditions_on(cases) if it.form in ("code", "empty", "none", "member")]
    assert len(conditions) > 5
    for condition in conditions:
        truth = [holds(condition.code, terms) for terms in cases]
        assert truth == [bool(condition.cases >> at & 1) for at in range(len(cases))], condition.code


def test_two_listed_mistakes_at_once():
    verdict = verdict_on(
        "image_patches",
        """
        def image_patches(image, height, width):
            rows, columns = image.shape
            shape = (rows - height + 1, columns - width + 1, height, width)
            return image.as_strided(shape, (columns, 1, columns, 1), 0)
        """,
    )
    named = {it.values["mistake"] for it in verdict.findings if it.kind == "mistake"}
    assert (verdict.mistake, named) == (None, {"row_major_assumed", "patches_start_at_zero"})


def test_a_listed_mistake_in_one_field():
    def answer(shape, strides, offset, axis, start, stop, step):
        sizes, steps = list(shape), list(strides)
        sizes[axis], steps[axis] = 99, steps[axis] * step
        return sizes, steps, offset + start * steps[axis]

    assert verdict_on("slice_axis", answer).findings[0].values == {
        "mistake": "start_uses_new_stride",
        "part": "result[2]",
    }


def test_refusals_for_different_causes_are_not_alike():
    lesson = lesson_with("scan_nested")
    source = lesson.cell("scan_nested").solved.replace("(carry, result)", "(carry, x)")
    verdict = verdict_on("scan_nested", source, **{k: v for k, v in vars(structures).items() if k[0] != "_"})
    assert verdict.status == "failed"
    assert not said(verdict, "mistake")


def test_a_judge_names_the_clause_and_no_expected_order_is_shown():
    def order(root):
        found = [root]
        for node in found:
            found += [source for source in dict.fromkeys(node.inputs[::-1]) if source not in found[-50:]]
        return found

    text = card(verdict_on("backward_order", order))
    assert "`x` comes before `a`, which uses it." in text
    assert "expected" not in text


def test_a_right_result_that_breaks_another_clause():
    verdict = verdict_on(
        "sliding_windows",
        lambda signal, size, step: tk.tensor(
            [signal.tolist()[at : at + size] for at in range(0, len(signal) - size + 1, step)]
        ),
    )
    assert "`np.shares_memory(result, signal)` must be `True`, and is `False`" in card(verdict) + "".join(
        said(verdict, "clause")
    )


def test_state_that_outlives_a_call():
    verdict = verdict_on(
        "running_sums",
        """
        sums = []
        def running_sums(numbers):
            sums.append(len(sums))
            return sums
        """,
    )
    assert "two different results" in said(verdict, "clause")[0]
    assert not said(verdict, "region")


def test_an_error_shows_its_operands_and_what_explain_knows():
    (text,) = said(verdict_on("row_shares", "def row_shares(table):\n    return table + tk.ones(7) * 2"), "error")
    assert re.search(r"tk\.ones\(7\) \* 2 +tensor\(\[2\.0, .*shape=\(7,\)", text)
    assert re.search(r"table +tensor.*shape=\(2, 2\)", text)
    assert "Broadcasting lines shapes up" in text


def test_an_operand_with_an_effect_is_not_evaluated_again():
    source = "def running_sums(numbers):\n    pile = [1, 'a', 2]\n    return pile.pop() + pile.pop()"
    assert verdict_on("running_sums", source).actual.operands == (("pile", "[1]"),)


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("row_shares", "table.logcumsumexp(0)", "`logcumsumexp` is a PyTorch name that `tk` does not have"),
        ("row_shares", "tk.tensordot(table, table)", "`tensordot` is a PyTorch name that `tk` does not have"),
        ("row_shares", "tk.ones(2, device=table.device)", "leave the device out"),
        ("row_shares", "table.to('cpu')", "leave the device out"),
        ("row_shares", "table.astype(int)", "`astype` is NumPy's name"),
        ("permute_backward", "table.permute(0)", "This value is a NumPy array"),
        ("mean_square_error", "np.tanh(table)", "`x.tanh()`, not `np.tanh(x)`"),
    ],
)
def test_a_name_from_another_library_is_called_that(name, body, words):
    assert words in card(verdict_on(name, f"def {name}(table, *others):\n    return {body}"))


def test_a_misspelt_name_is_not_called_pytorchs():
    assert "PyTorch" not in card(verdict_on("row_shares", "def row_shares(table):\n    return table.summ()"))


def test_the_list_of_pytorch_names_is_true():
    torch = needs("torch")
    owners = {"Tensor": torch.Tensor, "torch": torch, "torch.autograd": torch.autograd, "torch.linalg": torch.linalg}
    assert [
        name for name in pytorch_names() if not hasattr(owners[name.rpartition(".")[0]], name.rpartition(".")[2])
    ] == []


def test_a_generator_and_a_shallow_nest_are_described_truly():
    generator = card(verdict_on("pack_like", lambda structure, leaves: (leaf for leaf in leaves)))
    assert "None" not in generator
    assert "generator" in generator
    shallow = card(verdict_on("nest", lambda flat, shape: flat[0] if len(flat) == 1 else flat))
    assert "kind of value" not in shallow
    assert "nested" in shallow


def test_the_case_shown_is_shrunk():
    right = defined("memory_runs", lesson_with("memory_runs").cell("memory_runs").solved)
    verdict = verdict_on("memory_runs", lambda shape, strides: right(shape, strides)[:2])
    assert verdict.case.args[0] == (2, 2, 2)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_fresh_cases_are_valid_inputs(name):
    lesson = lesson_with(name)
    assert judge_answer(lesson.fresh(name).key, answer_from(lesson, name, lesson.cell(name).solved)).status == "passed"


ODD = st.recursive(
    st.sampled_from(
        [
            None,
            True,
            0,
            3,
            -1.5,
            math.nan,
            math.inf,
            2**2000,
            "a",
            ...,
            Opaque("set"),
            np.zeros((0, 2)),
            np.eye(2),
            np.array(1.0),
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.sampled_from(["result", 1]), inner).map(Facts)
    ),
    max_leaves=5,
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.sampled_from(["nest", "select_axis", "row_shares", "pack_like", "descend", "has_overlap"]),
    st.lists(ODD, min_size=1, max_size=2),
)
def test_any_results_can_be_analysed_stored_and_told(name, values):
    key = lesson_with(name).key(name)
    seen = observe(key, Report(tuple(Outcome(values[at % len(values)]) for at in range(len(key.expected)))))
    shown = next(item for item in seen if item.problem)
    found = findings_on(key, seen, shown, None)
    verdict = Verdict(
        name,
        "failed",
        1,
        problem=shown.problem,
        case=shown.case,
        expected=shown.expected,
        actual=shown.actual,
        findings=found,
    )
    assert card(wire.loads(wire.dumps(verdict), Verdict)) == card(verdict)


def test_among_few_cases_a_size_is_not_taken_for_the_cause():
    texts = [
        call(text, 1) for text in ("a", "a b", "b c d", "a a b", "Ab ab cd ef", "The cat the", "x y z w X", "It is it")
    ]
    verdict = own_verdict(lambda xs, k: len(set(xs.split())), lambda xs, k: len(set(xs.lower().split())), texts)
    assert (verdict.passes, forms(verdict, "region")) == (4, [])


def test_state_is_noticed_without_a_reference():
    key = make_key(Exercise("f", cases=lambda random: LISTS, reference=lambda xs, k: xs), stub="def f(xs, k): ...")
    kept = []
    verdict = judge_answer(key, lambda xs, k: kept.extend(xs) or kept, lambda: repeated_cases(key))
    assert [it.form for it in verdict.findings] == ["remembers"]


def test_endless_recursion_points_at_the_call():
    text = card(verdict_on("running_sums", "def running_sums(xs):\n    return running_sums(xs[:-1])"))
    assert "line 2" in text
    assert "backward" not in text


@pytest.mark.parametrize(
    ("right", "got", "untrue"),
    [
        ({"y": 1.0, "a": 6.0}, {"y": 1.0, "a": 3.0}, "last_right"),
        ({"s": 1, "n": [2]}, (2, 1), "too_deep"),
        ((3, 2), (3, 2.0), "inexact"),
    ],
)
def test_relations_that_would_be_untrue(right, got, untrue):
    assert untrue not in dict(relations.relations(right, got, Terms()))


def test_a_single_row_is_not_said_to_be_shifted():
    cases = [call([[n, n + 1, n + 2]], n) for n in range(1, 6)]
    verdict = own_verdict(lambda xs, k: [[k * k, 0, 9]], lambda xs, k: xs, cases)
    assert not {"late", "early", "first_wrong", "last_wrong"} & dict(forms(verdict, "pattern")).keys()


def test_a_name_of_the_outer_function_is_not_said_to_be_unassigned():
    source = "def running_sums(numbers):\n    t = 0\n    def step():\n        t = t + 1\n    step()"
    assert "assigns to is its own" in said(verdict_on("running_sums", source), "error")[0]
