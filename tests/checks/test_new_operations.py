"""PyTorch's idioms pass the old exercises, unless one function would be the whole answer. Then the card says why."""

import numpy as np
import pytest

import tensorkata as tk
from tensorkata_course.build.proofs import verdict_on
from tensorkata_course.capstone import scan
from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import COMPLETE_LANGUAGES, using_language
from tensorkata_course.sources.catalogue import lesson_with


def judged(signature, code):
    exercise, names = signature.partition("(")[0], {"np": np, "tk": tk, "scan": scan, "__name__": "answer"}
    exec(f"def {signature}:\n    return {code}", names)
    lesson = lesson_with(exercise)
    return lesson, verdict_on(lesson, exercise, names[exercise])


@pytest.mark.parametrize(
    ("signature", "code"),
    [
        ("channels_first(image)", "image.movedim(-1, 0)"),
        ("mean_squared_error(p, t)", "(p.view_as(t) - t).pow(2).mean()"),
        ("one_hot(labels, n)", "labels.new_zeros(labels.size(0), n).scatter_(1, labels.unsqueeze(1), 1)"),
        ("band_mask(n, width)", "(tk.arange(n)[:, None] - tk.arange(n)) // width == 0"),
        ("standardise_channels(x)", "(x - x.mean((0, 2, 3), True)) / x.std((0, 2, 3), correction=0, keepdim=True)"),
        ("masked_mean(x, n)", "x.masked_fill(tk.arange(x.size(1)) >= n.unsqueeze(1), 0).sum(dim=1) / n"),
        ("pairwise_distances(a, b)", "(a[:, None] - b).norm(dim=-1)"),
        (
            "class_means(x, y, n)",
            "x.new_zeros(n, x.size(1)).index_add_(0, y, x) / y.bincount(minlength=n).clamp(min=1)[:, None]",
        ),
        ("moving_average(x, weight)", "tk.scan(lambda average, new: average.lerp(new, weight), x)"),
        ("discounted_returns(x, d)", "tk.scan(lambda later, now: now + d * later, x.flip(0)).flip(0)"),
        ("rnn_step(w, h, x)", "x.mm(w['input']).add(h.matmul(w['state'])).add(w['bias'].expand_as(h)).tanh()"),
        ("rnn_step(w, h, x)", "tk.tanh(tk.cat([x, h], dim=1) @ tk.cat([w['input'], w['state']]) + w['bias'])"),
        ("mean_square_error(p, t)", "tk.mean(tk.square(p.view_as(t) - t))"),
        ("run_network(f, h, w, x)", "(scan(f, x.movedim(-1, 0), h).transpose(0, 1) @ w).sigmoid().view(-1, 1)"),
        ("mean_square_error(p, t)", "(p.squeeze(dim=-1) - t).square().mean()"),
        ("rnn_step(w, h, x)", "(tk.hstack([x, h]) @ tk.vstack([w['input'], w['state']]) + w['bias']).tanh()"),
        (
            "run_network(f, h, w, x)",
            "tk.einsum('tbh,ho->bto', scan(f, x.permute(2, 0, 1), h), w).reshape(-1, 1).sigmoid()",
        ),
        # A lookup in NumPy's `eye` has always been a right answer.
        ("one_hot(labels, n)", "tk.eye(n)[labels]"),
        # These passed before tensors had methods of the same names, which NumPy now finds.
        ("standardise_channels(x)", "(x - x.mean((0, 2, 3), True)) / np.std(x, axis=(0, 2, 3), keepdims=True)"),
        ("running_dot(a, b)", "tk.tensor(np.cumsum(a * b, axis=0))"),
        # `trace` is built on `diagonal`, which the task forbids.
        ("diagonal_view(x, k)", "[x.trace(), x[:, k:].as_strided([min(x[:, k:].shape)], [sum(x.stride())])][1]"),
    ],
)
def test_an_idiom_passes(signature, code):
    lesson, verdict = judged(signature, code)
    assert verdict.status == "passed", verdict_card(verdict, lesson).text()


@pytest.mark.parametrize(
    ("signature", "code", "function"),
    [
        ("diagonal_view(x, k)", "x.diag(k)", "diag"),
        ("diagonal_view(x, k)", "tk.einsum('ii->i', x[:1, k : k + 1])", "einsum"),
        ("band_mask(n, width)", "tk.tril(tk.ones(n, n)).bool()", "tril"),
        ("band_mask(n, width)", "tk.ones(n, n).bool().tril_()", "tril_"),
        ("band_mask(n, width)", "tk.ones(n, n).bool().triu(1 - width).tril()", "triu"),
        ("band_mask(n, width)", "tk.ones(n, n).bool().triu_()", "triu_"),
        ("pairwise_distances(a, b)", "tk.cdist(a, b)", "cdist"),
        ("running_sums(numbers)", "tk.cumsum(tk.tensor(numbers), 0).tolist()", "cumsum"),
        ("running_dot(a, b)", "(a * b).cumsum(dim=0)", "cumsum"),
        ("largest_drops(h)", "(h.cummax(0).values - h).cummax(0).values", "cummax"),
        ("largest_drops(h)", "-tk.cummin(h + tk.cummin(-h, 0)[0], 0)[0]", "cummin"),
    ],
)
def test_a_function_that_is_the_answer_is_named_with_the_tasks_own_reason(signature, code, function):
    lesson, verdict = judged(signature, code)
    assert (verdict.problem, verdict.actual.message) == ("forbidden", f"tensorkata.{function}")
    for language in COMPLETE_LANGUAGES:
        reason = lesson.texts(language)[f"{verdict.exercise}.forbidden.{function.rstrip('_')}"]
        with using_language(language):
            assert reason in [getattr(part, "markdown", None) for part in verdict_card(verdict, lesson).parts]


def test_a_forbidden_function_needs_no_reason_of_its_own():
    lesson, verdict = judged("diagonal_view(x, k)", "x.diagonal(k)")
    card = verdict_card(verdict, lesson).text()
    assert "hands the work" in card and "tensorkata.diagonal" in card
    assert "What is going on" not in card
