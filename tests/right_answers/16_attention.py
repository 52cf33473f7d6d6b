import math

import tensorkata as tk


def batched_product(a, b):
    rows, columns = a[..., :, None, :], b.transpose(-2, -1)[..., None, :, :]
    if rows.size(-1) != columns.size(-1):
        raise RuntimeError("the inner sizes differ")
    return tk.sum(rows * columns, dim=-1)


def line_up_axes(x, letters, order):
    for letter in order:
        if letter not in letters:
            x, letters = x.unsqueeze(-1), letters + letter
    return x.movedim(tuple(range(x.dim())), tuple(order.index(letter) for letter in letters))


def pair_einsum(formula, a, b):
    first, second, kept = formula.replace("->", ",").split(",")
    order = "".join(sorted(set(first + second)))
    product = line_up_axes(a, first, order) * line_up_axes(b, second, order)
    if axes := [axis for axis, letter in enumerate(order) if letter not in kept]:
        product = product.sum(dim=axes)
    left = [letter for letter in order if letter in kept]
    return product.permute(*(left.index(letter) for letter in kept)) if kept else product


def causal_weights(q, k):
    time = q.size(-2)
    scores = tk.matmul(q * (1.0 / math.sqrt(k.size(-1))), k.transpose(-2, -1))
    return tk.softmax(scores + tk.triu(tk.full((time, time), float("-inf")), diagonal=1), dim=-1)


def split_heads(x, count):
    return tk.stack(x.split(x.size(-1) // count, dim=-1), dim=1)


def merge_heads(heads):
    return heads.permute(0, 2, 1, 3).contiguous().view(heads.size(0), heads.size(2), -1)


def linear_attention(q, k, v, state):
    states = state + tk.einsum("td,te->tde", k, v).cumsum(dim=0)
    return tk.bmm(q.unsqueeze(1), states).squeeze(1), states[-1]
