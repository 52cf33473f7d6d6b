from collections.abc import Iterator
from math import inf, nan
from random import Random
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_course.toolbox.layouts import Shape, random_shape
from tensorkata_grader import Case, Code, Exercise, Mistake, Prediction, call


def _in_both(*functions: str) -> tuple[str, ...]:
    return tuple(f"{library}.{function}" for library in ("tensorkata", "torch") for function in functions)


SOFTMAXES = _in_both("softmax", "log_softmax", "logsumexp")
AUTOGRAD = _in_both("backward", "grad")


def tensor(values: Any) -> Code:
    return Code(f"tk.tensor({np.asarray(values).tolist()})")


def _drawn(random: Random, shape: Shape, choices: Any) -> Any:
    return np.array([random.choice(choices) for _index in np.ndindex(shape)]).reshape(shape)


def _shape(random: Random, rank: int) -> Shape:
    return random_shape(random, rank, (1, 2, 2, 3, 3, 4) if rank < 3 else (1, 2, 2, 3))


def _scores(random: Random, shape: Shape, dim: int) -> Any:
    """The scores of a group lie close together, but for a rare outlier. The groups may lie far apart."""
    one_per_group = list(shape)
    one_per_group[dim] = 1
    levels = _drawn(random, tuple(one_per_group), (0, 0, 0, 1000, -1000))
    return levels + _drawn(random, shape, np.arange(-2, 2.5, 0.5)) + _drawn(random, shape, (*[0] * 14, 300, -300))


# ---- stable_softmax


def axis_cases(random: Random) -> Iterator[Case]:
    for row in ([0.0, 0.0], [1.0, 2.0], [1000.0, 1000.0], [-1000.0, -1000.0], [0.0, 2000.0], [5.0]):
        yield call(tensor(row), -1)
    for table in (
        [[0.0, 0.0], [1.0, 2.0]],
        [[0.0, 1.0], [1000.0, 1000.0]],
        [[0.0, 1.0, 2.0], [3.0, 3.0, 3.0]],
        [[1.0, 2.0]],
    ):
        yield from (call(tensor(table), dim) for dim in (-1, 0, 1, -2))
    yield from (call(tensor([[[0.0, 1.0], [3.0, 1.0]]]), dim) for dim in (-1, -2, 0))
    for rank in (1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4):
        dim = random.randrange(-rank, rank)
        yield call(tensor(_scores(random, _shape(random, rank), dim)), dim)


def _largest(scores: tk.Tensor, dim: int) -> tk.Tensor:
    values: tk.Tensor = scores.max(dim, keepdim=True).values
    return values


def _shares(exps: tk.Tensor, dim: int) -> tk.Tensor:
    return exps / exps.sum(dim, keepdim=True)


