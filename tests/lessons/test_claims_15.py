"""What the lesson on writes says about tensorkata and PyTorch."""

import math
import warnings

import pytest

import tensorkata as tk
from support.answers import verdict_on
from support.peers import needs

SPOILED = "one of the variables needed for gradient computation has been modified by an inplace operation"


@pytest.fixture(params=["tensorkata", "torch"])
def library(request):
    return needs(request.param)


def leaf(library, values=(1.0, 2.0)):
    return library.tensor(values, requires_grad=True)


def is_refused(result):
    try:
        result.sum().backward()
    except RuntimeError as error:
        assert str(error).startswith(SPOILED)
        return True
    return False


def test_the_same_write_is_harmless_after_sin_and_fatal_after_exp(library):
    x = leaf(library, (0.0, 1.0))
    y = x.sin()
    y += 1
    assert not is_refused(y)
    assert x.grad.tolist() == pytest.approx([1, math.cos(1)])
    y = x.exp()
    y += 1
    assert is_refused(y)
    assert not is_refused(x.exp() + 1)


@pytest.mark.parametrize(
    ("expression", "saved"),
    [
        *((text, "") for text in ["a + b", "a - b", "a.sum()", "a.mean()", "a.clone()", "a.view(1, 2)", "a[1:]"]),
        *((text, "a") for text in ["a.sin()", "a.log()", "a ** 2"]),
        *((text, "y") for text in ["a.exp()", "a.tanh()", "a.sqrt()", "a.relu()"]),
        *((text, "ab") for text in ["a * b", "a @ b"]),
        *((text, "c") for text in ["a * c", "c * a", "a @ c", "c @ a"]),
    ],
)
def test_the_table_of_what_is_saved(library, expression, saved):
    for written in "abcy":
        names = {"a": leaf(library) + 1, "b": leaf(library) + 1, "c": library.ones(2)}
        names["y"] = eval(expression, names)
        names[written].detach().add_(1)
        assert is_refused(names["y"]) == (written in saved)


def test_the_table_of_versions(library):
    x = library.zeros(3)
    v = x[1:]
    assert (x._version, v._version) == (0, 0)
    v += 1
    c = x.clone()
    assert (x._version, v._version, c._version) == (1, 1, 0)
    x = x + 1
    assert (x._version, v._version) == (0, 1)


def test_each_library_words_the_rest_of_the_error_in_its_own_way(library):
    y = leaf(library).exp()
    y += 1
    with pytest.raises(RuntimeError) as caught:
        y.sum().backward()
    rest = str(caught.value).removeprefix(SPOILED + ": ")
    if library is tk:
        assert "the gradient of exp" in rest
        assert "version" not in rest
    else:
        assert rest.startswith("[torch.FloatTensor [2]], which is output 0 of Exp")
        assert ", is at version 1; expected version 0 instead." in rest


@pytest.mark.parametrize("cloned", [False, True])
def test_a_write_to_the_other_half_is_a_false_alarm_that_a_clone_cures(library, cloned):
    h = leaf(library, (0.0, 1.0, 2.0, 3.0)) + 1
    left, right = h[:2], h[2:]
    y = (left.clone() if cloned else left).sin()
    right.zero_()
    assert left.tolist() == [1, 2]
    assert is_refused(y) != cloned


def test_a_recorded_write_to_a_leaf_or_its_view_is_refused(library):
    w = leaf(library)
    with pytest.raises(RuntimeError, match=r"^a leaf Variable that requires grad is being used in an in-place"):
        w -= 1
    with pytest.raises(RuntimeError, match=r"^a view of a leaf Variable that requires grad"):
        w[0] = 0


def test_the_two_careless_updates(library):
    old = leaf(library)
    w = old - 0.25
    w.sum().backward()
    with warnings.catch_warnings(action="ignore"), pytest.raises(TypeError):
        0.25 * w.grad
    assert (w.is_leaf, old.grad.tolist()) == (False, [1, 1])
    with library.no_grad():
        w = old - 0.25
    with pytest.raises(RuntimeError, match="does not require grad and does not have a grad_fn"):
        (w * w).sum().backward()


