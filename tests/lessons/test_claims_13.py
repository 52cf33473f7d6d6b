"""What the lesson on indexing says about NumPy, PyTorch and our own library."""

import re

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from tensorkata_course.build.proofs import answer_from, verdict_on
from tensorkata_course.explore import watch
from tensorkata_course.sources.catalogue import find_lesson

LESSON = find_lesson("13_indexing")
ENGLISH = (LESSON.folder / "en.md").read_text(encoding="utf-8")


@pytest.fixture(params=["tensorkata", "torch"])
def lib(request):
    return needs(request.param)


def model_on(library, name):
    return answer_from(LESSON, name, f"import {library} as tk\n{LESSON.cell(name).solved}")


@pytest.mark.parametrize("library", ["tensorkata", "torch", "numpy"])
def test_a_vote_and_a_write_are_lost(library):
    make = np.array if library == "numpy" else needs(library).tensor
    counts, x = make([0, 0, 0]), make([1, 5, 2, 7])
    counts[[0, 0, 2]] += 1
    x[x > 3][0] = 0
    assert (counts.tolist(), x.tolist()) == ([1, 0, 1], [1, 5, 2, 7])


def test_the_kind_of_key_decides_between_view_and_copy(lib):
    line = lib.arange(8)
    assert (line[1::3].storage_offset(), line[1::3].stride()) == (1, (3,))
    for key in [1, slice(1, None, 3), None, ..., lib.tensor(1)]:
        assert np.shares_memory(line[key].numpy(), line.numpy())
    for key in [[1, 4, 7], lib.tensor([1]), line >= 0]:
        assert not np.shares_memory(line[key].numpy(), line.numpy())


def test_the_common_shape_replaces_the_indexed_axes(lib):
    names = {"x": lib.zeros(5, 6, 7), "a": lib.tensor([[0], [1]]), "b": lib.arange(3)}
    table = re.findall(r"^\| `(x\[.*?\])` \| the .* \| `(\(.*?\))` \|$", ENGLISH, re.MULTILINE)
    assert len(table) == 4
    assert [str(tuple(eval(expression, names).shape)) for expression, _shape in table] == [row[1] for row in table]


def test_a_mask_is_its_indices_and_only_masked_fill_broadcasts(lib):
    x = lib.arange(6).view(2, 3)
    mask = x % 2 == 1
    assert mask.nonzero().tolist() == [[0, 1], [1, 0], [1, 2]]
    assert x[mask].tolist() == x[mask.nonzero()[:, 0], mask.nonzero()[:, 1]].tolist() == [1, 3, 5]
    with pytest.raises(IndexError, match="The shape of the mask"):
        x[mask[:1]]
    assert x.masked_fill(mask[0], 9).tolist() == [[0, 9, 2], [3, 9, 5]] and x.max() == 5
    assert (x > 9).long().argmax() == 0


def test_gather_does_not_broadcast_and_refuses_negative_numbers(lib):
    x = lib.arange(6).view(2, 3)
    assert x.gather(1, lib.tensor([[2, 0, 0, 1]])).tolist() == [[2, 0, 0, 1]]
    with pytest.raises(RuntimeError, match="index -1 is out of bounds"):
        x.gather(1, lib.tensor([[-1]]))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x[[0, 3]]", "index 3 is out of bounds for dimension 0 with size 3"),
        ("x.gather(0, tensor([[3]]))", "index 3 is out of bounds for dimension 0 with size 3"),
        ("x[[0, 2], [0, 1, 3]]", "indexing tensors could not be broadcast together"),
        ("x[tensor([True, False, True, False])]", "The shape of the mask [4] at index 0 does not match"),
        ("x[tensor([2]) / 2]", "tensors used as indices must be long, int, byte or bool tensors"),
        ("x[x > 8] = tensor([1, 2])", "cannot be broadcast to indexing result"),
        ("x.gather(1, tensor([0, 1, 2]))", "Index tensor must have the same number of dimensions"),
        ("x.gather(1, tensor([[0]] * 4))", "Size does not match at dimension 0"),
    ],
)
def test_the_messages_are_quoted_rightly(lib, code, message):
    assert message in ENGLISH
    with pytest.raises((IndexError, RuntimeError), match=re.escape(message)):
        exec(code, {"x": lib.arange(12).view(3, 4), "tensor": lib.tensor})


def test_pytorchs_layers_refuse_ids_and_labels_out_of_range():
    torch = needs("torch")
    for wrong in (3, -1):
        with pytest.raises(IndexError, match=r"^index out of range in self$"):
            torch.nn.Embedding(3, 2)(torch.tensor([wrong]))
    with pytest.raises(IndexError, match="Target 3 is out of bounds"):
        torch.nn.functional.cross_entropy(torch.zeros(1, 3), torch.tensor([3]))


