from collections.abc import Iterator
from math import prod
from random import Random
from typing import Any

import numpy as np

import tensorkata as tk
from tensorkata_grader import Case, Code, Exercise, Mistake, Prediction, call

Shape = tuple[int, ...]


def _in_both(*names: str) -> tuple[str, ...]:
    return tuple(f"{library}.{name}" for name in names for library in ("tensorkata", "torch"))


def _floats(data: Any) -> Code:
    return Code(f"tk.tensor({np.array(data, float).tolist()})")


def _drawn(random: Random, shape: Shape, most: int = 3) -> Code:
    """Whole numbers, so that no order of adding them changes a result."""
    return _floats(np.reshape([random.randint(-most, most) for _ in range(prod(shape))], shape))


def _counting(*shape: int) -> Code:
    return Code(f"tk.arange({prod(shape)}.0).view{shape}")


# ---- batched_product


def product_cases(random: Random) -> Iterator[Case]:
    yield call(_floats([[1, 2]]), _floats([[3], [4]]))
    yield call(_floats([[1, 2], [3, 4]]), _floats([[5, 6], [7, 8]]))
    yield call(_floats([[[1, 2]], [[3, 4]]]), _floats([[10], [1]]))
    yield call(_floats([[[1, 2]], [[3, 4]]]), _floats([[[10], [1]], [[100], [1]]]))
    pairs = [((2, 3), (3, 4)), ((1, 2), (3, 2, 1)), ((2, 2, 2), (2, 2, 2)), ((2, 1, 1, 2), (3, 2, 2)), ((2, 1), (1, 3))]
    pairs += [((2, 1), (3, 2)), ((2, 3), (1, 2)), ((2, 3), (2, 3)), ((2, 2, 1), (2, 2, 1)), ((2, 1, 2), (3, 2, 1))]
    for left, right in pairs:
        yield call(_counting(*left), _counting(*right))
    for _ in range(14):
        batch = [random.randint(2, 3) for _axis in range(random.randint(1, 2))]
        first, second = ([random.choice((1, size, size)) for size in batch[random.randint(0, 1) :]] for _side in "ab")
        rows, shared, columns = (random.randint(1, 3) for _axis in range(3))
        yield call(_drawn(random, (*first, rows, shared)), _drawn(random, (*second, shared, columns)))
    yield call(Code("tk.ones(1, 300)"), Code("tk.ones(300, 1)"))


def _require_shared_axis(a: tk.Tensor, b: tk.Tensor) -> None:
    if a.shape[-1] != b.shape[-2]:
        raise ValueError


