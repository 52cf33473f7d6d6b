"""What is typed is read as people type it, and never run."""

from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensorkata_course.errors import UserError
from tensorkata_course.practising.answers import Answer
from tensorkata_course.practising.problems import Posed, Topic
from tensorkata_course.practising.typed import judge
from tensorkata_course.skills import ERROR, Problem, Skill

AXIS, LETTERS, KINDS = {"words": ("axis",)}, {"words": tuple("abcd")}, {"words": ("view", "copy", ERROR)}
LINE = {"words": (), "form": "line"}


def posed(right, wrong=None, **skill):
    topic = Topic(None, Skill("any", None, "", [], **skill))
    wrong = {name: Answer.of(value) for name, value in (wrong or {}).items()}
    return Posed(topic, 1, Problem(""), Answer.of(right), [], wrong)


RIGHT = [
    (
        (2, 3),
        {},
        ["(2, 3)", "2,3", " 2   3 ", "[2,3]", "（２，３）", "２、３", "2\u30003", "「2,3」", "(2, 3,)", "2;3"],
    ),
    ((2, 3), {}, ["torch.Size([2, 3])", "tk.Size([2,3])", "2x3", "2 × 3", "2х3", "answer = (2, 3)", "((2,3", "2, 3."]),
    ((2, 3), {}, ["2\u00a03", "\ufeff2,\u200b3", "２。，３。", "`(2, 3)`", "2X3"]),
    (
        [[1, -2], [3, 4]],
        {},
        ["1 -2 3 4", "tensor([[1., -2.], [3., 4.]])", "1,−2;3,4", "１，ー２，３，４", "1, - 2, 3, 4"],
    ),
    ([1.0, 2.0], {}, ["tensor([1., 2.], grad_fn=<AddBackward0>)", "tensor([1., 2.], requires_grad=True)"]),
    ([0.5, 1.25], {}, [".5 1.25", "0,5; 1,25", "0,5 1,25", "0,5, 1,25", "1/2, 5/4", "０．５、１．２５", "5e-1 1.250"]),
    ([0.5, 0, 0.5], {}, ["0,5; 0; 0,5", "½ 0 ½", "0.5,0,0.5", "0.5, -0, 0.5"]),
    (-1 / 3, {}, ["-0.33", "-0.333", "-1/3", "-0,33", "- 1 / 3"]),
    ([0.125, 1], {}, ["0.13, 1", "0.12 True"]),
    ((), {}, ["()", "[]", "torch.Size([])"]),
    ([nan, -inf, 1], {}, ["nan -inf 1", "NaN, -∞, 1"]),
    (
        ERROR,
        {},
        ["error", "ERROR", "Ｅｒｒｏｒ", "RuntimeError", "エラー", "ｴﾗｰ", "Ошибка", "'error'", "error.", "えらー"],
    ),
    (ERROR, {}, ["an error", "raises an error", "エラーです", "エラーになる", "exception", "исключение", "例外"]),
    ("view", KINDS, ["view", "View", "ビュー", "представление", "a view", "ビューです"]),
    (("axis", -2), AXIS, ["axis -2", "axis-2", "軸ー２", "ось −2", "axis=-2", "dim -2"]),
    (list("dbca"), LETTERS, ["d b c a", "dbca", "D, B, C, A", "d->b->c->a", "d → b → c → a", '["d", "b", "c", "a"]']),
    ([30, 81, 68, 33], {}, ["30 81 / 68 33", "30・81・68・33", "index = (30, 81, 68, 33)"]),
    ([0, 0.5, 0.5], {}, ["０、０。５、０。５", "0 1・2 1 / 2"]),
    (["int64", "bool"], {"words": ("bool", "int64")}, ["tk.int64 tk.bool", "torch.int64, torch.bool"]),
    (4, LINE, ["4", "line 4", "４行目", "строка 4", "#4"]),
]


@pytest.mark.parametrize(("right", "skill", "texts"), RIGHT)
def test_the_way_of_writing_makes_no_difference(right, skill, texts):
    assert [text for text in texts if not judge(posed(right, **skill), text).is_right] == []


@pytest.mark.parametrize(
    ("right", "text"),
    [
        ((2, 3), "23"),
        ((2, 3), "3, 2"),
        ((2, 3), "2, 3, 1"),
        ((2, 3), "2, -3"),
        ((2, 3), "error"),
        ((2, 3), "2.3"),
        (0.25, "0.3"),
        (0.25, "0.26"),
        (1 / 3, "0.3"),
        (10**7, "10000001"),
        (inf, "nan"),
        (0, "()"),
        (-6, "[-6,0]"),
        (-6, "ー６、０"),
        (3.5, "３、５"),
        (3.5, "３，５"),
        ([1, 2], "1/2"),
        (ERROR, "0"),
    ],
)
def test_another_value_is_wrong(right, text):
    assert not judge(posed(right), text).is_right


def test_a_misconceptions_answer_names_it_and_no_other_does():
    problem = posed((2, 3), {"swapped": (3, 2), "refuses": ERROR})
    named = [judge(problem, text).mistake for text in ("３ ２", "ошибка", "3 3", "2 3")]
    assert named == ["swapped", "refuses", None, None]


@pytest.mark.parametrize(
    "text", ["", " , ", "1+1", "3 - 1", "3-1", "2*3", "1/0", "1.2.3", "view", "no error", "x.shape", "1 " * 300]
)
def test_what_is_no_answer_is_refused_rather_than_marked(text):
    with pytest.raises(UserError):
        judge(posed(2), text)


@pytest.mark.parametrize(("right", "text"), [([3, 7, 3.5], "3,7,3,5"), (4, "4,0"), ([0.5, 1], "0,5,1")])
def test_commas_that_may_be_decimal_are_asked_about(right, text):
    with pytest.raises(UserError, match="Write decimals"):
        judge(posed(right), text)


def test_nothing_typed_is_run(tmp_path):
    with pytest.raises(UserError, match="could not be read"):
        judge(posed(2), f"open({str(tmp_path / 'made')!r}, 'w').write('ab')")
    assert not list(tmp_path.iterdir())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.text("0123456789.,e-+/ ()naif１ー²٣", max_size=12))
def test_any_text_is_judged_or_refused(text):
    try:
        judgement = judge(posed((17, 5.5)), text)
    except UserError:
        return
    assert judgement.is_right == judgement.typed.is_like(Answer((17, 5.5)))
