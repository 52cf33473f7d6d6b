"""The capstone's tensors against the reference's: values, and gradients."""

import numpy as np
import pytest

import tensorkata as tk
from tensorkata_course.capstone import scan, tensor

PROGRAMS = [
    "a + b",
    "2 - a * b + 1",
    "a / (b * b + 1) / 2",
    "3 * -a**3",
    "(a * a).mean() + b.sum()",
    "a[1].tanh() @ a[0].transpose(0, 1).sigmoid()",
    "a.permute(2, 0, 1)",
    "a.permute((-1, 0, 1)).reshape(-1, 3)",
    "a.transpose(0, 2).flatten()",
    "a.transpose(0, 1).flatten(0, 1)",
    "a.flatten(1) + a.sum().flatten()",
    "2 / (b * b + 1)",
    "a.permute(2, 0, 1).view(2, 2, 6)",
    "a[:, 1:, ::2] * b[-1]",
    "a[-1, None, :, 2].squeeze() + b.squeeze(1)",
    "a.unsqueeze(-1).squeeze(0)",
    "scan(lambda h, x: (h * x + b).tanh(), a, a[0])",
    "a.square().mean(dim=(0, 2), keepdim=True) + a.pow(2).sum(-1, True).sqrt()",
    "a.sum(axis=1).mean(0) + a.sum([0, 1]) + a.sum().mean()",
    "a[0].T @ b + a[1].t().mm(b) + a.mT[0].matmul(b)",
    "a.mT @ b",
    "a @ a[0, 0] + b[:, 0] @ a[0] @ a.mT + a[0].mv(a[1, 1]) + a[0, 0].dot(a[1, 0])",
    "a.bmm(a.mT) + a[0] @ a.mT",
    "a.movedim(-1, 0) * a.moveaxis((0, 1), (1, 2)) + a.permute(dims=(2, 0, 1))",
    "a.transpose(dim0=0, dim1=1).unsqueeze(dim=0).squeeze(dim=0) * a.swapaxes(1, 0)",
    "b.expand(2, -1, 4) * b.expand_as(a) + a.ravel().view_as(a) + a.mT.reshape_as(a)",
    "a[..., 0] + a.select(2, -1) + a.narrow(-1, -3, 2)[:, ..., 1] + a.unbind(dim=2)[1]",
    "a.add(b, alpha=2).sub(1).mul(b).div(3).neg() / a.size(0) / a.dim()",
    "a.exp().add(1).log() + abs(a) + b.relu() + a.sin() * b.cos() + 2**a",
    "a.norm(dim=1) + (b - b).norm()",
    "a.clone().double() * a.detach()",
    "tk.mean(tk.square(tk.tanh(a)), dim=1) + tk.sum(tk.sigmoid(b)) + tk.ones_like(a[:, 0])",
    "tk.mul(2, tk.matmul(tk.transpose(a, 1, 2), b)) + tk.pow(tk.sub(1, a), 2).sum()",
    "tk.cat([a, b.expand(2, 3, 1), a], dim=-1)",
    "tk.stack(a.unbind(1), dim=-1)",
    "tk.hstack([a[0], b]) + tk.vstack([a[0, 0], a[1, :2]]).sum() + tk.hstack([a.sum(), b[:, 0]]).sum()",
    "tk.cat(a.split(3, dim=-1)[::-1], -1) * a.split([1, 2], 1)[0] + tk.chunk(a, 2, dim=1)[1]",
    "tk.einsum('bij,ik->kbj', a, b)",
    "tk.einsum('...j,...j,ik', [a, a, b])",
    "tk.einsum('bij->jib', a) + tk.einsum('bij->', a) + tk.einsum(',', a.sum(), b.sum())",
    "tk.sub(input=a, other=b).sum() * tk.cat(tensors=[b, b]) + a[0].T.mm(mat2=b).sum()",
    "tk.scan(tk.add, a, tk.zeros_like(a[0]))",
    "tk.scan(tk.mul, a.permute(2, 0, 1), reverse=True) + tk.scan(tk.add, a).permute(2, 0, 1)",
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_values_and_gradients_are_the_references(program):
    random = np.random.default_rng(0)
    arrays = {"a": random.normal(size=(2, 3, 4)), "b": random.normal(size=(3, 1))}
    ours = {name: tensor(array) for name, array in arrays.items()}
    theirs = {name: tk.tensor(array, requires_grad=True) for name, array in arrays.items()}
    result, expected = (
        eval(program, {"tk": tk, "scan": scan, **ours}),
        eval(program, {"tk": tk, "scan": tk.scan, **theirs}),
    )
    np.testing.assert_allclose(result.numpy(), expected.detach().numpy(), strict=True)

    arriving = random.normal(size=expected.shape)
    (result * tensor(arriving)).sum().backward()
    (expected * tk.tensor(arriving)).sum().backward()
    for name, leaf in theirs.items():
        assert (ours[name].grad is None) == (leaf.grad is None)
        if leaf.grad is not None:
            np.testing.assert_allclose(ours[name].grad, leaf.grad.numpy(), strict=True)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("a @ a", "@ needs shapes"),
        ("a.permute(0, 0)", "each of the 2 axes once"),
        ("a.permute(1, 0).view(6)", "view size is not compatible"),
        ("a.flatten(1, 0)", "start_dim cannot come after end_dim"),
        ("a[::-1]", "step must be positive"),
        ("a.backward()", "only for scalar outputs"),
        ("np.tanh(a)", "does not support ufuncs"),
        ("a.dot(a)", "dot needs ranks 1 and 1"),
        ("a[None].t()", "<= 2 dimensions"),
        ("a[[0, 1]]", "indexed by integers, slices"),
        ("a[0, 0, 0]", "too many indices"),
        ("a.narrow(1, 2, 2)", "exceeds dimension size"),
        ("a.expand(3, 3)", "only axes of size 1 stretch"),
        ("a**a", "must be a number"),
        ("a + np.ones(3)", "expected a MiniTensor or a number, not ndarray"),
        ("tk.cumsum(a, 0)", "tk.cumsum does not take a MiniTensor"),
        ("tk.einsum('ii', a[:, :2])", "each letter only once"),
        ("tk.einsum('ij,ij', a, a.T)", "does not broadcast"),
        ("tk.cat([tk.zeros(1, 3), a])", "expected a MiniTensor or a number, not Tensor"),
        ("a.tanh_()", "never written to"),
        ("a.__setitem__(0, 1)", "never written to"),
        ("a.cumsum(0)", "no attribute 'cumsum'. It has abs, add, .* square, "),
    ],
)
def test_misuse_is_refused(program, message):
    with pytest.raises((AttributeError, IndexError, RuntimeError, TypeError, ValueError), match=message):
        eval(program, {"a": tensor([[1, 2, 3], [4, 5, 6]]), "np": np, "tk": tk})


def test_a_loss_can_be_printed_as_a_number():
    assert f"{tensor([1, 2]).mean():.2f} {tensor([1, 2])}" == "1.50 tensor([1.0, 2.0])"