def counts_from_the_left(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    _require_shared_axis(a, b)
    return (a[:, :, None] * b[None, :, :]).sum(1)


def new_axis_before_the_batch(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    _require_shared_axis(a, b)
    return (a[..., None] * b[None]).sum(-2)


def sums_the_last_axis(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    _require_shared_axis(a, b)
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-1)


def sums_axis_one(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    _require_shared_axis(a, b)
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(1)


def compares_a_batch_axis(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    if a.shape[-1] != b.shape[0]:
        raise ValueError
    return stretches_the_shared_axis(a, b)


def stretches_the_shared_axis(a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2)


# ---- line_up_axes


def line_up_cases(random: Random) -> Iterator[Case]:
    sizes = {"i": 2, "j": 3, "k": 2, "b": 4, "h": 1}
    pairs = [("i", "i"), ("i", "ij"), ("j", "ij"), ("ij", "ij"), ("ij", "ji"), ("ik", "ijk"), ("kj", "ijk")]
    pairs += [("ik", "ki"), ("ijk", "jki"), ("ijk", "kij"), ("j", "bijk"), ("hj", "jih")]
    for _ in range(14):
        order = random.sample(list(sizes), random.randint(3, 5))
        pairs.append(("".join(random.sample(order, random.randint(2, 3))), "".join(order)))
    for letters, wanted in pairs:
        yield call(_counting(*(sizes[letter] for letter in letters)), letters, wanted)


def _lined_up_shape(x: tk.Tensor, letters: str, order: str) -> list[int]:
    return [x.shape[letters.index(letter)] if letter in letters else 1 for letter in order]


def _moved(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    return x.permute(sorted(range(x.ndim), key=lambda axis: order.index(letters[axis])))


def _lined_up(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    return _moved(x, letters, order).reshape(_lined_up_shape(x, letters, order))


def never_permutes(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    return x.reshape(_lined_up_shape(x, letters, order))


def inverse_permutation(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    present = [letter for letter in order if letter in letters]
    moved = x.permute([present.index(letter) for letter in letters])
    return moved[tuple(slice(None) if letter in letters else None for letter in order)]


def no_new_axes(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    return _moved(x, letters, order)


def new_axes_in_front(x: tk.Tensor, letters: str, order: str) -> tk.Tensor:
    return _moved(x, letters, order)[(None,) * (len(order) - len(letters))]


# ---- pair_einsum


def einsum_cases(random: Random) -> Iterator[Case]:
    sizes = {"i": 2, "j": 3, "k": 2, "b": 2, "h": 1, "d": 3}
    yield call("i,i->", _floats([1, 2]), _floats([3, 4]))
    yield call("i,i->i", _floats([1, 2]), _floats([3, 4]))
    yield call("i,j->ij", _floats([1, 2]), _floats([3, 4, 5]))
    formulas = ["i,j->ji", "ij,j->i", "ij,i->j", "ik,kj->ij", "ik,kj->ji", "ik,jk->ij", "ik,ki->", "ij,k->k"]
    formulas += ["i,jk->ik", "ijk,j->ki", "bik,bkj->bij", "bid,bjd->bij", "bhij,bjd->bihd", "ijk,jk->i"]
    for _ in range(12):
        first, second = ("".join(random.sample(list(sizes), random.randint(1, 3))) for _side in "ab")
        letters = sorted(set(first + second))
        formulas.append(f"{first},{second}->{''.join(random.sample(letters, random.randint(0, len(letters))))}")
    for formula in formulas:
        shapes = (tuple(sizes[letter] for letter in letters) for letters in _parsed(formula)[:2])
        yield call(formula, *(_drawn(random, shape) for shape in shapes))


def _parsed(formula: str) -> list[str]:
    return formula.replace("->", ",").split(",")


def _terms(formula: str, a: tk.Tensor, b: tk.Tensor) -> tuple[tk.Tensor, tuple[int, ...]]:
    """Every product, with the result's axes first, and the axes to sum."""
    first, second, kept = _parsed(formula)
    order = "".join(dict.fromkeys(kept + first + second))
    return _lined_up(a, first, order) * _lined_up(b, second, order), tuple(range(len(kept), len(order)))


def _einsum(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    terms, axes = _terms(formula, a, b)
    return terms.sum(axes) if axes else terms


def empty_sum_takes_all(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    terms, axes = _terms(formula, a, b)
    return terms.sum(axes)


def sums_one_letter(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    terms, axes = _terms(formula, a, b)
    return terms.sum(-1) if axes else terms


def always_sums_once(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    return _terms(formula, a, b)[0].sum(-1)


def axes_shift_while_summing(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    terms, axes = _terms(formula, a, b)
    for axis in axes:
        terms = terms.sum(axis)
    return terms


def result_order_ignored(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    first, second, kept = _parsed(formula)
    in_order_of_appearance = "".join(letter for letter in dict.fromkeys(first + second) if letter in kept)
    return _einsum(f"{first},{second}->{in_order_of_appearance}", a, b)


def result_in_alphabetical_order(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    first, second, kept = _parsed(formula)
    return _einsum(f"{first},{second}->{''.join(sorted(kept))}", a, b)


def shared_letter_twice(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    first, second, kept = _parsed(formula)
    return _summed_over(formula, a, b, [letter for letter in first + second if letter not in kept])


def lone_letter_left_out(formula: str, a: tk.Tensor, b: tk.Tensor) -> tk.Tensor:
    first, second, kept = _parsed(formula)
    return _summed_over(formula, a, b, [letter for letter in first if letter in second and letter not in kept])


def _summed_over(formula: str, a: tk.Tensor, b: tk.Tensor, summed: list[str]) -> tk.Tensor:
    first, second, kept = _parsed(formula)
    order = kept + "".join(summed)
    terms = _lined_up(a, first, order) * _lined_up(b, second, order)
    for _ in summed:
        terms = terms.sum(-1)
    return terms


# ---- causal_weights


def weight_cases(random: Random) -> Iterator[Case]:
    yield call(_floats([[0], [0]]), _floats([[0], [0]]))
    yield call(_floats([[1], [1]]), _floats([[0], [1]]))
    yield call(_floats([[1], [2]]), _floats([[3], [1]]))
    yield call(_floats([[0, 0, 0, 0], [1, 1, 1, 1]]), _floats([[0, 0, 0, 0], [1, 1, 0, 0]]))
    yield call(_floats([[1, 2]]), _floats([[3, 4]]))
    shapes: list[Shape] = [(3, 2), (2, 2, 3), (2, 3, 1), (1, 2, 3, 2), (2, 2, 2, 2)]
    for _ in range(10):
        shapes.append(
            (*(random.randint(1, 2) for _axis in range(random.randint(0, 2))), *random.sample(range(2, 6), 2))
        )
    for shape in shapes:
        yield call(_drawn(random, shape, 2), _drawn(random, shape, 2))
    yield call(_floats([[30], [30]]), _floats([[30], [20]]))
    yield call(_floats([[30], [30]]), _floats([[-30], [-20]]))
    yield call(_floats([[40], [40]]), _floats([[-25], [-20]]))
    plain, leaf = _floats([[0], [0]]), Code("tk.tensor([[0.0], [0.0]], requires_grad=True)")
    yield call(leaf, plain)
    yield call(plain, leaf)


def _scores(q: tk.Tensor, k: tk.Tensor, power: float = 0.5) -> tk.Tensor:
    divisor: float = q.shape[-1] ** power
    return tk.einsum("...id,...jd->...ij", q, k) / divisor


def _steps_ahead(q: tk.Tensor) -> tk.Tensor:
    tokens = tk.arange(q.shape[-2])
    return tokens - tokens[:, None]


def _hidden(scores: tk.Tensor, where: tk.Tensor) -> tk.Tensor:
    return tk.where(where, -np.inf, scores)


def right_weights(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) > 0).softmax(-1)


def not_scaled(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k, 0), _steps_ahead(q) > 0).softmax(-1)


def no_square_root(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k, 1), _steps_ahead(q) > 0).softmax(-1)


def not_masked(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _scores(q, k).softmax(-1)


def masked_after_softmax(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _scores(q, k).softmax(-1).tril()


def hidden_scores_are_zero(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _scores(q, k).tril().softmax(-1)


def hides_the_past(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) < 0).softmax(-1)


def hides_what_is_allowed(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) <= 0).softmax(-1)


def hides_itself(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) >= 0).softmax(-1)


def softmax_over_queries(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) > 0).softmax(-2)


def keys_for_queries(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return right_weights(k, q)


def transposes_every_axis(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    scores = q @ k.permute(list(reversed(range(k.ndim)))) / q.shape[-1] ** 0.5
    return _hidden(scores, _steps_ahead(q) > 0).softmax(-1)


def exp_out_of_range(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    powers = _hidden(_scores(q, k), _steps_ahead(q) > 0).exp()
    return powers / powers.sum(-1, keepdim=True)


def scaled_by_time(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k, 0) / q.shape[-2] ** 0.5, _steps_ahead(q) > 0).softmax(-1)


def softmax_over_axis_one(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _steps_ahead(q) > 0).softmax(1)


def rescaled_after_softmax(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    weights = masked_after_softmax(q, k)
    return weights / weights.sum(-1, keepdim=True)


def mask_from_the_scores(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _hidden(_scores(q, k), _scores(q, k).tril() == 0).softmax(-1)


def zero_times_infinity(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return (_scores(q, k) + (_steps_ahead(q) > 0) * -np.inf).softmax(-1)


def fill_not_low_enough(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return _scores(q, k).masked_fill(_steps_ahead(q) > 0, -1000).softmax(-1)


def graph_cut(q: tk.Tensor, k: tk.Tensor) -> tk.Tensor:
    return right_weights(q, k).detach()


# ---- split_heads and merge_heads


def _head_sizes(random: Random) -> list[Shape]:
    """Batch, time, count and size. With one head or one token the wrong ways agree, so those come late."""
    sizes: list[Shape] = [
        (1, 2, 2, 1),
        (1, 2, 2, 2),
        (1, 3, 2, 2),
        (1, 2, 3, 1),
        (2, 2, 2, 3),
        (2, 3, 1, 2),
        (2, 1, 3, 2),
    ]
    return sizes + [tuple(random.randint(1, 4) for _axis in range(4)) for _ in range(10)]


def split_cases(random: Random) -> Iterator[Case]:
    for batch, time, count, size in _head_sizes(random):
        yield call(_counting(batch, time, count * size), count)


def right_split(x: tk.Tensor, count: int) -> tk.Tensor:
    return tk.stack(x.chunk(count, -1), 1)


def regroups_tokens(x: tk.Tensor, count: int) -> tk.Tensor:
    return x.reshape(x.shape[0], count, x.shape[1], -1)


def heads_left_behind_time(x: tk.Tensor, count: int) -> tk.Tensor:
    return right_split(x, count).transpose(1, 2)


def features_dealt_in_turn(x: tk.Tensor, count: int) -> tk.Tensor:
    return x.reshape(*x.shape[:2], -1, count).permute(0, 3, 1, 2)


def transposes_before_cutting(x: tk.Tensor, count: int) -> tk.Tensor:
    return x.transpose(1, 2).reshape(x.shape[0], count, x.shape[1], -1)


def merge_cases(random: Random) -> Iterator[Case]:
    for batch, time, count, size in _head_sizes(random):
        yield call(_counting(batch, count, time, size))
    yield call(Code("tk.arange(12.0).view(1, 3, 2, 2).transpose(1, 2)"))


def right_merge(heads: tk.Tensor) -> tk.Tensor:
    return tk.cat(heads.unbind(1), -1)


def reshape_alone(heads: tk.Tensor) -> tk.Tensor:
    return heads.reshape(heads.shape[0], heads.shape[2], -1)


def view_after_transpose(heads: tk.Tensor) -> tk.Tensor:
    return heads.transpose(1, 2).view(heads.shape[0], heads.shape[2], -1)


def heads_interleaved(heads: tk.Tensor) -> tk.Tensor:
    return heads.permute(0, 2, 3, 1).flatten(2)


def heads_not_joined(heads: tk.Tensor) -> tk.Tensor:
    return heads.transpose(1, 2)


# ---- linear_attention

Pair = tuple[tk.Tensor, tk.Tensor]


def linear_cases(random: Random) -> Iterator[Case]:
    yield call(*map(_floats, ([[1], [1]], [[1], [1]], [[1], [10]], [[0]])))
    yield call(*map(_floats, ([[2]], [[3]], [[1]], [[100]])))
    yield call(*map(_floats, ([[1, 0], [1, 1]], [[1, 2], [0, 1]], [[1], [10]], [[0], [0]])))
    yield call(*map(_floats, ([[1, 0]], [[1, 2]], [[10, 30]], [[0, 0], [0, 0]])))
    yield call(*map(_floats, ([[1], [1]], [[1], [1]], [[1], [10]], [[100]])))
    for _ in range(14):
        time, size, value_size = random.randint(2, 5), random.randint(1, 3), random.randint(1, 3)
        shapes = [(time, size), (time, size), (time, value_size), (size, value_size)]
        yield call(*(_drawn(random, shape) for shape in shapes))


def quadratic(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    return q @ state + (q @ k.mT).tril() @ v, state + k.mT @ v


def reads_the_final_state(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    return q @ (state + k.mT @ v), state + k.mT @ v


def reads_before_adding(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    return q @ state + (q @ k.mT).tril(-1) @ v, state + k.mT @ v


def starts_from_zero(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    return quadratic(q, k, v, tk.zeros_like(state))


def state_replaced(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    return (q * k).sum(-1, keepdim=True) * v, k[-1:].mT @ v[-1:]


def state_not_carried(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    results, last = state_replaced(q, k, v, state)
    return q @ state + results, state + last


def state_added_every_time(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    states = (state + k[:, :, None] * v[:, None]).cumsum(0)
    return (q[:, :, None] * states).sum(1), states[-1]


def results_joined_end_to_end(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Pair:
    results, state = quadratic(q, k, v, state)
    return results.flatten(), state


def state_not_returned(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> tk.Tensor:
    return quadratic(q, k, v, state)[0]


def results_left_in_a_list(q: tk.Tensor, k: tk.Tensor, v: tk.Tensor, state: tk.Tensor) -> Any:
    results, state = quadratic(q, k, v, state)
    return list(results), state


# ---- predictions


def first_head() -> Any:
    return (10 * tk.arange(4)[:, None] + tk.arange(4)).view(2, 4, 2)[0].tolist()


def leaked_tokens() -> list[int]:
    """The tokens that get a gradient from the result for token 2."""
    x = (tk.arange(24.0).view(1, 6, 4) / 24).requires_grad_()
    heads = regroups_tokens(x, 2)
    right_merge(right_weights(heads, heads) @ heads)[0, 2].sum().backward()
    assert x.grad is not None
    return [token for token, grad in enumerate(x.grad[0].tolist()) if any(grad)]


EXERCISES = [
    Prediction(
        "predict_first_head",
        reference=first_head,
        mistakes={
            "what_was_wanted": [[0, 1], [10, 11], [20, 21], [30, 31]],
            "every_second_feature": [[0, 2], [10, 12], [20, 22], [30, 32]],
            "rows_of_four": [[0, 1, 2, 3], [10, 11, 12, 13]],
        },
    ),
    Exercise(
        "batched_product",
        cases=product_cases,
        reference=lambda a, b: a @ b,
        mistakes=[
            counts_from_the_left,
            new_axis_before_the_batch,
            sums_the_last_axis,
            sums_axis_one,
            compares_a_batch_axis,
            stretches_the_shared_axis,
        ],
        forbidden=("loops", "recursion", *_in_both("matmul", "bmm", "mm", "einsum")),
    ),
    Exercise(
        "line_up_axes",
        cases=line_up_cases,
        reference=_lined_up,
        mistakes=[
            Mistake(never_permutes, telltale="reading_order_kept"),
            Mistake(inverse_permutation, telltale="differs_from_its_inverse"),
            no_new_axes,
            new_axes_in_front,
        ],
        forbidden=(*_in_both("einsum"), "numpy.einsum"),
    ),
    Exercise(
        "pair_einsum",
        cases=einsum_cases,
        reference=lambda formula, a, b: tk.einsum(formula, a, b),
        mistakes=[
            empty_sum_takes_all,
            Mistake(sums_one_letter, telltale="one_sum_of_several"),
            Mistake(always_sums_once, telltale="one_sum_regardless"),
            axes_shift_while_summing,
            result_order_ignored,
            result_in_alphabetical_order,
            Mistake(shared_letter_twice, telltale="sums_a_shared_letter"),
            Mistake(lone_letter_left_out, telltale="sums_a_lone_letter"),
        ],
        forbidden=(*_in_both("einsum"), "numpy.einsum"),
        points=3,
    ),
    Exercise(
        "causal_weights",
        cases=weight_cases,
        reference=right_weights,
        probe="try_weights",
        judge="same_weights",
        mistakes=[
            not_scaled,
            no_square_root,
            not_masked,
            masked_after_softmax,
            hidden_scores_are_zero,
            hides_the_past,
            hides_what_is_allowed,
            hides_itself,
            softmax_over_queries,
            keys_for_queries,
            transposes_every_axis,
            exp_out_of_range,
            scaled_by_time,
            softmax_over_axis_one,
            rescaled_after_softmax,
            mask_from_the_scores,
            zero_times_infinity,
            graph_cut,
            Mistake(fill_not_low_enough, telltale="leaks_at_low_scores"),
        ],
        points=3,
    ),
    Exercise(
        "split_heads",
        cases=split_cases,
        reference=right_split,
        mistakes=[regroups_tokens, heads_left_behind_time, features_dealt_in_turn, transposes_before_cutting],
        picture="draw_split",
    ),
    Exercise(
        "merge_heads",
        cases=merge_cases,
        reference=right_merge,
        mistakes=[reshape_alone, view_after_transpose, heads_interleaved, heads_not_joined],
    ),
    Prediction(
        "predict_leaked_tokens",
        reference=leaked_tokens,
        mistakes={"mask_is_enough": [0, 1, 2], "first_head_only": [0, 1], "last_rows_only": [1, 4], "all": [*range(6)]},
    ),
    Exercise(
        "linear_attention",
        cases=linear_cases,
        reference=quadratic,
        mistakes=[
            reads_the_final_state,
            reads_before_adding,
            starts_from_zero,
            state_replaced,
            state_not_carried,
            state_added_every_time,
            state_not_returned,
            results_left_in_a_list,
            results_joined_end_to_end,
        ],
        forbidden=("tensorkata.scan", "tensorkata.scan_list"),
        points=3,
    ),
]