def test_an_update_under_no_grad_keeps_the_leaf_and_counts_as_a_write(library):
    w = leaf(library)
    for _ in range(2):
        pending = w * w
        (w * w).sum().backward()
        with library.no_grad():
            w -= 0.25 * w.grad
    assert (w.is_leaf, w.requires_grad, w.grad.tolist()) == (True, True, [3, 6])
    assert is_refused(pending)


def test_pytorchs_optimizer_writes_and_clears():
    torch = needs("torch")
    w = leaf(torch)
    optimizer, loss = torch.optim.SGD([w], lr=0.25), (w * w).sum()
    loss.backward(retain_graph=True)
    optimizer.step()
    optimizer.zero_grad()
    assert (w.tolist(), w.grad) == ([0.5, 1], None)
    assert is_refused(loss)


def test_the_table_of_detach_and_clone(library):
    w = leaf(library)
    with pytest.raises(RuntimeError, match=r"^Can't call numpy\(\) on Tensor that requires grad"):
        w.numpy()
    kept = [w.detach(), w.clone(), w.detach().clone()]
    assert [t.requires_grad for t in kept] == [False, True, False]
    assert [t.data_ptr() != w.data_ptr() for t in kept] == [False, True, True]


@pytest.mark.parametrize("way", [lambda y: y.detach().numpy(), lambda y: y.data])
def test_a_write_through_numpy_or_data_gives_a_wrong_gradient_in_silence(library, way):
    x = leaf(library, (0.0, 1.0))
    y = x.exp()
    values = way(y)
    values += 1
    assert not is_refused(y)
    assert x.grad.tolist() == pytest.approx([2, math.e + 1])


def test_a_carried_state_needs_detach_and_retain_graph_fails_after_an_update(library):
    w = leaf(library, 2.0)
    state = w * w
    state.backward()
    with pytest.raises(RuntimeError, match=r"backward through the graph a second time.*retain_graph=True"):
        (w * state).backward()
    assert not is_refused(w * state.detach())
    state = w * w
    state.backward(retain_graph=True)
    with library.no_grad():
        w -= 1
    assert is_refused(w * state)


def test_the_pointers_to_the_reference():
    assert tk.ops.writes.__doc__.startswith("Writing in place")
    assert callable(tk.graph.Node.refuse_overwritten)


def test_pytorch_lets_a_gradient_be_deleted_but_not_set_to_a_number():
    w = leaf(needs("torch"))
    w.sum().backward()
    with pytest.raises(TypeError):
        w.grad = 0
    del w.grad
    assert w.grad is None


def test_pytorch_hands_one_gradient_to_both_rules_after_an_addition():
    torch = needs("torch")
    a, b, seen = leaf(torch).exp(), leaf(torch).exp(), []
    for term in (a, b):
        term.register_hook(seen.append)
    (a + b).backward(torch.ones(2))
    assert seen[0].data_ptr() == seen[1].data_ptr()


def test_a_step_may_delete_the_gradient():
    source = """
    def sgd_step(weights, rate):
        for w in weights:
            if w.grad is not None:
                w.data -= rate * w.grad
                del w.grad
    """
    assert verdict_on("sgd_step", source).status == "passed"


def test_storages_that_are_known_by_a_name_are_diagnosed():
    source = """
    def count_versions(steps):
        owner, versions = {}, {}
        for kind, name, *source in steps:
            if kind == "write":
                versions[owner[name]] += 1
            elif kind == "view":
                owner[name] = owner[source[0]]
            else:
                owner[name], versions[name] = name, 0
        return {name: versions[owner[name]] for name in owner}
    """
    assert verdict_on("count_versions", source).mistake == "old_counter_reset"


@pytest.mark.parametrize(
    ("update", "mistake"),
    [("w = w - rate * w.grad", "no_longer_a_leaf"), ("w.grad = None; w.data -= rate * w.grad", None)],
)
def test_a_replaced_leaf_is_diagnosed_whatever_else_is_unmended(update, mistake):
    source = f"""
    def train_weights(w, xs, ys, rate, steps):
        history = []
        for _ in range(steps):
            ((xs @ w - ys) ** 2).mean().backward()
            {update}
            history.append(w.clone())
        return history
    """
    verdict = verdict_on("train_weights", source)
    assert (verdict.status, verdict.mistake) == ("failed", mistake)
