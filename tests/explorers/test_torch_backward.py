"""The backward explorer on PyTorch's graphs, against `torch.autograd.grad`."""

import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import at_end, texts
from tensorkata_course import explore
from tensorkata_course.errors import UserError

torch = needs("torch")
nn, checkpoint = torch.nn, needs("torch.utils.checkpoint").checkpoint
pytestmark = pytest.mark.filterwarnings("error")


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(context, factor, x, constant, w):
        context.factor = factor
        context.save_for_backward(constant)
        return x * factor, x * constant, w * 1

    @staticmethod
    def backward(context, first, second, _third):
        return None, first * context.factor + second * context.saved_tensors[0], None, None


def written_to(x, w):
    y = x * w
    y[0].mul_(w)
    y[1, 1:] = w[:2].exp()
    return y.relu_().sum()


GRAPHS = {
    "diamond": lambda x, w: ((a := x * x).sin() + a.exp() * w).sum(),
    "broadcast": lambda x, w: (x[:, None] + w[:, None] - w.sum()).square().mean(),
    "split": lambda x, w: ((parts := x.split(1, 1))[0] * parts[2] * parts[0]).sum(),
    "unbind": lambda x, w: w.unbind()[1],
    "max": lambda x, w: (x * w).max(1).values.sum() + x.sort().values[0, 0],
    "custom": lambda x, w: (Scale.apply(3, x, torch.ones(3), w)[0] + x).sum(),
    "custom-root": lambda x, w: Scale.apply(3, x, torch.ones(3), w.exp())[1],
    "in-place": written_to,
    "not-scalar": lambda x, w: x @ w,
    "leaf": lambda x, w: x,
    "constant": lambda x, w: (torch.ones(3) * x * w.detach()).sum(),
    "types": lambda x, w: (x.double() * w + x.bfloat16() * w.bfloat16() * x.bfloat16()).sum(),
    "complex": lambda x, w: (x * 1j + w).abs().sum(),
    "joined": lambda x, w: torch.cat([x, torch.ones(1, 3), x, w[None]]).softmax(0)[0, 0],
    "second-order": lambda x, w: torch.autograd.grad((x * w).sin().sum(), x, create_graph=True)[0].sum(),
    "checkpoint": lambda x, w: checkpoint(lambda h: (h * w).tanh(), x, use_reentrant=False).sum(),
    "attention": lambda x, w: nn.functional.scaled_dot_product_attention(*[(x * w)[None, None]] * 3).sum(),
    "norm": lambda x, w: nn.functional.batch_norm(x, None, None, w, w, training=True).exp().sum(),
}


def gradients(explorer):
    return {vertex.name: grad for vertex, grad in explorer.run.trace.gradients.items()}


def leaves():
    generator = torch.Generator().manual_seed(0)
    return [torch.rand(shape, generator=generator, requires_grad=True) for shape in ((2, 3), (3,))]


@pytest.mark.parametrize("compute", GRAPHS.values(), ids=GRAPHS)
def test_the_gradients_are_pytorchs(compute):
    x, w = leaves()
    explorer = at_end(explore.backward(_y := compute(x, w)))
    assert "✓ Every gradient is complete." in repr(explorer)
    assert texts(explorer.picture())
    assert x.grad is None and w.grad is None
    for name, right in zip("xw", torch.autograd.grad(_y, [x, w], torch.ones_like(_y), allow_unused=True), strict=True):
        got = gradients(explorer).get(name)
        torch.testing.assert_close(got if torch.is_tensor(got) else None, right)


def test_a_network_is_labelled_and_left_as_it_was():
    torch.manual_seed(0)
    model, calls = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(8, 1)), []
    for layer in model:  # its variable must not rename the last layer's parameters
        layer.register_full_backward_pre_hook(lambda *_: calls.append("module"))
    prediction = model(torch.rand(4, 3, requires_grad=True))
    loss = prediction.square().mean()
    prediction.retain_grad()
    prediction.register_hook(lambda _grad: calls.append("tensor"))
    model[0].bias.register_post_accumulate_grad_hook(lambda _bias: calls.append("leaf"))
    explorer = at_end(explore.backward(loss))
    assert not calls
    assert "Hooks are not run" in repr(explorer)
    assert all(tensor.grad is None for tensor in (prediction, *model.parameters()))
    loss.backward()
    for name, tensor in [*model.named_parameters("model"), ("prediction", prediction)]:
        torch.testing.assert_close(gradients(explorer)[name], tensor.grad)
    assert "model.0.weight <8×3>" in repr(explorer)
    assert f"model.2.bias [{model[2].bias.grad.item():.4g}]" in repr(explorer)


def test_a_node_with_several_outputs_has_a_gradient_for_each():
    a, _unused, c = torch.tensor([2.0, 3.0, 5.0], requires_grad=True).unbind()
    assert "a,c (5, None, 2)" in repr(explore.backward(a * c))


def test_a_graph_that_cannot_run_is_drawn_without_gradients():
    x, w = leaves()
    freed, overwritten = x.exp().sum(), x.exp().add_(1)
    freed.backward()
    nested = checkpoint(lambda h: h * w, x, use_reentrant=True)
    for y, said in ((freed, "has freed this graph"), (overwritten, "inplace operation"), (nested, "would change")):
        explorer = explore.backward(y)
        assert said in repr(explorer)
        assert "✓ Every node comes before its inputs." in repr(at_end(explorer))
        assert not gradients(explorer)
    assert w.grad is None


def carrying(root):
    order, gradients = tk.backward_order(root), {root: torch.tensor(1.0)}
    for node in order:
        for source, share in node.backward(gradients[node], order, False):
            gradients[source] = gradients.get(source, 0) + share


def test_a_walk_of_ones_own_gets_the_same_nodes():
    x = torch.tensor(3.0, requires_grad=True)
    y = x * x + x
    assert "✓ Every node comes" in repr(at_end(explore.backward(y, tk.backward_order)))
    assert "Missing from the order: `Mul, x`" in repr(at_end(explore.backward(y, lambda root: [root])))
    assert "x 7;" in repr(explore.backward(y, carrying))
    y.backward()


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_it_works_where_gradients_are_switched_off(mode):
    x = torch.tensor(3.0, requires_grad=True)
    y = x * x
    with mode():
        assert "x 6;" in repr(explore.backward(y))
        assert "by the end: x 1" in repr(explore.backward(x))


def test_no_graph_and_a_large_graph_are_refused_in_one_line():
    with pytest.raises(UserError, match="has no graph"):
        explore.backward(torch.ones(2))
    with pytest.raises(UserError, match="At most 120 nodes"):
        explore.backward(sum(torch.ones(2000, requires_grad=True)))
