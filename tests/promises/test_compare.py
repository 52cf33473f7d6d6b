"""The comparisons let additions through, and nothing else."""

import pytest

from promises.compare import command_breaks, losses, name_breaks, signature_breaks
from promises.release import all_releases


def test_there_is_a_release_to_compare_with():
    assert all_releases()


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("(a)", "(a, b=1, *, c=2)"),
        ("(a)", "(a=1)"),
        ("(a)", "(a, *rest, **more)"),
        ("(a, /)", "(b)"),
        ("(*, a, b)", "(b, a)"),
        ("(*sizes)", "(*shape, dtype=None)"),
    ],
)
def test_a_signature_may_widen(then, now):
    assert signature_breaks(then, now) == []


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("(a)", "(b)"),
        ("(a, b=1)", "(a)"),
        ("(a, b)", "(b, a)"),
        ("(a, b=1)", "(a, c=0, b=1)"),
        ("(a=1)", "(a=2)"),
        ("(a=None)", "(a)"),
        ("(a)", "(a, b)"),
        ("(a)", "(a, *, b)"),
        ("(a)", "(a, /)"),
        ("(a)", "(*, a)"),
        ("(*rest)", "(a=1, *rest)"),
        ("(a, **more)", "(a)"),
    ],
)
def test_a_signature_may_not_narrow(then, now):
    assert signature_breaks(then, now)


def test_names_may_come_but_not_go_or_change_their_kind():
    assert name_breaks({"a": "attribute"}, {"a": "settable attribute", "b": "()"}) == []
    assert name_breaks({"a": "attribute"}, {})
    assert name_breaks({"a": "attribute"}, {"a": "()"})
    assert name_breaks({"a": "settable attribute"}, {"a": "attribute"})


def test_commands_may_ask_for_less_but_not_for_more():
    required, optional = {"optional": False}, {"optional": True, "default": None}
    assert command_breaks({"go": {"--a": required}}, {"go": {"--a": optional, "--b": optional}, "new": {}}) == []
    assert command_breaks({"go": {"--a": optional}}, {"go": {"--a": required}})
    assert command_breaks({"go": {"--a": optional}}, {"go": {"--a": optional | {"default": 1}}})
    assert command_breaks({"go": {"--a": optional}}, {"go": {}})
    assert command_breaks({"go": {}}, {"go": {"--a": required}})


def test_an_answer_may_gain_keys_only():
    assert losses({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}) == []
    assert losses({"a": {"b": 1, "c": None}}, {"a": {"b": 2}}) == ["a > b: was 1, is 2", "a > c: is gone"]