def test_a_lookup_is_a_product_with_one_hot_rows(lib):
    table, ids = lib.arange(6.0).view(3, 2), lib.tensor([2, 0, 2])
    product = (ids[:, None] == lib.arange(3)).float() @ table
    assert table[ids].tolist() == product.tolist() == table.index_select(0, ids).tolist()
    assert table[lib.tensor([-1])].tolist() == [[4.0, 5.0]]


def test_index_add_counts_repeats(lib):
    counts, ids = lib.tensor([0, 0, 0]), lib.tensor([0, 0, 2])
    assert counts.index_add(0, ids, lib.ones_like(ids)).tolist() == [2, 0, 1] and not counts.any()
    counts.index_add_(0, ids, lib.ones_like(ids))
    assert counts.tolist() == [2, 0, 1]
    with pytest.raises(RuntimeError, match="same scalar type"):
        counts.index_add(0, ids, lib.ones(3))
    with pytest.raises(IndexError, match="supposed to be a vector"):
        counts.index_add(0, ids[None], lib.ones_like(ids))


def test_the_gradient_of_gather_is_scatter_add(lib):
    x, index = lib.zeros(2, 3, requires_grad=True), lib.tensor([[2, 2], [0, 1]])
    grad = lib.tensor([[1.0, 2.0], [3.0, 4.0]])
    x.gather(1, index).backward(grad)
    by_hand = model_on(lib.__name__, "gather_backward")(grad, 1, index, (2, 3))
    assert x.grad.tolist() == lib.zeros(2, 3).scatter_add(1, index, grad).tolist() == by_hand.tolist()


def test_the_model_solutions_are_pytorchs_embedding():
    torch = needs("torch")
    layer, ids, grad = torch.nn.Embedding(4, 2), torch.tensor([[2, 0, 2], [2, 1, 1]]), torch.arange(12.0).view(2, 3, 2)
    layer(ids).backward(grad)
    assert torch.equal(model_on("torch", "embedding_lookup")(layer.weight, ids), layer(ids))
    assert torch.equal(model_on("torch", "embedding_backward")(grad, ids, 4), layer.weight.grad)


def test_numpys_names():
    x, index, counts = np.arange(6).reshape(2, 3), np.array([[2, 2], [0, 1]]), np.zeros(3)
    assert np.take_along_axis(x, index, 1).tolist() == tk.tensor(x).gather(1, tk.tensor(index)).tolist()
    np.add.at(counts, [0, 0, 2], 1)
    assert counts.tolist() == [2, 0, 1]


def test_watch_sees_the_lost_write(lib):
    x = lib.tensor([1, 5, 2, 7])
    with watch() as seen:
        x[x > 3][0] = 0
    assert len(seen.warnings) == 1


def test_the_pointer_to_the_reference_leads_somewhere():
    names = re.findall(r"`(tk\.[\w.]+)\?\?`", ENGLISH)
    assert names and all(eval(name).__doc__ for name in names)


@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        ("zero_first_above", "picked = x[x > limit]; picked[0] = 0", "copy_may_be_empty"),
        ("zero_first_above", "at = tk.where(x > limit)[0]\n    if any(at): x[at[0]] = 0", "index_zero_is_false"),
        ("zero_first_above", "at = tk.where(x > limit)[0][:1]; x[at[at > 0]] = 0", None),
        ("embedding_lookup", "try: return table[ids]\n    except IndexError: raise ValueError", "error_renamed"),
        ("zero_first_above", "return tk.where(x > limit, 0, x)", "writes_to_copy"),
        ("zero_first_above", "x[(x > limit).nonzero()[0, 0].item()] = 0", "assumes_a_match"),
        ("embedding_backward", "t = tk.zeros(rows, grad.size(-1)); t[ids] = grad; return t", "repeats_lost"),
    ],
)
def test_other_spellings_of_a_mistake_get_its_diagnosis(name, body, mistake):
    header = LESSON.cell(name).solved.splitlines()[0]
    assert verdict_on(LESSON, name, answer_from(LESSON, name, f"{header}\n    {body}")).mistake == mistake


def test_a_write_that_accumulates_hands_over_the_embeddings_gradient():
    body = "return tk.zeros(rows, grad.shape[-1]).index_put((ids,), grad, accumulate=True)"
    answer = answer_from(LESSON, "embedding_backward", f"def embedding_backward(grad, ids, rows):\n    {body}")
    assert verdict_on(LESSON, "embedding_backward", answer).status != "passed"
