"""What the lesson of broadcast puzzles says about NumPy, PyTorch and our own library."""

import math
from itertools import starmap

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from, verdict_on
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("06_broadcast_puzzles")


@pytest.fixture(params=["tensorkata", "torch"])
def lib(request):
    return needs(request.param)


def model_on(library, name):
    return answer_from(LESSON, name, f"import {library} as tk\n{LESSON.cell(name).solved}")


@pytest.mark.parametrize(
    "expression", ["(s > 0) and (s < 3)", "(s > 0) or (s < 3)", "not s", "1 if s else 0", "0 < s < 3", "s > 0 & s < 3"]
)
def test_a_mask_has_no_single_truth_value(lib, expression):
    with pytest.raises(RuntimeError, match="Boolean value of Tensor with more than one value is ambiguous"):
        eval(expression, {"s": lib.arange(4)})


def test_nan_survives_a_product_but_not_where(lib):
    padded, real = lib.tensor([1.0, math.nan]), lib.tensor([True, False])
    assert math.isnan((padded * real).sum())
    assert lib.where(real, padded, 0).tolist() == [1.0, 0.0]
    assert math.isnan(lib.tensor(0.0) / lib.tensor(0))


def test_the_recipe_gives_the_matrix_product_and_stores_every_term(lib):
    p, q = lib.arange(6).view(2, 3), lib.arange(12).view(3, 4)
    products = p[:, :, None] * q[None, :, :]
    assert products.is_contiguous() and products.shape == (2, 3, 4)
    assert products.sum(1).tolist() == (p @ q).tolist()


def test_the_model_solutions_are_pytorch_functions():
    torch = needs("torch")
    functional, generator = torch.nn.functional, torch.Generator().manual_seed(0)
    images, a, b = (torch.randn(shape, generator=generator) for shape in [(2, 3, 4, 5), (4, 3), (5, 3)])
    labels = torch.tensor([0, 2])
    assert torch.equal(model_on("torch", "one_hot")(labels, 4), functional.one_hot(labels, 4))
    assert torch.allclose(model_on("torch", "pairwise_distances")(a, b), torch.cdist(a, b))
    normalised = functional.batch_norm(images, None, None, training=True, eps=1e-12)
    assert torch.allclose(model_on("torch", "standardise_channels")(images), normalised, atol=1e-5)
    assert torch.allclose(torch.einsum("ik,kj->ij", a, b.t()), a @ b.t())
    alone = LESSON.exercises["standardise_channels"].known_mistakes["each_image_alone"].solution
    assert np.allclose(alone(tk.from_numpy(images.numpy())), functional.instance_norm(images, eps=1e-12), atol=1e-5)


def test_std_is_corrected_except_in_numpy(lib):
    pair = lib.tensor([1.0, 3.0])
    assert pair.std().item() == pytest.approx(math.sqrt(2))
    assert pair.std(correction=0).item() == pair.numpy().std() == 1


def test_numpy_spellings():
    assert np.ones((2, 3)).sum(1, keepdims=True).shape == (2, 1)
    assert np.eye(3)[np.array([0, 2])].tolist() == [[1, 0, 0], [0, 0, 1]]
    assert np.where(np.arange(2)[:, None] > 0, np.arange(3), 0).tolist() == [[0, 0, 0], [0, 1, 2]]


def shares_by_recursion(table):
    first = table[:1] / table[:1].sum()
    return first if len(table) == 1 else tk.cat([first, shares_by_recursion(table[1:])])


def shares_by_filter(table):
    rows = []
    list(filter(lambda row: rows.append(row / row.sum()), table))
    return tk.stack(rows)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (lambda table: tk.stack([row / row.sum() for row in table]), "loops"),
        (lambda table: tk.stack(list(map(tk.div, table, table.sum(1)))), "loops"),
        (lambda table: tk.stack(list(starmap(tk.div, zip(table, table.sum(1), strict=True)))), "loops"),
        (lambda table: table / sum(table.t())[:, None], "loops"),
        (lambda table, total=sum: table / total(table.unbind(1))[:, None], "loops"),
        (shares_by_filter, "loops"),
        (shares_by_recursion, "recursion"),
        (lambda table: tk.map_fn(lambda row: row / row.sum(), table), "forbidden"),
        (lambda table: tk.scan(lambda _, row: row / row.sum(), table, table[0]), "forbidden"),
    ],
)
def test_a_right_answer_with_a_loop_is_refused(answer, problem):
    assert answer(tk.tensor([[1.0, 3.0], [4.0, 4.0]])).tolist() == [[0.25, 0.75], [0.5, 0.5]]
    verdict = verdict_on(LESSON, "row_shares", answer)
    assert (verdict.status, verdict.problem) == ("failed", problem)


