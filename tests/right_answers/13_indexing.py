"""Right answers built differently from the model's. Each must pass."""

import tensorkata as tk


def crossing_block(table, rows, columns):
    return table[rows][:, columns]


def zero_first_above(x, limit):
    above = x > limit
    x[above & (above.cumsum(dim=0) == 1)] = 0
    return x


def gather_matrix(x, dim, index):
    key = list(tk.meshgrid(tk.arange(index.size(0)), tk.arange(index.size(1)), indexing="ij"))
    key[dim] = index
    return x[tuple(key)]


def embedding_lookup(table, ids):
    if ((ids < 0) | (ids >= table.size(0))).any():
        raise ValueError("id out of range")
    return table.index_select(0, ids.reshape(-1)).view(*ids.shape, -1)


def embedding_backward(grad, ids, rows):
    return tk.stack([grad[ids == row].sum(dim=0) for row in range(rows)])


def gather_backward(grad, dim, index, shape):
    one_hot = index.unsqueeze(-1) == tk.arange(shape[dim])
    sums = (grad.unsqueeze(-1) * one_hot).sum(dim=dim).movedim(-1, dim)
    result = tk.zeros(shape, dtype=grad.dtype)
    result.as_strided(sums.shape, result.stride()).copy_(sums)
    return result
