import tensorkata as tk


def stable_softmax(scores, dim):
    largest, _ = tk.max(scores.detach(), dim=dim, keepdim=True)
    log_total = largest + tk.log(tk.exp(scores - largest).sum(dim=dim).unsqueeze(dim))
    return tk.exp(scores - log_total)


def log_sum_exp(scores, dim):
    scores = scores.movedim(dim, -1)
    largest = scores.max(dim=-1)[0].detach()
    return tk.log(tk.sum(tk.exp(scores - largest[..., None]), dim=-1)) + largest


def mean_cross_entropy(scores, targets):
    one_hot = tk.eye(scores.size(1))[targets]
    return -(tk.log_softmax(scores, dim=1) * one_hot).sum() / scores.size(0)


def cross_entropy_backward(scores, targets):
    grad = (scores - scores.logsumexp(dim=1, keepdim=True)).exp()
    grad[range(len(targets)), targets] -= 1
    return grad / len(targets)


def softmax_backward(grad, probs, dim):
    grad, probs = grad.transpose(dim, -1), probs.transpose(dim, -1)
    jacobian = probs[..., :, None] * (tk.eye(probs.size(-1)) - probs[..., None, :])
    return tk.einsum("...i,...ij->...j", grad, jacobian).transpose(dim, -1)


def divide_or_zero(a, b):
    is_zero = b == 0
    return a.masked_fill(is_zero, 0.0) / b.masked_fill(is_zero, 1.0)


def masked_softmax(scores, allowed):
    return tk.softmax(scores.masked_fill(allowed == 0, -1e9), dim=-1) * allowed.float()