@pytest.mark.parametrize(
    "answer", [lambda table: table / tk.sum(table, 1)[:, None], lambda table: table / np.sum(table.numpy(), 1)[:, None]]
)
def test_a_librarys_sum_is_not_a_loop(answer):
    assert verdict_on(LESSON, "row_shares", answer).status == "passed"


def test_the_matrix_product_needs_a_mask_as_floats(lib):
    mask, points = lib.tensor([[True, False]]), lib.tensor([[2.0], [5.0]])
    with pytest.raises(RuntimeError):
        mask @ points
    assert (mask.float() @ points).tolist() == [[2.0]]


def test_no_known_mistake_is_a_loop():
    """One that was would lend its explanation to every answer that is refused for looping."""
    for name in LESSON.exercise_ids:
        for mistake, outcomes in LESSON.key(name).mistakes.items():
            assert not any(outcome.stopped for outcome in outcomes), mistake


def test_where_keeps_nan_out_of_a_gradient_only_if_it_comes_first(lib):
    padded, real = lib.tensor([3.0, math.nan]), lib.tensor([True, False])
    late, early = lib.tensor(2.0, requires_grad=True), lib.tensor(2.0, requires_grad=True)
    for result in [lib.where(real, padded * late, 0).sum(), (lib.where(real, padded, 0) * early).sum()]:
        assert result.item() == 6
        result.backward()
    assert math.isnan(late.grad) and early.grad.item() == 3


def test_dim_minus_one_is_the_last_axis_whatever_the_rank(lib):
    for shape in [(24,), (4, 6), (2, 3, 4)]:
        x = lib.arange(24).view(shape)
        assert x.sum(dim=-1).tolist() == x.sum(len(shape) - 1).tolist()


def test_the_matrix_product_stretches_only_its_batch(lib):
    assert (lib.zeros(5, 1, 2, 3) @ lib.zeros(6, 3, 4)).shape == (5, 6, 2, 4)
    assert (lib.zeros(2) @ lib.zeros(2, 3)).shape == (3,) and (lib.zeros(2, 3) @ lib.zeros(3)).shape == (2,)
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        lib.zeros(2, 1) @ lib.zeros(3, 4)


def test_einsum_takes_the_index_formula(lib):
    p, q = lib.arange(6).view(2, 3), lib.arange(12).view(3, 4)
    assert lib.einsum("ik,kj->ij", p, q).tolist() == (p @ q).tolist()


def test_a_mask_as_an_index_covers_axes_from_the_left_and_never_stretches(lib):
    table, columns = lib.tensor([[1, 2, 3], [4, 5, 6]]), lib.tensor([True, False, True])
    assert table[:, columns].tolist() == [[1, 3], [4, 6]]
    for mask in [columns, columns[None]]:
        with pytest.raises(IndexError, match="shape of the mask"):
            table[mask]
    with pytest.raises(RuntimeError, match="numel"):
        table[table > 6].max()


def test_tensors_as_indices_broadcast_with_each_other_and_copy(lib):
    table, rows, columns = lib.tensor([[1, 2, 3], [4, 5, 6]]), lib.tensor([0, 1]), lib.tensor([2, 0])
    assert table[rows[:, None], columns].tolist() == [[3, 1], [6, 4]]
    table[rows, columns].fill_(0)
    assert table[rows, columns].tolist() == [3, 4]


def test_what_a_mask_selects_does_broadcast_with_an_index_beside_it(lib):
    table = lib.tensor([[1, 2, 3], [4, 5, 6]])
    assert table[lib.tensor([True, False]), lib.tensor([0, 2, 1])].tolist() == [1, 3, 2]


def test_in_features_is_the_size_that_a_linear_layer_sums_over():
    torch = needs("torch")
    layer, x = torch.nn.Linear(in_features=3, out_features=4), torch.arange(6.0).view(2, 3)
    assert torch.allclose(layer(x), x @ layer.weight.T + layer.bias, atol=1e-5)
