"""Plain data survives being shown, copied and sent."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_grader import Outcome, same, wire
from tensorkata_grader.compare import identical
from tensorkata_grader.key import Key
from tensorkata_grader.outcome import Report
from tensorkata_grader.plain import snapshot
from tensorkata_grader.source import show
from tensorkata_grader.trial import examine
from tensorkata_grader.verdict import decide

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
small_arrays = arrays(
    st.sampled_from(["bool", "int32", "int64", "float32", "float64"]),
    array_shapes(min_dims=0, min_side=0, max_side=3),
    elements={"allow_nan": False},
)
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | small_arrays,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(st.text(max_size=2) | st.integers(), inner, max_size=3)
    ),
    max_leaves=6,
)


@quick
@given(plain)
def test_plain_data_comes_back_unchanged(value):
    assert identical(snapshot(value), value)
    assert identical(eval(show(value, exact=True), {"np": np}), value)
    assert identical(wire.loads(wire.dumps(Outcome(value)), Outcome).value, value)
    assert same(value, value)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [(1, True), (True, 1), (1, 1.0), ((1,), 1), ((), None), (np.ones((2, 2)), np.ones(2)), (1.0, 1.001), ([1], [1, 1])],
)
def test_look_alikes_are_not_the_same(expected, actual):
    assert not same(expected, actual)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        "[" * 100_000,
        json.dumps(["Outcome", {}]),
        json.dumps(["Report", {"untouched": "yes"}]),
        json.dumps(["Report", {"outcomes": ["t", 1]}]),
        json.dumps(["Report", {"fatal": ["Outcome", {"stopped": "bored"}]}]),
        json.dumps(["Report", {"fatal": ["Outcome", {"value": ["array", "object", [1], "AAAAAAAAAAA="]}]}]),
    ],
    ids=range(9),
)
def test_anything_but_a_report_is_refused(text):
    with pytest.raises(wire.WireError):
        wire.loads(text, Report)


def test_a_key_that_was_sent_diagnoses_as_the_original_does():
    lesson = find_lesson("03")
    key = wire.loads(wire.dumps(lesson.key("view_strides")), Key)
    for name, mistake in lesson.exercises["view_strides"].known_mistakes.items():
        assert decide(key, examine(key.trial, mistake.solution)).mistake == name


def test_a_table_of_the_public_cases_fails_a_hidden_one_without_learning_it():
    public, secret = (find_lesson("02").key("storage_index", seed) for seed in (None, "secret"))
    table = {case.args: outcome.value for case, outcome in zip(public.trial.cases, public.expected, strict=True)}
    assert decide(public, examine(public.trial, lambda *arguments: table[arguments])).status == "passed"
    verdict = decide(secret, examine(secret.trial, lambda *arguments: table[arguments]))
    assert (verdict.status, verdict.hidden, verdict.case, verdict.actual) == ("failed", True, None, None)
