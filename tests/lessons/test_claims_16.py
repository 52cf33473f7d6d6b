"""What the lesson on attention states. Its claims about the training are in tests/transformer/."""

import inspect
import math

import pytest

import tensorkata
from support.answers import verdict_on
from support.peers import needs
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import find_lesson


@pytest.fixture(params=["tensorkata", "torch"])
def tk(request):
    return needs(request.param)


def answer(name, library):
    lesson = find_lesson("16")
    function = answer_from(lesson, name, lesson.cell(name).solved)
    function.__globals__["tk"] = library
    return function


def test_batch_axes_broadcast_and_the_shared_axis_does_not(tk):
    assert (tk.ones(5, 1, 2, 3) @ tk.ones(7, 3, 4)).shape == (5, 7, 2, 4)
    assert tk.ones(5, 2, 3).mT.shape == (5, 3, 2)
    with pytest.raises(RuntimeError):
        tk.ones(2, 1) @ tk.ones(3, 2)


def test_the_einsum_examples(tk):
    a, b = tk.arange(6.0).view(2, 3), tk.arange(6.0).view(3, 2)
    meanings = [("ik,kj->ij", b, a @ b), ("ik,kj->ji", b, (a @ b).T), ("ik,jk->ij", a, a @ a.T)]
    for formula, other, meaning in [*meanings, ("ik,ik->i", a, (a * a).sum(1)), ("ik,ik->", a, (a * a).sum())]:
        assert tk.equal(tk.einsum(formula, a, other), meaning)
    assert a.sum(()).shape == a.sum([]).shape == ()


def test_large_scores_leave_almost_no_gradient(tk):
    scores = tk.tensor([30.0, 0.0], requires_grad=True)
    scores.softmax(-1)[0].backward()
    assert scores.grad.abs().max() < 1e-12
    tk.manual_seed(0)
    assert (tk.randn(40, 1024) @ tk.randn(40, 1024).mT).std().item() == pytest.approx(32, rel=0.1)


def test_the_worked_weights(tk):
    q, k = tk.tensor([[0.0] * 4, [1.0] * 4]), tk.tensor([[0.0] * 4, [1.0, 1, 0, 0]])
    assert answer("causal_weights", tk)(q, k).flatten().tolist() == pytest.approx([1, 0, 0.27, 0.73], abs=0.005)
    assert math.isnan(tk.full((2,), -math.inf).softmax(-1)[0].item())


def affected(tk, split, merge):
    """For each of six tokens, the tokens whose results change with it."""

    def attention(x):
        return merge(answer("causal_weights", tk)(split(x, 2), split(x, 2)) @ split(x, 2))[0]

    x = tk.arange(24.0).view(1, 6, 4) / 24
    changes = ((attention(x + (tk.arange(6) == token).view(6, 1)) != attention(x)).any(-1) for token in range(6))
    return [[token for token, changed in enumerate(row.tolist()) if changed] for row in changes]


def test_changing_a_token_shows_a_leak_and_two_mistakes_do_not_cancel(tk):
    def by_view(x, count):
        return x.view(1, count, 6, -1)

    merge = answer("merge_heads", tk)
    assert affected(tk, answer("split_heads", tk), merge) == [list(range(token, 6)) for token in range(6)]
    assert [token for token, later in enumerate(affected(tk, by_view, merge)) if 2 in later] == [0, 1, 3, 4]
    assert affected(tk, by_view, lambda heads: heads.reshape(1, 6, 4)) == [
        [0, 1, 2],
        [1, 2],
        [2],
        [3, 4, 5],
        [4, 5],
        [5],
    ]


def test_the_worked_linear_attention(tk):
    q, k = tk.tensor([[1.0, 0], [1, 1], [0, 2]]), tk.tensor([[1.0, 2], [0, 1], [1, 0]])
    v = tk.tensor([[1.0], [10], [100]])
    assert tk.equal((q @ k.mT) @ v, q @ (k.mT @ v))
    results, state = answer("linear_attention", tk)(q, k, v, tk.zeros(2, 1))
    assert results.tolist() == ((q @ k.mT).tril() @ v).tolist() == [[1], [13], [24]]
    assert state.tolist() == (k.mT @ v).tolist() == [[101], [12]]


def test_pytorchs_attention_is_ours_and_its_two_masks_are_opposites():
    torch = needs("torch")
    split, merge, weights = (answer(name, torch) for name in ("split_heads", "merge_heads", "causal_weights"))
    attend = torch.nn.functional.scaled_dot_product_attention
    torch.manual_seed(0)
    layer = torch.nn.MultiheadAttention(6, 2, bias=False, batch_first=True).double()
    x, allowed = torch.randn(2, 4, 6).double(), torch.ones(4, 4).tril().bool()
    q, k, v = (split(x @ matrix.T, 2) for matrix in layer.in_proj_weight.chunk(3))
    ours = weights(q, k) @ v
    assert torch.allclose(attend(q, k, v, is_causal=True), ours)
    assert torch.allclose(attend(q, k, v, attn_mask=allowed), ours)
    assert torch.allclose(layer(x, x, x, attn_mask=~allowed)[0], layer.out_proj(merge(ours)))
    assert not hasattr(torch, "scan")


def test_the_pointers_to_the_reference_lead_somewhere():
    assert inspect.unwrap(tensorkata.ops.matrices.matmul) is inspect.unwrap(tensorkata.matmul)
    assert inspect.unwrap(tensorkata.einsum).__module__.startswith("tensorkata.ops.")


EVERY_SUM = "product.sum(list(range(len(kept), len(order)))) if summed else product"
SUMMED = "sorted(set(first + second) - set(kept), reverse=True)"


@pytest.mark.parametrize(
    ("summed", "result", "mistake"),
    [
        ("[c for c in first + second if c not in kept]", EVERY_SUM, "shared_letter_twice"),
        ("[c for c in first if c not in kept]", EVERY_SUM, "lone_letter_left_out"),
        (SUMMED, "product.sum(-1) if summed else product", "sums_one_letter"),
        (SUMMED, "product.sum(-1)", "always_sums_once"),
    ],
)
def test_an_einsum_is_diagnosed_however_it_orders_the_summed_letters(summed, result, mistake):
    source = f"""
    def pair_einsum(formula, a, b):
        first, second, kept = formula.replace("->", ",").split(",")
        summed = {summed}
        order = kept + "".join(summed)
        product = line_up_axes(a, first, order) * line_up_axes(b, second, order)
        return {result}
    """
    assert verdict_on("pair_einsum", source, line_up_axes=answer("line_up_axes", tensorkata)).mistake == mistake


@pytest.mark.parametrize(
    ("fill", "mistake"),
    [
        ("-100", "fill_not_low_enough"),
        ("-1000", "fill_not_low_enough"),
        ("-1e4", None),
        ("tk.finfo(q.dtype).min", None),
    ],
)
def test_a_finite_fill_passes_only_if_it_is_far_below_every_score(fill, mistake):
    source = f"""
    def causal_weights(q, k):
        scores = q @ k.mT / q.shape[-1] ** 0.5
        return scores.masked_fill(tk.ones_like(scores).triu(1).bool(), {fill}).softmax(-1)
    """
    verdict = verdict_on("causal_weights", source)
    assert (verdict.status, verdict.mistake) == ("failed" if mistake else "passed", mistake)