def no_shift(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares(scores.exp(), dim)


def one_maximum(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares((scores - scores.max()).exp(), dim)


def subtracts_mean(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares((scores - scores.mean(dim, keepdim=True)).exp(), dim)


def subtracts_pair(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares((scores - scores.max(dim, keepdim=True)).exp(), dim)


def maximum_loses_axis(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares((scores - scores.max(dim).values).exp(), dim)


def sum_loses_axis(scores: tk.Tensor, dim: int) -> tk.Tensor:
    exps = (scores - _largest(scores, dim)).exp()
    return exps / exps.sum(dim)


def both_lose_axis(scores: tk.Tensor, dim: int) -> Any:
    exps = (scores - scores.max(dim).values).exp()
    return exps / exps.sum(dim)


def one_sum(scores: tk.Tensor, dim: int) -> tk.Tensor:
    exps = (scores - _largest(scores, dim)).exp()
    return exps / exps.sum()


def last_axis_only(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _shares((scores - _largest(scores, -1)).exp(), -1)


def divides_in_place(scores: tk.Tensor, dim: int) -> tk.Tensor:
    exps = (scores - _largest(scores, dim)).exp()
    exps /= exps.sum(dim, keepdim=True)
    return exps


# ---- log_sum_exp


def _log_of_shifted_sum(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return (scores - _largest(scores, dim)).exp().sum(dim, keepdim=True).log()


def exp_first(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return scores.exp().sum(dim).log()


def not_added_back(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _log_of_shifted_sum(scores, dim).squeeze(dim)


def axis_kept(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return _log_of_shifted_sum(scores, dim) + _largest(scores, dim)


def column_plus_row(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return not_added_back(scores, dim) + _largest(scores, dim)


def squeezes_every_axis(scores: tk.Tensor, dim: int) -> tk.Tensor:
    return axis_kept(scores, dim).squeeze()


def shared_maximum(scores: tk.Tensor, dim: int) -> Any:
    return (scores - scores.max()).exp().sum(dim).log() + scores.max()


def shift_loses_axis(scores: tk.Tensor, dim: int) -> Any:
    largest = scores.max(dim).values
    return (scores - largest).exp().sum(dim).log() + largest


# ---- mean_cross_entropy


def target_cases(random: Random) -> Iterator[Case]:
    for scores, targets in [
        ([[0.0, 0.0]], [0]),
        ([[1.0, 2.0]], [1]),
        ([[1.0, 2.0]], [0]),
        ([[0.0, 200.0]], [0]),
        ([[1000.0, 1000.0]], [1]),
        ([[0.0, 0.0], [0.0, 1.0]], [0, 1]),
        ([[0.0, 1.0], [2.0, 0.0]], [1, 1]),
        ([[0.0, 2000.0], [-1000.0, -1000.0]], [0, 1]),
        ([[1.0, 2.0, 3.0], [0.0, 0.0, 0.0]], [2, 0]),
        ([[1.0, 0.0], [0.0, 2.0], [1.0, 1.0]], [0, 0, 1]),
        ([[3.0], [4.0]], [0, 0]),
    ]:
        yield call(tensor(scores), tensor(targets))
    for _ in range(12):
        count, classes = random.randint(2, 5), random.randint(2, 4)
        yield call(tensor(_scores(random, (count, classes), -1)), tensor(_drawn(random, (count,), range(classes))))


def _picked(table: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return table.gather(1, targets[:, None])[:, 0]


def cross_entropy(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.log_softmax(-1), targets).mean()


def log_of_probability(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.softmax(-1), targets).log().mean()


def log_of_probabilities(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.softmax(-1).log(), targets).mean()


def capped_loss(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -(_picked(scores.softmax(-1), targets) + 1e-9).log().mean()


def unshifted_sum(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return (exp_first(scores, -1) - _picked(scores, targets)).mean()


def sign_lost(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -cross_entropy(scores, targets)


def sums_the_batch(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return cross_entropy(scores, targets) * len(targets)


def loss_per_sample(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.log_softmax(-1), targets)


def picks_columns(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -scores.log_softmax(-1)[:, targets].mean()


def softmax_twice(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return cross_entropy(scores.softmax(-1), targets)


def no_logarithm(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.softmax(-1), targets).mean()


def plain_number(scores: tk.Tensor, targets: tk.Tensor) -> float:
    return float(cross_entropy(scores, targets).item())


def across_the_batch(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -_picked(scores.log_softmax(0), targets).mean()


# ---- cross_entropy_backward


def loss_gradient(scores: tk.Tensor, targets: tk.Tensor) -> Any:
    leaf = scores.clone().requires_grad_()
    return tk.autograd.grad(cross_entropy(leaf, targets), leaf)[0]


def _one_hot(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return tk.eye(scores.shape[1])[targets]


def mean_forgotten(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return scores.softmax(-1) - _one_hot(scores, targets)


def divides_by_every_score(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return mean_forgotten(scores, targets) / scores.numel()


def points_downhill(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return -mean_forgotten(scores, targets) / len(targets)


def targets_only(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return mean_forgotten(scores, targets) * _one_hot(scores, targets) / len(targets)


def whole_columns(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    probs = scores.softmax(-1)
    probs[:, targets] -= 1
    return probs / len(targets)


def scores_for_probabilities(scores: tk.Tensor, targets: tk.Tensor) -> tk.Tensor:
    return (scores - _one_hot(scores, targets)) / len(targets)


# ---- softmax_backward


def _probabilities(random: Random, shape: Shape, dim: int) -> Any:
    """Each group shares out eight eighths, so that every number is exact."""
    others = list(shape)
    size = others.pop(dim)
    owners = _drawn(random, (*others, 8, 1), range(size))
    return np.moveaxis((owners == np.arange(size)).sum(-2) / 8, -1, dim)


def backward_cases(random: Random) -> Iterator[Case]:
    for grad, probs, dim in [
        ([4.0, 0.0], [0.5, 0.5], -1),
        ([4.0, 4.0], [0.5, 0.5], -1),
        ([4.0, 8.0], [0.25, 0.75], 0),
        ([4.0, 8.0], [0.0, 1.0], -1),
        ([[4.0, 0.0], [0.0, 8.0]], [[0.5, 0.5], [0.25, 0.75]], -1),
        ([[4.0, 0.0], [0.0, 8.0]], [[0.5, 0.25], [0.5, 0.75]], 0),
        ([[4.0, 8.0, -4.0], [2.0, 0.0, 0.0]], [[0.5, 0.25, 0.25], [0.5, 0.5, 0.0]], 1),
    ]:
        yield call(tensor(grad), tensor(probs), dim)
    for rank in (1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4):
        shape, dim = _shape(random, rank), random.randrange(-rank, rank)
        yield call(tensor(_drawn(random, shape, np.arange(-4.0, 9))), tensor(_probabilities(random, shape, dim)), dim)


def softmax_gradient(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> Any:
    scores = probs.log().requires_grad_()
    return tk.autograd.grad(scores.softmax(dim), scores, grad)[0]


def own_probability_only(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return grad * probs * (1 - probs)


def constant_sum(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return grad * probs


def unweighted_sum(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - grad.sum(dim, keepdim=True))


def unweighted_mean(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - grad.mean(dim, keepdim=True))


def mean_of_products(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - (grad * probs).mean(dim, keepdim=True))


def one_average(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - (grad * probs).sum())


def average_loses_axis(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - (grad * probs).sum(dim))


def ignores_dim(grad: tk.Tensor, probs: tk.Tensor, dim: int) -> tk.Tensor:
    return probs * (grad - (grad * probs).sum(-1, keepdim=True))


# ---- divide_or_zero


def division_cases(random: Random) -> Iterator[Case]:
    for a, b in [(6.0, 2.0), (6.0, 0.0), (0.0, 0.0), (0.0, 2.0), (6.0, -2.0), (6.0, 1.0), (6.0, -1.0), (3e-14, 1e-14)]:
        yield call(tensor([a]), tensor([b]))
    yield call(tensor([6.0, 5.0]), tensor([2.0, 0.0]))
    for rank in (1, 1, 2, 2, 2, 2, 3, 3):
        shape = _shape(random, rank)
        yield call(tensor(_drawn(random, shape, np.arange(-6.0, 7))), tensor(_drawn(random, shape, (0.0, 0, 2, 4, -5))))


def quotient(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    result = tk.zeros_like(a)
    result[b != 0] = a[b != 0] / b[b != 0]
    return result


def hides_afterwards(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a / b).masked_fill(b == 0, 0)


def multiplies_by_mask(a: tk.Tensor, b: tk.Tensor) -> Any:
    return a / b * (b != 0)


def stand_in_shows(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return a / tk.where(b != 0, b, 1)


def guards_numerator(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return tk.where(b != 0, tk.where(b != 0, a, 0) / b, 0)


def positive_only(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return tk.where(b > 0, a / tk.where(b > 0, b, 1), 0)


def adds_epsilon(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return tk.where(b != 0, a / (b + 1e-9), 0)


def epsilon_shows(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return a / (b + 1e-9)


# ---- masked_softmax


def mask_cases(random: Random) -> Iterator[Case]:
    yes, no = True, False
    for scores, allowed in [
        ([1.0, 2.0], [yes, no]),
        ([1.0, 2.0], [yes, yes]),
        ([1.0, 2.0], [no, no]),
        ([1.0, 2.0, 3.0], [yes, no, yes]),
        ([0.0, 2000.0], [yes, no]),
        ([-2000.0, 0.0], [yes, no]),
        ([[1.0, 2.0], [3.0, 5.0]], [[yes, no], [yes, yes]]),
        ([[1.0, 2.0], [3.0, 5.0]], [[yes, yes], [no, no]]),
        ([[1.0, 2.0, 3.0], [1000.0, 1000.0, 0.0]], [yes, yes, no]),
        ([[1.0, 2.0], [3.0, 5.0], [0.0, 1.0]], [[yes, no], [no, no], [yes, yes]]),
        ([[[1.0, 2.0], [3.0, 5.0]], [[0.0, 0.0], [2.0, 1.0]]], [[no, no], [yes, yes]]),
    ]:
        yield call(tensor(scores), tensor(allowed))
    for rank in (1, 2, 2, 2, 2, 3, 3, 3, 3, 4):
        shape = (*_shape(random, rank - 1), random.randint(2, 4))
        mask_shape = (*(random.choice((size, size, 1)) for size in shape[:-1]), shape[-1])
        yield call(tensor(_scores(random, shape, -1)), tensor(_drawn(random, mask_shape, (yes, yes, no))))


def softmax_of_allowed(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return tk.where(allowed, scores, -1e30).softmax(-1) * allowed


def mask_inverted(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return softmax_of_allowed(scores, ~allowed)


def fills_the_allowed(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return scores.masked_fill(allowed, -1e9).softmax(-1) * allowed


def zeroes_in_place(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    probs = masked_row_is_nan(scores, allowed)
    probs[probs.isnan()] = 0
    return probs


def zeroes_scores(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return (scores * allowed).softmax(-1)


def zeroes_both(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return zeroes_scores(scores, allowed) * allowed


def zeroes_probabilities(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return scores.softmax(-1) * allowed


def shares_out_afterwards(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    kept = scores.softmax(-1) * allowed
    total = kept.sum(-1, keepdim=True)
    return kept / tk.where(total == 0, 1, total)


def masked_row_is_nan(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return scores.masked_fill(~allowed, -inf).softmax(-1)


def masked_row_is_even(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return scores.masked_fill(~allowed, -1e9).softmax(-1)


def adds_minus_infinity(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    return tk.where(allowed, (scores + tk.where(allowed, 0.0, -inf)).softmax(-1), 0)


def row_mask_loses_axis(scores: tk.Tensor, allowed: tk.Tensor) -> tk.Tensor:
    all_hidden = ~allowed.any(-1)
    return scores.masked_fill(~allowed, -inf).masked_fill(all_hidden, 0).softmax(-1).masked_fill(all_hidden, 0)


# ---- predictions

ROWS = [[50.0, 50.0], [0.0, -200.0], [100.0, 0.0], [-200.0, -200.0]]
REDUCTIONS = ["x.sum(-1)", "x.sum(-2, keepdim=True)", "x.max(-3).values", "x / x.sum(-1)"]


def by_row(*results: Any) -> dict[str, Any]:
    return dict(zip(map(str, ROWS), results, strict=True))


def by_reduction(*shapes: Shape | None) -> dict[str, Shape | None]:
    return dict(zip(REDUCTIONS, shapes, strict=True))


def shape_of(expression: str) -> Shape | None:
    try:
        return tuple(eval(expression, {"x": tk.ones(2, 3, 4)}).shape)
    except RuntimeError:
        return None


EXERCISES = [
    Prediction(
        "predict_plain_softmax",
        reference=lambda: by_row(*(no_shift(tk.tensor(row), 0).tolist() for row in ROWS)),
        mistakes={
            "exact_arithmetic": by_row([0.5, 0.5], [1, 0], [1, 0], [0.5, 0.5]),
            "underflow_is_harmless": by_row([0.5, 0.5], [1, 0], [nan, 0], [0.5, 0.5]),
            "zero_over_zero": by_row([0.5, 0.5], [1, 0], [nan, 0], [0, 0]),
            "inf_over_inf": by_row([0.5, 0.5], [1, 0], [1, 0], [nan, nan]),
            "whole_row_is_nan": by_row([0.5, 0.5], [1, 0], [nan, nan], [nan, nan]),
        },
        points=2,
    ),
    Prediction(
        "predict_negative_axes",
        reference=lambda: by_reduction(*map(shape_of, REDUCTIONS)),
        mistakes={
            "sum_finds_its_place": by_reduction((2, 3), (2, 1, 4), (3, 4), (2, 3, 4)),
            "minus_three_is_too_far": by_reduction((2, 3), (2, 1, 4), None, None),
            "keeps_the_size": by_reduction((2, 3), (2, 3, 4), (3, 4), None),
            "names_the_survivor": by_reduction((4,), (1, 3, 1), (2,), (2, 3, 4)),
        },
    ),
    Exercise(
        "stable_softmax",
        cases=axis_cases,
        reference=lambda scores, dim: scores.softmax(dim),
        probe="probabilities",
        judge="nearly_same",
        mistakes=[
            no_shift,
            one_maximum,
            subtracts_mean,
            subtracts_pair,
            Mistake(maximum_loses_axis, telltale="maxima_are_misplaced"),
            sum_loses_axis,
            Mistake(both_lose_axis, telltale="maxima_and_sums_are_misplaced"),
            Mistake(one_sum, telltale="whole_tensor_adds_up_to_one"),
            last_axis_only,
            Mistake(divides_in_place, telltale="backward_meets_a_write"),
        ],
        forbidden=SOFTMAXES,
        points=3,
        picture="draw_steps",
    ),
    Exercise(
        "log_sum_exp",
        cases=axis_cases,
        reference=lambda scores, dim: scores.logsumexp(dim),
        probe="reduction",
        judge="nearly_same",
        mistakes=[
            exp_first,
            Mistake(not_added_back, telltale="is_short_by_the_maximum"),
            axis_kept,
            column_plus_row,
            squeezes_every_axis,
            shared_maximum,
            Mistake(shift_loses_axis, telltale="shift_is_misplaced"),
        ],
        forbidden=(*SOFTMAXES, *_in_both("logaddexp"), "torch.logcumsumexp"),
    ),
    Exercise(
        "mean_cross_entropy",
        cases=target_cases,
        reference=cross_entropy,
        probe="loss",
        judge="nearly_same",
        mistakes=[
            log_of_probability,
            log_of_probabilities,
            unshifted_sum,
            sign_lost,
            sums_the_batch,
            loss_per_sample,
            picks_columns,
            softmax_twice,
            no_logarithm,
            plain_number,
            across_the_batch,
            Mistake(capped_loss, telltale="loss_is_capped"),
        ],
        forbidden=("torch.cross_entropy", "torch.nll_loss"),
        points=3,
    ),
    Exercise(
        "cross_entropy_backward",
        cases=target_cases,
        reference=loss_gradient,
        judge="nearly_same",
        mistakes=[
            mean_forgotten,
            divides_by_every_score,
            points_downhill,
            targets_only,
            whole_columns,
            scores_for_probabilities,
        ],
        forbidden=AUTOGRAD,
    ),
    Exercise(
        "softmax_backward",
        cases=backward_cases,
        reference=softmax_gradient,
        judge="nearly_same",
        mistakes=[
            own_probability_only,
            constant_sum,
            unweighted_sum,
            unweighted_mean,
            mean_of_products,
            one_average,
            average_loses_axis,
            ignores_dim,
        ],
        forbidden=AUTOGRAD,
    ),
    Exercise(
        "divide_or_zero",
        cases=division_cases,
        reference=quotient,
        probe="quotient",
        mistakes=[
            hides_afterwards,
            multiplies_by_mask,
            stand_in_shows,
            guards_numerator,
            positive_only,
            Mistake(adds_epsilon, telltale="tiny_divisor_is_changed"),
            Mistake(epsilon_shows, telltale="divides_by_epsilon"),
        ],
    ),
    Exercise(
        "masked_softmax",
        cases=mask_cases,
        reference=softmax_of_allowed,
        probe="probabilities",
        judge="nearly_same",
        mistakes=[
            masked_row_is_nan,
            masked_row_is_even,
            adds_minus_infinity,
            zeroes_scores,
            zeroes_both,
            zeroes_probabilities,
            shares_out_afterwards,
            mask_inverted,
            fills_the_allowed,
            row_mask_loses_axis,
            Mistake(zeroes_in_place, telltale="backward_meets_a_write"),
        ],
        points=3,
    ),
]
